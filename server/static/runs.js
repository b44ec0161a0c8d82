// A monitor's runs, a page at a time.

import { download, get, path, withQuery } from "./api.js";
import { button, choice } from "./controls.js";
import { deliveriesInBrief } from "./deliveries.js";
import { h, scroller } from "./dom.js";
import { amount, duration, moment } from "./format.js";
import { changesIn, outcome, pill } from "./health.js";
import { runLink } from "./links.js";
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

export function runsCard(name) {
  const url = path`v1/monitors/${name}`;
  let [befores, changes_only] = [[], false];
  const go = (to) => {
    befores = to;
    return body.refresh();
  };

  function said(run) {
    const problem = run.status !== "ok" && h("p", run.problems[0]);
    const nothing = !problem && h("span.soft", run.number === 1 ? "The first data" : "No change");
    return [changesIn(run) ? h("b", changesIn(run)) : nothing, problem];
  }

  function row(run, alerts) {
    return h(
      "tr",
      h("td.soft.wide-only", run.number),
      h("td.started", h("a", { href: runLink(name, run.number) }, moment(run.started))),
      h("td", pill(...outcome(run))),
      h(
        "td.said",
        said(run),
        run.drift.map((line) => h("p.soft", line)),
        deliveriesInBrief(alerts.filter((alert) => alert.run === run.number)),
      ),
      h("td.number.wide-only", amount(run.records)),
      h("td.number.soft.wide-only", duration(run.seconds)),
    );
  }

  function draw({ found, alerts }) {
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
      scroller(
        "div",
        "Table of runs",
        h(
          "table.runs",
          h("thead", head),
          h(
            "tbody",
            runs.map((run) => row(run, alerts)),
          ),
        ),
      ),
      h(
        "div.foot",
        button("History as CSV", save, { look: "slim.quiet", symbol: "download" }),
        h("div.row", newer, older),
      ),
    ];
  }

  async function load() {
    const found = await get(`${url}/runs`, { limit: PAGE + 1, before: befores.at(-1), changes_only });
    const runs = new URLSearchParams(found.slice(0, PAGE).map((run) => ["run", run.number]));
    return { found, alerts: found.length ? await get(`${url}/alerts?${runs}`) : [] };
  }

  const body = live(load, draw);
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
