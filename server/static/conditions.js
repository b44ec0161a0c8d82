// "Alert when": conditions are built from a skill's fields, and tried on its data as they are typed.

import { post } from "./api.js";
import { button, input } from "./controls.js";
import { fill, h } from "./dom.js";
import { amount } from "./format.js";

const quoted = (text) => (text.includes('"') ? `'${text}'` : `"${text}"`);
const named = (field) => (/^[\p{L}_][\p{L}\p{N}_.]*$/u.test(field) ? field : quoted(field));

// What can be typed after a verb, what `fits` there, and how a condition spells it.
const NUMBER = {
  attributes: { type: "number", step: "any" },
  fits: /^-?[\d.]+$/,
  spell: (typed) => Number(typed).toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 }),
};
const STEP_FORM = /^[\d.]+ ?%?$/;
const STEP = { attributes: { placeholder: "10% or 5", pattern: STEP_FORM.source }, fits: STEP_FORM, spell: String };
const DATE = { attributes: { type: "date" }, fits: /^\d{4}-\d\d-\d\d$/, spell: String };
const TEXT = { attributes: {}, fits: /^\S(.*\S)?$/, spell: quoted };

// Each verb is [its words, its spelling, what is typed after it].
const CHANGES = ["changes", "changes"];
const OF_NUMBERS = [
  ["is below", "<", NUMBER],
  ["is above", ">", NUMBER],
  ["is at most", "<=", NUMBER],
  ["is at least", ">=", NUMBER],
  ["equals", "=", NUMBER],
  ["drops by", "drops", STEP],
  ["rises by", "rises", STEP],
  ["drops", "drops"],
  ["rises", "rises"],
];
const OF_TEXTS = [
  ["contains", "contains", TEXT],
  ["is", "=", TEXT],
  ["is not", "!=", TEXT],
];
const VERBS = {
  number: [...OF_NUMBERS, CHANGES],
  price: [...OF_NUMBERS, OF_TEXTS[0], CHANGES],
  date: [["is before", "<", DATE], ["is after", ">", DATE], CHANGES],
  boolean: [["is true", "= true"], ["is false", "= false"], CHANGES],
  text: [...OF_TEXTS, CHANGES],
};
// Each subject is [its words, its spelling, its verbs].
const OTHERS = [
  [
    "A record",
    "",
    [
      ["is new", "new"],
      ["comes or is back", "added"],
      ["is removed", "removed"],
      ["changes", "changed"],
    ],
  ],
  [
    "Some text",
    "",
    [
      ["appears", "appears", TEXT],
      ["disappears", "disappears", TEXT],
    ],
  ],
  ["Written out", "", null],
];

const options = (all) => all.map(([words], value) => h("option", { value }, words));

/** The places of the subject and the verb, and the value, that spell this condition. Null if it must be written out. */
function builtFrom(subjects, text) {
  for (const [subject, [, field, verbs]] of subjects.entries())
    for (const [verb, [, spelling, kind]] of (verbs ?? []).entries()) {
      const start = [field, spelling].filter(Boolean).join(" ");
      const value = text.slice(start.length + 1).replace(/^(["'])(.*)\1$/, "$2");
      if (kind ? kind.fits.test(value) && text === `${start} ${kind.spell(value)}` : text === start)
        return { subject, verb, value };
    }
  return null;
}

/** One condition's controls, with a `read()` that gives its text, or "" while that is not whole. */
function conditionRow(subjects, written, tools) {
  const built = builtFrom(subjects, written);
  const first = built?.subject ?? (written ? subjects.length - 1 : 0);
  const subject = h("select", { "aria-label": "What", value: first, onchange: drawVerbs }, options(subjects));
  const verb = h("select", { "aria-label": "How", onchange: drawValue });
  const [place, note] = [h("div.typed"), h("p.hint", { role: "status" })];
  const verbs = () => subjects[subject.value][2];
  let [typed, last] = [null, written];

  function drawVerbs() {
    fill(verb, options(verbs() ?? [])).hidden = !verbs();
    drawValue();
  }

  function drawValue() {
    const free = { "aria-label": "Condition", value: last, placeholder: "new and price < 50" };
    const attributes = verbs() ? verbs()[verb.value][2]?.attributes : free;
    typed = attributes && input({ "aria-label": "Value", required: true, ...attributes });
    fill(place, typed).hidden = !typed;
  }

  function read() {
    const given = typed?.value.trim();
    if (given === "") return "";
    if (!verbs()) return (last = given);
    const [, spelling, kind] = verbs()[verb.value];
    return (last = [subjects[subject.value][1], spelling, kind?.spell(given)].filter(Boolean).join(" "));
  }

  drawVerbs();
  if (built) {
    verb.value = built.verb;
    drawValue();
    if (typed) typed.value = built.value;
  }
  return Object.assign(
    h(
      "div.stack.snug",
      { role: "group", "aria-label": "A condition" },
      h("div.condition", subject, verb, place, tools),
      note,
    ),
    { read, note },
  );
}

function verdict({ problem, holds, labels }, isOfARun) {
  if (problem) return h("span.toned.bad", problem);
  if (!holds) return null;
  const more = holds > labels.length && `${amount(holds - labels.length)} more`;
  const which = labels.length ? ` for ${new Intl.ListFormat("en").format([...labels, more].filter(Boolean))}` : "";
  const state = isOfARun ? "This holds already" : "This held already when the skill was learned,";
  return h("span.toned.warn", `${state}${which}. An alert comes only when it becomes true anew.`.replace(",.", "."));
}

/** `monitor` is the name of one that exists. `read` gives the conditions. */
export async function conditionsField(skill, monitor, conditions) {
  const ask = (when) => post("v1/conditions", { skill, monitor, when });
  const fields = Object.entries((await ask([])).fields).map(([name, kind]) => [name, named(name), VERBS[kind]]);
  const hasNumbers = ([, , verbs]) => verbs.includes(OF_NUMBERS[0]);
  const subjects = [...fields.toSorted((a, b) => hasNumbers(b) - hasNumbers(a)), ...OTHERS];
  let [timer, turns] = [undefined, 0];

  async function check() {
    const [turn, rows] = [++turns, [...list.children]];
    for (const row of rows.filter((each) => !each.read())) fill(row.note);
    const whole = rows.filter((row) => row.read());
    // If this fails, saving the form says why.
    const found = whole.length && (await ask(whole.map((row) => row.read())).catch(() => null));
    if (found && turn === turns)
      whole.forEach((row, place) => fill(row.note, verdict(found.conditions[place], found.is_of_a_run)));
  }

  function changed() {
    hint.textContent = list.children.length ? "Any of these becomes true for a record:" : "Anything changes.";
    clearTimeout(timer);
    timer = setTimeout(check, 250);
  }

  function add(written) {
    const drop = () => {
      row.remove();
      adding.focus();
      changed();
    };
    const row = conditionRow(
      subjects,
      written,
      button("Remove the condition", drop, { look: "quiet.square", symbol: "close" }),
    );
    list.append(row);
    changed();
    return row;
  }

  const [hint, list] = [h("p.hint"), h("div.stack.snug", { oninput: changed })];
  const adding = button("Add a condition", () => add("").querySelector("select").focus(), {
    look: "slim",
    symbol: "plus",
  });
  conditions.forEach((text) => add(text));
  changed();
  const element = h("fieldset.stack.snug", h("legend", "Alert when"), hint, list, h("div", adding));
  return [element, () => [...list.children].map((row) => row.read())];
}
