// Where teaching by clicking begins: an address, or a draft that was begun before.

import { get, path, post } from "./api.js";
import { button, field, input, whileBusy } from "./controls.js";
import { fill, h } from "./dom.js";
import { live } from "./live.js";
import { card, notice } from "./parts.js";
import { inAppWords, publicKeyButton } from "./result.js";

const FETCHERS = { auto: "What the page needs", http: "Plain requests only", browser: "A browser" };
let drafts;

addEventListener("hashchange", () => location.hash === "#/explore" && drafts?.refresh());

export const pagesInput = (attributes) =>
  input({ type: "number", min: 1, max: 100_000, placeholder: "All", ...attributes });

export const fetcherSelect = (attributes) =>
  h(
    "select",
    attributes ?? {},
    Object.entries(FETCHERS).map(([value, words]) => h("option", { value }, words)),
  );

export async function beginDraft(asked) {
  location.hash = path`#/explore/${(await post("v1/drafts", asked)).id}`;
}

export function addressPane({ demo }) {
  const url = input({ inputmode: "url", required: true, placeholder: "shop.example/kettles", value: demo?.shop });
  const [pages, fetcher, refusal] = [pagesInput(), fetcherSelect(), h("div")];
  const start = button("Open the page", null, { look: "primary", symbol: "pointer" });

  async function open(publicNames = []) {
    const options = { max_pages: pages.valueAsNumber || null, fetcher: fetcher.value, public: publicNames };
    try {
      await beginDraft({ url: url.value, ...options });
      fill(refusal);
    } catch ({ message }) {
      const asPublic = publicKeyButton(message, (name) => open([...publicNames, name]));
      fill(refusal, notice("bad", "The page was not opened.", inAppWords(message), asPublic));
    }
  }

  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(start, open);
  };
  const fields = h(
    "div.stack.pad",
    field("Page", url, "A list, a single thing, a PDF or a spreadsheet, or any page whose text you want to watch."),
    h(
      "details.more",
      h("summary", "More options"),
      h("div.pair", field("Pages at most", pages), field("Fetch by", fetcher)),
    ),
  );
  const foot = h("div.foot.send", h("p", "Needs no model and no key."), start);
  drafts = live(() => get("v1/drafts"), draftsCard);
  return h("div.stack", h("form.card", { onsubmit }, fields, foot), refusal, drafts);
}

function draftsCard(all) {
  const entry = ({ id, url }) => h("li", h("a", { href: path`#/explore/${id}` }, url));
  return all.length > 0 && card("Go on with a draft", null, h("ul.entries", all.map(entry)));
}
