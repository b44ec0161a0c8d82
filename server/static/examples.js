// Exploring with no model: an address, and a few values as its page shows them.

import { post } from "./api.js";
import { button, check, field, input, whileBusy } from "./controls.js";
import { fill, h } from "./dom.js";
import { notice } from "./parts.js";
import { questionsCard } from "./questions.js";
import { inAppWords, publicKeyButton, resultOf } from "./result.js";
import { withScheme } from "./task.js";

const HINTS = [
  ["name", "Copper kettle"],
  ["price", "349.50"],
];
const FETCHERS = { auto: "What the page needs", http: "Plain requests only", browser: "A browser" };

export function examplesPane({ demo }, begun) {
  const url = input({
    inputmode: "url",
    required: true,
    placeholder: "https://shop.example/kettles",
    value: demo?.shop,
  });
  const [values, read, forget] = valueFields(
    demo
      ? [
          ["name", demo.name],
          ["price", demo.price],
        ]
      : [[], []],
  );
  const isList = h("input", { type: "checkbox", checked: true, onchange: arrange });
  const hasSecond = h("input", { type: "checkbox", onchange: arrange });
  const secondUrl = input({ inputmode: "url" });
  const secondPage = field("Page of the second example", secondUrl);
  const name = input({ maxlength: 56, placeholder: "From the address" });
  const pages = input({ type: "number", min: 1, max: 100_000, placeholder: "All" });
  const fetcher = h(
    "select",
    Object.entries(FETCHERS).map(([value, words]) => h("option", { value }, words)),
  );
  const start = button("Learn", null, { look: "primary", symbol: "explore" });
  const output = h("div.stack");

  function arrange() {
    values.querySelector(".values").classList.toggle("two", hasSecond.checked);
    secondPage.hidden = !(secondUrl.required = hasSecond.checked && !isList.checked);
  }

  function lesson(publicNames = []) {
    const [first, second] = [read(0), hasSecond.checked && read(1)];
    const at = (control, values) => ({ url: withScheme(control.value.trim()), values });
    const examples = isList.checked
      ? [at(url, [first, second].filter(Boolean))]
      : [at(url, first), second && at(secondUrl, second)].filter(Boolean);
    return {
      examples,
      typed: true,
      ask: true,
      name: name.value.trim() || null,
      max_pages: pages.valueAsNumber || null,
      fetcher: fetcher.value,
      public: publicNames,
    };
  }

  /** `make` gives the request, or throws if the form is not filled in. */
  const learn = (make) =>
    whileBusy(start, async () => {
      begun();
      fill(
        output,
        h(
          "div.card.pad.row",
          { role: "status" },
          h("span.spinner"),
          "Reading the pages, and working out where the values stand…",
        ),
      );
      let asked;
      try {
        asked = make();
        const learned = await post("v1/learn", asked);
        const answer = (answers, ask) =>
          learn(() => ({ ...asked, answers: [...(asked.answers ?? []), ...answers], ask }));
        const doubts = learned.questions.map(({ text }) => `${text} Add that record as an example to settle it.`);
        fill(output, learned.name ? resultOf({ ...learned, doubts }) : questionsCard(learned.questions, answer));
      } catch (error) {
        fill(output, refusal(error, asked?.public));
      }
      output.firstChild.tabIndex = -1;
      output.firstChild.focus();
    });

  function refusal({ message, fields = [] }, publicNames) {
    const rest = fields.length ? Object.keys(read(0)).filter((each) => !fields.includes(each)) : [];
    const again = () => {
      fields.forEach(forget);
      return learn(() => lesson(publicNames));
    };
    const advice = fields.length ? "\nGive each value as the page shows it." : "";
    return notice(
      "bad",
      "No skill was made.",
      inAppWords(message) + advice,
      rest.length > 0 && button(`Leave out ${fields.join(", ")}`, again),
      publicKeyButton(message, (name) => learn(() => lesson([...publicNames, name]))),
    );
  }

  const onsubmit = (event) => {
    event.preventDefault();
    learn(lesson);
  };
  const more = h(
    "details.more",
    h("summary", "More options"),
    h("div.pair", field("Name", name), field("Pages at most", pages), field("Fetch by", fetcher)),
  );
  const switches = h(
    "div.pair",
    check("It is one record of a list", isList, "Collect all of them, on every page."),
    check("Give a second example", hasSecond, "It settles what one leaves open."),
  );
  arrange();
  const foot = h("div.foot.send", h("p", "Needs no model and no key."), start);
  return h(
    "div.stack",
    h("form.card", { onsubmit }, h("div.stack.pad", field("Page", url), values, switches, secondPage, more), foot),
    output,
  );
}

/** The rows of names and values; `read(0)` gives the first example, and `forget(name)` takes a row away. */
function valueFields(given) {
  const rows = h("div.values");

  function add([name, first] = []) {
    const [hint, example] = HINTS[rows.children.length] ?? ["field", "value"];
    const remove = button("Remove this field", () => (row.remove(), adding.focus()), {
      look: "quiet.square",
      symbol: "close",
    });
    const row = h(
      "div.value",
      input({ "aria-label": "Field", placeholder: hint, value: name, maxlength: 200 }),
      input({ "aria-label": "Value", placeholder: example, value: first }),
      input({ "aria-label": "Second value", placeholder: "Second value", class: "second" }),
      remove,
    );
    rows.append(row);
    return row;
  }

  const texts = (row) => [...row.querySelectorAll("input")].map((each) => each.value.trim());

  function read(which) {
    const pairs = [...rows.children]
      .map(texts)
      .map(([name, ...both]) => [name, both[which]])
      .filter(([, text]) => text);
    const twice = pairs.find(([name], place) => pairs.findIndex(([other]) => other === name) < place);
    if (!pairs.length)
      throw new Error(`Give some values${which ? " for the second example" : ""}, as the page shows them.`);
    if (pairs.some(([name]) => !name)) throw new Error("Give each value a field's name, such as price.");
    if (twice) throw new Error(`Two fields are called ${twice[0]}. Give each its own name.`);
    return Object.fromEntries(pairs);
  }

  const forget = (name) => [...rows.children].find((row) => texts(row)[0] === name)?.remove();
  const adding = button("Add a field", () => add().firstChild.focus(), { look: "slim", symbol: "plus" });
  const hint = h("p.hint", "Name each field, and copy its value from the page. A bare 349.50 gives a number.");
  given.forEach(add);
  return [h("fieldset", h("legend", "Example values"), hint, rows, adding), read, forget];
}
