"""The JavaScript that is run in a page. Nothing from a page, a model or a script is ever joined to it."""

from ..random_text import BUILT_NAME, COUNTED_NAME

# Counts what a page waits for, as it is not done until then: timers that are about to fire, though not a clock's,
# and for a few seconds the answer of a worker, a WebSocket or an event stream. It also counts what is watched for
# coming into view.
WATCH = """() => {
  if (window.__pending) return;
  const pending = window.__pending = new Set(), set = window.setTimeout, clear = window.clearTimeout;
  let depth = 0;
  window.__later = set.bind(window);
  window.setTimeout = (call, ms, ...rest) => {
    if (typeof call !== "function") return set(call, ms);
    const level = depth + 1, id = set(() => {
      pending.delete(id);
      depth = level;
      try { call.apply(window, rest); } finally { depth = 0; }
    }, ms);
    if (level <= 2 && !(ms > 3000)) pending.add(id);
    return id;
  };
  window.clearTimeout = id => { pending.delete(id); clear(id); };
  const observe = IntersectionObserver.prototype.observe;
  IntersectionObserver.prototype.observe = function (e) { window.__observed++; return observe.call(this, e); };
  const expect = source => {
    const token = {}, done = () => pending.delete(token);
    pending.add(token);
    set(done, 3000);
    for (const event of ["message", "error", "close"]) source.addEventListener(event, done, {once: true});
  };
  for (const [name, method] of [["Worker", "postMessage"], ["SharedWorker"], ["WebSocket", "send"], ["EventSource"]]) {
    if (window[name]) window[name] = new Proxy(window[name], {construct(...made) {
      const object = Reflect.construct(...made), source = object.port ?? object;
      const sends = method ?? (object.port && "postMessage"), send = sends && source[sends];
      expect(source);
      if (send) source[sends] = (...message) => { expect(source); return send.apply(source, message); };
      return object;
    }});
  }
}"""

# Nobody looks at the pixels. A transparent page is laid out, scrolled and clicked as any other, and is not drawn.
UNDRAWN = """() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":root { opacity: 0 }");
  if (window === top) document.adoptedStyleSheets.push(sheet);
}"""

FORGET = b'<script>sessionStorage.clear(); localStorage.clear(); window.name = ""</script>'

_PAINTED = """const painted = () => new Promise(done => {
    requestAnimationFrame(() => requestAnimationFrame(done));
    (window.__later || setTimeout)(done, 200);
  });"""

# Whether the page is at work, and a figure that changes when its content does.
STATE = f"""async () => {{
  {_PAINTED}
  await painted();
  const busy = document.readyState !== "complete" || window.__pending?.size > 0;
  return [busy, document.getElementsByTagName("*").length, document.documentElement.textContent.length];
}}"""

TEXT = """() => {
  const within = root => [...root.querySelectorAll("*")].flatMap(e => e.shadowRoot ? [e.shadowRoot] : [])
    .flatMap(shadow => [...shadow.children, ...within(shadow)]);
  return [document.body, ...within(document)].filter(e => e?.checkVisibility()).map(e => e.innerText).join("\\n");
}"""

_SCROLL_DOWN = """const scrollDown = async (box, shown, from) => {
    const end = box.scrollHeight, step = Math.max(box.clientHeight, (end - (from ?? box.scrollTop)) / 40, 1);
    for (let top = from ?? Math.max(0, box.scrollTop - step); top < end; top += step) {
      box.scrollTo({top, behavior: "instant"});
      await shown();
    }
  };"""

# A screen at a time, so that what loads when it comes into view does.
SCROLL = f"""async up => {{
  {_PAINTED}
  {_SCROLL_DOWN}
  const scrolls = e => e.scrollHeight > e.clientHeight + 20 && e.clientHeight > 80
    && /auto|scroll/.test(getComputedStyle(e).overflowY);
  window.__boxes = [document.scrollingElement, ...[...document.querySelectorAll("body, body *")].filter(scrolls)];
  for (const box of window.__boxes) {{
    if (up) box.scrollTo({{top: 0, behavior: "instant"}});
    else await scrollDown(box, painted);
  }}
  if (!up) window.dispatchEvent(new Event("scroll"));  // A list that is shorter than the window cannot move.
}}"""

# The same in the boxes that are known, with one frame for each screen. Until `HAS_GROWN` is asked, it notes what
# changes. Once ten screens have been passed and nothing on them has changed for it, only the last two are shown,
# for as long as the page watches no more than its end.
SCROLL_ON = f"""async () => {{
  {_SCROLL_DOWN}
  const size = nodes => [...nodes].reduce((sum, node) => sum + node.textContent.length, 0);
  const boxes = window.__boxes ?? [document.scrollingElement], seen = window.__seen ??= {{screens: 0, lazy: false}};
  const height = () => boxes.reduce((sum, box) => sum + box.scrollHeight, 0);
  const before = height(), changed = new Set();
  let added = 0, removed = 0;
  const observer = new MutationObserver(changes => changes.forEach(change => {{
    added += size(change.addedNodes);
    removed += size(change.removedNodes);
    changed.add(change.target instanceof Element ? change.target : change.target.parentElement);
  }}));
  observer.observe(document, {{childList: true, attributes: true, characterData: true, subtree: true}});
  window.__observed = 0;
  window.__hasGrown = () => {{
    observer.disconnect();
    const isPassed = e => e?.getBoundingClientRect().bottom < -innerHeight;
    seen.lazy ||= window.__observed > 2 || [...changed].some(isPassed);
    seen.lazy ||= !!document.querySelector("iframe[loading=lazy]");
    return height() > before && added > 10 * removed;
  }};
  const framed = () => new Promise(done => {{
    requestAnimationFrame(() => (window.__later || setTimeout)(done));
    (window.__later || setTimeout)(done, 200);
  }});
  for (const box of boxes) {{
    const lastButOne = box.scrollHeight - 2 * box.clientHeight;
    const passed = (lastButOne - box.scrollTop) / box.clientHeight;
    if (seen.screens >= 10 && !seen.lazy && passed > 0) await scrollDown(box, framed, lastButOne);
    else await scrollDown(box, framed);
    if (passed > 0) seen.screens += passed;
  }}
}}"""

HAS_GROWN = "() => window.__hasGrown?.() ?? false"

KEEP_FRAME = "(frame, [html, selector]) => { frame.__html = html; frame.__selector = selector; }"

# The page as HTML, with its frames and shadow trees in place, and what its styles hide or strike out marked.
SNAPSHOT = """inner => {
  const copy = document.implementation.createHTMLDocument(""), frames = [], mark = Math.random();
  const add = (node, to) => {
    if (node.nodeType === Node.TEXT_NODE) return to.append(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const tag = node.localName;
    if (/^(style|noscript|template)$/.test(tag) || (tag === "script" && node.type !== "application/ld+json")) return;
    if (tag === "slot") return [...node.assignedNodes({flatten: true})].forEach(child => add(child, to));
    const framed = node.__html !== undefined;
    const twin = framed || tag === "frameset" || (inner && tag === "body")
      ? copy.createElement("div") : copy.importNode(node, false);
    to.append(twin);
    if (!/^(head|title|meta|link|base|script|input|option|source)$/.test(tag)) {
      const style = getComputedStyle(node);
      twin.toggleAttribute("hidden", style.display === "none" || style.visibility === "hidden");
      if (style.textDecorationLine.includes("line-through"))
        twin.setAttribute("style", "text-decoration: line-through");
    }
    if (node.type === "password") twin.removeAttribute("value");
    for (const name of inner ? ["href", "src"] : []) {
      if (twin.hasAttribute(name) && typeof node[name] === "string" && twin.getAttribute(name)[0] !== "#")
        twin.setAttribute(name, node[name]);
    }
    if (framed) {
      twin.setAttribute("data-frame", node.__selector ?? "");
      return twin.append(copy.createComment(`${mark}:${frames.push(node.__html) - 1}`));
    }
    for (const child of (node.shadowRoot || node).childNodes) add(child, twin);
  };
  const holder = copy.createElement("div");
  add((inner && document.body) || document.documentElement, holder);
  return holder.innerHTML.replace(new RegExp(`<!--${mark}:(\\\\d+)-->`, "g"), (_, place) => frames[place]);
}"""

# The selector that should last longest, with the words that the control must say, if they are needed.
_LOCATE = (
    f"const generated = /^(?:{BUILT_NAME}|{COUNTED_NAME})$/;"
    """
  const everything = root => [...root.querySelectorAll("*")]
    .flatMap(e => e.shadowRoot ? [e, ...everything(e.shadowRoot)] : e);
  const shown = e => e.checkVisibility({visibilityProperty: true}) && e.getClientRects().length > 0;
  const words = text => (text || "").replace(/\\s+/g, " ").trim();
  const lasting = name => name && name.length < 60 && !generated.test(name)
    && !/\\d{3}|[:«]|\\d[a-z]+\\d/i.test(name);
  const visible = everything(document).filter(shown), matching = new Map();
  const all = css => matching.get(css) ?? matching.set(css, visible.filter(e => e.matches(css))).get(css);
  const path = e => {
    if (lasting(e.id)) return "#" + CSS.escape(e.id);
    const alike = [...e.parentNode.children].filter(other => other.localName === e.localName);
    const own = e.localName + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(e) + 1})` : "");
    return e.parentElement && e.localName !== "body" ? `${path(e.parentElement)} > ${own}` : own;
  };
  const locate = e => {
    const tag = e.localName, box = e.matches("input, select, textarea"), text = box ? "" : words(e.textContent);
    const by = name => e.getAttribute(name) ? `[${name}=${JSON.stringify(e.getAttribute(name))}]` : "";
    const valued = e.matches("[type=radio], [type=checkbox], [type=submit], [type=button]") ? by("value") : "";
    const marks = [
      by("data-testid"), lasting(e.name) && tag + by("name") + valued, lasting(e.id) && "#" + CSS.escape(e.id),
      ...["aria-label", "placeholder", "title"].map(name => by(name) && tag + by(name)), box && valued && tag + valued,
    ].filter(Boolean);
    const marked = marks.find(css => all(css).length === 1);
    if (marked) return {selector: marked};
    const classes = [...e.classList].filter(lasting).map(name => `${tag}.${CSS.escape(name)}`);
    for (const css of text && text.length < 60 ? [tag, ...classes] : []) {
      const found = all(css).filter(other => words(other.textContent) === text);
      if (found[0] === e && found.length <= 2) return {selector: css, text};
    }
    return {selector: [...classes, tag + by("type")].find(css => all(css).length === 1) ?? path(e)};
  };"""
)

FRAME = f"frame => {{ {_LOCATE} return shown(frame) ? locate(frame).selector : null; }}"

CONTROLS = f"""() => {{ {_LOCATE}
  const usual = "a, button, input, select, textarea, summary, [onclick], [contenteditable=true], "
    + ["button", "tab", "link", "menuitem", "option", "checkbox", "switch"].map(role => `[role=${{role}}]`);
  const pointer = e => e && getComputedStyle(e).cursor === "pointer";
  const acts = e => e.matches(usual) || (pointer(e) && !pointer(e.parentElement) && !e.querySelector(usual));
  return visible.filter(e => acts(e) && !e.disabled && e.type !== "file").slice(0, 1500).map(e => {{
    const pressed = /^(submit|button|reset|image)$/.test(e.type), ticked = /^(checkbox|radio)$/.test(e.type);
    const typed = e.isContentEditable || (e.matches("input, textarea") && !pressed && !ticked);
    const kind = e.localName === "select" ? "select" : e.type === "password" ? "password" : typed ? "box"
      : ticked ? "checkbox" : e.localName === "a" ? "link" : "button";
    const caption = e.labels?.[0];
    const label = [
      caption?.innerText.replace(e.innerText, ""), caption?.querySelector("img")?.alt,
      e.getAttribute("aria-label"), !typed && kind !== "select" && e.innerText,
      pressed && e.value, e.placeholder, e.title, e.querySelector("img")?.alt,
      e.type === "search" && "Search", e.name, e.id,
    ].map(text => words(typeof text === "string" ? text : "")).find(Boolean) ?? "";
    const plain = e.matches("a[href]:not([onclick], [role=button], [data-method])")
      && e.getAttribute("href")[0] !== "#";
    const href = plain && /^http/.test(e.href) && window === top ? e.href : null;  // It is opened by its address.
    return {{
      kind, label: label.slice(0, 80), ...href ? {{}} : locate(e), checked: ticked && e.checked,
      href,
      options: kind === "select" ? [...e.options].map(option => words(option.label)) : [],
    }};
  }});
}}"""

# Where a box's page and form are. Neither may be on another origin than a secret that is typed there.
DESTINATIONS = """box => {
  const action = box.form?.getAttribute("action");
  return [window.origin, ...action && !/^javascript:/i.test(action) ? [new URL(action, document.baseURI).origin] : []];
}"""

SAME_TAB = (
    'control => { for (const e of [control.closest("a"), control.form]) e?.removeAttribute("target"); }'
)

COVERED = """control => {
  control.scrollIntoView({block: "center", behavior: "instant"});
  const box = control.getClientRects()[0];
  return !control.contains(control.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""

SCRIPTS = {
    "watch": WATCH, "state": STATE, "text": TEXT, "scroll": SCROLL, "keep_frame": KEEP_FRAME, "frame": FRAME,
    "snapshot": SNAPSHOT, "controls": CONTROLS, "destinations": DESTINATIONS, "same_tab": SAME_TAB,
    "covered": COVERED, "scroll_on": SCROLL_ON, "has_grown": HAS_GROWN,
}  # fmt: skip
