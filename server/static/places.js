// Where each field of a skill was found.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { value } from "./format.js";
import { card } from "./parts.js";

const KINDS = {
  css: "By selector",
  label: "After a label",
  column: "In a table's column",
  under: "Under a heading",
  above: "Above the record",
  meta: "In a meta tag",
  json_ld: "In JSON-LD",
  path: "In the JSON",
  embedded: "In a script's data",
  page_url: "In the address",
  button: "On a button",
  saying: "A link that says",
  outer: "In the record's group",
  dated: "A day under a heading",
  on_page: "Elsewhere on the page",
};

/** `mark` shows a line of the script. */
export function placesCard(fields, mark) {
  const entry = ({ field, line, within, locators: [first = "", ...witnesses], optional, example, markup }) =>
    h(
      "li",
      h(
        "div",
        h("h3", field),
        optional && h("p.hint", "may be missing"),
        button(`Line ${line}`, () => mark(line), { look: "slim.quiet.line", "data-key": field }),
      ),
      h(
        "div.stack",
        example !== null && h("p", value(example)),
        markup && h("code.snippet", tagsApart(markup, /\battr="([^"]+)"/.exec(first)?.[1])),
        h(
          "p.hint",
          KINDS[first.split("(")[0]] ?? "By",
          " ",
          h("code", first),
          within && [", in each ", h("code", within)],
        ),
        witnesses.length > 0 &&
          h(
            "p.hint",
            "Checked against ",
            witnesses.map((each, place) => [place > 0 && " and ", h("code", each)]),
          ),
      ),
    );
  const pages = [...new Set(fields.map((each) => each.url).filter(Boolean))];
  return card(
    "Where each field was found",
    null,
    fields.length
      ? h("ul.entries.found", fields.map(entry))
      : h("p.nothing", "This script finds its fields in a way of its own."),
    pages.length > 0 &&
      h(
        "div.foot",
        h(
          "p.saved",
          "As on the saved copy of ",
          pages.map((url, place) => [place > 0 && " and ", value(url)]),
        ),
      ),
  );
}

/** What the field reads is marked: the `attribute`'s value, or with none, the text. */
function tagsApart(markup, attribute) {
  const tag = (text) =>
    text
      .split(/(?<==")([^"]*)(?=")/)
      .map((part, place, all) => (place % 2 && all[place - 1].endsWith(` ${attribute}="`) ? h("mark", part) : part));
  return markup
    .split(/(<[^>]*>?)/)
    .map((part, place) => (place % 2 ? h("span.call", tag(part)) : part.trim() && !attribute ? h("mark", part) : part));
}
