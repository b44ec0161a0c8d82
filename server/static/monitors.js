// Monitors at a glance.

import { get, post } from "./api.js";
import { namesOf, selection, tagChips, tagDialog } from "./bulk.js";
import { button, linkButton, pager, searchBox } from "./controls.js";
import { confirm } from "./dialog.js";
import { h } from "./dom.js";
import { amount, plural, schedule, when } from "./format.js";
import { changesIn, HEALTH, healthPill, problemOf, reasonOf, stateOf, strip } from "./health.js";
import { monitorLink } from "./links.js";
import { filters, listing } from "./listing.js";
import { live, region } from "./live.js";
import { empty, figures, heading, notice } from "./parts.js";
import { toast } from "./toast.js";

const PAGE = 25;
const RECENT = 24;
const ORDERS = { health: "Worst first", name: "By name", last_change: "Last changed", next_run: "Next to run" };
const COLUMNS = [
  ["Monitor"],
  ["Health"],
  ["Last change", "labelled.nowrap"],
  ["Recent runs", "wide-only"],
  ["Next run", "labelled.nowrap.right"],
  ["Tokens", "number.wide-only"],
];

export function monitorsPage(query) {
  const [chosen, change] = filters(query, "#/monitors", () => page.refresh());
  const search = searchBox("Search monitors", chosen.search, (search) => change({ search }));
  const order = h(
    "select.order",
    { "aria-label": "Order", value: chosen.order ?? "health", onchange: () => change({ order: order.value }) },
    Object.entries(ORDERS).map(([value, words]) => h("option", { value }, words)),
  );
  const [top, chips, list] = [summary, healthChips, rows].map(region);
  const tools = h("header", chips, h("div.row.finding", search, order));
  const picking = selection(actions);
  const whole = h("section.card", { "aria-label": "Monitors" }, tools, picking.bar, list);
  let knownTags = [];

  function actions(picked) {
    const them = picked.length > 1 ? plural(picked.length, "monitor") : picked[0].name;
    const act =
      (verb, done, which = picked) =>
      async () => {
        await post("v1/bulk/monitors", { names: namesOf(which), do: verb });
        toast(`${done} ${which.length > 1 ? plural(which.length, "monitor") : which[0].name}.`);
        await page.refresh();
      };
    const { paused, going } = Object.groupBy(picked, ({ health }) => (health === "paused" ? health : "going"));
    const lost = `The runs and data of ${namesOf(picked).join(", ")} are deleted for good. Skills stay.`;
    const slim = (symbol) => ({ look: "slim", symbol });
    return [
      going && button("Run", act("run", "Asked the daemon to run", going), slim("monitors")),
      going && button("Pause", act("pause", "Paused", going), slim("pause")),
      paused && button("Resume", act("resume", "Resumed", paused), slim("play")),
      button("Tag", () => tagDialog("v1/tags/monitors", "monitor", picked, knownTags, page.refresh), slim("tag")),
      button("Remove", () => confirm(`Remove ${them}?`, lost, "Remove", act("remove", "Removed")), slim("trash")),
    ];
  }

  async function load() {
    const { search, health, skill, tag, offset, order = "health" } = chosen;
    const query = { search, health, skill, tag, offset, order, limit: PAGE, recent: RECENT };
    const [{ totals, asked, stuck, tags }, found] = await Promise.all([get("v1/overview"), get("v1/monitors", query)]);
    knownTags = Object.keys(tags);
    top.show({ ...totals, asked, named: stuck });
    chips.show({ counts: { ...totals.health, stuck: totals.stuck, healthy: totals.healthy }, health, skill, tags, tag });
    list.show({ ...found, offset });
    return { isWatching: totals.monitors > 0, hasSpent: totals.tokens + asked.ever > 0 };
  }

  function healthChips({ counts, health, skill, tags, tag }) {
    const chip = (key, words, count, tone) => {
      const attributes = {
        "aria-pressed": (health || "") === key,
        "data-key": key,
        onclick: () => change({ health: key }),
      };
      return h(
        "button.chip",
        attributes,
        tone && h(`span.swatch.${tone}`),
        words,
        count != null && h("b", amount(count)),
      );
    };
    const states = Object.entries(HEALTH).filter(([key]) => counts[key] || key === health);
    const ofSkill =
      skill && h("button.chip", { "aria-pressed": true, onclick: () => change({ skill: "" }) }, `Skill ${skill} ×`);
    const each = states.map(([key, [words, tone]]) => chip(key, words, skill || tag ? null : counts[key], tone));
    const tagged = tagChips(tags, tag, (tag) => change({ tag }));
    return h("div.row", { role: "group", "aria-label": "Show only" }, chip("", "All"), each, tagged, ofSkill);
  }

  function rows({ total, monitors, offset }) {
    if (!monitors.length) {
      const clear = () => change({ search: (search.lastChild.value = ""), health: "", skill: "", tag: "" });
      picking.show([]);
      return empty("search", "No monitor matches", "Try another name or state.", button("Show all", clear));
    }
    return h(
      "div",
      listing(COLUMNS, monitors, row, picking),
      pager(offset, PAGE, total, (offset) => change({ offset })),
    );
  }

  const draw = ({ isWatching, hasSpent }) =>
    h("div.stack", (isWatching || hasSpent) && top, isWatching ? whole : none());
  const page = live(load, draw, { poll: true });
  return h(
    "div.stack",
    heading({
      title: "Monitors",
      actions: linkButton("New monitor", "#/explore", { look: "primary", symbol: "plus" }),
    }),
    page,
  );
}

function row(monitor) {
  const { name, health, problem } = monitor;
  const trouble = problem && health !== "paused" && (reasonOf(monitor.recent[0]) ?? problemOf(monitor));
  const size = monitor.last_ok ? ` · ${plural(monitor.records, "record")}` : "";
  return [
    monitorLink(name),
    trouble || schedule(monitor.schedule) + size,
    healthPill(stateOf(monitor)),
    [when(monitor.last_change, "none yet"), monitor.last_changed && h("p.soft.small", changesIn(monitor.last_changed))],
    strip(monitor.recent, RECENT),
    nextRun(monitor),
    h(monitor.tokens ? "span" : "span.soft", amount(monitor.tokens)),
  ];
}

/** A run that is long overdue means that no daemon is at work. */
export function nextRun({ next_run }) {
  if (isOverdue(next_run)) return h("span.toned.warn", "overdue");
  return next_run && new Date(next_run) <= Date.now() ? "due now" : when(next_run, "paused");
}

export const isOverdue = (time) => Boolean(time) && Date.now() - new Date(time) > 15 * 60_000;

function summary({ monitors, health, attention, stuck, named, changed_today, tokens, tokens_today, asked }) {
  const kinds = Object.entries({
    stale: health.stale,
    waiting: health.waiting,
    failing: health.failing,
    "with stuck alerts": stuck,
  })
    .filter(([, count]) => count)
    .map(([words, count]) => `${amount(count)} ${words}`);
  const ofAll = (count) => [amount(count), h("span.soft", ` of ${amount(monitors)}`)];
  const byMonitors = tokens_today ? `${amount(tokens_today)} by monitors' heals` : "none by monitors";
  const links = named.map((name, place) => [place > 0 && ", ", h("a", { href: monitorLink(name) }, name)]);
  const more = stuck > named.length && ` and ${plural(stuck - named.length, "other")}`;
  return [
    figures(
      ["Changed, 24 hours", ofAll(changed_today), changed_today ? "found a change" : "nothing new"],
      [
        "Need attention",
        h(attention ? "span.toned.bad" : "span", amount(attention)),
        kinds.join(", ") || "nothing to do",
      ],
      ["Collecting", ofAll(health.ok), health.paused ? `${amount(health.paused)} paused` : "none paused"],
      [
        "Tokens, 24 hours",
        amount(tokens_today + asked.today),
        `${byMonitors} · ${amount(tokens + asked.ever)} in all time`,
      ],
    ),
    stuck > 0 && notice("warn", ["The alerts of ", links, more, " are stuck."], "They are kept, and tried again."),
  ];
}

const none = () =>
  h(
    "div.card",
    empty(
      "monitors",
      "Nothing is being watched yet",
      "A monitor replays a skill on a schedule, with no model, and tells you when the data changes or the site breaks.",
      linkButton("Explore a site", "#/explore", { look: "primary" }),
      linkButton("Choose a skill", "#/skills"),
    ),
  );
