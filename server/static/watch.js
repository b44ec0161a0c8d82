// "Watch this": the form that makes a monitor, and the same to change one.

import { get, path, post, send } from "./api.js";
import { conditionsField } from "./conditions.js";
import { check, field, input } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { receiversField } from "./receivers.js";
import { withSchemes } from "./schemes.js";
import { toast } from "./toast.js";

const USUAL = {
  "5m": "Every 5 minutes",
  "15m": "Every 15 minutes",
  "1h": "Every hour",
  "6h": "Every 6 hours",
  "1d": "Every day",
  "1w": "Every week",
};

function scheduleFields({ every, cron, timezone }) {
  const isUsual = Object.hasOwn(USUAL, every);
  const other = input({ value: isUsual ? "" : (every ?? cron), placeholder: "90m, or 0 9 * * mon-fri" });
  const more = field("Interval or cron", other, "A cron schedule is in your time zone, unless it has one already.");
  const onchange = () => (more.hidden = !(other.required = !often.value));
  const options = [...Object.entries(USUAL), ["", "Another schedule…"]].map(([value, words]) =>
    h("option", { value }, words),
  );
  const often = h("select", { value: isUsual ? every : "", onchange }, options);
  onchange();
  const read = () => {
    const text = often.value || other.value.trim();
    const isCron = text.startsWith("@") || /^\S+(\s+\S+){4,}$/.test(text);
    return isCron
      ? { cron: text, timezone: timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone }
      : { every: text };
  };
  return [field("How often", often), more, read];
}

/** `read` gives the settings. One that is being made has no name yet, and its `receivers` are in the form too. */
async function form(monitor, skill, receivers) {
  const [often, other, schedule] = scheduleFields(monitor);
  const [conditions, when] = await conditionsField(skill.name, monitor.name, monitor.when);
  const approve = h("input", { type: "checkbox", checked: monitor.approve });
  const agent = h("input", { type: "checkbox", checked: monitor.agent });
  const isAgents = skill.author === "agent";
  const body = [
    often,
    other,
    conditions,
    receivers,
    check("Ask me before a repair is used", approve, "Otherwise a repair that passes its checks is used at once."),
    isAgents &&
      check("Let the agent try if relearning fails", agent, "This spends tokens, within a cap, at most once a day."),
  ];
  const read = () => ({
    ...schedule(),
    when: when(),
    approve: approve.checked,
    ...(isAgents && { agent: agent.checked }),
  });
  return [body, read];
}

/** The parameters' fields, and a function that gives those that are not the defaults. */
export function parameterFields(parameters) {
  const inputs = Object.entries(parameters).map(([name, usual]) => [
    name,
    usual,
    input({ value: usual, required: usual === null }),
  ]);
  const read = () =>
    withSchemes(inputs.filter(([, usual, { value }]) => value !== usual).map(([name, , { value }]) => [name, value]));
  return [inputs.map(([name, , control]) => field(name, control)), read];
}

export async function watchSkill(skillName) {
  const skill = await get(path`v1/workflows/${skillName}`);
  const name = input({
    value: skillName.replace(/~\w+$/, "").replace(/[^\p{L}\p{N}_.-]+/gu, "-"),
    required: true,
    maxlength: 100,
  });
  const [sentTo, receivers] = receiversField();
  const [body, read] = await form({ every: "1h", when: [], agent: true }, skill, sentTo);
  const [fields, params] = parameterFields(skill.parameters);
  const costs =
    {
      firecrawl: "Each run replays the script with no model, and spends a Firecrawl credit a page.",
    }[skill.via] ?? "Each run replays the script with no model, and looks for changes.";
  const about = h(
    "p.soft",
    costs,
    skill.writes && " Each also repeats a click or a form that may change something on the site.",
  );
  const open = Object.values(skill.parameters).includes(null);
  const more =
    fields.length > 0 && h("details.more", { open }, h("summary", "Parameters"), h("div.stack.tight", fields));
  const submit = async () => {
    const own = { skill: skillName, name: name.value.trim(), params: await params(), receivers: receivers() };
    const made = await post("v1/monitors", { ...own, ...read() });
    location.hash = path`#/monitors/${made.name}`;
    toast(`Watching ${made.name}.`);
  };
  openDialog({ title: "Watch this", body: [about, field("Name", name), body, more], verb: "Start watching", submit });
}

export async function editMonitor(monitor, then) {
  const skill = await get(path`v1/workflows/${monitor.skill}`);
  const [body, read] = await form(monitor, skill, null);
  const submit = async () => {
    await send("PATCH", path`v1/monitors/${monitor.name}`, read());
    await then();
  };
  openDialog({ title: `Edit ${monitor.name}`, body, verb: "Save", submit });
}
