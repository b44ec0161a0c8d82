// Saving data as it is shown: the same run, in the order and with the search of its table.

import { save, stringify } from "./api.js";
import { button } from "./controls.js";
import { flat, isObject, isRecords } from "./table.js";

// As in the command line's CSV, a text that a spreadsheet would run as a formula gets an apostrophe before it.
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
const SIGNED_NUMBER = /^[+-]?([\d.,]*|[\d.,]+([eE][+-]?\d+|%))$/;

/** The buttons for a `view` that dataView has made. */
export const downloads = (name, view) =>
  Object.entries({ csv: asCsv, json: (data) => `${stringify(data, 2)}\n` }).map(([format, write]) =>
    button(format.toUpperCase(), () => save(`${name}.${format}`, write(view.shown())), {
      look: "slim.quiet",
      symbol: "download",
    }),
  );

function asCsv(data) {
  const rows = rowsOf(data).map((pairs) => new Map(pairs));
  const names = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const lines = [names, ...rows.map((row) => names.map((name) => row.get(name)))];
  return lines.map((cells) => `${cells.map(cell).join(",") || '""'}\r\n`).join("");
}

/** An object around one list of records gives a row for each, with its other fields. */
function rowsOf(data) {
  const pairsOf = (item) => flat(isObject(item) ? item : { value: item });
  if (Array.isArray(data)) return data.map(pairsOf);
  const pairs = pairsOf(data);
  const lists = pairs.filter(([, inner]) => isRecords(inner));
  if (lists.length !== 1) return [pairs];
  const [[list, records]] = lists;
  const shared = new Map(pairs.filter(([name]) => name !== list));
  const apart = ([name, inner]) => [shared.has(name) ? `${list}.${name}` : name, inner];
  return records.map((record) => [...shared, ...flat(record).map(apart)]);
}

function cell(given) {
  if (given == null) return "";
  const isFormula = typeof given === "string" && FORMULA.test(given) && !SIGNED_NUMBER.test(given);
  const text = typeof given === "string" ? (isFormula ? "'" : "") + given : stringify(given);
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
