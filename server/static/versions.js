// A skill's earlier versions, and the record of its heals.

import { post } from "./api.js";
import { script, scriptDiff } from "./code.js";
import { button, choice } from "./controls.js";
import { confirm, openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { moment, when } from "./format.js";
import { pill } from "./health.js";
import { card } from "./parts.js";
import { cost } from "./proposal.js";
import { toast } from "./toast.js";

const ENDS = {
  running: ["Under way", "busy"],
  healed: ["Used", "good"],
  proposed: ["Awaits approval", "ask"],
  declined: ["No repair found", "bad"],
  "not-stale": ["Not needed", "calm"],
  rejected: ["Rejected", "calm"],
  lapsed: ["Lapsed", "calm"],
  "rolled-back": ["Rolled back", "warn"],
};
const HEALS = 5;

const cause = ({ monitor, run_of }) => (monitor ? `For ${monitor}` : `On request${run_of ? `, for ${run_of}` : ""}`);

export function versionsCard(url, { versions, heals }, then) {
  const rollBack = (number) => () =>
    confirm(
      `Roll back to version ${number}?`,
      "The last heal is undone. If the site still needs it, you are asked before it is used again.",
      "Roll back",
      async () => {
        await post(`${url}/versions/${number}/restore`);
        await then();
        toast(`Version ${number} is back in use.`);
      },
      "primary",
    );
  const earlier = versions.map((version, place) =>
    h(
      "li",
      h("div.between", h("b", `Version ${version.number}`), h("span.hint", "replaced ", when(version.replaced))),
      h(
        "div.row.under",
        button("See the change", () => showVersion(version), { look: "slim", "data-key": version.number }),
        !place && button("Roll back", rollBack(version.number), { look: "slim", symbol: "undo" }),
      ),
    ),
  );
  const current = h("li.between", h("b", `Version ${(versions[0]?.number ?? 0) + 1}`), pill("In use", "good"));
  const tried = heals.map(healEntry);
  const list = h("ul.entries", tried.slice(0, HEALS));
  const all = button(`All ${tried.length}`, () => fill(list, tried) && more.remove(), { look: "slim.quiet" });
  const more = tried.length > HEALS && h("div.foot", all, h("span"));
  return [
    card("Versions", null, h("ul.entries", current, earlier)),
    tried.length > 0 && card("Heals", null, list, more),
  ];
}

function healEntry(heal) {
  const show = () =>
    openDialog({
      title: `${ENDS[heal.status][0]}: the repair of ${moment(heal.started)}`,
      body: [heal.data_diff && h("code.snippet", heal.data_diff), h("div.card", scriptDiff(heal.script_diff))],
      wide: true,
    });
  return h(
    "li",
    h("div.between", pill(...ENDS[heal.status]), h("span.hint", when(heal.started))),
    h("p.hint.under", heal.status === "declined" ? heal.details.why.join(" ") : `${cause(heal)}, ${cost(heal)}.`),
    heal.script_diff && h("div.under", button("See the repair", show, { look: "slim", "data-key": `heal ${heal.id}` })),
  );
}

function showVersion(version) {
  const view = h("div.card");
  const show = (which) => fill(view, which === "diff" ? scriptDiff(version.script_diff) : script(version.script));
  const picker = choice(
    "Show",
    [
      ["diff", "The change"],
      ["script", "The old script"],
    ],
    "diff",
    show,
  );
  openDialog({
    title: `Version ${version.number}, until ${moment(version.replaced)}`,
    body: [h("div", picker), show("diff")],
    wide: true,
  });
}
