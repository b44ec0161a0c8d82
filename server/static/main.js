// Which page is shown: the address after # decides.

import { hasToken, keepToken, session } from "./api.js";
import { h } from "./dom.js";
import { explorePage } from "./explore.js";
import { markPlace, startFrame } from "./frame.js";
import { monitorPage } from "./monitor.js";
import { monitorsPage } from "./monitors.js";
import { notFound } from "./parts.js";
import { recordPage } from "./record.js";
import { runPage } from "./run.js";
import { signInPage } from "./sign-in.js";
import { skillPage } from "./skill.js";
import { skillsPage } from "./skills.js";
import { teachPage } from "./teach.js";

const OF_A_MONITOR = new Map([
  ["runs", runPage],
  ["records", recordPage],
]);
const partPage = (name, kind, which) => OF_A_MONITOR.get(kind)?.(name, which) ?? noPage();
const noPage = () => notFound("page", "The address may be mistyped.", "monitors");

// By the number of names after the place.
const PAGES = {
  explore: [explorePage, teachPage],
  monitors: [monitorsPage, monitorPage, null, partPage],
  skills: [skillsPage, skillPage],
};
const main = document.getElementById("main");
let [frame, turns, isSigningIn] = [null, 0, false];

function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return;
  keepToken(token);
  history.replaceState(null, "", "#/");
}

function pageFor(hash) {
  const [route, query] = hash.replace(/^#\/?/, "").split("?");
  const [place, ...names] = route.split("/").filter(Boolean);
  const page = Object.hasOwn(PAGES, place) && PAGES[place][names.length];
  markPlace(place);
  try {
    if (page) return page(...names.map(decodeURIComponent), new URLSearchParams(query));
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
  }
  return noPage();
}

async function show(event) {
  const turn = ++turns;
  takeToken();
  if (!hasToken()) return signIn(false);
  isSigningIn = false;
  frame ??= startFrame();
  if (/^#?\/?$/.test(location.hash)) {
    const overview = await frame.first;
    if (turn !== turns) return;
    history.replaceState(null, "", overview?.totals.monitors === 0 ? "#/explore" : "#/monitors");
  }
  put(pageFor(location.hash));
  if (event) main.focus({ preventScroll: true });
}

function put(page) {
  document.querySelector("dialog")?.close();
  main.replaceChildren(h("div", page));
  scrollTo(0, 0);
}

function signIn(wasRefused) {
  if (isSigningIn) return;
  frame?.stop();
  [frame, isSigningIn] = [null, true];
  turns++;
  put(signInPage(wasRefused, show));
  main.querySelector("input").focus();
}

addEventListener("hashchange", show);
session.addEventListener("signed-out", () => signIn(hasToken()));
document.getElementById("skip").addEventListener("click", () => main.focus());
show();
