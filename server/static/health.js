// How a monitor's health and a run's outcome look. Each has words and a shape as well as a colour.

import { h } from "./dom.js";
import { moment, plural } from "./format.js";
import { icon } from "./icons.js";

export const HEALTH = {
  stale: ["Stale", "bad", "alert"],
  waiting: ["Awaits approval", "ask", "heal"],
  failing: ["Failing", "warn", "alert"],
  healing: ["Healing", "busy", "heal"],
  ok: ["Healthy", "good", "check"],
  new: ["New", "busy", "clock"],
  paused: ["Paused", "calm", "pause"],
};
const REASONS = {
  changed: "The site has changed",
  gone: "The page is gone",
  down: "The site is down or busy",
  "rate-limited": "The site asks for fewer requests",
  refused: "The site refuses the request",
  "bot-check": "The site shows a bot check",
  "logged-out": "The site wants a login",
  "cut-short": "A page was cut short",
  incomplete: "Some records are missing",
  "linked-page": "A record's own page could not be had",
  robots: "robots.txt forbids it",
  guard: "The address is private",
  unreadable: "A file cannot be read",
  limit: "A limit was reached",
  "odd-records": "Some records are withheld",
};
const OUTCOMES = { ok: ["Ok", "good"], partial: ["Partial", "warn"], stale: ["Stale", "bad"] };

export const pill = (words, tone, symbol) => h(`span.pill.${tone}`, symbol && icon(symbol), words);
export const healthPill = (health) => pill(...HEALTH[health]);
export const outcome = (status) => OUTCOMES[status] ?? ["Error", "bad"];
export const reasonOf = (run) => REASONS[run?.reason];
export const problemOf = ({ problem }) => (problem ?? "").replace(/^\w+: /, "");
export const needingAttention = (health) => health.stale + health.waiting + health.failing;
export const hasChanges = (run) => run.added + run.removed + run.changed > 0;

export const changesIn = (run) =>
  ["added", "changed", "removed"]
    .filter((kind) => run[kind])
    .map((kind) => `${run[kind].toLocaleString("en")} ${kind}`)
    .join(", ");

/** A bar for each of the last `size` runs, oldest first. A tall one failed, or found a change. */
export function strip(runs, size) {
  const bars = runs.toReversed().map((run) => {
    const [words, tone] = outcome(run.status);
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
