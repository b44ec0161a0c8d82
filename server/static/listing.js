// A list of things that each have a page. On a phone its rows become cards.

import { withQuery } from "./api.js";
import { tagList } from "./bulk.js";
import { h } from "./dom.js";

/**
 * Each column is [header, classes]. `cells` gives an item's [href, words under its name, ...other cells].
 * `picking` is a selection().
 */
export function listing(columns, items, cells, picking) {
  const boxes = picking.show(items);
  const cell = (content, place) => {
    const [header, look = ""] = columns[place + 1];
    return h(`td.${look}`, look.includes("labelled") && h("span.label", `${header} `), content);
  };
  const row = (item) => {
    const [href, under, ...rest] = cells(item);
    const title = h("div.row", h("a.name", { href }, item.name), tagList(item.tags));
    const pick = h("td.pick", h("label", boxes.of(item.name)));
    return h("tr", pick, h("th", { scope: "row" }, title, h("p.soft", under)), rest.map(cell));
  };
  const head = columns.map(([header, look = ""]) => h(`th.${look}`, { scope: "col" }, header));
  const top = h("thead", h("tr", h("th.pick", h("label", boxes.all)), head));
  return h("div.scroll", h("table.listing", top, h("tbody", items.map(row))));
}

/** What narrows a list. It stands in the address, so that the back button returns to it. */
export function filters(query, place, onChange) {
  const chosen = { ...Object.fromEntries(query), offset: Math.max(0, parseInt(query.get("offset")) || 0) };
  const change = (changes) => {
    history.replaceState(null, "", withQuery(place, Object.assign(chosen, { offset: 0 }, changes)));
    return onChange();
  };
  return [chosen, change];
}
