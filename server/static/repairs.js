// The one place for a skill's repairs: what is wrong, a heal's question, the proposal, and how it ended.

import { answerCard } from "./answer.js";
import { post } from "./api.js";
import { button } from "./controls.js";
import { confirm } from "./dialog.js";
import { fill, h } from "./dom.js";
import { region } from "./live.js";
import { notice } from "./parts.js";
import { healedCard, proposalCard, withParams } from "./proposal.js";
import { toast } from "./toast.js";

const NO_QUESTION = { problem: null, reason: null, why: [], unsettled: [], gone: [], guesses: {} };

/**
 * Gives an element with `show(skill, repairs)`; `ran(trouble)`, for a run on this page; `correct(params)`, for a
 * wrong value in it; and `settle()`, after a rollback. `refresh` makes the page call `show`, and `onBegun` is called
 * when the skill may be about to change.
 */
export function repairsPanel(url, { refresh, onBegun }) {
  const [ended, asking] = [h("div"), h("div")];
  const [trouble, proposal] = [troubleNotice, waitingCard].map(region);
  // `own` is the trouble of a run on this page, and `form` the open question with the `params` of its run.
  let [skill, repairs, own, form, closed] = [null, null, null, null, null];

  const troubled = () => own || repairs.trouble;
  /** What a form is about. It is closed when that has passed, as when the monitor has recovered. */
  const subject = () => repairs.proposal?.id ?? Boolean(troubled());
  const canAnswer = () => skill.fields.length > 0;

  function show(...news) {
    if (repairs && news[1].version !== repairs.version) [own, form] = [null, null];
    [skill, repairs] = news;
    const { declined } = repairs;
    if (form && form.subject !== subject()) form = null;
    if (declined && !form && !own && JSON.stringify(declined.details) !== closed)
      open(declined.details, repairs.trouble.params);
    if (asking.firstChild !== (form?.card ?? null)) fill(asking, form?.card);
    const isHealing = repairs.heals[0]?.status === "running" && Boolean(repairs.heals[0].monitor);
    trouble.show(!repairs.proposal && !form && troubled() && { ...troubled(), isHealing });
    proposal.show(repairs.proposal);
  }

  function open(details, params) {
    const close = () => {
      [form, closed] = [null, JSON.stringify(repairs.declined?.details)];
      show(skill, repairs);
    };
    const send = (answer) => heal(params, answer);
    const isAgents = skill.author === "agent" && details.why.length > 0;
    const fixed = troubled()?.fixed ?? [];
    form = { subject: subject(), card: answerCard({ url, skill, params, fixed, details, isAgents }, { send, close }) };
  }

  function correct(params, problem = null, reason = null) {
    open({ ...NO_QUESTION, problem, reason }, params);
    show(skill, repairs);
    form.card.focus();
    form.card.scrollIntoView();
  }

  async function settle(outcome = null) {
    [own, form, closed] = [null, null, null];
    onBegun();
    await refresh();
    fill(ended, outcome);
  }

  /** A heal that declines leaves an open form as it is, so that nothing has to be given again. */
  async function heal(params, answer = {}) {
    const done = await post(`${url}/heal`, { params, ...answer });
    const isUnchecked = done.status === "not-stale" && done.details.problem;
    if (form && (done.status === "declined" || isUnchecked)) form.card.declined(done.details);
    else if (done.status === "declined") open(done.details, params);
    else return settle(outcomeOf(done, answer));
    fill(ended);
    return refresh();
  }

  function troubleNotice(found) {
    if (!found) return null;
    const { monitor, params, problem, reason, is_stale, isHealing } = found;
    const who = [monitor ? `The monitor ${monitor}` : "A run", withParams(params)];
    const title = [who, is_stale ? " found that the skill no longer fits the site." : " withholds records."];
    const asked = canAnswer() && reason !== "gone" ? "Give the values" : "Give the new address";
    const risk = "A heal runs the skill several times, and with it a click or a form that may change the site.";
    const start = () => (skill.writes ? confirm("Heal it?", risk, "Heal", () => heal(params)) : heal(params));
    return notice(
      is_stale ? "bad" : "warn",
      title,
      isHealing ? `${problem}\nA repair is being looked for.` : problem,
      button(asked, () => correct(params, problem, reason)),
      button("Heal", start, { look: "primary", symbol: "heal" }),
    );
  }

  function waitingCard(heal) {
    if (!heal) return null;
    const decide = (verb) => post(`${url}/heals/${heal.id}/${verb}`);

    async function approve() {
      try {
        await decide("approve");
      } catch (error) {
        return settle(notice("warn", "The repair was not used.", error.message));
      }
      await settle();
      return toast("The repair is in use. It can be rolled back.");
    }

    const params = () => (heal.monitor || heal.run_of ? troubled()?.params : null) ?? heal.details.params;
    return proposalCard(heal, {
      approve,
      reject: () => decide("reject").then(() => settle()),
      correct: canAnswer() && (() => correct(params())),
    });
  }

  function ran(found) {
    const isKept = found?.is_stale && !Object.keys(found.params).length; // The server has noted that one.
    [own, form] = [isKept ? null : found, null];
    fill(ended);
    return refresh();
  }

  return Object.assign(h("div.stack.repairs", trouble, asking, ended, proposal), { show, ran, correct, settle });
}

function outcomeOf(heal, { values = [], addresses = {} }) {
  if (heal.status === "proposed") return null;
  if (heal.status === "healed") return healedCard(heal);
  if (heal.details.problem)
    return notice("calm", "The site cannot be checked now, so nothing was changed.", heal.details.problem);
  if (Object.keys(addresses).length) return notice("good", "The skill reads the page at that address as it is.");
  const words = values.length
    ? "The skill gives these values already."
    : "The skill works, so there is nothing to heal.";
  return notice("calm", words, heal.details.why.join("\n"));
}
