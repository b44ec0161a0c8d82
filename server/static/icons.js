// Line icons on a grid of 24.

import { svg } from "./dom.js";

const RING = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0";
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4M12 17v.1",
  back: "m14 6-6 6 6 6",
  bell: "M4.5 17.5h15L18 15v-4.5a6 6 0 0 0-12 0V15zM10.5 21h3",
  check: "m5 12.5 4.5 4.5L19 7",
  clock: `${RING}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  code: "m8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  explore: `${RING}M15.5 8.5l-2 5-5 2 2-5z`,
  eye: "M2 12c2.5-4.5 6-7 10-7s7.5 2.5 10 7c-2.5 4.5-6 7-10 7s-7.5-2.5-10-7zM9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
  heal: "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z",
  info: `${RING}M12 11v5M12 8v.1`,
  keys: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  link: "M10 14l4-4M8.5 11.5 6 14a3 3 0 0 0 4 4l2.5-2.5M15.5 12.5 18 10a3 3 0 0 0-4-4l-2.5 2.5",
  monitors: "M3 12h4l3-7 4 14 3-7h4",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  next: "m10 6 6 6-6 6",
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 5v14l12-7z",
  plus: "M12 5v14M5 12h14",
  pointer: "M5 3.5 19 11l-6.2 1.8L11 19z",
  said: "M4 5h16v11H10l-4 4v-4H4z",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20",
  stop: "M6 6h12v12H6z",
  table: "M4 5h16v14H4zM4 10h16M10 10v9",
  tag: "M4 4h8l8.5 8.5-8 8L4 12zM8.5 8.5v.1",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
