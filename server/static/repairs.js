// A skill's heals: one that awaits approval, how one ended, and the versions that they left.

import { path, post } from "./api.js";
import { script, scriptDiff } from "./code.js";
import { button, choice } from "./controls.js";
import { confirm, openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { moment, plural, when } from "./format.js";
import { pill } from "./health.js";
import { card, notice } from "./parts.js";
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

const cost = ({ by, tokens }) =>
  [by && `by ${by}`, tokens ? plural(tokens, "token") : "with no model"].filter(Boolean).join(", ");
const cause = ({ monitor }) => (monitor ? `For ${monitor}` : "On request");
const effect = ({ data_diff }) => data_diff && h("code.snippet", data_diff);

export function proposalCard(url, heal, then) {
  const decide = (verb) => post(`${url}/heals/${heal.id}/${verb}`);

  async function approve() {
    try {
      await decide("approve");
      toast("The repair is in use. It can be rolled back.");
    } finally {
      await then();
    }
  }

  const reject = () =>
    confirm("Reject this repair?", "The skill stays as it is, and this repair is not proposed again.", "Reject", () =>
      decide("reject").then(then),
    );
  const actions = h(
    "div.row",
    button("Reject", reject),
    button("Approve", approve, { look: "primary", symbol: "check" }),
  );
  const found = ["Found ", when(heal.started), ` ${cost(heal)}. `];
  const about = h(
    "p",
    found,
    "It worked on freshly fetched pages, and is tried on the site once more when you approve it.",
  );
  const why = heal.reasons.length > 0 && h("p.hint", `Why it waits: ${heal.reasons.join(" ")}`);
  const element = card(
    "A repair awaits your approval",
    actions,
    h("div.pad.stack.tight", h("div", about, why), effect(heal)),
    scriptDiff(heal.script_diff),
  );
  element.classList.add("repair");
  return element;
}

export function healOutcome(heal, more) {
  const reasons = heal.reasons.join("\n");
  if (heal.status === "proposed") return null;
  if (heal.status === "declined")
    return notice("bad", "No repair was found, and the skill is unchanged.", reasons, more);
  if (heal.status === "not-stale")
    return notice(
      "calm",
      reasons
        ? "The site cannot be checked now, so nothing was changed."
        : "The skill works, so there is nothing to heal.",
      reasons,
    );
  return card(
    `Healed ${cost(heal)}`,
    pill("In use", "good", "check"),
    h("div.pad", effect(heal)),
    scriptDiff(heal.script_diff),
  );
}

export function versionsCard(url, { versions, heals }, then) {
  const rollBack = (number) => () =>
    confirm(
      `Roll back to version ${number}?`,
      "The last heal is undone. If the site still needs it, a monitor asks you before it is used again.",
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
  const tried = heals
    .slice(0, HEALS)
    .map((heal) =>
      h(
        "li",
        h("div.between", pill(...ENDS[heal.status]), h("span.hint", when(heal.started))),
        h("p.hint.under", heal.status === "declined" ? heal.reasons.join(" ") : `${cause(heal)}, ${cost(heal)}.`),
      ),
    );
  return [
    card("Versions", null, h("ul.entries", current, earlier)),
    tried.length > 0 && card("Heals", null, h("ul.entries", tried)),
  ];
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
