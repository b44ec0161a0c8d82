// What a heal asks when it cannot go on: is this the value, where on the page is it, or where has the page gone?

import { post } from "./api.js";
import { button, field, input, whileBusy } from "./controls.js";
import { fill, h } from "./dom.js";
import { notice } from "./parts.js";
import { toneOf } from "./picker.js";
import { pointer } from "./pointing.js";
import { withParams } from "./proposal.js";

const isAddress = (name) => name === "url" || name.endsWith("_url");
const spelled = (given) => (Array.isArray(given) ? given.join(", ") : String(given));

/**
 * `details` are those of the heal that declined, for the run with these `params`. `send` is given the answer.
 * Gives an element with `declined(details)`, for an answer that led to no repair.
 */
export function answerCard({ url, skill, params, details, isAgents }, { send, close }) {
  const names = [...new Set(skill.fields.map((each) => each.field))];
  const rows = names.map((name, place) =>
    valueRow(
      skill.fields.find((each) => each.field === name),
      toneOf(place),
      { onChosen: () => page.choose(name), onTyped: () => page.unmark(name) },
    ),
  );
  const moves = Object.entries(skill.parameters)
    .filter(([name]) => isAddress(name))
    .map(([name, usual]) => [name, input({ inputmode: "url", placeholder: params[name] ?? usual })]);
  const page = pointer(url, rows, async () => ({ params, addresses: await addresses() }));
  const why = details.why.join(" ");
  const said = h("div.stack.close", details.problem && h("p", details.problem), why && h("p.hint", why));
  const problem = h("div");
  const moving = moves.length > 0 && addressPart(moves);
  const opener = button("Click the values", () => page.open().then(() => fill(problem)), { symbol: "pointer" });
  const values =
    rows.length > 0 &&
    h(
      "div.stack.tight",
      h("div.row.between", h("p.hint", "Give what one record shows now. What you leave out is looked for."), opener),
      rows,
    );
  const submit = button("Try this", null, { look: "primary" });
  const byAgent = isAgents && button("Let the agent try, for tokens", () => send({ agent: true }));

  async function addresses() {
    const given = moves.filter(([, control]) => control.value.trim());
    const whole = async ([name, control]) => [name, (await post("v1/addresses", { url: control.value })).url];
    return Object.fromEntries(await Promise.all(given.map(whole)));
  }

  async function answer() {
    const given = { values: rows.flatMap((row) => row.words()), addresses: await addresses() };
    if (!given.values.length && !Object.keys(given.addresses).length)
      throw new Error(rows.length ? "Give a value or the new address first." : "Give the new address first.");
    await send({ ...given, propose: true });
  }

  function onsubmit(event) {
    event?.preventDefault();
    fill(problem);
    return whileBusy(submit, answer).catch((error) => fill(problem, notice("bad", null, error.message)));
  }

  function ask({ reason, unsettled, gone, guesses }) {
    const isGone = reason === "gone";
    for (const row of rows) row.ask(unsettled.includes(row.name), guesses[row.name] ?? [], gone.includes(row.name));
    if (moving) moving.open ||= isGone || !values;
    if (values) values.hidden = isGone && Boolean(moving);
    return isGone;
  }

  function declined(news) {
    ask(news);
    fill(problem, notice("bad", "That led to no repair.", news.why.join(" ") || news.problem));
  }

  const isGone = ask(details);
  const title = isGone ? "Where is the page now?" : why ? "The heal needs your help" : "Give the values";
  const form = h(
    "form.stack.tight.pad",
    { onsubmit },
    said,
    isGone ? [moving, values] : [values, moving],
    problem,
    h("div.row.end", byAgent, submit),
  );
  const tools = button("Close", close, { look: "quiet.square", symbol: "close" });
  const element = h(
    "section.card.repair",
    { "aria-label": title, tabindex: -1 },
    h("header", h("h2", title, withParams(params)), tools),
    h("div.answering", form, page),
  );
  return Object.assign(element, { declined });
}

function addressPart(moves) {
  const hint = "Monitors go on from their last data, and keep their history.";
  const fields = moves.map(([name, control]) => field(moves.length > 1 ? `New ${name}` : "New address", control, hint));
  return h("details.more", h("summary", "The page has moved"), h("div.stack.tight", fields));
}

/** One field's answer. Its `words()` are the FIELD=VALUE words for it. */
function valueRow({ field: name, example }, tone, { onChosen, onTyped }) {
  const isYesOrNo = typeof example === "boolean";
  const options = Object.entries({ "": "Not given", true: "Yes", false: "No" });
  const control = isYesOrNo
    ? h(
        "select",
        options.map(([option, words]) => h("option", { value: option }, words)),
      )
    : input({
        placeholder: example === null ? "" : `such as ${spelled(example)}`,
        onfocus: onChosen,
        oninput: onTyped,
      });
  const hasLeft = h("input", { type: "checkbox", onchange: () => (control.disabled = hasLeft.checked) });
  const [question, leaving] = [h("div.row.guesses"), h("label.check.hint", hasLeft, `${name} has left the site`)];
  const element = h(`div.answer.line-${tone}`, field(name, control), question, leaving);

  function set(given) {
    const before = Array.isArray(example) && !Array.isArray(given) && control.value.trim();
    fill(question);
    control.value = before ? `${before}, ${given}` : spelled(given);
  }

  function ask(isUnsettled, guesses, isGone) {
    const take = (guess) => () => {
      control.value = spelled(guess);
      onTyped();
      control.form.requestSubmit();
    };
    const offers = guesses.map((guess) => button(["Yes, ", h("bdi", spelled(guess))], take(guess), { look: "slim" }));
    const words = guesses.length > 1 ? `Is one of these the ${name}?` : `Is this the ${name}?`;
    fill(question, offers.length > 0 && [h("b", words), offers]);
    element.isWanted = isUnsettled;
    leaving.hidden = !(isGone || hasLeft.checked || (isUnsettled && !guesses.length));
  }

  function words() {
    if (hasLeft.checked) return [`${name}=null`];
    const items = (Array.isArray(example) ? control.value.split(",") : [control.value]).map((item) => item.trim());
    const isText = typeof [example].flat()[0] === "string";
    return items.filter(Boolean).map((item) => `${name}=${isText ? JSON.stringify(item) : item}`);
  }

  return Object.assign(element, { name, tone, isYesOrNo, isMany: Array.isArray(example), set, ask, words });
}
