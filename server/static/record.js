// One record's page: its numbers over time, and each run in which it changed.

import { get, path } from "./api.js";
import { changedValues, changePill } from "./changes.js";
import { button, pager } from "./controls.js";
import { h } from "./dom.js";
import { moment } from "./format.js";
import { pill } from "./health.js";
import { monitorLink, recordLink, runLink } from "./links.js";
import { live } from "./live.js";
import { card, heading } from "./parts.js";
import { trendsCard } from "./trends.js";

const PAGE = 25;

export function recordPage(name, label) {
  let [until, offset] = [null, 0];
  const go = (run, to) => {
    [until, offset] = [run, to];
    return body.refresh();
  };

  function draw({ label: lastLabel, total, events, earlier }) {
    if (lastLabel !== label && !until && body.isConnected) location.replace(recordLink(name, lastLabel));
    const event = ({ run, time, change, is_first }) =>
      h(
        "li",
        is_first ? pill(earlier ? "Earlier" : "First seen", "calm") : changePill(change.kind),
        h(
          "div",
          h("p", moment(time), " · ", h("a", { href: runLink(name, run) }, `Run ${run}`)),
          changedValues(change),
        ),
      );
    const step = (words, run) => button(words, () => go(run, 0), { look: "slim" });
    const older = earlier && offset + PAGE >= total && step("Read further back", earlier);
    return [
      total
        ? h("ul.changes", events.map(event))
        : h("p.nothing", "No record of that name is in this part of the history."),
      pager(offset, PAGE, total, (to) => go(until, to)),
      (until || older) &&
        h("div.foot", h("span", until && `Up to run ${until}`), h("div.row", until && step("Latest", null), older)),
    ];
  }

  const body = live(() => get(path`v1/monitors/${name}/record`, { label, until, offset, limit: PAGE }), draw);
  return h(
    "div.stack",
    heading({ back: [name, monitorLink(name)], title: label }),
    trendsCard(name, { label }),
    card("History", null, body),
  );
}
