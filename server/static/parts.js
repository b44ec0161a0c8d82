// The blocks that pages are laid out with.

import { h } from "./dom.js";
import { icon } from "./icons.js";

export const card = (title, tools, ...body) =>
  h("section.card", { "aria-label": title }, h("header", h("h2", title), tools), body);

export function heading({ back, title, beside, about, actions }) {
  document.title = `${title} · wellworn`;
  return h(
    "div.heading",
    h(
      "div",
      back && h("a.back", { href: back[1] }, icon("back"), back[0]),
      h("div.title", h("h1", title), beside),
      about && h("p", about),
    ),
    h("div.row", actions),
  );
}

/** Messages put `commands` between backticks. */
export const withCode = (words) =>
  typeof words === "string" ? words.split(/`([^`\n]+)`/).map((part, odd) => (odd % 2 ? h("code", part) : part)) : words;

export const notice = (tone, title, words, ...actions) =>
  h(
    `div.notice.${tone}`,
    { role: tone === "bad" ? "alert" : null },
    icon({ bad: "alert", warn: "alert", good: "check", ask: "heal" }[tone] ?? "info"),
    h("div.words", title && h("p", h("b", title)), words && h("p", withCode(words))),
    actions.some(Boolean) && h("div.row", actions),
  );

export const empty = (symbol, title, words, ...actions) =>
  h("div.empty", icon(symbol), h("h2", title), h("p", withCode(words)), actions.length > 0 && h("div.row", actions));

export function notFound(what, words, place) {
  document.title = "Not found · wellworn";
  const onward = h("a.button", { href: `#/${place}` }, `See the ${place}`);
  return h("div.empty", icon("search"), h("h1", `There is no such ${what}`), h("p", words), h("div.row", onward));
}

export const skeleton = () => h("div.skeleton", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

/** Each figure is [label, value, words under it]. */
export const figures = (...all) =>
  h(
    "dl.card.figures",
    all.map(([label, figure, under]) => h("div", h("dt", label), h("dd.figure", figure), h("dd.under", under))),
  );

export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([label, fact]) => [h("dt", label), h("dd", fact)]),
  );
