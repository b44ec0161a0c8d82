// The server's skills.

import { get, path, send } from "./api.js";
import { namesOf, selection, tagChips, tagDialog } from "./bulk.js";
import { button, linkButton, pager, searchBox } from "./controls.js";
import { confirm } from "./dialog.js";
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

  const picking = selection(bulkActions);
  let knownTags = [];

  function bulkActions(picked) {
    const free = picked.filter((skill) => !skill.monitors);
    const remove = async () => {
      for (const name of namesOf(free)) await send("DELETE", path`v1/workflows/${name}`);
    };
    const staying = free.length < picked.length ? " Those that a monitor runs stay." : "";
    const words = `The folders of ${namesOf(free).join(", ")} are moved to “removed” in wellworn's home.${staying}`;
    const ask = () =>
      confirm(`Remove ${plural(free.length, "skill")}?`, words, "Remove", () => remove().finally(list.refresh));
    const retag = () => tagDialog("v1/tags/workflows", "skill", picked, knownTags, list.refresh);
    return [
      button("Tag", retag, { look: "slim", symbol: "tag" }),
      button("Remove", ask, { look: "slim", symbol: "trash", disabled: !free.length }),
    ];
  }

  function draw(found) {
    const chips = tagChips(found.tags, found.tag, (tag) => change({ tag }));
    knownTags = Object.keys(found.tags);
    return [chips.length > 0 && h("div.sieve", h("div.row", chips)), picking.bar, rows(found)];
  }

  function rows({ total, skills, search, tag, offset }) {
    if (!total) picking.show([]);
    if (!total && (search || tag)) return empty("search", "No skill matches", "Try another name or tag.");
    if (!total) {
      const words = "Explore a site once, and what was found is kept here as a script that replays with no model.";
      return empty(
        "code",
        "There are no skills yet",
        words,
        linkButton("Explore a site", "#/explore", { look: "primary" }),
      );
    }
    const cells = ({ name, summary, author, monitors, modified, trouble }) => [
      path`#/skills/${name}`,
      summary,
      trouble && healthPill(trouble),
      authorPill(author),
      monitors ? plural(monitors, "monitor") : h("span.soft", "no monitor"),
      when(modified, "unknown"),
    ];
    return [listing(COLUMNS, skills, cells, picking), pager(offset, PAGE, total, (offset) => change({ offset }))];
  }

  const load = async ({ search, tag, offset } = chosen) => ({
    ...(await get("v1/workflows", { search, tag, offset, limit: PAGE })),
    search,
    tag,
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
