// A page's snapshot to click on. It knows nothing of drafts: it shows an address, marks elements, and tells of clicks.
//
// The frame runs no script. A layer over it takes the pointer and does the scrolling, so no link is followed, and a
// disabled button or the text under a stretched link is hit like anything else.

import { h } from "./dom.js";

const NUMBER = "data-wellworn";
const PLAIN = "data-wellworn-plain"; // on a document or data, which has no layout of its own
const MARK = "data-wellworn-mark";
const CHOSEN = "data-wellworn-chosen";
const TONES = ["#c8551f", "#2271c4", "#1f8a5b", "#8253d6", "#ab8000", "#c63d85"]; // as --line-0 to 5, for any ground
const [NARROW, WIDE] = [560, 900]; // A box between these widths shows the page as wide as the second, scaled down.
const RULES = [
  "* { pointer-events: auto !important; scroll-behavior: auto !important }",
  ...TONES.map((tone, place) => `[${MARK}="${place}"] { --wellworn-tone: ${tone} }`),
  `[${MARK}] { outline: 2px solid var(--wellworn-tone) !important; outline-offset: 0 !important }`,
  `[${CHOSEN}] { outline-width: 3px !important; box-shadow: 0 0 0 7px color-mix(in srgb, var(--wellworn-tone) 30%, transparent) !important }`,
];

export const toneOf = (place) => place % TONES.length;

/**
 * `onPick({element, words, mark})` is given an element's number, the text node that was hit, and the mark that it has.
 * `describe` is given the same, and says in a word what a click there would do.
 *
 * Gives an element with `show(address)`, `mark(marks)`, `reveal(number)` and `isInLink(number)`.
 * A mark is `{elements, tone, isChosen, isAddress}`, with whatever else its owner needs.
 */
export function picker({ label, onPick, describe }) {
  const frame = h("iframe", { sandbox: "allow-same-origin", scrolling: "no", tabindex: -1, title: label });
  const [spacer, tag] = [h("div.spacer"), h("span")];
  const aim = h("div.aim", { hidden: true }, tag);
  const layer = h("div.layer", { tabindex: 0, role: "group", "aria-label": label }, spacer);
  const element = h("div.picker", frame, layer, aim);
  let [page, numbered, marked, scale] = [null, new Map(), new Map(), 1];

  async function show(address) {
    [page, aim.hidden, element.ariaBusy] = [null, true, "true"];
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    frame.contentWindow.location.replace(new URL(address, location.href)); // A new `src` would be a step of history.
    await loaded;
    page = frame.contentDocument;
    numbered = new Map([...page.querySelectorAll(`[${NUMBER}]`)].map((each) => [numberOf(each), each]));
    page.head.append(Object.assign(page.createElement("style"), { textContent: RULES.join("\n") }));
    [marked, element.ariaBusy] = [new Map(), null];
    fit();
    unfold(page);
    fit();
    layer.scrollTo(0, 0);
  }

  function fit() {
    const { clientWidth: width, clientHeight: height } = layer;
    const isPlain = page?.documentElement.hasAttribute(PLAIN);
    scale = width > NARROW && !isPlain ? Math.min(1, width / WIDE) : 1;
    Object.assign(frame.style, { width: `${width / scale}px`, height: `${height / scale}px`, scale });
    const { scrollWidth, scrollHeight } = page?.scrollingElement ?? { scrollWidth: 0, scrollHeight: 0 };
    Object.assign(spacer.style, { width: `${scrollWidth * scale - 1}px`, height: `${scrollHeight * scale}px` });
    follow();
  }

  function follow() {
    aim.hidden = true;
    frame.contentWindow?.scrollTo(layer.scrollLeft / scale, layer.scrollTop / scale);
  }

  function mark(marks) {
    const before = marked;
    marked = new Map();
    for (const own of marks) {
      for (const each of own.elements.map((number) => numbered.get(number))) {
        if (!each || (marked.has(each) && rank(own) <= rank(marked.get(each)))) continue;
        marked.set(each, own);
      }
    }
    // Only what differs is touched, as a long list takes a while to style again.
    for (const each of before.keys())
      if (!marked.has(each)) [MARK, CHOSEN].forEach((name) => each.removeAttribute(name));
    for (const [each, { tone, isChosen }] of marked) {
      if (before.get(each)?.tone !== tone) each.setAttribute(MARK, tone);
      each.toggleAttribute(CHOSEN, Boolean(isChosen));
    }
  }

  function reveal(number) {
    const box = page && numbered.get(number)?.getBoundingClientRect();
    if (!box?.width) return;
    const [left, top] = [box.left * scale, box.top * scale];
    const away = (start, size, room) => (start < 0 || start + Math.min(size, room / 2) > room ? start - room / 3 : 0);
    layer.scrollBy(away(left, box.width * scale, layer.clientWidth), away(top, box.height * scale, layer.clientHeight));
    follow();
  }

  function under({ clientX, clientY }) {
    const box = layer.getBoundingClientRect();
    const hit = page && hitAt(page, (clientX - box.left) / scale, (clientY - box.top) / scale);
    if (!hit) return null;
    return { ...hit, element: numberOf(hit.target), mark: markOn(hit) };
  }

  /** The element's own mark, or that of one around it which shows nothing more. Words are not their link's address. */
  function markOn({ target, words }) {
    if (marked.get(target)?.isAddress && !words) return marked.get(target);
    const text = target.textContent.trim();
    for (let each = target; each?.textContent.trim() === text; each = each.parentElement)
      if (marked.has(each) && !marked.get(each).isAddress) return marked.get(each);
    return null;
  }

  function point(event) {
    const hit = event.pointerType !== "touch" && under(event);
    if ((aim.hidden = !hit)) return;
    const { left, top, width, height } = hit.target.getBoundingClientRect();
    for (const [name, size] of Object.entries({ left, top, width, height })) aim.style[name] = `${size * scale}px`;
    aim.classList.toggle("below", top * scale < 24);
    tag.textContent = describe(hit);
  }

  layer.addEventListener("scroll", follow);
  layer.addEventListener("pointermove", point);
  layer.addEventListener("pointerleave", () => (aim.hidden = true));
  layer.addEventListener("click", (event) => {
    follow();
    const hit = under(event);
    if (hit) onPick(hit);
  });
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(layer);
  const isInLink = (number) =>
    Boolean(numbered.get(number)?.closest("a[href]") ?? numbered.get(number)?.querySelector("a[href]"));
  return Object.assign(element, { show, mark, reveal, isInLink });
}

const rank = ({ isChosen, isAddress }) => (isChosen ? 2 : isAddress ? 0 : 1); // of an element's marks, one shows
const numberOf = (element) => Number(element.getAttribute(NUMBER));

/** The element whose own text is at the point; else a picture there; else the topmost that shows something. */
function hitAt(page, x, y) {
  const stack = page.elementsFromPoint(x, y).filter((each) => each.matches(`[${NUMBER}]:not(html, body)`));
  const range = page.createRange();
  const holds = ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom;
  for (const target of stack) {
    for (const node of target.childNodes) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      range.selectNodeContents(node);
      if ([...range.getClientRects()].some(holds)) return { target, words: node.data.trim().slice(0, 2_000) };
    }
  }
  const target =
    stack.find((each) => each.matches("img")) ?? stack.find((each) => each.matches("a") || each.textContent.trim());
  return target && { target, words: "" };
}

/** With no script, nothing could close a banner or scroll a box. So each takes its place in the page's flow. */
function unfold(page) {
  const view = page.defaultView;
  const changes = [...page.querySelectorAll("html, body, body *")].flatMap((each) => {
    const { position, overflowY } = view.getComputedStyle(each);
    const isCut = /auto|scroll/.test(overflowY) && each.scrollHeight > each.clientHeight + 1;
    const around = [];
    for (let above = each; isCut && above; above = above.parentElement) around.push(above);
    return [
      ...(position === "fixed" ? [[each, { position: "static", height: "auto", transform: "none" }]] : []),
      ...around.map((box) => [box, { overflow: "visible", height: "auto", "max-height": "none" }]),
    ];
  });
  for (const [each, styles] of changes)
    for (const [name, value] of Object.entries(styles)) each.style.setProperty(name, value, "important");
}
