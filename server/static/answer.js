// What a heal asks when it cannot go on: is this the value, where on the page is it, or where has the page gone?

import { valueRow } from "./answer-row.js";
import { button, field, input, whileBusy } from "./controls.js";
import { fill, h } from "./dom.js";
import { notice } from "./parts.js";
import { toneOf } from "./picker.js";
import { pointer } from "./pointing.js";
import { withParams } from "./proposal.js";
import { isAddress, withSchemes } from "./schemes.js";

/**
 * `details` are those of the heal that declined, for the run with these `params`, of which the `fixed` ones cannot be
 * changed here. `send` is given the answer. Gives an element with `declined(details)`, for one that led to no repair.
 */
export function answerCard({ url, skill, params, fixed, details, isAgents }, { send, close }) {
  const names = [...new Set(skill.fields.map((each) => each.field))];
  const rows = names.map((name, place) =>
    valueRow(
      skill.fields.find((each) => each.field === name),
      toneOf(place),
      { onChosen: () => page.choose(name), onTyped: () => page.unmark(name), onGuessed },
    ),
  );
  const moves = Object.entries(skill.parameters)
    .filter(([name]) => isAddress(name) && !fixed.includes(name))
    .map(([name, usual]) => [name, input({ inputmode: "url", placeholder: params[name] ?? usual })]);
  const addresses = () =>
    withSchemes(moves.map(([name, { value }]) => [name, value.trim()]).filter(([, given]) => given));
  const whichRun = async () => ({ params, addresses: await addresses() });
  const page = pointer(url, rows, { whichRun, onDone: onsubmit });
  const hasSnapshot = !skill.writes && !skill.needs_secret;
  const values = valuesPart(rows, hasSnapshot && (() => page.open().then(() => fill(problem))));
  const problem = h("div");
  const submit = button("Try this", null, { look: "primary" });
  const byAgent = isAgents && button("Let the agent try, for tokens", () => send({ agent: true }));

  async function answer() {
    const given = { values: rows.flatMap((row) => row.words()), addresses: await addresses() };
    if (!given.values.length && !Object.keys(given.addresses).length)
      throw new Error(values.hidden ? "Give the new address first." : "Give a value or the new address first.");
    await send({ ...given, propose: true });
  }

  const tell = (title, words) => fill(problem, notice("bad", title, words)).scrollIntoView({ block: "nearest" });

  function onsubmit(event) {
    event?.preventDefault();
    fill(problem);
    return whileBusy(submit, answer).catch((error) => tell(null, error.message));
  }

  /** The answer goes once no question is left open. */
  function onGuessed() {
    return rows.every((row) => !row.isWanted || row.words().length) && onsubmit();
  }

  function ask({ reason, unsettled, gone, guesses }) {
    for (const row of rows) row.ask(unsettled.includes(row.name), guesses[row.name] ?? [], gone.includes(row.name));
    values.arrange();
    values.hidden = reason === "gone" || !rows.length;
    submit.hidden = values.hidden && !moves.length;
  }

  function declined(news) {
    const isNews = news.problem !== details.problem || !news.why.length;
    ask(news);
    tell("That led to no repair.", [isNews && news.problem, ...news.why].filter(Boolean).join("\n"));
  }

  ask(details);
  const [why, isMoved] = [details.why.join(" "), values.hidden];
  const title = isMoved ? "Where is the page now?" : why ? "The heal needs your help" : "Give the values";
  const said = [
    details.problem && h("p", details.problem),
    why && h("p.hint", why),
    Object.keys(params).length > 0 && h("p.hint", "This is for the run", withParams(params), "."),
  ];
  const moving = addressFields(moves, fixed);
  const form = h(
    "form.stack.tight.pad",
    { onsubmit },
    said.some(Boolean) && h("div.stack.close", said),
    isMoved ? [moving, values] : [values, moving && h("details.more", h("summary", "The page has moved"), moving)],
    problem,
    h("div.row.end", byAgent, submit),
  );
  const element = h(
    "section.card.repair",
    { "aria-label": title, tabindex: -1 },
    h("header", h("h2", title), button("Close", close, { look: "quiet.square", symbol: "close" })),
    h("div.answering", form, page),
  );
  return Object.assign(element, { declined });
}

function addressFields(moves, fixed) {
  const hint = "Monitors go on from their last data, and keep their history.";
  const fields = moves.map(([name, control]) => field(moves.length > 1 ? `New ${name}` : "New address", control, hint));
  const elsewhere = fixed.map((name) =>
    h("p.hint", "The monitor has its own ", h("code", name), ", which is changed where the monitor was made."),
  );
  return fields.length + fixed.length > 0 && h("div.stack.tight", fields, elsewhere);
}

/** Gives an element whose `arrange()` puts the fields that are asked for first, and folds the others away. */
function valuesPart(rows, openPage) {
  const [asked, others, hint] = [h("div.stack.tight"), h("div.stack.tight"), h("p.hint")];
  const more = h("details.more", h("summary", "Other fields"), others);
  const opener = openPage && button("Click the values", openPage, { symbol: "pointer" });

  function arrange() {
    const isAsking = rows.some((row) => row.isWanted);
    const isShown = (row) => !isAsking || row.isWanted || row.words().length > 0;
    fill(asked, rows.filter(isShown));
    fill(others, rows.filter((row) => !isShown(row)));
    more.hidden = !others.firstChild;
    fill(hint, "Give what one record shows now.", !isAsking && " What you leave out is looked for.");
  }

  return Object.assign(h("div.stack.tight", h("div.row.between", hint, opener), asked, more), { arrange });
}
