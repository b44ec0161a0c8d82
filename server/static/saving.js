// Under a draft's table: whether it is verified, what needs a look, and saving it as a skill.

import { beginDraft, fetcherSelect, pagesInput } from "./address.js";
import { post } from "./api.js";
import { button, field, input, whileBusy } from "./controls.js";
import { confirm } from "./dialog.js";
import { h } from "./dom.js";
import { plural } from "./format.js";
import { icon } from "./icons.js";
import { region } from "./live.js";
import { notice, withCode } from "./parts.js";
import { inAppWords, resultOf } from "./result.js";
import { spelled } from "./sheet.js";
import { toast } from "./toast.js";

/** Gives an element with a `show(state)`. `point(page, record, field)` goes to a cell, and `change` takes a step. */
export function savingCard(draft, { point, change, onSaved }) {
  const name = input({ required: true, maxlength: 64 });
  const save = button("Save", null, { look: "primary", symbol: "check" });
  const tell = (error) => toast(inAppWords(error.message), "bad");
  const limit = () => draft.step({ do: "limit", max_pages: pages.valueAsNumber || null }).catch(tell);
  const reopen = () => beginDraft({ ...state.opened_with, url: state.url, fetcher: fetcher.value }).catch(tell);
  const [pages, fetcher] = [pagesInput({ onchange: limit }), fetcherSelect({ onchange: reopen })];
  const [status, pointers, remarks] = [region(statusOf), region(pointersOf), region(remarksOf)];
  let [state, kept] = [null, null];

  function show(news) {
    if (!state)
      [name.value, pages.value, fetcher.value] = [
        news.name,
        news.opened_with.max_pages ?? "",
        news.opened_with.fetcher,
      ];
    const { doing, problem, verified, notes, sheet } = (state = news);
    const isEmpty = sheet.kind !== "text" && !sheet.columns.length;
    save.disabled = !verified && !doing;
    status.show({ doing, problem, isEmpty, summary: verified && summaryOf(verified, sheet) });
    pointers.show(sheet.pointers);
    remarks.show({
      notes: [...notes, ...(verified?.notes ?? [])],
      leftOut: sheet.left_out,
      procedure: verified?.procedure ?? [],
    });
  }

  function statusOf({ doing, problem, isEmpty, summary }) {
    const control = (words, what) => button(words, () => draft.step({ do: what }), { look: "slim" });
    const line = (symbol, words, action) =>
      h("div.row.between", h("p.status", { role: "status" }, symbol, words), action);
    if (doing) return line(h("span.spinner"), `${doing}…`, control("Stop", "stop"));
    if (problem)
      return notice(
        "bad",
        !summary && "This cannot be saved yet.",
        inAppWords(problem),
        !summary && control("Try again", "resume"),
      );
    if (summary) return line(h("span.good.toned.row", icon("check")), summary);
    return isEmpty
      ? line(icon("info"), "There is nothing to save yet.")
      : line(icon("pause"), "Stopped before it was checked.", control("Check it", "resume"));
  }

  function pointersOf(all) {
    const answer = async ({ page, record, field }, option) => {
      await point(page, record, field);
      await change({ do: "set", field, value: spelled(option) });
    };
    return all.map((each) => {
      const { page, record, label, field, options, is_unclear } = each;
      const show = button("Show it", () => point(page, record, field), { look: "slim" });
      if (!options.length)
        return h(
          "div.row.between.pointing",
          h("p", h("bdi", label), is_unclear ? " has no clear " : " has no ", h("b", field), "."),
          show,
        );
      const answers = options.map((option) =>
        button(spelled(option).slice(0, 40) || "None", () => answer(each, option), { look: "slim" }),
      );
      return notice("ask", null, ["Which is the ", h("b", field), " of ", h("bdi", label), "?"], ...answers, show);
    });
  }

  function remarksOf({ notes, leftOut, procedure }) {
    const all = [...Object.entries(leftOut).map(([field, why]) => `${field} is left out: ${why}.`), ...notes];
    return [
      all.length > 0 &&
        h(
          "ul.remarks",
          { "aria-label": "Notes" },
          all.map((words) => h("li", withCode(inAppWords(words)))),
        ),
      procedure.length > 0 &&
        h(
          "details.more",
          h("summary", "What a run does"),
          h(
            "ol.remarks",
            procedure.map((step) => h("li", withCode(step))),
          ),
        ),
    ];
  }

  async function keep(replace) {
    const result = await post(`${draft.address}/skill`, { name: name.value, replace });
    name.value = kept = result.name;
    onSaved(resultOf({ ...result, doubts: [], notes: [] }));
  }

  async function submit() {
    if (!(await draft.atRest()).verified) return;
    await keep(name.value === kept).catch((error) => {
      if (error.reason !== "taken") throw error;
      confirm(
        `Replace ${name.value}?`,
        `${error.message} To keep both, cancel and choose another name.`,
        "Replace it",
        () => keep(true),
      );
    });
  }

  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(save, submit).catch(tell);
  };
  const options = h(
    "details.more",
    h("summary", "More options"),
    h("div.pair", field("Pages at most", pages), field("Fetch by", fetcher, "Another way begins a new draft.")),
  );
  const form = h("form.foot.send.naming", { onsubmit }, field("Skill's name", name), save);
  return Object.assign(
    h("section.card", { "aria-label": "Saving" }, h("div.stack.tight.pad", status, pointers, remarks, options), form),
    { show },
  );
}

function summaryOf({ count }, { kind, pages, count: passages }) {
  if (kind === "text") return `Verified: ${plural(passages, "passage")} to watch.`;
  if (kind === "record") return `Verified on ${plural(pages.length, "page")}.`;
  return `Verified: ${plural(count, "record")}${pages.length > 1 ? ` on ${pages.length} pages` : ""}.`;
}
