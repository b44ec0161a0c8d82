// A monitor's numeric fields over time, one field at a time.

import { get, path } from "./api.js";
import { button, choice, searchBox } from "./controls.js";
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

const hasMoved = (line) => line.points.some(([, number]) => number !== line.points[0][1]);

/** With a `label`, it has that record alone. */
export function trendsCard(name, label) {
  const fields = h("div.fields");
  const view = {
    hidden: new Set(),
    relative: false,
    toRun: (number) => runLink(name, number),
    toRecord: label ? null : (record) => recordLink(name, record),
  };
  let [asked, picked] = [{ days: 0, search: "", untils: [] }, null];
  const ask = (changes) => {
    asked = { ...asked, untils: [], ...changes };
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
    const which = changed[field] > RECORDS ? ", and these moved most" : changed[field] ? ", all shown" : "";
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
    const { series, records, search, days } = found;
    // The length of a list is the least of interest.
    const names = [...new Set([...Object.keys(records), ...series.map((line) => line.field)])];
    if (Object.values(records).some((count) => count > RECORDS)) sieve.hidden = false;
    element.hidden = !names.length && !search && !days && !found.untils.length;
    fill(fields);
    if (search ? !Object.keys(records).length : !names.length)
      return [
        h("p.nothing", search ? "No record with a number matches." : "There is no number in this span of time."),
        paging(found),
      ];

    const area = h("div");
    const show = (field) => {
      const own = { ...found, series: series.filter((line) => line.field === field) };
      const notes = limits(own, field);
      const plotted =
        Date.parse(found.start) < Date.parse(found.end)
          ? [plot(field, own, view), notes.length > 0 && h("p.foot", notes.join(" "))]
          : h("p.nothing", days ? "There are too few runs in this span of time." : "A plot needs two runs.");
      return fill(area, plotted, paging(found));
    };
    const moving = series.find((line) => Object.hasOwn(records, line.field) && hasMoved(line))?.field;
    const chosen = names.includes(picked) ? picked : (moving ?? names[0]);
    fill(
      fields,
      fieldPicker(names, chosen, (field) => show((picked = field))),
    );
    return show(chosen);
  }

  async function load() {
    const { days, search, untils } = asked;
    const query = { days, search, label, until: untils.at(-1), records: RECORDS, points: POINTS };
    return { ...(await get(path`v1/monitors/${name}/plot`, query)), days, search, untils };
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
