// A run's alerts: what was sent, where and when.

import { h } from "./dom.js";
import { moment, plural } from "./format.js";
import { pill } from "./health.js";
import { icon } from "./icons.js";
import { card } from "./parts.js";

const STATES = {
  sent: ["Sent", "good", "Sent to"],
  waiting: ["Waiting", "busy", "On its way to"],
  stuck: ["Stuck", "warn", "Not yet sent to"],
  dropped: ["Not sent", "calm", "Never sent to"],
};

const stateOf = ({ state, error }) => (error ? "stuck" : state);
const exactly = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** A line for each state that these are in, with the receivers' names. */
export const deliveriesInBrief = (all) =>
  [...Map.groupBy(all, stateOf)].map(([state, own]) =>
    h(
      `p.delivered.${STATES[state][1]}`,
      { title: own.at(-1).sent && moment(own.at(-1).sent) },
      icon("bell"),
      `${STATES[state][2]} ${[...new Set(own.map((each) => each.receiver))].join(", ")}`,
    ),
  );

export function deliveriesCard(all) {
  const alerts = [...Map.groupBy(all, ({ title, body }) => `${title}\n${body}`).values()].map((own) =>
    h("li.stack.tight", h("h3", own[0].title), h("pre.snippet", own[0].body), h("ul.stack.snug", own.map(delivery))),
  );
  return card(
    "Alerts",
    null,
    all.length ? h("ul.entries", alerts) : h("p.nothing", "No alert of this run is on record."),
  );
}

function delivery(each) {
  const { receiver, sent, tries, error } = each;
  const words = {
    sent: () => exactly(sent) + (tries ? `, after ${plural(tries, "failure")}` : ""),
    waiting: () => `since ${exactly(each.created)}`,
    stuck: () => `${error} It is kept, and tried again.`,
    dropped: () => "The receiver was removed first.",
  }[stateOf(each)];
  return h("li.row", pill(...STATES[stateOf(each)].slice(0, 2)), h("b", receiver), h("span.soft.small", words()));
}
