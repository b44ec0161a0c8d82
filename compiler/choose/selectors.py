"""CSS selectors for an element, each with its cost."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from urllib.parse import urlsplit

from ...runtime.dom import Element, Node, children_of
from ...runtime.locators.under import HEADINGS
from ...runtime.page import Page
from .weights import W
from .words import cost_of_name, stem_of, words_of

_TELLING_TAGS = frozenset(
    "h2 h3 h4 h5 h6 a img time title article main address figcaption blockquote caption summary header table "
    "ul ol dl li tr dd dt p strong b em i small code option figure select".split()
)
_NAMING_ATTRIBUTES = re.compile(
    r"data-(?:test|qa|cy|auto|e2e|component|label|title|th\Z|field|role|name|hook|type|col|ui|tid|el|selector)[\w-]*|"
    r"name|property|rel|headers|slot|role"
)
_TWINS = {"i": ":is(i, em)", "em": ":is(i, em)"}
_CHOSEN = ("[selected]", "[checked]", "[aria-selected=true]", "[aria-checked=true]", ".selected", ".active")
_COUNTED = re.compile(r":nth-of-type\(\d+\)\Z")
_ANCESTORS = 12
SHORTEST_PROSE = 100


@dataclass(frozen=True, slots=True)
class Selector:
    css: str
    cost: float
    positional: bool = False


def identifier(name: str) -> str:
    escaped = re.sub(r"[^\w-]", lambda c: f"\\{c[0]}" if c[0].isprintable() else f"\\{ord(c[0]):x} ", name)
    escaped = "\\-" if escaped == "-" else escaped
    return re.sub(r"\A(-?)(\d)", lambda digit: f"{digit[1]}\\{ord(digit[2]):x} ", escaped)


def attribute(name: str, value: str, operator: str = "=") -> str:
    if not re.fullmatch(r"[A-Za-z][\w-]*", value):
        value = "'" + re.sub(r"['\\\x00-\x1f\x7f]", lambda c: f"\\{ord(c[0]):x} ", value) + "'"
    return f"[{identifier(name)}{operator}{value}]"


def classes_of(element: Element) -> list[str]:
    return (element.attr("class") or "").split()


def atoms(page: Page, element: Element) -> list[Selector]:
    """Selectors for the element by itself, the cheapest first. The bare tag is always among them."""
    if (key := (atoms, element)) not in page.cache:
        page.cache[key] = sorted(_atoms(page, element), key=lambda atom: atom.cost)
    return page.cache[key]


def _atoms(page: Page, element: Element) -> Iterator[Selector]:
    tag = identifier(element.tag)
    yield Selector(tag, W.json_key if page.kind == "xml" else _cost_of_tag(tag))
    if tag == "tbody":  # It keeps out the header, and a total that is added later.
        yield Selector(tag, W.readable_class + 0.1)
    if tag in ("html", "body"):  # Their classes describe the page and the browser.
        return
    if itemprop := element.attr("itemprop"):
        yield Selector(attribute("itemprop", itemprop), W.itemprop)
    if itemtype := element.attr("itemtype"):
        yield Selector(attribute("itemtype", itemtype.rpartition("/")[2], "$="), W.itemprop)
    if (name := element.attr("id")) and not _is_this_pages(page, name) and (by_id := _by_id(name)):
        yield by_id
    for name in element.attrs:
        value = element.attr(name) or ""
        if (
            _NAMING_ATTRIBUTES.fullmatch(name)
            and 0 < len(value) < 50
            and not re.search(r"\d\d|noopener|nofollow", value)
        ):
            yield Selector(
                attribute(name, value), W.test_attribute if name.startswith("data-") else W.class_stem
            )
    classes = [name for name in classes_of(element) if not _is_this_pages(page, name)]
    if "hentry" in classes or "status-publish" in classes:  # A blog post has a class for each of its topics.
        classes = [name for name in classes if "-" not in name or name.startswith(("type-", "entry-"))]
    for place, name in enumerate(classes[:12]):
        if (cost := cost_of_name(name)) is not None:
            yield Selector(f".{identifier(name)}", cost + 0.02 * place + 0.05 * max(0, len(classes) - 4))
        if stem := stem_of(name):
            yield Selector(attribute("class", stem, "*="), W.class_stem)
    if element.attr("colspan") not in (None, "1"):
        yield Selector(f"{tag}[colspan]", W.telling_tag + 0.2)
    if tag == "a":
        yield from _link_patterns(element.attr("href") or "")


def _is_this_pages(page: Page, name: str) -> bool:
    """Whether an id or a class spells the end of the page's address, such as "leek-soup"."""
    slug = page.url.partition("?")[0].rstrip("/").rpartition("/")[2].partition(".")[0]
    return "-" in slug and len(name) > len(slug) > 8 and name.endswith(slug)


def _cost_of_tag(tag: str) -> float:
    if "-" in tag:  # A custom element has a name of the site's own.
        return W.readable_class
    if tag in HEADINGS:
        return W.main_heading if tag == "h1" else W.subheading
    return W.telling_tag if tag in _TELLING_TAGS else W.plain_tag


def _by_id(name: str) -> Selector | None:
    """By the whole id, or by the part of it that has no number."""
    if not re.search(r"\d", name) and (cost := cost_of_name(name)) is not None:
        is_plain = cost <= W.utility_class and cost != W.hashed_class
        return Selector(f"#{identifier(name)}", W.id if is_plain else cost)
    if ending := re.search(r"\d([_$-][A-Za-z][A-Za-z_-]{3,})\Z", name):
        return Selector(attribute("id", ending[1], "$="), W.class_stem)
    if beginning := re.match(r"[A-Za-z][A-Za-z_-]{3,}(?=\d)", name):
        return Selector(attribute("id", beginning[0], "^="), W.class_stem + 0.5)
    return None


def _link_patterns(href: str) -> Iterator[Selector]:
    if kind := re.search(r"(?<=[?&])(?:type|kind|by)=[a-z]{3,}", href):
        yield Selector("a" + attribute("href", kind[0], "*="), W.link_pattern + 0.1)
    try:
        path = urlsplit(href).path
    except ValueError:
        return
    if document := re.search(r"\.(pdf|docx?|xlsx?|zip|mp3|csv)\Z", path, re.IGNORECASE):
        yield Selector("a" + attribute("href", document[0], "*="), W.document_type)
    elif folder := re.search(
        r"/[A-Za-z_-]{3,}/(?=[^/])|[A-Za-z_]{3,}\.(?:php|aspx?|jsp|cfm)|\A(?:mailto|tel):", path or href
    ):
        yield Selector("a" + attribute("href", folder[0], "*="), W.link_pattern + 0.1)


def ancestors_in(element: Element, scope: Node) -> list[Element]:
    """From the parent up to, and without, the scope."""
    above = takewhile(lambda node: node != scope, element.ancestors) if element != scope else ()
    return [node for node in above if isinstance(node, Element) and node.tag != "html"]


def selectors(
    page: Page, element: Element, scope: Node, *, avoid: str = "", repeated: bool = False
) -> list[Selector]:
    """The cheapest first. Names that spell the text `avoid` follow the value, and are left out.

    `repeated` asks for selectors that may match the element's like as well.
    """
    if element == scope:
        return [Selector(":scope", W.telling_tag)]
    tag, value_words = identifier(element.tag), set(words_of(avoid)) if len(avoid) < 60 else set[str]()

    def usable(of: Element) -> list[Selector]:
        found = atoms(page, of)
        if not value_words:
            return found
        return [
            atom
            for atom in found
            if atom.css == identifier(of.tag) or not value_words <= set(words_of(atom.css))
        ]

    own = usable(element)
    marks = [atom for atom in own if atom.css[0] in ".["]
    own = own[:5] + [atom for atom in own[5:] if atom.css == tag]
    own += [Selector(tag + atom.css, atom.cost + (-0.3 if tag == "h1" else 0.1)) for atom in marks[:2]]
    own += [Selector(marks[0].css + atom.css, marks[0].cost + 0.5) for atom in marks[1:4]]
    if not classes_of(element) and page.kind == "html":
        own.append(Selector(f"{tag}:not([class])", W.plain_tag + 0.2))
    if twin := _TWINS.get(tag):  # Editors use either for the same look.
        own = [Selector(twin, atom.cost) if atom.css == tag else atom for atom in own]
    if not repeated:
        own += _as_chosen(element, tag)
    found = list(own)
    near = (
        sorted(own, key=lambda atom: atom.cost)[:2] + [atom for atom in own if atom.css.startswith(tag)][:3]
    )
    above, path = ancestors_in(element, scope), tag
    is_paragraph = repeated and is_prose(element)
    for distance, ancestor in enumerate(above[:_ANCESTORS] + above[_ANCESTORS:][-3:]):
        for context in usable(ancestor)[:3]:
            far = context.cost + W.each_level_up * (distance + 1)
            for atom in near:
                cost = (
                    min(far, atom.cost)
                    + W.context * max(context.cost, atom.cost)
                    + (0.1 if repeated else 0.02) * distance
                )
                found.append(Selector(f"{context.css} {atom.css}", cost))
                if not distance:
                    found.append(
                        Selector(
                            f"{context.css} > {atom.css}", cost + (-W.own_children if is_paragraph else 0.1)
                        )
                    )
            if 0 < distance < 5:
                found.append(Selector(f"{context.css} > {path}", far + W.context * W.plain_tag + 0.3))
        path = f"{identifier(ancestor.tag)} > {path}"
    if isinstance(scope, Element) and len(above) < 5:
        found.append(Selector(f":scope > {path}", W.plain_tag + 0.1 * len(above)))
    # Among many items, one that follows a picture would drop out.
    found += (s for s in _beside(page, element, scope, near) if not (repeated and s.css.endswith(f"+ {tag}")))
    counted = list(_by_position(page, element, above, scope, repeated))
    found += counted
    if tag in ("span", "div", "li", "p", "td"):
        found += _from_the_end(element, counted)
    cheapest = {selector.css: selector for selector in sorted(found, key=lambda s: -s.cost)}
    return sorted(cheapest.values(), key=_rank)


def is_prose(element: Element) -> bool:
    """Whether it is a paragraph of a text, or stands among such."""
    if element.tag not in ("p", "div") or element.parent is None:
        return False
    alike = element.parent.select(f":scope > {element.tag}")[:20]
    return any(
        (len(each.text) > SHORTEST_PROSE or "。" in each.text) and not each.select_one("br, p, div, li")
        for each in alike
    )


def _as_chosen(element: Element, tag: str) -> Iterator[Selector]:
    """Among its like, it is the one that is marked as chosen."""
    for mark in _CHOSEN if not element.matches(":only-of-type") else ():
        if (
            element.matches(mark)
            and element.parent
            and element.parent.select(f":scope > {mark}") == [element]
        ):
            yield Selector(tag + mark, W.telling_tag)


def _from_the_end(element: Element, counted: list[Selector]) -> Iterator[Selector]:
    """Counted from both ends, a selector finds nothing, and not the neighbour, once a sibling is added."""
    behind = sum(isinstance(node, Element) and node.tag == element.tag for node in element.next_siblings)
    ending = f":nth-last-of-type({behind + 1})" if behind else ":last-of-type"
    for selector in counted:
        if _COUNTED.search(selector.css):
            yield Selector(selector.css + ending, selector.cost - 0.05, True)
    for selector in counted[:3] if behind else ():
        if _COUNTED.search(selector.css):
            yield Selector(_COUNTED.sub(ending, selector.css), selector.cost + 1, True)


def _rank(selector: Selector) -> tuple[float, int, str]:
    return round(selector.cost, 6), len(selector.css), selector.css


def _beside(page: Page, element: Element, scope: Node, own: list[Selector]) -> Iterator[Selector]:
    for node, tail in ((element, ""), (element.parent, f" {own[0].css}")):
        if isinstance(node, Element) and node != scope:
            for previous in islice((n for n in node.previous_siblings if isinstance(n, Element)), 1):
                mark = atoms(page, previous)[0]
                css = f"{mark.css} + {identifier(node.tag)}{tail}"
                yield Selector(css, mark.cost + W.position - 1 + bool(tail), positional=True)


def _by_position(
    page: Page, element: Element, above: list[Element], scope: Node, repeated: bool
) -> Iterator[Selector]:
    steps, counted = [identifier(element.tag)] if repeated else [_step(element)], 0
    for distance, ancestor in enumerate([*above[:_ANCESTORS], None]):
        counted = sum(":" in step for step in steps)
        cost = W.position + W.each_position * counted + 0.1 * distance
        path = " > ".join(reversed(steps))
        if counted:
            if ":" in steps[-1]:
                yield Selector(path, cost + W.telling_tag, positional=True)
                if len(steps) > 2 and counted == 1:
                    yield Selector(f"{steps[-1]} {steps[0]}", cost + W.telling_tag - 0.3, positional=True)
            if ancestor is not None:
                context = atoms(page, ancestor)[0]
                yield Selector(f"{context.css} > {path}", cost + context.cost, positional=True)
            elif isinstance(scope, Element) and len(above) <= _ANCESTORS:
                yield Selector(f":scope > {path}", cost + W.telling_tag + 0.05, positional=True)
        if ancestor is not None:
            steps.append(_step(ancestor))
    parent, tag = element.parent, identifier(element.tag)
    if not repeated and parent and ":" in _step(element) and element.matches(":last-of-type"):
        context = atoms(page, parent)[0].css if isinstance(parent, Element) and parent != scope else ":scope"
        yield Selector(f"{context} > {tag}:last-of-type", W.position + W.telling_tag + 1, positional=True)


def _step(element: Element) -> str:
    tag = identifier(element.tag)
    if element.parent is None or element.matches(":only-of-type"):
        return tag
    alike = [child for child in children_of(element.parent) if child.tag == element.tag]
    return f"{tag}:nth-of-type({alike.index(element) + 1})"
