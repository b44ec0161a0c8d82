// Where alerts go. Receivers are added, tested and removed one by one, and are known by name: an address is never shown.

import { path, post, send } from "./api.js";
import { button, field, input } from "./controls.js";
import { confirm, openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { plural, when } from "./format.js";
import { card, notice, withCode } from "./parts.js";
import { serviceOf, SERVICES } from "./services.js";

/** Says in `place` how a test is going, and then how it went. */
async function test(place, request) {
  fill(place, notice("busy", null, "Waiting for its answer. That can take a minute."));
  const { error } = await request().catch(({ message }) => ({ error: message }));
  fill(place, error ? notice("warn", "The test failed.", error) : notice("good", null, "It accepted a test alert."));
}

function control({ label, hint, options, ...attributes }) {
  if (!options) return input({ required: true, ...attributes });
  return h(
    "select",
    Object.entries(options).map(([value, words]) => h("option", { value }, words)),
  );
}

/** The fields of one receiver, with a `read()` that gives its name and URL. `tools` stand beside its test button. */
function receiverFields({ isNamed = true, tools, chosen = "Mail" } = {}) {
  const [own, tested, name] = [h("div.stack.tight"), h("div", { role: "status" }), input({ maxlength: 60 })];
  const options = Object.keys(SERVICES).map((value) => h("option", { value }, value));
  const service = h("select", { value: chosen, onchange: draw }, options);
  let controls;

  function draw() {
    const { help, fields, name: usual = service.value } = SERVICES[service.value];
    controls = Object.entries(fields).map(([key, spec]) => [key, control(spec)]);
    name.placeholder = usual;
    const labelled = controls.map(([key, each]) => field(fields[key].label, each, fields[key].hint));
    fill(own, h("p.hint", withCode(help)), h("div.pair", labelled));
  }

  function read() {
    const typed = controls.map(([key, { value }]) => [key, key === "password" ? value : value.trim()]);
    return { name: name.value.trim() || name.placeholder, url: SERVICES[service.value].url(Object.fromEntries(typed)) };
  }

  const tryIt = () =>
    controls.every(([, each]) => each.reportValidity()) &&
    test(tested, () => post("v1/receivers/test", { url: read().url }));
  draw();
  const element = h(
    "fieldset.stack.tight",
    { "aria-label": "Receiver", oninput: () => fill(tested) },
    h("div.pair", field("Service", service), isNamed && field("Call it", name)),
    own,
    h("div.row.apart", button("Send a test", tryIt, { look: "slim", symbol: "bell" }), tools),
    tested,
  );
  return Object.assign(element, { read });
}

/** For a monitor that is being made. `read` gives its receivers. */
export function receiversField() {
  const list = h("div.stack.tight.receivers");
  const adding = button("Add a receiver", add, { look: "slim", symbol: "plus" });

  function add() {
    const drop = () => {
      one.remove();
      adding.focus();
    };
    const one = receiverFields({ tools: button("Remove", drop, { look: "slim.quiet", symbol: "trash" }) });
    list.appendChild(one).querySelector("select").focus();
  }

  const hint = h("p.hint", "Mail, Slack, a webhook and more. With none, alerts go to the server's log.");
  const element = h("fieldset.stack.snug", h("legend", "Send alerts to"), hint, list, h("div", adding));
  return [element, () => [...list.children].map((one) => one.read())];
}

/** Gives a function that draws the card from a monitor. `then` is called after a change. */
export function receiversCard(name, then) {
  const url = path`v1/monitors/${name}/receivers`;
  const urlOf = (receiver) => url + path`/${receiver.name}`;
  const tests = new Map(); // by name, as a test outlasts a drawing

  function add() {
    const fields = receiverFields();
    const submit = () => post(url, fields.read()).then(then);
    openDialog({
      title: "Add a receiver",
      body: [fields, h("p.hint", "Only its name is ever shown again.")],
      verb: "Add",
      submit,
    });
  }

  function replace(receiver) {
    const fields = receiverFields({ isNamed: false, chosen: serviceOf(receiver.url) });
    const submit = () => send("PUT", urlOf(receiver), { url: fields.read().url }).then(() => changed(receiver));
    const about = h("p.soft", "Its old address is forgotten, and the alerts that wait go to the new one.");
    openDialog({ title: `Replace ${receiver.name}`, body: [about, fields], verb: "Replace", submit });
  }

  function remove(receiver) {
    const lost = receiver.waiting ? ` ${plural(receiver.waiting, "waiting alert")} will never be sent.` : "";
    const submit = () => send("DELETE", urlOf(receiver)).then(() => changed(receiver));
    confirm(
      `Remove ${receiver.name}?`,
      `No more alerts go there, and its address is forgotten.${lost}`,
      "Remove",
      submit,
    );
  }

  function changed(receiver) {
    tests.delete(receiver.name);
    return then();
  }

  function entry(receiver, isFixed) {
    const { name: called, waiting, error, last_sent } = receiver;
    if (!tests.has(called)) tests.set(called, h("div", { role: "status" }));
    const act = (words, action) =>
      button(words, () => action(receiver), { look: "slim.quiet", "data-key": `${words} ${called}` });
    const state = waiting
      ? h(error ? "p.small.toned.warn" : "p.small.soft", `${plural(waiting, "alert")} waiting. `, error)
      : h("p.small.soft", last_sent ? ["Last alert ", when(last_sent)] : "No alert yet");
    return h(
      "li.stack.snug",
      h("div.between", h("b", called), h("code.soft", receiver.url)),
      state,
      h(
        "div.row.acts",
        act("Test", () => test(tests.get(called), () => post(`${urlOf(receiver)}/test`))),
        !isFixed && [act("Replace", replace), act("Remove", remove)],
      ),
      tests.get(called),
    );
  }

  return ({ receivers, declared, notify_is_fixed }) => {
    const isFixed = declared || notify_is_fixed;
    const why = declared
      ? "Change these in its file."
      : "It was made on the server. Change these with `wellworn watch`.";
    return card(
      "Alerts go to",
      !isFixed && button("Add", add, { look: "slim.quiet", symbol: "plus" }),
      receivers.length
        ? h(
            "ul.entries",
            receivers.map((receiver) => entry(receiver, isFixed)),
          )
        : h("p.nothing", "Only the server's log."),
      isFixed && h("div.foot", h("p", withCode(why))),
    );
  };
}
