// Modal forms.

import { button, whileBusy } from "./controls.js";
import { fill, h, newId } from "./dom.js";
import { notice } from "./parts.js";

/** It closes once `submit` has succeeded, and shows the error otherwise. With no `submit`, it is only to be read. */
export function openDialog({ title, body, verb, look = "primary", submit, wide = false }) {
  const [id, problem, send] = [newId(), h("div"), submit && button(verb, null, { look })];
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(send, async () => {
      await submit();
      dialog.close();
    }).catch((error) => fill(problem, notice("bad", null, error.message)).scrollIntoView({ block: "nearest" }));
  };
  const cancel = button(submit ? "Cancel" : "Close", () => dialog.close());
  // A text's heading takes the focus. Close would otherwise, and a long one would open at its end.
  const heading = h("h2", submit ? { id } : { id, tabindex: -1 }, title);
  const form = h(
    "form.stack",
    { onsubmit },
    heading,
    body,
    problem,
    h("div.row.end.deciding", cancel, send),
  );
  const dialog = h(wide ? "dialog.wide" : "dialog", { "aria-labelledby": id, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}

export const confirm = (title, words, verb, submit, look = "danger") =>
  openDialog({ title, body: h("p.soft", words), verb, look, submit });
