// One skill's page.

import { get, path, post, send, withQuery } from "./api.js";
import { copyButton, script } from "./code.js";
import { button } from "./controls.js";
import { confirm, openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { downloads } from "./downloads.js";
import { amount, duration, plural, value } from "./format.js";
import { healthPill, outcome, reasonOf, stateOf } from "./health.js";
import { live, region } from "./live.js";
import { card, facts, heading, notFound, notice, withCode } from "./parts.js";
import { placesCard } from "./places.js";
import { correction } from "./proposal.js";
import { repairsPanel } from "./repairs.js";
import { authorPill } from "./skills.js";
import { dataView, sizeOf } from "./table.js";
import { toast } from "./toast.js";
import { versionsCard } from "./versions.js";
import { parameterFields, watchSkill } from "./watch.js";

const MONITORS = 8;
const BACK = ["Skills", "#/skills"];
const FETCHED = { http: "Plain HTTP", browser: "A browser", firecrawl: "Firecrawl, for credits" };

export function skillPage(name) {
  const url = path`v1/workflows/${name}`;
  const result = h("div.stack.tight");
  const refresh = () => page.refresh();
  const [top, body, about, watching] = [head, contents, aboutCard, monitorsCard].map(region);
  const repairing = repairsPanel(url, { refresh, onBegun: () => fill(result) });
  const versions = region((repairs) => versionsCard(url, repairs, repairing.settle));
  const whole = h("div.stack", top, repairing, result, h("div.split", body, h("div.stack", watching, versions, about)));
  let [skill, seen] = [null, null];

  async function load() {
    const [repairs, monitors] = await Promise.all([
      get(`${url}/heals`),
      get("v1/monitors", { skill: name, order: "health", limit: MONITORS }),
    ]);
    if (repairs.version !== seen) [skill, seen] = [await get(url), repairs.version];
    for (const part of [top, body, about]) part.show(skill);
    repairing.show(skill, repairs);
    versions.show({ versions: repairs.versions, heals: repairs.heals });
    const states = monitors.monitors.map((each) => ({ name: each.name, state: stateOf(each) }));
    watching.show({ total: monitors.total, monitors: states });
    return true;
  }

  async function replay(params) {
    const run = await post(`${url}/replay`, { params });
    const [isStale, isOdd] = [run.status === "stale", run.reason === "odd-records"];
    const took = h(
      "span.soft.small",
      `${plural(sizeOf(run.data), "record")} · ${plural(run.requests, "request")} · ${duration(run.seconds)} · no model`,
    );
    const view = run.data !== null && dataView(run.data);
    const foot = skill.fields.length > 0 && correction(() => repairing.correct(params));
    const problem = run.problems.slice(0, 3).join("\n");
    fill(
      result,
      run.status !== "ok" && !isStale && !isOdd && notice("warn", reasonOf(run), problem),
      run.drift.length > 0 && notice("calm", "The site has drifted a little.", run.drift.join("\n")),
      view && card("This run", h("div.row", took, downloads(name, view)), view, foot),
    );
    await repairing.ran((isStale || isOdd) && { params, problem, reason: run.reason, is_stale: isStale });
    toast(`The run has ended: ${outcome(run)[0].toLowerCase()}.`, run.status === "ok" ? "good" : "warn");
  }

  /** It asks first, if there is more to give than the address, or more at stake than a page's visit. */
  function run() {
    const isPlain = Object.entries(skill.parameters).every(([param, usual]) => param === "url" && usual !== null);
    if (isPlain && !skill.writes) return replay({});
    const [fields, params] = parameterFields(skill.parameters);
    const warning =
      skill.writes && notice("warn", null, "It repeats a click or a form that may change something on the site.");
    openDialog({ title: `Run ${name}`, body: [warning, fields], verb: "Run", submit: () => params().then(replay) });
  }

  function head({ summary }) {
    const actions = [
      button("Run", run, { symbol: "play" }),
      button("Watch this", () => watchSkill(name), { look: "primary", symbol: "eye" }),
    ];
    return heading({ back: BACK, title: name, about: summary, actions });
  }

  const remove = () =>
    confirm(
      `Remove ${name}?`,
      "Its folder is moved to “removed” in wellworn's home, from where you can take it back. Its earlier versions go.",
      "Remove",
      async () => {
        await send("DELETE", url);
        location.hash = "#/skills";
        toast(`${name} is removed.`);
      },
    );

  function aboutCard({ author, prompt, parameters, via, edited }) {
    const pairs = [
      ["Made from", [authorPill(author), edited && " and edited since"]],
      prompt && ["Task", prompt],
      ["Fetches by", FETCHED[via]],
      ...Object.entries(parameters).map(([param, usual]) => [param, value(usual)]),
    ];
    return card(
      "About",
      null,
      h("div.pad", facts(pairs)),
      h("div.foot", h("span"), button("Remove", remove, { look: "slim.quiet", symbol: "trash" })),
    );
  }

  function monitorsCard({ total, monitors }) {
    const rows = monitors.map((each) =>
      h("li.between", h("a", { href: path`#/monitors/${each.name}` }, each.name), healthPill(each.state)),
    );
    const more =
      total > MONITORS &&
      h("div.foot", h("a", { href: withQuery("#/monitors", { skill: name }) }, `All ${amount(total)} monitors`));
    return card("Monitors", null, total ? h("ul.entries", rows) : h("p.nothing", "No monitor runs it."), more);
  }

  function failed({ status, message }) {
    if (status === 404) return notFound("skill", `${name} may have been removed.`, "skills");
    if (status !== 400) return null;
    const actions = [button("Try again", refresh), button("Remove", remove, { symbol: "trash" })];
    const said = notice("bad", "This skill could not be loaded.", message, ...actions);
    return h("div.stack", heading({ back: BACK, title: name }), said);
  }

  const page = live(load, () => whole, { poll: true, failed });
  return page;
}

function contents(skill) {
  const code = script(skill.script);
  return [
    skill.procedure.length > 0 && procedureCard(skill),
    placesCard(skill.fields, code.mark),
    card("workflow.py", copyButton(skill.script), code),
  ];
}

function procedureCard({ procedure, edited }) {
  const steps = procedure.map((step) => h("li", withCode(step)));
  const note = edited && h("div.foot", "This is how it was learned. The script has been edited since.");
  return card("What a run does", null, h("ol.procedure", steps), note);
}
