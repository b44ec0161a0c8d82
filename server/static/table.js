// A run's data, whatever its shape, as tables that can be sorted and searched.

import { pager, searchBox } from "./controls.js";
import { fill, h, scroller } from "./dom.js";
import { alike, plural, value } from "./format.js";
import { facts } from "./parts.js";

const PAGE = 100;
const FEW = 20; // records, which need no search
const ORDER = new Intl.Collator(undefined, { numeric: true });

export const isObject = (data) => data !== null && typeof data === "object" && !Array.isArray(data);
export const isRecords = (data) => Array.isArray(data) && data.length > 0 && data.every(isObject);

export const sizeOf = (data) => (Array.isArray(data) ? data.length : Number(data != null));

/** [name, value] pairs, with those of inner objects named outer.inner. */
export const flat = (record, prefix = "") =>
  Object.entries(record).flatMap(([name, inner]) =>
    isObject(inner) ? flat(inner, `${prefix}${name}.`) : [[prefix + name, inner]],
  );

const boxed = (item) => (isObject(item) ? item : { value: item });

/** The element has a `shown()`, which gives the data as its tables are sorted and searched. */
export function dataView(data) {
  if (!sizeOf(data)) return Object.assign(h("p.nothing", "There are no records."), { shown: () => data });
  if (Array.isArray(data)) return table(data, "Records");
  const pairs = flat(boxed(data));
  const plain = pairs.filter(([, inner]) => !isRecords(inner)).map(([name, inner]) => [name, value(inner)]);
  const lists = pairs.filter(([, inner]) => isRecords(inner));
  const tables = new Map(lists.map(([name, rows]) => [rows, table(rows, name)]));
  const shown = (part) =>
    isObject(part)
      ? Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, shown(inner)]))
      : (tables.get(part)?.shown() ?? part);
  const view = h(
    "div",
    plain.length > 0 && h("div.pad", facts(plain)),
    lists.map(([name, rows]) => [h("h3.foot", name), tables.get(rows)]),
  );
  return Object.assign(view, { shown: () => shown(data) });
}

function table(records, label) {
  const rows = records.map((record) => Object.assign(new Map(flat(boxed(record))), { record }));
  const names = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const numeric = new Set(names.filter((name) => rows.every((row) => typeof (row.get(name) ?? 0) === "number")));
  const spellings = new Map([...numeric].map((name) => [name, alike(rows.map((row) => row.get(name)))]));
  const cell = (name, given) =>
    h(`td.${look(name)}`, isRecords(given) ? inner(name, given) : value(spellings.get(name)?.(given) ?? given));
  const look = (name) => (numeric.has(name) ? "number" : "");
  const element = h("div");
  let [by, sign, sought] = [null, 1, ""];
  const matching = () => rows.filter((row) => !sought || [...row.values()].some((given) => has(given, sought)));

  function sort(name) {
    [by, sign] = [name, by === name ? -sign : 1];
    const compare = numeric.has(name) ? (a, b) => a - b : ORDER.compare;
    rows.sort((one, other) => {
      const [a, b] = [one.get(name), other.get(name)];
      return a == null || b == null ? (a == null) - (b == null) : sign * compare(...[a, b].map(plain));
    });
    draw(0);
  }

  function draw(offset) {
    const head = names.map((name) => {
      const order = name === by ? (sign > 0 ? "ascending" : "descending") : null;
      return h(
        `th.${look(name)}`,
        { scope: "col", "aria-sort": order },
        h("button", { onclick: () => sort(name) }, h("bdi", name)),
      );
    });
    const found = matching();
    if (!found.length) return fill(element, h("p.nothing", "No record matches."));
    const body = found.slice(offset, offset + PAGE).map((row) =>
      h(
        "tr",
        names.map((name) => cell(name, row.get(name))),
      ),
    );
    const whole = h("table.records", h("thead", h("tr", head)), h("tbody", body));
    return fill(element, scroller("div.capped", label, whole), pager(offset, PAGE, found.length, draw));
  }

  const seek = (text) => {
    sought = text.toLowerCase();
    draw(0);
  };
  const view = h("div", rows.length > FEW && h("div.sieve", searchBox("Search records", "", seek)), draw(0));
  return Object.assign(view, { shown: () => matching().map((row) => row.record) });
}

/** Records inside a record. Their table is made when it is first opened. */
function inner(name, records) {
  const ontoggle = ({ target }) => target.children.length > 1 || target.append(table(records, name));
  return h("details", { ontoggle }, h("summary", plural(records.length, "record")));
}

const has = (cell, text) => cell != null && String(plain(cell)).toLowerCase().includes(text);
const plain = (cell) => (typeof cell === "object" ? JSON.stringify(cell) : cell);
