// What an exploration found: the table, the script, and the way on to a monitor.

import { path } from "./api.js";
import { copyButton, script as scriptView } from "./code.js";
import { button, choice } from "./controls.js";
import { fill, h } from "./dom.js";
import { downloads } from "./downloads.js";
import { plural, value } from "./format.js";
import { icon } from "./icons.js";
import { notice } from "./parts.js";
import { dataView, sizeOf } from "./table.js";
import { watchSkill } from "./watch.js";

const KEY_ADVICE = /If it is secret, put it in .* add --public (.+)\.$/;
const OPTIONS = [
  [KEY_ADVICE, "If it is secret, make the skill on the command line, with --secret."],
  [/--max-pages(?: N)?/g, "“Pages at most”, under More options"],
  [/(?:add )?--fetcher http/g, "fetch by plain requests, under More options"],
  [/(?:try |use )?--fetcher browser(?: or --fetcher firecrawl)?/g, "fetch by a browser, under More options"],
  [/add (?:that record|it|one of them) as an example(?:, with the right value)?/gi, "correct its cell"],
];

/** The server's messages name the command line's options. These have a control here. */
export const inAppWords = (message) => OPTIONS.reduce((text, [option, words]) => text.replace(option, words), message);

/** If `message` refuses a key in an address: a button that calls `retry` with the name that it stands under. */
export function publicKeyButton(message, retry) {
  const name = KEY_ADVICE.exec(message)?.[1];
  return name && button(`The ${name} is public: store it`, () => retry(name));
}

/** With no `name` there is no skill, and `problem` says why. `doubts` are reasons not to trust the data. */
export function resultOf({ name, script, data, text, problem, doubts, notes, sources = [] }) {
  const [view, tools] = [h("div"), h("div.row")];
  const records = data !== null && dataView(data);
  const prose = !name && text && h("p.pad.prose", text);
  const cited =
    !name &&
    sources.length > 0 &&
    h(
      "ul.pad.prose.small",
      sources.map((url) => h("li", value(url))),
    );
  const views = {
    table: [[prose, records, cited], records && downloads(name ?? "data", records)],
    script: name && [scriptView(script), copyButton(script)],
  };
  const show = (which) => fill(view, views[which][0]) && fill(tools, views[which][1]);
  show("table");

  const title = h("h2", data === null ? "Answer" : plural(sizeOf(data), "record"));
  const picker =
    name &&
    choice(
      "Show",
      [
        ["table", icon("table"), "Table"],
        ["script", icon("code"), "Script"],
      ],
      "table",
      show,
    );
  const kept =
    name && h("p", "Kept as the skill ", h("a", { href: path`#/skills/${name}` }, name), ". It replays with no model.");
  const foot =
    name &&
    h(
      "div.foot.send",
      kept,
      button("Watch this", () => watchSkill(name), { look: "primary", symbol: "eye" }),
    );
  return h(
    "div.stack.tight",
    !name && notice("warn", "There is an answer, but no script, so it cannot be watched.", inAppWords(problem ?? "")),
    doubts.length > 0 && notice("warn", "Check this before you rely on it.", doubts.join("\n")),
    h("section.card", { "aria-label": "Result" }, h("header", h("div.row.titled", title, picker), tools), view, foot),
    notes.length > 0 && notice("calm", null, inAppWords(notes.join("\n"))),
  );
}
