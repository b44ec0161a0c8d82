// What surrounds every page: the places to go, the theme, and how many monitors need someone.

import { forgetToken, get, session } from "./api.js";
import { button } from "./controls.js";
import { demoBanner } from "./demo.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { showKeys } from "./keys.js";

const SECONDS = 10;
const [nav, tools, banner] = ["nav", "tools", "banner"].map((id) => document.getElementById(id));
const count = h("span.count", { hidden: true });
const links = [
  ["explore", "explore", "Explore"],
  ["monitors", "monitors", "Monitors", count],
  ["skills", "code", "Skills"],
].map(([place, symbol, ...words]) => h("a", { href: `#/${place}` }, icon(symbol), words));

const leave = button("Sign out", signOut, { look: "quiet.square", symbol: "leave", hidden: true });

function signOut() {
  forgetToken();
  location.reload(); // so that nothing that was loaded stays
}

export function markPlace(place) {
  for (const link of links) link.ariaCurrent = link.hash === `#/${place}` ? "page" : null;
}

/** `first` is the first overview, or null if there is none to be had. */
export function startFrame() {
  async function refresh() {
    const overview = await get("v1/overview").catch(() => null);
    if (!overview) return null;
    const needing = overview.totals.attention;
    fill(count, needing > 99 ? "99+" : needing, h("span.unseen", " needing attention")).hidden = !needing;
    if (overview.demo && !banner.firstChild) fill(banner, demoBanner(overview.demo));
    return overview;
  }
  const timer = setInterval(() => document.hidden || refresh(), SECONDS * 1000);
  session.addEventListener("changed", refresh);
  fill(nav, links).hidden = leave.hidden = false;
  const stop = () => {
    clearInterval(timer);
    session.removeEventListener("changed", refresh);
    nav.hidden = leave.hidden = true;
    fill(banner);
  };
  return { first: refresh(), stop };
}

/** A theme that agrees with the system's is not kept, so the app follows the system again. */
function switchTheme() {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || usual) === "dark" ? "light" : "dark";
  localStorage.setItem("wellworn.theme", (dataset.theme = next === usual ? "" : next));
}

nav.hidden = true;
fill(
  tools,
  button("Keyboard shortcuts", showKeys, { look: "quiet.square.wide-only", symbol: "keys" }),
  button("Switch between light and dark", switchTheme, { look: "quiet.square", symbol: "moon" }),
  leave,
);
