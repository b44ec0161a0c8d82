// One field in the answer to a heal: its value, the heal's guesses at it, or that it has left the site.

import { button, field, input } from "./controls.js";
import { fill, h } from "./dom.js";
import { spelled } from "./sheet.js";

const YES_OR_NO = { "": "Not given", true: "Yes", false: "No" };

/** Gives an element whose `words()` are the FIELD=VALUE words for it. It `isWanted` if the heal has asked for it. */
export function valueRow({ field: name, example }, tone, { onChosen, onTyped, onGuessed }) {
  const [isYesOrNo, isMany] = [typeof example === "boolean", Array.isArray(example)];
  const control = isYesOrNo
    ? h(
        "select",
        Object.entries(YES_OR_NO).map(([option, words]) => h("option", { value: option }, words)),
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
    const before = isMany && !Array.isArray(given) && control.value.trim();
    control.value = before ? `${before}, ${given}` : spelled(given);
    hasLeft.checked = control.disabled = false;
  }

  function ask(isUnsettled, guesses, isGone) {
    const take = (guess) => () => {
      control.value = "";
      set(guess);
      onTyped();
      return onGuessed();
    };
    const offers = guesses.map((guess) => button(["Yes, ", h("bdi", spelled(guess))], take(guess), { look: "slim" }));
    const words = guesses.length > 1 ? `Is one of these the ${name}?` : `Is this the ${name}?`;
    fill(question, offers.length > 0 && [h("b", words), offers]);
    element.isWanted = isUnsettled;
    leaving.hidden = !(isGone || hasLeft.checked || (isUnsettled && !guesses.length));
  }

  function words() {
    if (hasLeft.checked) return [`${name}=null`];
    const items = (isMany ? control.value.split(",") : [control.value]).map((item) => item.trim());
    const isText = typeof [example].flat()[0] === "string";
    return items.filter(Boolean).map((item) => `${name}=${isText ? JSON.stringify(item) : item}`);
  }

  return Object.assign(element, { name, tone, isYesOrNo, isMany, set, ask, words, text: () => control.value.trim() });
}
