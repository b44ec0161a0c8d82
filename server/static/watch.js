// "Watch this": the form that makes a monitor, and the same to change one.

import { get, path, post, send } from "./api.js";
import { check, field, input } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { toast } from "./toast.js";

const USUAL = {
  "5m": "Every 5 minutes",
  "15m": "Every 15 minutes",
  "1h": "Every hour",
  "6h": "Every 6 hours",
  "1d": "Every day",
  "1w": "Every week",
};

const linesOf = (control) =>
  control.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
const lines = (attributes) => h("textarea", { rows: 1, spellcheck: "false", autocapitalize: "off", ...attributes });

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

/** `read` gives the settings. */
function form(monitor, skill, first) {
  const [often, other, schedule] = scheduleFields(monitor);
  const number = skill.fields.find((each) => typeof each.example === "number")?.field;
  const when = lines({ value: monitor.when.join("\n"), placeholder: "Anything changes" });
  const notify = lines({ placeholder: monitor.notify.join(", ") || "slack://…, mailto://…, jsons://…" });
  const approve = h("input", { type: "checkbox", checked: monitor.approve });
  const agent = h("input", { type: "checkbox", checked: monitor.agent });
  const silence = h("input", { type: "checkbox" });
  const isAgents = skill.author === "agent";
  const examples = [...(number ? [`${number} drops 10%`, `${number} < 50`] : ["removed"]), "new"];
  const receivers = [
    field(
      "Send alerts to",
      notify,
      monitor.notify.length
        ? "Leave it empty to keep these."
        : "Apprise URLs, one a line. With none, alerts go to the server's log.",
    ),
    monitor.notify.length > 0 && check("Stop sending alerts there", silence),
  ];
  const body = [
    first,
    often,
    other,
    field("Alert when", when, [
      "One a line, such as ",
      examples.map((each, place) => [place > 0 && ", ", h("code.nowrap", each)]),
      ".",
    ]),
    monitor.notify_is_fixed
      ? h("p.hint", "It was made on the server. Change where its alerts go with ", h("code", "wellworn watch"), ".")
      : receivers,
    check("Ask me before a repair is used", approve, "Otherwise a repair that passes its checks is used at once."),
    isAgents &&
      check("Let the agent try if relearning fails", agent, "This spends tokens, within a cap, at most once a day."),
  ];
  const read = () => ({
    ...schedule(),
    when: linesOf(when),
    approve: approve.checked,
    ...(isAgents && { agent: agent.checked }),
    ...((linesOf(notify).length > 0 || silence.checked) && { notify: linesOf(notify) }),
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
    Object.fromEntries(
      inputs.filter(([, usual, { value }]) => value !== usual).map(([name, , { value }]) => [name, value]),
    );
  return [inputs.map(([name, , control]) => field(name, control)), read];
}

export async function watchSkill(skillName) {
  const skill = await get(path`v1/workflows/${skillName}`);
  const name = input({
    value: skillName.replace(/~\w+$/, "").replace(/[^\p{L}\p{N}_.-]+/gu, "-"),
    required: true,
    maxlength: 100,
  });
  const [body, read] = form({ every: "1h", when: [], notify: [], agent: true }, skill, field("Name", name));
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
    const made = await post("v1/monitors", { skill: skillName, name: name.value.trim(), params: params(), ...read() });
    location.hash = path`#/monitors/${made.name}`;
    toast(`Watching ${made.name}.`);
  };
  openDialog({ title: "Watch this", body: [about, body, more], verb: "Start watching", submit });
}

export async function editMonitor(monitor, then) {
  const skill = await get(path`v1/workflows/${monitor.skill}`);
  const [body, read] = form(monitor, skill, null);
  const submit = async () => {
    await send("PATCH", path`v1/monitors/${monitor.name}`, read());
    await then();
  };
  openDialog({ title: `Edit ${monitor.name}`, body, verb: "Save", submit });
}
