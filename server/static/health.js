// How a monitor's health and a run's outcome look. Each has words and a shape as well as a colour.

import { h } from "./dom.js";
import { moment, plural } from "./format.js";
import { icon } from "./icons.js";

export const HEALTH = {
  stale: ["Stale", "bad", "alert"],
  waiting: ["Awaits approval", "ask", "heal"],
  failing: ["Failing", "warn", "alert"],
  stuck: ["Alerts stuck", "warn", "bell"],
  healing: ["Healing", "busy", "heal"],
  healthy: ["Healthy", "good", "check"],
  new: ["New", "busy", "clock"],
  paused: ["Paused", "calm", "pause"],
};
// Why a run failed: in a word or two, and in a sentence.
const REASONS = {
  changed: ["Stale", "The site has changed"],
  gone: ["Page gone", "The page is gone"],
  down: ["Site down", "The site is down or busy"],
  "rate-limited": ["Rate limited", "The site asks for fewer requests"],
  refused: ["Refused", "The site refuses the request"],
  "bot-check": ["Bot check", "The site shows a bot check"],
  "consent-wall": ["Consent wall", "The site asks for consent first"],
  "logged-out": ["Logged out", "The site wants a login"],
  "cut-short": ["Cut short", "A page was cut short"],
  incomplete: ["Incomplete", "Some records are missing"],
  "linked-page": ["Incomplete", "A record's own page could not be had"],
  robots: ["Not allowed", "robots.txt forbids it"],
  guard: ["Not allowed", "The address is private"],
  unreadable: ["Unreadable", "A file cannot be read"],
  limit: ["Limit reached", "A limit was reached"],
  "odd-records": ["Withheld", "Some records are withheld"],
  usage: ["Cannot run", "The skill or a setting is wrong"],
  missing: ["Cannot run", "A key or a program is missing"],
};
const ERROR = ["Error", "The run ended with an error"];
const TONES = { ok: "good", partial: "warn" };

const reasonFor = (run) => REASONS[run.reason] ?? REASONS[run.status] ?? ERROR;

export const pill = (words, tone, symbol) => h(`span.pill.${tone}`, symbol && icon(symbol), words);
export const healthPill = (health) => pill(...HEALTH[health]);
/** A monitor that is otherwise well is not called healthy while its alerts are stuck. */
export function stateOf({ health, alerts_are_stuck }) {
  if (alerts_are_stuck && ["ok", "new", "paused"].includes(health)) return "stuck";
  return health === "ok" ? "healthy" : health;
}
/** Its words and tone. Only a run that has some of the data is partial. */
export function outcome(run) {
  const hasSome = run.status === "partial" && (run.records ?? run.data);
  return [run.status === "ok" ? "Ok" : hasSome ? "Partial" : reasonFor(run)[0], TONES[run.status] ?? "bad"];
}
export const reasonOf = (run) => (run && run.status !== "ok" ? `${reasonFor(run)[1]}.` : null);
export const problemOf = ({ problem }) => (problem ?? "").replace(/^\w+: /, "");
export const hasChanges = (run) => run.added + run.removed + run.changed > 0;

export const changesIn = (run) =>
  ["added", "changed", "removed"]
    .filter((kind) => run[kind])
    .map((kind) => `${run[kind].toLocaleString("en")} ${kind}`)
    .join(", ");

/** A bar for each of the last `size` runs, oldest first. A tall one failed, or found a change. */
export function strip(runs, size) {
  const bars = runs.toReversed().map((run) => {
    const [words, tone] = outcome(run);
    return h(`i.${tone}.${hasChanges(run) ? "changed" : ""}`, {
      title: `${moment(run.started)}: ${changesIn(run) || words}`,
    });
  });
  const failed = runs.filter((run) => run.status !== "ok").length;
  const label = `Of the last ${plural(runs.length, "run")}, ${runs.filter(hasChanges).length} found changes and ${failed} failed`;
  return h(
    "div.strip",
    { role: "img", "aria-label": label },
    Array.from({ length: size - runs.length }, () => h("i")),
    bars,
  );
}
