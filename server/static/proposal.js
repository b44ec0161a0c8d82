// A repair as a person judges it: by its records, by how they differ from the last good ones, and by its script.

import { change } from "./changes.js";
import { scriptDiff } from "./code.js";
import { button, choice } from "./controls.js";
import { confirm } from "./dialog.js";
import { fill, h, scroller } from "./dom.js";
import { amount, plural, when } from "./format.js";
import { pill } from "./health.js";
import { card } from "./parts.js";
import { dataView, sizeOf } from "./table.js";

export const cost = ({ by, tokens }) =>
  [by && `by ${by}`, tokens ? plural(tokens, "token") : "with no model"].filter(Boolean).join(", ");

export const withParams = (params) =>
  Object.entries(params).map(([name, given], place) => [place ? ", " : " with ", h("code", `${name}=${given}`)]);

/** The foot of a card with records. */
export const correction = (correct) =>
  h("div.foot", "Is a value wrong or missing?", button("Correct a value", correct, { look: "slim" }));

/** `correct` is null for a skill that has no fields. */
export function proposalCard(heal, { approve, reject, correct }) {
  const ask = () =>
    confirm(
      "Reject this repair?",
      "The skill stays as it is, and this repair is not proposed again.",
      "Reject",
      reject,
    );
  const actions = h("div.row", button("Reject", ask), button("Approve", approve, { look: "primary", symbol: "check" }));
  const monitor = heal.monitor ?? heal.run_of;
  const about = h(
    "p",
    ["Found ", when(heal.started), monitor && ` for ${monitor}`, withParams(heal.details.params), `, ${cost(heal)}. `],
    "If you approve, this very script is tried on the site once more, and used if it works.",
  );
  const why = heal.reasons.length > 0 && h("p.hint", `Why it waits: ${heal.reasons.join(" ")}`);
  const element = card(
    "A repair awaits your approval",
    actions,
    h("div.pad.stack.close", about, why),
    effects(heal),
    correct && correction(correct),
  );
  element.classList.add("repair");
  return element;
}

export const healedCard = (heal) => card(`Healed ${cost(heal)}`, pill("In use", "good", "check"), effects(heal));

/** A proposal that an earlier release stored has no `preview`. */
function effects({ preview, data_diff, script_diff }) {
  const views = {
    changes: () => (preview ? changesOf(preview) : h("div.pad", h("code.snippet", data_diff))),
    records: () => [dataView(preview.data), firstOf(sizeOf(preview.data), preview.records)],
    script: () => scriptDiff(script_diff),
  };
  const options = [
    preview && ["records", plural(preview.records, "record")],
    preview?.total !== null && ["changes", preview ? plural(preview.total, "change") : "Changes"],
    ["script", "Script"],
  ].filter(Boolean);
  const [view, first] = [h("div"), !preview || preview.total ? "changes" : "records"];
  const show = (which) => fill(view, views[which]());
  const against = preview?.total === null ? "There is no earlier data to compare with" : "Against the last good data";
  return [h("div.sieve.effects", choice("Show", options, first, show), h("span.hint", against)), show(first)];
}

const changesOf = ({ changes, total }) =>
  total
    ? [scroller("div.capped", "Changed records", h("ul.changes", changes.map(change))), firstOf(changes.length, total)]
    : h("p.nothing", "The data is the same as the last good data.");

const firstOf = (shown, total) => total > shown && h("div.foot", `The first ${shown} of ${amount(total)}`);
