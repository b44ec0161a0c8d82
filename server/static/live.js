// A part of a page that loads itself, says so while it does or if it cannot, and keeps itself fresh.

import { session } from "./api.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { empty, notice, skeleton } from "./parts.js";

const [TICK, USUAL, EAGER] = [700, 5_000, 12_000]; // milliseconds

// What a person has just set off, such as a first run or a heal, is looked for at every tick.
let eagerUntil = 0;
session.addEventListener("changed", () => (eagerUntil = Date.now() + EAGER));

/**
 * Gives an element with a `refresh()`. It is drawn again only when the data differs, so reading is not disturbed.
 * With `poll`, it asks every few seconds while it is on a visible page. `failed` may draw an error its own way.
 */
export function live(load, draw, { poll = false, failed = () => null } = {}) {
  const [trouble, content] = [h("div.trouble"), h("div", skeleton())];
  const element = h("div.stack.tight", trouble, content);
  let [shown, failure, latest, timer] = [undefined, undefined, 0, undefined];

  async function refresh() {
    const turn = ++latest;
    clearTimeout(timer);
    try {
      const data = await load();
      if (turn !== latest) return;
      fill(trouble);
      const text = JSON.stringify(data);
      if (text !== shown) fill(content, draw(data));
      shown = text;
    } catch (error) {
      if (turn !== latest) return;
      fail(error);
    }
    if (poll) timer = setTimeout(again, TICK, Date.now() + USUAL);
  }

  function fail(error) {
    const own = failed(error);
    if (shown && !own) {
      if (!trouble.firstChild)
        fill(trouble, notice("warn", "This may be out of date.", error.message, button("Try again", refresh)));
    } else if (shown || failure !== error.message) {
      fill(
        content,
        own ||
          h(
            "div.bad",
            { role: "alert" },
            empty("alert", "This could not be loaded", error.message, button("Try again", refresh)),
          ),
      );
      [shown, failure] = [undefined, error.message];
    }
  }

  function again(due) {
    if (!element.isConnected) return;
    if (document.hidden || (Date.now() < due && Date.now() > eagerUntil)) timer = setTimeout(again, TICK, due);
    else refresh();
  }

  refresh();
  return Object.assign(element, { refresh });
}

/** An element with a `show(data)`, which is drawn again only when that differs. */
export function region(draw) {
  const element = h("div.stack");
  let shown;
  const show = (data) => {
    const text = JSON.stringify(data);
    if (text !== shown) fill(element, draw(data));
    shown = text;
  };
  return Object.assign(element, { show });
}
