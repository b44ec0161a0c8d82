// The page as it is now, on which a heal's values are clicked, one field after another.

import { path, post } from "./api.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { picker } from "./picker.js";
import { toast } from "./toast.js";

/**
 * `rows` are the fields' answers, `whichRun()` says which run's page it is, and `onDone()` sends the answer.
 * Gives an element, hidden until `open()`, with `choose(name)` and `unmark(name)`.
 */
export function pointer(url, rows, { whichRun, onDone }) {
  const view = picker({ label: "The page", onPick, describe: () => (chosen ? `Use as ${chosen.name}` : "") });
  const clickable = rows.filter((row) => !row.isYesOrNo);
  const which = h(
    "select",
    { "aria-label": "Field to click", onchange: () => choose(which.value) },
    clickable.map(({ name }) => h("option", { value: name }, name)),
  );
  const [before, after] = [h("span.nowrap"), h("span", { role: "status" })];
  const done = button("Done", () => onDone(), { look: "slim.primary" });
  const prompt = h("div", h("p", icon("pointer"), before, which, after), done);
  const element = h("div.pointer", { hidden: true }, h("div.prompt", prompt), view);
  const marks = new Map();
  let [page, chosen] = [null, null];

  const open = () => load(chosen ?? clickable.find((row) => row.isWanted));

  async function load(row) {
    page = await post(`${url}/pages`, { ...(await whichRun()), field: row?.name });
    element.hidden = false;
    marks.clear();
    const isReached = page.fields.includes(row?.name);
    select(isReached ? row : (next() ?? here()[0]));
    if (row && !isReached) toast(`${row.name} is on a page that a run does not get to. Repair this one first.`, "warn");
    await view.show(page.path);
    element.scrollIntoView({ block: "nearest" });
  }

  const here = () => clickable.filter((row) => page.fields.includes(row.name));

  /** The next field here that has no value. If the heal has asked for some, the others are not needed. */
  function next() {
    const wanted = here().filter((row) => row.isWanted);
    return (wanted.length ? wanted : here()).find((row) => !row.words().length);
  }

  function select(row) {
    chosen = row;
    if (!page) return;
    for (const each of rows) each.classList.toggle("chosen", each === row);
    row?.closest("details")?.setAttribute("open", "");
    const given = row?.text();
    which.value = row?.name;
    fill(before, given ? "The" : "Click the");
    fill(after, given ? ["is ", h("bdi", given)] : marks.size ? "of the same record" : "of one record");
    done.hidden = !rows.some((each) => each.words().length);
    view.mark([...marks.values()]);
  }

  function choose(name) {
    const row = rows.find((each) => each.name === name);
    if (!page || page.fields.includes(name)) return select(row);
    return load(row).catch((error) => {
      select(chosen);
      toast(error.message, "bad");
    });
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
      select(row.isMany ? row : (next() ?? row));
    } catch (error) {
      toast(error.message, "bad");
    }
  }

  function unmark(name) {
    marks.delete(name);
    select(chosen);
  }

  return Object.assign(element, { open, choose, unmark });
}
