// Lines over time. A value holds until the next point, so they are drawn as steps: dotted where it is not known.

import { datesFor, scale, short, ticksFor } from "./axes.js";
import { choice } from "./controls.js";
import { fill, h, svg } from "./dom.js";
import { alike, moment, percent } from "./format.js";
import { icon } from "./icons.js";

const COLOURS = 6;
const BOTTOM = 24;
const NARROWEST = 4; // pixels of a gap, so that a short one is seen in a long span

/**
 * Draws an answer of /plot whose `series` are of one field. `view` outlives the plot: it has the set of `hidden`
 * labels, whether lines are drawn `relative` to their first values, and the links `toRun` and `toRecord`.
 */
export function plot(title, { series, gaps, ...span }, view) {
  const { hidden } = view;
  const [start, end] = [span.start, span.end].map(Date.parse);
  const lines = series.map(({ label, points, runs }, place) => ({
    label: label || title,
    href: label && view.toRecord?.(label),
    look: `line-${place % COLOURS}${place >= COLOURS ? " dashed" : ""}`,
    points: points.map(([time, number], at) => ({ time: Date.parse(time), number, run: runs[at] })),
  }));
  const unknown = gaps.map((gap) => ({ time: Date.parse(gap.start), end: Date.parse(gap.end), run: gap.run }));
  const mayCompare = lines.length > 1 && lines.every((line) => line.points[0].number > 0);
  const isRelative = () => mayCompare && view.relative;
  const valueOf = (line, number) => (isRelative() ? number / line.points[0].number - 1 : number);
  const spelled = alike(lines.flatMap((line) => line.points.map((point) => point.number)));
  const reading = (number) => h("b", spelled(number) ?? "—");
  const [picture, cursor] = [svg("svg", { "aria-hidden": true }), svg("g")];
  const readout = h("div.readout", { role: "status" });
  let [shown, stops, x, y, at] = [[], [], null, null, null];

  function draw() {
    const { clientWidth: width, clientHeight: height } = area;
    if (!width) return;
    shown = lines.filter((line) => !hidden.has(line.label));
    stops = stopsOf(shown, unknown);
    const ticks = ticksFor(shown.flatMap((line) => known(line).map(({ number }) => valueOf(line, number))));
    const named = (tick) => (isRelative() ? percent(tick) : short(tick, ticks));
    const left = 12 + 7 * Math.max(...ticks.map((tick) => named(tick).length));
    x = scale(start, end, left, width - 6);
    y = scale(ticks[0], ticks.at(-1), height - BOTTOM, 6);
    const rules = ticks.map((tick) => [
      svg("line", { class: "rule", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, named(tick)),
    ]);
    const dates = datesFor(start, end, Math.floor(width / 130)).map(([time, text, anchor]) =>
      svg("text", { x: x(time), y: height - 4, "text-anchor": anchor }, text),
    );
    const bands = merged(unknown.map((gap) => [Math.min(x(gap.time), x(gap.end) - NARROWEST), x(gap.end)]));
    const shades = bands.map(([from, to]) =>
      svg("rect", { class: "gap", x: from, width: to - from, y: 6, height: height - BOTTOM - 6 }),
    );
    fill(
      picture,
      shades,
      rules,
      dates,
      shown.map((line) => trace(line, bands)),
      cursor,
    );
    point(stops.find((stop) => stop.time === at?.time));
  }

  function trace(line, bands) {
    const [sure, unsure] = [[], []];
    line.points.forEach(({ time, number }, place) => {
      if (number === null) return;
      const next = line.points[place + 1];
      const [level, to] = [y(valueOf(line, number)), x(next?.time ?? end)];
      let from = x(time);
      sure.push(line.points[place - 1]?.number == null ? `M${from},${level}` : `V${level}`);
      for (const [opens, closes] of bands.filter(([opens, closes]) => closes > from && opens < to)) {
        const lost = Math.max(from, opens);
        from = Math.min(closes, to);
        sure.push(`H${lost}M${from},${level}`);
        unsure.push(`M${lost},${level}H${from}`);
      }
      sure.push(`H${to}`);
    });
    const endings = line.points.map(
      ({ time, number }, place) => number === null && dot(line, time, line.points[place - 1]?.number, "ending"),
    );
    const last = line.points.at(-1);
    return svg(
      "g",
      { class: line.look },
      svg("path", { class: "trace", d: sure.join("") }),
      unsure.length > 0 && svg("path", { class: "unsure", d: unsure.join("") }),
      endings,
      dot(line, last.time, last.number),
    );
  }

  const dot = (line, time, number, look) =>
    number != null && svg("circle", { class: look, cx: x(time), cy: y(valueOf(line, number)), r: look ? 3 : 4.5 });

  function point(stop) {
    at = stop;
    area.classList.toggle("leading", Boolean(stop?.run));
    if (!stop) return [cursor, readout].forEach((part) => fill(part));
    const across = x(stop.time);
    const held = stop.end ? [] : shown.map((line) => [line, line.points.findLast(({ time }) => time <= stop.time)]);
    // Those that changed in this run come first, as a phone has room for only a few.
    const hasChanged = ([line, then]) => then?.run === stop.run && then.number !== before(line, then)?.number;
    held.sort((one, other) => hasChanged(other) - hasChanged(one));
    fill(
      cursor,
      svg("line", { class: "cursor", x1: across, x2: across, y1: 0, y2: area.clientHeight - BOTTOM }),
      held.map(([line, then]) => svg("g", { class: line.look }, dot(line, stop.time, then?.number))),
    );
    // The plot keeps the focus while the link is pressed, as the readout would go with it.
    const link = { href: view.toRun(stop.run), tabindex: -1, onmousedown: (event) => event.preventDefault() };
    fill(
      readout,
      h("p.soft", moment(stop.time), stop.run && h("a", link, `Run ${stop.run} ›`)),
      stop.end && h("p", stop.run ? "Runs failed" : "No run was made", ` until ${moment(stop.end)}`),
      held.map(([line, then]) => h("p", swatch(line), h("bdi", line.label), reading(then?.number))),
    );
    readout.style.left = `${Math.max(0, across > area.clientWidth / 2 ? across - readout.offsetWidth - 12 : across + 12)}px`;
  }

  /** Of stops that stand close together, the one whose own point is nearest, so that a brief dip can be picked. */
  function onpointermove({ clientX, clientY, target }) {
    if (!x || target.closest("a")) return;
    const { left, top } = area.getBoundingClientRect();
    const above = ([line, number]) => Math.abs(y(valueOf(line, number)) - clientY + top);
    const distances = stops.map(
      ({ time, own }) => Math.abs(x(time) - clientX + left) + Math.min(200, ...own.map(above)) / 20,
    );
    const nearest = stops[distances.indexOf(Math.min(...distances))];
    if (nearest !== at) point(nearest);
  }

  const open = () => at?.run && (location.hash = view.toRun(at.run));

  function onkeydown(event) {
    if (event.key === "Enter") return open();
    const [place, last] = [stops.indexOf(at), stops.length - 1];
    const to = { ArrowLeft: at ? place - 1 : last, ArrowRight: place + 1, Home: 0, End: last }[event.key];
    if (to === undefined || !x) return;
    event.preventDefault();
    point(stops[Math.max(0, Math.min(last, to))]);
  }

  // A finger leaves as it is lifted, and its tap only reads the values.
  const leave = ({ pointerType }) => pointerType === "touch" || point(null);
  const onpointerup = ({ pointerType, button }) => pointerType === "touch" || button || open();
  const label = `Plot of ${title}. The left and right arrow keys read its values, and Enter opens that run.`;
  const listeners = { onpointermove, onpointerdown: onpointermove, onpointerup, onpointerleave: leave, onblur: leave };
  const area = h(
    "div.plot",
    { tabindex: 0, role: "group", "aria-label": label, "data-key": "plot", onkeydown, ...listeners },
    picture,
    readout,
  );
  new ResizeObserver(draw).observe(area);

  const legend = lines.map((line) => {
    const onclick = ({ currentTarget }) => {
      if (!hidden.delete(line.label)) hidden.add(line.label);
      currentTarget.ariaPressed = !hidden.has(line.label);
      draw();
    };
    const words = [swatch(line), h("bdi", line.label), reading(line.points.at(-1).number)];
    const history = `History of ${line.label}`;
    return h(
      "span.entry",
      h("button.chip", { "aria-pressed": !hidden.has(line.label), onclick }, words),
      line.href && h("a", { href: line.href, "aria-label": history, title: history }, icon("next")),
    );
  });
  const scales = choice(
    "Scale",
    [
      [false, "Values"],
      [true, "% change"],
    ],
    view.relative,
    (relative) => {
      view.relative = relative;
      draw();
    },
  );
  return [area, h("div.row.legend", legend, mayCompare && scales)];
}

const swatch = (line) => h("span", { class: `swatch ${line.look}` });
const before = (line, point) => line.points[line.points.indexOf(point) - 1];
const known = (line) => line.points.filter((point) => point.number !== null);

/** Where the cursor can stand, in order: at each gap, and at each run that has a point. `own` has those points. */
function stopsOf(lines, gaps) {
  const byRun = new Map();
  for (const line of lines)
    for (const { time, number, run } of line.points) {
      if (!byRun.has(run)) byRun.set(run, { time, run, own: [] });
      if (number !== null) byRun.get(run).own.push([line, number]);
    }
  return [...byRun.values(), ...gaps.map((gap) => ({ ...gap, own: [] }))].sort((a, b) => a.time - b.time);
}

/** Stretches [from, to] in order, with those that touch made one. */
function merged(stretches) {
  const all = [];
  for (const [from, to] of stretches) {
    const last = all.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else all.push([from, to]);
  }
  return all;
}
