// What is typed in a draft: a cell's value, a field's name, a new field, another address.

import { button, field, input } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { withScheme } from "./schemes.js";
import { spelled } from "./sheet.js";

/** The bar over the page while a cell is chosen. `change` takes a step and closes it. */
export function cellEditor({ columns, offset, page, shown }, { field: name, record }, { change, close, view }) {
  const cellOf = ({ cells }) => cells[record - offset] ?? {};
  const column = columns.find((each) => each.name === name);
  const others = columns.filter((each) => each !== column && !each.is_address).map((each) => cellOf(each).value);
  const label = others.find((each) => typeof each === "string" && /\p{L}/u.test(each));
  const typed = input({ "aria-label": `Value of ${name}`, placeholder: "None", value: spelled(cellOf(column).value) });
  const set = (value) => change({ do: "set", field: name, value });
  const [element] = column.marks[record] ?? [];
  const isLink = /^https?:\/\//.test(typed.value);
  const slim = { look: "slim" };
  const onsubmit = (event) => {
    event.preventDefault();
    set(typed.value);
  };
  // Only the keyboard goes to the field: on a phone, that would cover the page that is to be tapped.
  if (document.activeElement.matches(".cell:focus-visible")) queueMicrotask(() => typed.select() ?? typed.focus());
  return h(
    "form.correcting",
    { onsubmit, "aria-label": "Correct a cell" },
    h("p", icon("pointer"), h("span", "Click the right ", h("b", name), label && [" of ", h("bdi", label)])),
    button("Leave it as it is", close, { look: "quiet.square", symbol: "close" }),
    h(
      "div.row",
      typed,
      button("Set", null, slim),
      button("None", () => set(""), { ...slim, title: "This record has no such value" }),
      !isLink &&
        view.isInLink(element) &&
        button("Add its link", () => change({ do: "click", page: shown.number, element, link: true }), slim),
      isLink &&
        columns.length > 1 &&
        !columns.some((each) => each.is_detail) &&
        button("Add details from it", () => change({ do: "follow", page, record, field: name }), slim),
    ),
  );
}

export function renameDialog(draft, old) {
  const name = input({ value: old, required: true, maxlength: 60 });
  const submit = () => name.value.trim() === old || draft.step({ do: "rename", field: old, name: name.value });
  openDialog({ title: `Rename ${old}`, body: field("Name", name), verb: "Rename", submit });
  name.select();
}

export function newFieldDialog(draft) {
  const name = input({ required: true, maxlength: 60, placeholder: "price" });
  const value = input({ required: true, placeholder: "349.50" });
  const hint = "As this page shows it. A bare 349.50 gives a number, 2026-03-25 a date, and true or false a yes or no.";
  const submit = () => draft.step({ do: "add", field: name.value, value: value.value });
  openDialog({
    title: "Type a field",
    body: [field("Name", name), field("One of its values", value, hint)],
    verb: "Add",
    submit,
  });
}

export function visitDialog(draft) {
  const url = input({ inputmode: "url", required: true });
  const body = field("Page", url, "One that is built like the first, such as another product's.");
  openDialog({
    title: "Try another page",
    body,
    verb: "Open",
    submit: async () => draft.step({ do: "visit", url: await withScheme(url.value) }),
  });
}
