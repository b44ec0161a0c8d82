// What changed between two runs, record by record.

import { get, path } from "./api.js";
import { pager } from "./controls.js";
import { fill, h, scroller } from "./dom.js";
import { alike, capital, moment, percent, value } from "./format.js";
import { noiseIn, withWords } from "./gaps.js";
import { pill } from "./health.js";
import { recordLink, runLink } from "./links.js";
import { live } from "./live.js";
import { card, facts } from "./parts.js";

const PAGE = 20;
const TONES = { added: "good", removed: "bad", changed: "busy" };

/** The changes that the run of this `number` found. With none, it follows the last change. */
export function changesCard(name, number) {
  const tools = h("div.row");
  let offset = 0;

  const go = (to) => {
    offset = to;
    return body.refresh();
  };

  async function load() {
    const found = await get(path`v1/monitors/${name}/diff`, { new: number, offset, limit: PAGE });
    if (!offset || offset < found.total) return { ...found, offset };
    offset = 0; // A later change has fewer pages.
    return load();
  }

  function draw({ old, new: now, total, changes, ignored }) {
    const link = (run) => (run.number === number ? number : h("a", { href: runLink(name, run.number) }, run.number));
    fill(tools, total > 0 && h("span.soft.small", "Run ", link(old), " → ", link(now), ` · ${moment(now.started)}`));
    if (!total) return h("p.nothing", number ? "The run before it is no longer kept." : "Nothing has changed yet.");
    const items = changes.map((each) =>
      item(each, h("a", { href: recordLink(name, each.label) }, h("bdi", each.label))),
    );
    return [
      scroller("div.capped", "Changed records", h("ul.changes", items)),
      Object.keys(ignored).length > 0 && h("p.pad.soft.small", `Ignored: ${noiseIn(ignored).join(", ")}`),
      pager(offset, PAGE, total, go),
    ];
  }

  const body = live(load, draw, {
    failed: ({ status }) => status === 404 && h("p.nothing", "Changes show here after two good runs."),
  });
  return Object.assign(card("Changes", tools, body), { refresh: body.refresh });
}

export const change = (each) => item(each, value(each.label));
export const changePill = (kind) => pill(capital(kind), TONES[kind]);

const item = (each, title) =>
  h("li", changePill(each.kind), h("div", each.label && h("b", title), changedValues(each)));

export function changedValues({ kind, label, record, fields, words, passages }) {
  const pairs =
    kind === "changed"
      ? Object.entries(fields).map(([name, [old, now]]) => [
          name,
          passages[name]?.length ? passages[name].map(passage) : oldAndNew(old, now, words[name] ?? []),
        ])
      : Object.entries(record)
          .filter(([, given]) => given !== label)
          .map(([name, given]) => [name, withWords(given, words[name]?.find(Boolean))]);
  return facts(pairs);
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
