// The server's skills.

import { get, path } from "./api.js";
import { linkButton, pager, searchBox } from "./controls.js";
import { h } from "./dom.js";
import { plural, when } from "./format.js";
import { healthPill, pill } from "./health.js";
import { filters, listing } from "./listing.js";
import { live } from "./live.js";
import { empty, heading } from "./parts.js";

const PAGE = 25;
const COLUMNS = [
  ["Skill", "long"],
  ["State"],
  ["Made from", "wide-only"],
  ["Watched by", "nowrap"],
  ["Last changed", "nowrap.right"],
];

export const authorPill = (author) => (author === "agent" ? pill("Agent", "ask") : pill("Examples", "calm"));

export function skillsPage(query) {
  const [chosen, change] = filters(query, "#/skills", () => list.refresh());

  function draw({ total, skills, search, offset }) {
    if (!total && search) return empty("search", "No skill matches", "Try another name.");
    if (!total) {
      const words = "Explore a site once, and what was found is kept here as a script that replays with no model.";
      return empty(
        "code",
        "There are no skills yet",
        words,
        linkButton("Explore a site", "#/explore", { look: "primary" }),
      );
    }
    const rows = skills.map(({ name, summary, author, monitors, modified, trouble }) => [
      name,
      path`#/skills/${name}`,
      summary,
      trouble && healthPill(trouble),
      authorPill(author),
      monitors ? plural(monitors, "monitor") : h("span.soft", "no monitor"),
      when(modified, "unknown"),
    ]);
    return [listing(COLUMNS, rows), pager(offset, PAGE, total, (offset) => change({ offset }))];
  }

  const load = async ({ search, offset } = chosen) => ({
    ...(await get("v1/workflows", { search, offset, limit: PAGE })),
    search,
    offset,
  });
  const list = live(load, draw);
  const actions = h(
    "div.row.finding",
    searchBox("Search skills", chosen.search, (search) => change({ search })),
    linkButton("New skill", "#/explore", { look: "primary.wide-only", symbol: "plus" }),
  );
  return h("div.stack", heading({ title: "Skills", actions }), h("div.card", list));
}
