// A plot's scales, and the numbers and dates along them.

import { amount } from "./format.js";

const DAY = 86_400_000;

export const scale = (low, high, from, to) => (number) =>
  high === low ? (from + to) / 2 : Math.round(from + ((number - low) / (high - low)) * (to - from)) + 0.5;

/** About five round numbers that span these. Counts get whole ones. */
export function ticksFor(numbers) {
  let [low, high] = numbers.length ? [Math.min(...numbers), Math.max(...numbers)] : [0, 1];
  if (high - low <= Math.abs(high) * 1e-12)
    [low, high] = [low - (Math.abs(low) / 10 || 1), high + (Math.abs(high) / 10 || 1)];
  const rough = Math.max((high - low) / 5, numbers.every(Number.isInteger) && numbers.some(Boolean) ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough * 0.999);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, place) => (first + place) * step);
}

export const short = (tick, ticks) =>
  ticks[1] - ticks[0] >= 10_000
    ? tick.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 6 })
    : amount(tick);

export function datesFor(first, last, room) {
  const span = last - first;
  const count = span ? Math.max(2, Math.min(room, Math.floor(span / 1000))) : 1;
  const clock = { hour: "numeric", minute: "2-digit", second: span < count * 60_000 ? "2-digit" : undefined };
  const day = { month: "short", day: "numeric", year: span > 300 * DAY ? "numeric" : undefined };
  const style = span < DAY ? clock : span < count * DAY ? { weekday: "short", ...clock } : day;
  return Array.from({ length: count }, (_, place) => {
    const time = first + (span * place) / Math.max(1, count - 1);
    const anchor = count > 1 && !place ? "start" : count > 1 && place === count - 1 ? "end" : "middle";
    return [time, new Date(time).toLocaleString(undefined, style), anchor];
  });
}
