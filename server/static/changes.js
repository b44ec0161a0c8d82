// What changed between two runs, record by record.

import { get } from "./api.js";
import { button, pager } from "./controls.js";
import { fill, h, scroller } from "./dom.js";
import { alike, capital, moment, percent, value } from "./format.js";
import { noiseIn, withWords } from "./gaps.js";
import { pill } from "./health.js";
import { live } from "./live.js";
import { card, facts } from "./parts.js";

const PAGE = 20;
const TONES = { added: "good", removed: "bad", changed: "busy" };

/** It follows the last change, until `showRun` picks a run. */
export function changesCard(url) {
  const tools = h("div.row");
  let [run, offset] = [null, 0];

  const go = (number, to = 0) => {
    [run, offset] = [number, to];
    return body.refresh();
  };
  const load = async () => ({ ...(await get(`${url}/diff`, { new: run, offset, limit: PAGE })), run, offset });

  function draw({ old, new: now, total, changes, ignored }) {
    const span = old && h("span.soft.small", `Run ${old.number} → ${now.number} · ${moment(now.started)}`);
    fill(tools, total > 0 && span, run && button("Latest", () => go(null), { look: "slim" }));
    if (!total) return h("p.nothing", "Nothing has changed yet.");
    return [
      scroller("div.capped", "Changed records", h("ul.changes", changes.map(change))),
      Object.keys(ignored).length > 0 && h("p.pad.soft.small", `Ignored: ${noiseIn(ignored).join(", ")}`),
      pager(offset, PAGE, total, (to) => go(run, to)),
    ];
  }

  const body = live(load, draw, {
    failed: ({ status }) => status === 404 && h("p.nothing", "Changes show here after two good runs."),
  });
  const element = card("Changes", tools, body);
  element.tabIndex = -1;
  const showRun = async (number) => {
    await go(number);
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  };
  return Object.assign(element, { refresh: body.refresh, showRun });
}

export function change({ kind, label, record, fields, words, passages }) {
  const pairs =
    kind === "changed"
      ? Object.entries(fields).map(([name, [old, now]]) => [
          name,
          passages[name]?.length ? passages[name].map(passage) : oldAndNew(old, now, words[name] ?? []),
        ])
      : Object.entries(record)
          .filter(([, given]) => given !== label)
          .map(([name, given]) => [name, withWords(given, words[name]?.find(Boolean))]);
  return h("li", pill(capital(kind), TONES[kind]), h("div", label && h("b", value(label)), facts(pairs)));
}

function passage({ kind, words, above }) {
  const marked = words.map(([mark, text]) => (mark === "same" ? text : h(mark === "added" ? "ins" : "del", text)));
  return h("p", above && h("span.soft", `${above} › `), kind === "moved" && h("span.soft", "Moved: "), marked);
}

function oldAndNew(old, now, words) {
  const isNumeric = typeof old === "number" && typeof now === "number";
  const spelled = alike(isNumeric ? [old, now] : []);
  const by = isNumeric && old > 0 && h("span.soft.by", percent((now - old) / old));
  return [h("del", withWords(spelled(old), words[0])), " → ", h("ins", withWords(spelled(now), words[1])), " ", by];
}
