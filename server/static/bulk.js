// Picking several rows of a list, and acting on them at once. And the tags that group them.

import { post } from "./api.js";
import { button, field, input } from "./controls.js";
import { openDialog } from "./dialog.js";
import { fill, h, newId } from "./dom.js";
import { amount, plural } from "./format.js";

/**
 * `actions(picked)` gives the buttons of the `bar`, which is there while rows are picked. Only rows that are shown stay
 * picked, so nothing is done to one that cannot be seen.
 */
export function selection(actions) {
  const [bar, names] = [h("div.sieve.picked", { hidden: true, role: "group", "aria-label": "Selected" }), new Set()];
  const box = (label, key, targets) => {
    const onchange = ({ target }) => {
      for (const name of targets()) target.checked ? names.add(name) : names.delete(name);
      draw();
    };
    return h("input", { type: "checkbox", "aria-label": label, "data-key": key, onchange });
  };
  let [items, boxes, all] = [[], new Map(), null];

  function draw() {
    const picked = items.filter((item) => names.has(item.name));
    for (const [name, each] of boxes) each.checked = names.has(name);
    all.checked = picked.length === items.length;
    all.indeterminate = picked.length > 0 && !all.checked;
    const every = !all.checked && button(`All ${amount(items.length)}`, () => all.click(), { look: "slim.quiet" });
    const count = h("div.row", h("b", `${amount(picked.length)} selected`), every);
    fill(bar, picked.length > 0 && [count, h("div.row", actions(picked))]).hidden = !picked.length;
  }

  /** Takes the items that are now shown. Gives the box for `all`, and that `of` each by name. */
  function show(shown) {
    items = shown;
    boxes = new Map(items.map(({ name }) => [name, box(`Select ${name}`, `pick ${name}`, () => [name])]));
    all = box("Select all", "pick", () => boxes.keys());
    for (const name of names) if (!boxes.has(name)) names.delete(name);
    draw();
    return { all, of: (name) => boxes.get(name) };
  }

  return { bar, show };
}

export const namesOf = (items) => items.map((item) => item.name);
export const tagList = (tags) => tags.map((tag) => h("span.tag", tag));

/** A chip for each tag, with its count. Pressing the one that is `chosen` lets go of it. */
export const tagChips = (counts, chosen, onChange) =>
  Object.entries(chosen ? { [chosen]: 0, ...counts } : counts).map(([tag, count]) =>
    h(
      "button.chip",
      { "aria-pressed": tag === chosen, "data-key": `tag ${tag}`, onclick: () => onChange(tag === chosen ? "" : tag) },
      h("bdi", `#${tag}`),
      h("b", amount(count)),
    ),
  );

/** Adds tags to these items, and takes off those that are unticked. `known` are offered. */
export function tagDialog(url, noun, items, known, then) {
  const list = newId();
  const added = input({ list, placeholder: "prices, weekly", maxlength: 400 });
  const had = [...new Set(items.flatMap((item) => item.tags))].map((tag) => [
    tag,
    h("input", { type: "checkbox", checked: true }),
  ]);
  const submit = async () => {
    const add = added.value
      .split(",")
      .map((tag) => tag.trim())
      .filter(Boolean);
    await post(url, {
      names: namesOf(items),
      add,
      remove: had.filter(([, kept]) => !kept.checked).map(([tag]) => tag),
    });
    await then();
  };
  const body = [
    field("Add tags", added, "With commas between them."),
    h(
      "datalist",
      { id: list },
      known.map((value) => h("option", { value })),
    ),
    had.length > 0 &&
      h(
        "fieldset.stack.snug",
        h("legend", "Keep"),
        had.map(([tag, kept]) => h("label.check", kept, tag)),
      ),
  ];
  openDialog({
    title: `Tag ${items.length > 1 ? plural(items.length, noun) : items[0].name}`,
    body,
    verb: "Save",
    submit,
  });
}
