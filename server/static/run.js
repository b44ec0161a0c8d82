// One run's page: how it ended, what it found changed, the alerts that it sent, and its data.

import { get, path } from "./api.js";
import { changesCard } from "./changes.js";
import { linkButton } from "./controls.js";
import { deliveriesCard } from "./deliveries.js";
import { h } from "./dom.js";
import { downloads } from "./downloads.js";
import { duration, moment, plural } from "./format.js";
import { gapsList } from "./gaps.js";
import { hasChanges, outcome, pill, reasonOf } from "./health.js";
import { monitorLink, runLink } from "./links.js";
import { live, region } from "./live.js";
import { card, heading, notFound, notice } from "./parts.js";
import { dataView } from "./table.js";

export function runPage(name, given) {
  const [url, number] = [path`v1/monitors/${name}`, Number(given)];
  const missing = () => notFound("run", `${name} does not keep a run ${given}.`, "monitors");
  if (!/^[1-9]\d{0,14}$/.test(given)) return missing();
  const [top, alerts] = [region(head), region(deliveriesCard)];
  let whole;

  async function load() {
    const [near, sent] = await Promise.all([
      get(`${url}/runs`, { before: number + 2, limit: 3 }),
      get(`${url}/alerts`, { run: number }),
    ]);
    const run = near.find((each) => each.number === number);
    if (!run) return false;
    const [earlier, later] = [near.find((each) => each.number < number), near.find((each) => each.number > number)];
    top.show({ run, earlier: earlier?.number, later: later?.number });
    alerts.show(sent);
    whole ??= build(run);
    return true;
  }

  function head({ run, earlier, later }) {
    const [words, tone] = outcome(run);
    const about = [
      moment(run.started),
      plural(run.records, "record"),
      plural(run.requests, "request"),
      duration(run.seconds),
    ];
    const actions = [
      earlier && linkButton("Earlier", runLink(name, earlier), { symbol: "back" }),
      later && linkButton("Later", runLink(name, later), { symbol: "next" }),
    ];
    const [back, beside] = [[name, monitorLink(name)], pill(words, tone)];
    return [
      heading({ back, title: `Run ${number}`, beside, about: about.join(" · "), actions }),
      run.status !== "ok" && notice(tone, reasonOf(run), run.problems.join("\n")),
      run.drift.length > 0 && notice("calm", "The site has drifted a little.", run.drift.join("\n")),
    ];
  }

  function build(run) {
    const [lacking, tools] = [gapsList(run), h("div.row")];
    const draw = (data) => {
      if (data === null) return h("p.nothing", "This run gave no data.");
      const view = dataView(data);
      tools.replaceChildren(...downloads(`${name}-${number}`, view));
      return view;
    };
    return h(
      "div.stack",
      top,
      hasChanges(run) && changesCard(name, number),
      alerts,
      lacking && card("Not in the data", null, lacking),
      card(
        "Data",
        tools,
        live(() => get(`${url}/data`, { run: number }), draw),
      ),
    );
  }

  const failed = ({ status }) => status === 404 && missing();
  return live(load, (isKept) => (isKept ? whole : missing()), { poll: true, failed });
}
