// Explore: make a skill by clicking on a page, or from a task in words. The page outlives a visit to another.

import { addressPane } from "./address.js";
import { get } from "./api.js";
import { choice } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { live } from "./live.js";
import { taskPane } from "./task.js";

const HOW = [
  ["explore", "Explore once", "Your clicks, or the agent, show where the data stands."],
  ["code", "Get a script", "It is compiled into a small Python script, and checked against the pages."],
  ["monitors", "Replay for ever", "Runs need no model. If the site changes, the script is repaired."],
];
let page;

export function explorePage() {
  document.title = "Explore · wellworn";
  // It is drawn anew only if the server has changed, as when it was started again with a model.
  if (page) page.refresh();
  else page = live(load, draw, { poll: true });
  return page;
}

async function load() {
  const [server, { demo }] = await Promise.all([get("./"), get("v1/overview")]);
  return { ...server, demo };
}

function draw(server) {
  const how = h(
    "ul.how",
    HOW.map(([symbol, title, words]) => h("li", h("b", icon(symbol), title), words)),
  );
  const begun = () => whole.classList.add("begun");
  const picker = h("div");
  const show = (chosen) => {
    for (const [name, pane] of Object.entries(panes)) pane.hidden = name !== chosen;
    fill(
      picker,
      choice(
        "How to explore",
        [
          ["click", icon("pointer"), "Click on a page"],
          ["task", icon("said"), "Describe a task"],
        ],
        chosen,
        show,
      ),
    );
  };
  const panes = { click: addressPane(server), task: taskPane(server, begun, () => show("click")) };
  show(server.ready ? "task" : "click");
  const about = h("p", "Work it out once. You get the data, and a script that collects it again with no model.");
  const whole = h(
    "div.stack.explore",
    h("div.intro", h("h1", "What do you want to collect?"), about, picker),
    panes.click,
    panes.task,
    how,
  );
  return whole;
}
