// The page as it is now, on which a heal's values are clicked, one field after another.

import { path, post } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { picker } from "./picker.js";
import { toast } from "./toast.js";

/**
 * `rows` are the fields' answers, and `whichRun()` says which run's page it is.
 * Gives an element, hidden until `open()`, with `choose(name)` and `unmark(name)`.
 */
export function pointer(url, rows, whichRun) {
  const view = picker({ label: "The page", onPick, describe: () => (chosen ? `Use as ${chosen.name}` : "") });
  const prompt = h("div", { role: "status" });
  const element = h("div.pointer", { hidden: true }, h("div.prompt", prompt), view);
  const marks = new Map();
  let [page, chosen] = [null, null];

  const open = () => load(chosen ?? rows.find((row) => row.isWanted && !row.isYesOrNo));

  async function load(row) {
    page = await post(`${url}/pages`, { ...(await whichRun()), field: row?.name });
    element.hidden = false;
    marks.clear();
    await view.show(page.path);
    select(page.fields.includes(row?.name) ? row : next());
    element.scrollIntoView({ block: "nearest" });
  }

  /** The next field here that has no value: one that the heal lacks, or else any. */
  function next() {
    const left = rows.filter((row) => page.fields.includes(row.name) && !row.isYesOrNo && !row.words().length);
    return left.find((row) => row.isWanted) ?? left[0] ?? null;
  }

  function select(row) {
    chosen = row;
    if (!page) return;
    for (const each of rows) each.classList.toggle("chosen", each === row);
    const words = row ? ["Click the ", h("b", row.name), marks.size ? " of the same record" : " of one record"] : null;
    fill(prompt, h("p", icon("pointer"), h("span", words ?? "Now press Try this")));
    view.mark([...marks.values()]);
  }

  function choose(name) {
    const row = rows.find((each) => each.name === name);
    if (page && !page.fields.includes(name)) load(row).catch((error) => toast(error.message, "bad"));
    else select(row);
  }

  async function onPick({ element: number, words }) {
    const row = chosen;
    if (!row) return;
    try {
      const { value } = await post(path`v1/pages/${page.id}/values`, { field: row.name, element: number, words });
      row.set(value);
      const earlier = (row.isMany && marks.get(row.name)?.elements) || [];
      marks.set(row.name, { elements: [...earlier, number], tone: row.tone });
      document.querySelector(".toast.bad")?.remove();
      select(row.isMany ? row : next());
    } catch (error) {
      toast(error.message, "bad");
    }
  }

  const unmark = (name) => marks.delete(name) && select(chosen);
  return Object.assign(element, { open, choose, unmark });
}
