// What a run's data lacks: withheld records, and nulls with the page's words. And what a monitor ignores.

import { h } from "./dom.js";
import { plural, value } from "./format.js";
import { pill } from "./health.js";

const SHOWN = 10;
const NOISE = { ages: "Growing ages in", tokens: "Random tokens in", spacing: "Spacing in", dropped: "Oldest items leaving" };

/** A value, with the page's words if it is null. */
export const withWords = (given, words) => (words ? [value(given), " “", value(words), "”"] : value(given));

export const noiseIn = (noise) => Object.entries(noise).map(([field, kind]) => `${NOISE[kind]} ${field}`);

/** Of a run or a monitor. Nothing if it has neither. */
export function gapsList({ withheld, withheld_count, nulls, null_count }) {
  const items = [...withheld.slice(0, SHOWN).map(withheldItem), ...nulls.slice(0, SHOWN).map(nullItem)];
  const more = withheld_count + null_count - items.length;
  if (more > 0) items.push(h("li", h("span"), h("span.soft", `and ${plural(more, "other")}`)));
  return items.length > 0 && h("ul.changes", items);
}

const withheldItem = ({ record, why, shows }) =>
  h(
    "li",
    pill("Withheld", "warn"),
    h("div", record && h("b", value(record)), h("p", value(why)), h("p.soft", "It shows “", value(shows), "”")),
  );

const nullItem = ({ record, field, words }) =>
  h("li", pill("No value", "calm"), h("div", record && h("b", value(record)), h("p", field, " ", withWords(null, words))));
