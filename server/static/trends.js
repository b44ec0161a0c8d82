// A monitor's numeric fields over time, one field at a time.

import { get, path } from "./api.js";
import { button, choice, pager, searchBox } from "./controls.js";
import { fill, h } from "./dom.js";
import { amount, moment, plural } from "./format.js";
import { recordLink, runLink } from "./links.js";
import { live } from "./live.js";
import { card } from "./parts.js";
import { plot } from "./plot.js";

const SPANS = [
  [1, "Day"],
  [7, "Week"],
  [30, "Month"],
  [0, "All"],
];
const RECORDS = 12;
const POINTS = 1000;
const MANY_RUNS = 2000;

/** With a `label`, it has that record alone. With many `runs`, it opens on the last month, which is quick to read. */
export function trendsCard(name, { label, runs = 0 }) {
  const fields = h("div.fields");
  const view = {
    hidden: new Set(),
    relative: false,
    toRun: (number) => runLink(name, number),
    toRecord: label ? null : (record) => recordLink(name, record),
  };
  let [asked, picked] = [{ days: runs > MANY_RUNS ? 30 : 0, search: "", untils: [], offset: 0 }, null];
  let hasHadNumbers = false;
  const ask = (changes) => {
    asked = { ...asked, untils: [], offset: 0, ...changes };
    return body.refresh();
  };
  const sieve = h(
    "div.sieve",
    { hidden: true },
    searchBox("Plot other records", "", (search) => ask({ search })),
  );

  /** What the plot of this field leaves out, in words. */
  function limits({ series, records, changed, gaps }, field) {
    const moved = changed[field] ? `${field} changed in ${amount(changed[field])}` : `${field} changed in none`;
    const some = changed[field] > RECORDS ? ". Those that moved most or last come first" : ", all shown";
    const which = changed[field] ? some : "";
    return [
      gaps.length > 0 && "Where it is shaded, runs failed or were not made.",
      records[field] > RECORDS && `Of ${plural(records[field], "record")}, ${moved}${which}. Search for any other.`,
      series.some((line) => line.is_thinned) && "Changes that stand close together show as their high and low.",
    ].filter(Boolean);
  }

  function paging({ start, end, earlier, untils }) {
    if (!earlier && !untils.length) return null;
    const go = (words, to, disabled) => button(words, () => ask({ untils: to }), { look: "slim", disabled });
    return h(
      "div.foot",
      `There are too many changes for one plot. This one has all from ${moment(start)} to ${moment(end)}.`,
      h("div.row", go("Earlier", [...untils, earlier], !earlier), go("Later", untils.slice(0, -1), !untils.length)),
    );
  }

  function draw(found) {
    const { series, records, changed, search, days, untils, offset } = found;
    const turnTo = (offset) => ask({ untils, offset });
    // The length of a list is the least of interest.
    const names = [...new Set([...Object.keys(records), ...series.map((line) => line.field)])];
    if (Object.values(records).some((count) => count > RECORDS)) sieve.hidden = false;
    hasHadNumbers ||= names.length > 0;
    element.hidden = !hasHadNumbers;
    fill(fields);
    if (search ? !Object.keys(records).length : !names.length)
      return [
        h("p.nothing", search ? "No record with a number matches." : "There is no number in this span of time."),
        paging(found),
      ];

    const area = h("div");
    const show = (field) => {
      const isCrowded = records[field] > RECORDS && changed[field] > 0;
      const isShown = (line) => line.field === field && (line.has_changed || !isCrowded);
      const own = { ...found, series: series.filter(isShown) };
      if (offset && !own.series.length) turnTo(0); // Fewer have changed by now.
      const notes = limits(own, field);
      const plotted =
        Date.parse(found.start) < Date.parse(found.end)
          ? [plot(field, own, view), notes.length > 0 && h("p.foot", notes.join(" "))]
          : h("p.nothing", days ? "There are too few runs in this span of time." : "A plot needs two runs.");
      return fill(area, plotted, pager(offset, RECORDS, changed[field] ?? 0, turnTo), paging(found));
    };
    const moving = Object.keys(changed).find((field) => changed[field]);
    const chosen = names.includes(picked) ? picked : (moving ?? names[0]);
    const pick = (field) => {
      picked = field;
      return offset ? turnTo(0) : show(field);
    };
    fill(fields, fieldPicker(names, chosen, pick));
    return show(chosen);
  }

  async function load() {
    const { days, search, untils, offset } = asked;
    const query = { days, search, label, offset, until: untils.at(-1), records: RECORDS, points: POINTS };
    return { ...(await get(path`v1/monitors/${name}/plot`, query)), days, search, untils, offset };
  }

  const body = live(load, draw);
  const spans = choice("Span of time", SPANS, asked.days, (days) => ask({ days }));
  const element = card("Over time", h("div.row", fields, spans), sieve, body);
  return Object.assign(element, { refresh: body.refresh });
}

const fieldPicker = (names, chosen, pick) =>
  names.length > 4
    ? h(
        "select",
        { "aria-label": "Field", value: chosen, onchange: ({ target }) => pick(target.value) },
        names.map((value) => h("option", { value }, value)),
      )
    : choice(
        "Field",
        names.map((name) => [name, name]),
        chosen,
        pick,
      );
