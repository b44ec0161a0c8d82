// What a draft reads on the page that is shown: a table whose every cell can be chosen, or a page's text.

import { button } from "./controls.js";
import { h, scroller } from "./dom.js";
import { alike, plural } from "./format.js";
import { toneOf } from "./picker.js";

const LONGEST = 300;

/** A value as text to show or to edit. */
export const spelled = (value) => (Array.isArray(value) ? value.join(", ") : String(value ?? ""));

/** `chosen` is `{field, record}` or null. `on` has `choose(field, record)`, `rename(field)` and `remove(field)`. */
export function fieldsTable({ kind, columns, offset, record, changed }, chosen, on) {
  const head = ({ name, is_detail }, place, scope) =>
    h(
      `th.line-${toneOf(place)}`,
      { scope, class: name === changed ? "changed" : null },
      h(
        "div",
        h("i.swatch"),
        h(
          "button",
          { title: `Rename ${name}`, "data-key": `name ${place}`, onclick: () => on.rename(name) },
          h("bdi", name),
        ),
        is_detail && h("span.pill", "detail"),
        button(`Remove ${name}`, () => on.remove(name), { look: "quiet.square", symbol: "close" }),
      ),
    );
  const spellings = columns.map(({ cells }) => alike(cells.map(({ value }) => value)));
  const cell = ({ name, cells }, place, row) => {
    const at = offset + row;
    const attributes = {
      "aria-pressed": chosen?.field === name && chosen.record === at,
      "data-key": `cell ${place} ${at}`,
      onclick: () => on.choose(name, at),
    };
    return h(`td.line-${toneOf(place)}`, h("button.cell", attributes, content(cells[row], spellings[place])));
  };
  if (kind === "record") {
    const rows = columns.map((column, place) => h("tr", head(column, place, "row"), cell(column, place, 0)));
    return scroller("div.sheet", "Fields", h("table", h("tbody", rows)));
  }
  const rows = columns[0].cells.map((_, row) =>
    h(
      "tr",
      { "aria-current": offset + row === record ? "true" : null },
      columns.map((column, place) => cell(column, place, row)),
    ),
  );
  const heads = columns.map((column, place) => head(column, place, "col"));
  return scroller("div.sheet", "Records", h("table", h("thead", h("tr", heads)), h("tbody", rows)));
}

function content({ value, unclear, pending }, spelling) {
  if (pending) return h("span.soft", { title: "Its page has not been read yet" }, "…");
  if (unclear) return h("span.pill.warn", { title: `It ${unclear}` }, "unclear");
  if (value === null) return h("span.soft", "none");
  const text = spelled(spelling(value)).slice(0, LONGEST);
  const isLink = /^https?:\/\/\S+$/.test(text); // Those of one site differ at their ends.
  return h(
    "bdi",
    { title: isLink || text.length > 40 ? text : null },
    isLink ? text.replace(/^.*?\/\/[^/]+(?=\/.)/, "…") : text,
  );
}

/** `watchAgain` is given the place of something that is ignored. */
export function textView({ passages, count, ignored }, watchAgain) {
  const entry = ({ words }, place) =>
    h(
      "li.between",
      h("bdi", words),
      button("Watch it", () => watchAgain(place), { look: "slim", "data-key": `watch ${place}` }),
    );
  const lines = passages.map((text) => h("li", h("bdi", text)));
  const rest = count > passages.length && h("li.soft", `and ${plural(count - passages.length, "more passage")}`);
  return [
    ignored.length > 0 &&
      h("div.ignored", h("h3", "Ignored"), h("ul.entries", { "aria-label": "Ignored" }, ignored.map(entry))),
    scroller("div.sheet", "Passages", h("ul.passages", lines, rest)),
  ];
}
