// Teaching by clicking: the page beside its table. A click adds a field, or corrects the cell that is chosen.

import { post, send } from "./api.js";
import { cellEditor, newFieldDialog, renameDialog, visitDialog } from "./cell.js";
import { button, pager } from "./controls.js";
import { confirm } from "./dialog.js";
import { fill, h } from "./dom.js";
import { followDraft } from "./draft.js";
import { plural } from "./format.js";
import { icon } from "./icons.js";
import { region } from "./live.js";
import { empty, heading, notFound, notice, skeleton } from "./parts.js";
import { picker, toneOf } from "./picker.js";
import { inAppWords } from "./result.js";
import { savingCard } from "./saving.js";
import { fieldsTable, textView } from "./sheet.js";
import { toast } from "./toast.js";

const ROWS = 50; // as the server has it

export function teachPage(id) {
  let [state, chosen, shown] = [null, null, null]; // `chosen` is the cell that the next click corrects.
  const draft = followDraft(id, { draw, failed, isShown: () => whole.isConnected });
  const view = picker({ label: "The page", onPick, describe });
  const [top, trouble, prompt, editor, table, tools] = Array.from({ length: 6 }, () => h("div"));
  const subject = region(subjectSelect);
  const saving = savingCard(draft, { point, change, onSaved });
  const bench = h(
    "div.bench",
    { hidden: true },
    h("section.card.page", { "aria-label": "Page" }, h("div.prompt", prompt, editor), view),
    h("div.stack.tight", h("section.card", { "aria-label": "Table" }, h("header", subject), table, tools), saving),
  );
  const [opening, saved] = [h("div", skeleton()), h("div")];
  const onkeydown = ({ key }) => key === "Escape" && chosen && choose(null);
  const whole = h("div.stack.teach", { onkeydown }, top, trouble, opening, saved, bench);

  /** A step that is refused is told of, and leaves the cell chosen. */
  async function act(step) {
    whole.classList.add("acting");
    try {
      await draft.step(step);
      document.querySelector(".toast.bad")?.remove();
      return true;
    } catch (error) {
      toast(inAppWords(error.message), "bad");
      return false;
    } finally {
      whole.classList.remove("acting");
    }
  }

  async function change(step) {
    const was = chosen;
    if ((await act(step)) && chosen === was) choose(null);
  }

  function onPick({ element, words, mark }) {
    if (mark?.field && !chosen) return point(state.sheet.page, mark.record, mark.field);
    return change({ do: "click", page: state.sheet.shown.number, element, words, field: chosen?.field ?? null });
  }

  function describe({ mark }) {
    if (state.sheet.kind === "text") return mark ? "Watch this again" : "Ignore this";
    return chosen ? `Use as ${chosen.field}` : (mark?.field ?? "Add as a field");
  }

  /** Goes to a cell, and to the page that it is read on. */
  async function point(page, record, field) {
    const isDetail = state.sheet.columns.find(({ name }) => name === field)?.is_detail;
    const cell = (chosen = { field, record });
    const isThere = await act({ do: isDetail ? "follow" : "look", page, record });
    if (chosen === cell) choose(isThere ? cell : null);
  }

  function choose(cell) {
    const left = editor.contains(document.activeElement) && table.querySelector("[aria-pressed=true]")?.dataset.key;
    chosen = cell;
    drawSheet();
    fill(editor, cell && cellEditor(state.sheet, cell, { change, close: () => choose(null), view }));
    if (left) table.querySelector(`[data-key="${left}"]`)?.focus();
    reveal();
  }

  function failed(error) {
    if (error.status === 404) return fill(whole, notFound("draft", error.message, "skills"));
    fill(opening);
    return fill(
      trouble,
      notice("bad", "The draft could not be loaded.", error.message, button("Try again", draft.ask)),
    );
  }

  function draw(news) {
    state = news;
    fill(trouble);
    fill(top, title());
    fill(opening, !state.sheet && notOpen());
    if (!state.sheet) return;
    bench.hidden = Boolean(saved.firstChild);
    subject.show([state.subjects, state.subject]);
    saving.show(state);
    if (chosen && !state.sheet.columns.some(({ name }) => name === chosen.field)) choose(null);
    drawSheet();
    showPage().catch(failed);
    if (state.sheet.changed && state.doing) keepInView(table.querySelector("th.changed"));
  }

  async function discard() {
    await send("DELETE", draft.address);
    location.hash = "#/explore";
  }

  function title() {
    const ask = () => confirm("Discard this draft?", "Its fields are lost. A saved skill stays.", "Discard", discard);
    const actions = saved.firstChild
      ? button("Close the draft", discard, { symbol: "close", title: "The skill stays" })
      : [
          button("Undo", () => change({ do: "undo" }), { symbol: "undo", disabled: !state.can_undo }),
          button("Discard", state.can_undo ? ask : discard, { symbol: "trash" }),
        ];
    return heading({ back: ["Explore", "#/explore"], title: "Teach by clicking", about: state.url, actions });
  }

  function notOpen() {
    const [stop, again] = [button("Stop", () => act({ do: "stop" })), button("Try again", () => act({ do: "resume" }))];
    if (state.doing)
      return h("div.card.pad.row.between", h("p.row", { role: "status" }, h("span.spinner"), `${state.doing}…`), stop);
    const actions = [button("Change the address", discard), again];
    if (state.problem) return notice("bad", "The page was not opened.", inAppWords(state.problem), ...actions);
    return notice("calm", "Stopped.", "The page was not opened.", ...actions);
  }

  function subjectSelect([subjects, value]) {
    const onchange = ({ target }) => change({ do: "collect", place: Number(target.value) });
    const options = subjects.map((words, place) => h("option", { value: place }, words));
    return h("label.collect", "Collect", h("select", { value, onchange, "data-key": "collect" }, options));
  }

  async function showPage() {
    const wanted = `${state.sheet.shown.number} ${state.sheet.kind === "text"}`;
    if (wanted === shown) return;
    [shown, view.ariaBusy] = [wanted, "true"];
    const { path } = await post(`${draft.address}/snapshots`).catch((error) => ((shown = null), Promise.reject(error)));
    if (wanted !== shown || !view.isConnected) return;
    await view.show(path);
    drawMarks();
    reveal();
  }

  function drawMarks() {
    const { columns, ignored } = state.sheet;
    const fields = columns.flatMap(({ name: field, marks, is_address }, place) =>
      Object.entries(marks).map(([key, elements]) => {
        const record = Number(key);
        return {
          elements,
          tone: toneOf(place),
          isAddress: is_address,
          field,
          record,
          isChosen: chosen?.field === field && chosen.record === record,
        };
      }),
    );
    view.mark([...fields, ...ignored.map(({ marks }) => ({ elements: marks, tone: 0 }))]);
  }

  /** Scrolls the page to the chosen cell's value, or else to its record, and the table to that cell. */
  function reveal() {
    const { columns, record } = state.sheet;
    const own = columns.filter(({ name }) => name === chosen?.field);
    view.reveal([...own, ...columns].flatMap(({ marks }) => marks[record ?? 0] ?? [])[0]);
    keepInView(table.querySelector("[aria-pressed=true]") ?? table.querySelector("[aria-current]"));
    if (chosen) view.parentNode.scrollIntoView({ block: "nearest" });
  }

  function drawSheet() {
    const { sheet } = state;
    const { scrollLeft = 0, scrollTop = 0 } = table.querySelector(".sheet") ?? {};
    fill(table, contents(sheet)).querySelector(".sheet")?.scrollTo(scrollLeft, scrollTop);
    fill(tools, sheet.kind !== "text" && [rowsPager(sheet), fieldTools(sheet)]);
    fill(prompt, !chosen && promptOf(sheet));
    drawMarks();
  }

  function contents(sheet) {
    if (sheet.kind === "text") return textView(sheet, (place) => act({ do: "watch", place }));
    if (!sheet.columns.length) return empty("pointer", "No fields yet", "Click a value on the page, such as a name.");
    if (!sheet.count) return h("p.nothing", "This page has no records.");
    return fieldsTable(sheet, chosen, {
      choose: (field, record) => point(sheet.page, record, field),
      rename: (field) => renameDialog(draft, field),
      remove: (field) => change({ do: "remove", field }),
    });
  }

  const look = (page, record = null) => change({ do: "look", page, record });
  const rowsPager = ({ offset, count, page }) => pager(offset, ROWS, count, (record) => look(page, record));

  function fieldTools({ kind, columns, page, record }) {
    const slim = (symbol) => ({ look: "slim", symbol });
    const details = () => change({ do: "follow", page, record });
    return h(
      "div.foot",
      h(
        "div.row",
        kind === "list" &&
          columns.length > 0 &&
          button("Add details", details, { ...slim("link"), title: "From each record's own page" }),
        kind === "record" && columns.length > 0 && button("Try another page", () => visitDialog(draft), slim("link")),
        button("Type a field", () => newFieldDialog(draft), slim("plus")),
      ),
      kind === "list" && columns.length > 0 && `${plural(state.sheet.count, "record")} on this page`,
    );
  }

  function promptOf({ kind, pages, page, shown, record }) {
    const say = (words) => h("p", icon("pointer"), words);
    if (kind === "text") return say("All of this text is watched. Click a part to ignore it.");
    if (shown.number !== page) {
      const back = button("Back to the list", () => look(page, record), { look: "slim", symbol: "back" });
      return [say("Click a value to add it for every record."), back];
    }
    const at = pages.findIndex(({ number }) => number === page);
    const turn = (label, symbol, to) =>
      button(label, () => look(pages[to].number), { look: "quiet.square", symbol, disabled: !pages[to] });
    const options = pages.map(({ number, url }, place) =>
      h("option", { value: number, title: url }, `Page ${place + 1} of ${pages.length}`),
    );
    const onchange = ({ target }) => look(Number(target.value));
    const which = h("select", { "aria-label": "Page shown", "data-key": "page", value: page, onchange }, options);
    return [
      say("Click a value to add it, or a cell to correct it."),
      pages.length > 1 &&
        h("div.row.turning", turn("Previous page", "back", at - 1), which, turn("Next page", "next", at + 1)),
    ];
  }

  function onSaved(result) {
    const again = button("Go on teaching", () => (fill(saved), draw(state)), { symbol: "pointer" });
    fill(saved, h("div.stack.tight.saved", { tabindex: -1 }, result, h("div.row", again)));
    draw(state);
    saved.firstChild.focus();
  }

  return whole;
}

/** Scrolls the table, and not the window. */
function keepInView(part) {
  const box = part?.closest(".sheet");
  if (!box) return;
  const [own, room] = [part, box].map((each) => each.getBoundingClientRect());
  const by = (start, end, margin) =>
    Math.min(0, own[start] - room[start] - margin) || Math.max(0, own[end] - room[end]);
  box.scrollBy(part.matches("tr") ? 0 : by("left", "right", 0), part.matches("thead *") ? 0 : by("top", "bottom", 48));
}
