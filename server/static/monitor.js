// One monitor's page.

import { get, path, post, send } from "./api.js";
import { tagDialog, tagList } from "./bulk.js";
import { changesCard } from "./changes.js";
import { button, linkButton } from "./controls.js";
import { confirm } from "./dialog.js";
import { fill, h } from "./dom.js";
import { downloads } from "./downloads.js";
import { amount, capital, moment, plural, schedule, value, when } from "./format.js";
import { gapsList, noiseIn } from "./gaps.js";
import { changesIn, healthPill, problemOf, reasonOf, stateOf } from "./health.js";
import { live, region } from "./live.js";
import { isOverdue, nextRun } from "./monitors.js";
import { card, facts, figures, heading, notFound, notice } from "./parts.js";
import { receiversCard } from "./receivers.js";
import { runsCard } from "./runs.js";
import { dataView } from "./table.js";
import { toast } from "./toast.js";
import { trendsCard } from "./trends.js";
import { editMonitor } from "./watch.js";

export function monitorPage(name) {
  const url = path`v1/monitors/${name}`;
  const [top, settings, gaps] = [region(head), region(settingsCard), region(gapsCard)];
  const receivers = region(receiversCard(name, () => page.refresh()));
  let [parts, runs, whole, seen, oddRun] = [null, null, null, {}, null];

  async function load() {
    const monitor = await get(url);
    top.show(monitor);
    settings.show(monitor);
    receivers.show(monitor);
    gaps.show(monitor);
    gaps.hidden = !gaps.firstChild;
    // While records are withheld, the last good data may be long past.
    oddRun = monitor.recent.find((run) => run.reason === "odd-records" && run.records)?.number;
    const alerts = JSON.stringify(monitor.receivers);
    if (!parts) build(monitor);
    else if (seen.runs !== monitor.runs) for (const part of parts) part.refresh();
    else if (seen.alerts !== alerts) runs.refresh();
    seen = { runs: monitor.runs, alerts };
    return true;
  }

  function build(monitor) {
    const trends = trendsCard(name, { runs: monitor.runs });
    const [changes, data] = [changesCard(name), dataCard(name, url, () => oddRun)];
    runs = runsCard(name);
    parts = [trends, changes, data, runs];
    const middle = h("div.split", h("div.stack", changes, gaps, data), h("div.stack", receivers, settings));
    whole = h("div.stack", top, trends, middle, runs);
  }

  const then = (request) => async () => {
    await request();
    await page.refresh();
  };

  async function runNow() {
    const run = await post(`${url}/run`);
    if (run.status === "ok")
      toast(`Run ${run.number} gave ${plural(run.records, "record")}: ${changesIn(run) || "no change"}.`);
    else if (run.withheld_count)
      toast(
        `Run ${run.number} withheld ${plural(run.withheld_count, "record")}: ${changesIn(run) || "no change"}.`,
        "warn",
      );
    else toast(`Run ${run.number} failed. ${reasonOf(run)}`, "warn");
  }

  function head(monitor) {
    const [verb, symbol] = monitor.health === "paused" ? ["resume", "play"] : ["pause", "pause"];
    const actions = [
      button(
        capital(verb),
        then(() => post(`${url}/${verb}`)),
        { symbol, "data-key": "pause" },
      ),
      button("Run now", then(runNow), { look: "primary", symbol: "play" }),
    ];
    const about = [
      schedule(monitor.schedule),
      " · replays ",
      h("a", { href: path`#/skills/${monitor.skill}` }, monitor.skill),
    ];
    const beside = [healthPill(stateOf(monitor)), tagList(monitor.tags)];
    const at = (time) => (time ? moment(time) : "");
    return [
      heading({ back: ["Monitors", "#/monitors"], title: name, beside, about, actions }),
      troubles(monitor),
      figures(
        ["Last change", when(monitor.last_change, "none yet"), monitor.last_changed && changesIn(monitor.last_changed)],
        ["Last good run", when(monitor.last_ok, "none yet"), monitor.last_ok && plural(monitor.records, "record")],
        ["Next run", nextRun(monitor), at(monitor.next_run)],
        ["Model tokens", amount(monitor.tokens), `in ${plural(monitor.runs, "run")}`],
      ),
    ];
  }

  function settingsCard(monitor) {
    const lines = (all, otherwise) => (all.length ? all.map((line) => h("p", h("code", line))) : otherwise);
    const edit =
      !monitor.declared &&
      button("Edit", () => editMonitor(monitor, page.refresh), { look: "slim.quiet", symbol: "edit" });
    const heals = !monitor.heal ? "Off" : monitor.approve ? "Once you approve" : "By themselves";
    const remove = () =>
      confirm(
        `Remove ${name}?`,
        `Its ${plural(monitor.runs, "run")} and their data are deleted for good. Its skill stays.`,
        "Remove",
        async () => {
          await send("DELETE", url);
          location.hash = "#/monitors";
          toast(`${name} is removed.`);
        },
      );
    const retag = async () =>
      tagDialog("v1/tags/monitors", "monitor", [monitor], Object.keys((await get("v1/overview")).tags), page.refresh);
    const ignored = [...monitor.ignore, ...noiseIn(monitor.noise)];
    const pairs = [
      ["Schedule", schedule(monitor.schedule)],
      ["Alert when", lines(monitor.when, "Anything changes")],
      monitor.key.length > 0 && ["Records matched by", lines(monitor.key)],
      ignored.length > 0 && ["Ignored", ignored.map((line) => h("p", line))],
      ["Heals", heals],
      ...Object.entries(monitor.params).map(([param, given]) => [param, value(given)]),
    ];
    const foot = h(
      "div.foot",
      button("Tags", retag, { look: "slim.quiet", symbol: "tag" }),
      monitor.declared && h("span", "Declared in a file"),
      button("Remove", remove, { look: "slim.quiet", symbol: "trash" }),
    );
    return card("Settings", edit, h("div.pad", facts(pairs)), foot);
  }

  const failed = ({ status }) => status === 404 && notFound("monitor", `${name} may have been removed.`, "monitors");
  const page = live(load, () => whole, { poll: true, failed });
  return page;
}

function troubles(monitor) {
  const [skill, problem] = [path`#/skills/${monitor.skill}`, problemOf(monitor)];
  const ofHealth = {
    waiting: () =>
      notice(
        "ask",
        "The site has changed, and a repair awaits your approval.",
        problem,
        linkButton("Review the repair", skill, { look: "primary" }),
      ),
    stale: () =>
      notice(
        "bad",
        "The skill no longer fits the site, so no data is collected.",
        problem,
        linkButton("Repair it", skill, { look: "primary" }),
      ),
    healing: () => notice("busy", "The site has changed. A repair is being looked for.", problem),
    failing: () =>
      notice("warn", `${reasonOf(monitor.recent[0]) ?? "The last run failed."} It will be tried again.`, problem),
  }[monitor.health];
  return [
    ofHealth?.(),
    monitor.withheld_count > 0 &&
      notice(
        "warn",
        `${plural(monitor.withheld_count, "record")} withheld.`,
        "The others are compared as usual. A withheld one is compared again when it can be read.",
        !["waiting", "stale"].includes(monitor.health) && linkButton("Repair it", skill),
      ),
    isOverdue(monitor.next_run) &&
      notice(
        "warn",
        "Its next run is overdue.",
        "Nothing may be running the monitors. Start `wellworn daemon`, or serve without --no-daemon.",
      ),
    monitor.alerts_are_stuck && stuckNotice(monitor),
  ];
}

function stuckNotice({ receivers, unsent_alerts }) {
  const why = receivers
    .filter((each) => each.waiting)
    .map(({ name, error }) => `${name}: ${error ?? "No answer yet. Is a daemon running?"}`);
  return notice(
    "warn",
    `${plural(unsent_alerts, "alert")} not delivered yet. Each is kept, and tried again.`,
    why.join("\n"),
  );
}

function gapsCard(monitor) {
  const list = gapsList(monitor);
  return list && card("Not in the data", null, list);
}

/** `oddRun()` gives the number of the last run, if that only withheld records. */
function dataCard(name, url, oddRun) {
  const tools = h("div.row");
  const partly = () => oddRun() && h("p.pad.soft.small", `From run ${oddRun()}, without its withheld records.`);
  const draw = (data) => {
    const view = data !== null && dataView(data);
    fill(tools, view && downloads(name, view));
    return view ? [partly(), view] : h("p.nothing", "There is no good run yet.");
  };
  const body = live(() => get(`${url}/data`, { run: oddRun() }), draw);
  return Object.assign(card("Last good data", tools, body), { refresh: body.refresh });
}
