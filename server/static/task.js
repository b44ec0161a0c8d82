// Exploring with the agent.

import { events, parse } from "./api.js";
import { button, field, input } from "./controls.js";
import { fill, h } from "./dom.js";
import { empty, notice } from "./parts.js";
import { inAppWords, publicKeyButton, resultOf } from "./result.js";
import { withScheme } from "./schemes.js";
import { stepsCard } from "./steps.js";

export function taskPane({ ready, model, problem, demo }, begun, toClicking) {
  if (!ready) {
    const words = [
      model ? problem : ["Set ", h("code", "WELLWORN_MODEL"), " and its provider's key, then start the server again."],
      " Clicking needs no model.",
    ];
    return h(
      "div.card",
      empty(
        "said",
        "The agent needs a model",
        words,
        button("Click on a page instead", toClicking, { look: "primary" }),
      ),
    );
  }
  const prompt = h("textarea", {
    required: true,
    placeholder: "Get the name, price and link of every kettle in the shop",
  });
  const urls = input({ inputmode: "url", placeholder: "https://shop.example/kettles", value: demo?.shop });
  const start = button("Explore", null, { look: "primary", symbol: "explore" });
  const output = h("div.stack");
  let running = null;

  async function explore(publicNames = []) {
    const steps = stepsCard(() => running?.abort());
    const asked = {
      prompt: prompt.value,
      public: publicNames,
      stream: true,
      exportSkill: true,
      progress: true,
    };
    const leaving = (event) => event.preventDefault();
    let last = null;
    [running, start.disabled] = [new AbortController(), true];
    addEventListener("beforeunload", leaving);
    begun();
    fill(output, steps);
    steps.focus({ preventScroll: true });
    steps.scrollIntoView({ block: "center" });
    try {
      const addresses = urls.value.split(/\s+/).filter(Boolean);
      asked.urls = await Promise.all(addresses.map((url) => withScheme(url, running.signal)));
      for await (last of events("v1/run", asked, running.signal)) steps.add(last);
      if (last?.type !== "done") throw new Error(last?.error ?? "The connection ended before the agent did.");
      steps.end("done");
      output.append(resultOf(found(last)));
    } catch (error) {
      const isStopped = error.name === "AbortError";
      steps.end(isStopped ? "stopped" : "failed");
      if (!last && !isStopped) steps.remove();
      const asPublic = publicKeyButton(error.message, (name) => void explore([...publicNames, name]));
      output.append(
        isStopped
          ? notice("calm", "Stopped.", "Nothing more is spent, and no skill was made.")
          : notice("bad", "The agent gave no answer.", inAppWords(error.message), asPublic),
      );
    }
    removeEventListener("beforeunload", leaving);
    [running, start.disabled] = [null, false];
    output.lastChild.scrollIntoView({ block: "nearest" });
  }

  const onsubmit = (event) => {
    event.preventDefault();
    if (!running) explore();
  };
  const fields = h(
    "div.stack.pad",
    field("Task", prompt),
    field("Start at", urls, "One or more addresses. Leave it empty, and the agent searches."),
  );
  const foot = h("div.foot.send", h("p", "Spends tokens on ", h("code", model), ", this once."), start);
  return h("div.stack", h("form.card.task", { onsubmit }, fields, foot), output);
}

function found({ text, data, exportedSkill, problem, gaps = [], notes = [], sources = [] }) {
  const values = data ? parse(data) : null;
  const isProse = values?.text === text && "sources" in values;
  return {
    name: problem ? null : exportedSkill?.name,
    script: exportedSkill?.workflow,
    data: isProse ? null : values,
    text,
    problem,
    doubts: gaps,
    notes,
    sources,
  };
}
