// A monitor's runs, a page at a time.

import { download, get, withQuery } from "./api.js";
import { button, choice } from "./controls.js";
import { h, scroller } from "./dom.js";
import { amount, duration, moment } from "./format.js";
import { changesIn, hasChanges, outcome, pill } from "./health.js";
import { live } from "./live.js";
import { card } from "./parts.js";

const PAGE = 10;
const COLUMNS = [
  ["Run", "wide-only"],
  ["Started"],
  ["Outcome"],
  ["What it found"],
  ["Records", "number.wide-only"],
  ["Took", "number.wide-only"],
];

export function runsCard(name, url, showChanges) {
  let [befores, changes_only] = [[], false];
  const go = (to) => {
    befores = to;
    return body.refresh();
  };

  function said(run) {
    const problem = run.status !== "ok" && h("p", run.problems[0]);
    if (!hasChanges(run)) return problem || h("span.soft", run.number === 1 ? "The first data" : "No change");
    const show = () => showChanges(run.number);
    return [button(changesIn(run), show, { look: "slim.quiet", "data-key": run.number }), problem];
  }

  function row(run) {
    return h(
      "tr",
      h("td.soft.wide-only", run.number),
      h("td.started", moment(run.started)),
      h("td", pill(...outcome(run.status))),
      h(
        "td.said",
        said(run),
        run.drift.map((line) => h("p.soft", line)),
      ),
      h("td.number.wide-only", amount(run.records)),
      h("td.number.soft.wide-only", duration(run.seconds)),
    );
  }

  function draw(found) {
    if (!found.length && !befores.length)
      return h("p.nothing", changes_only ? "No run has found a change." : "It has not run yet.");
    const runs = found.slice(0, PAGE);
    const head = h(
      "tr",
      COLUMNS.map(([header, look = ""]) => h(`th.${look}`, { scope: "col" }, header)),
    );
    const newer = button("Newer", () => go(befores.slice(0, -1)), { look: "slim", disabled: !befores.length });
    const older = button("Older", () => go([...befores, runs.at(-1).number]), {
      look: "slim",
      disabled: found.length <= PAGE,
    });
    const save = () => download(`${name}-history.csv`, withQuery(`${url}/export`, { data: true, changes_only }));
    return [
      scroller("div", "Table of runs", h("table.runs", h("thead", head), h("tbody", runs.map(row)))),
      h(
        "div.foot",
        button("History as CSV", save, { look: "slim.quiet", symbol: "download" }),
        h("div.row", newer, older),
      ),
    ];
  }

  const body = live(() => get(`${url}/runs`, { limit: PAGE + 1, before: befores.at(-1), changes_only }), draw);
  const which = choice(
    "Which runs",
    [
      [false, "All"],
      [true, "With changes"],
    ],
    false,
    (chosen) => {
      changes_only = chosen;
      go([]);
    },
  );
  return Object.assign(card("Runs", which, body), { refresh: body.refresh });
}
