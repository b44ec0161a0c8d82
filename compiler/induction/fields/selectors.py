"""CSS selectors for an element: by its own names, by its ancestors', and by its position."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from ....runtime.document import (
    CURRENT_MARKS,
    Document,
    Element,
    Node,
    children_of,
    name_likeness,
    name_words,
    per_page,
)
from ..features import F
from ..ranker import ranked
from .atoms import Selector, atoms, classes_of, identifier
from .names import likeness_of_unseen

SHORTEST_PROSE = 100

_CHOSEN = (
    "[selected]",
    "[checked]",
    ".checked",
    "[aria-selected=true]",
    "[aria-checked=true]",
    *CURRENT_MARKS,
)
_COUNTED = re.compile(r":nth-of-type\(\d+\)\Z")
_PLAIN_SPAN = "span:not([class])"
_MOST_CLASSES = 3
_ANCESTORS = 12
_LONGEST_PATH = 5
_MOST_SELECTORS = 5  # that find the same elements
_NAMED_BY_CONTEXT = 0.7  # the share of a like name that counts, where an ancestor bears it


def ancestors_in(element: Element, scope: Node) -> list[Element]:
    """From the parent up to, and without, the scope."""
    if element == scope:
        return []
    above = takewhile(lambda node: node != scope, element.ancestors)
    return [node for node in above if isinstance(node, Element) and node.tag != "html"]


def selectors(
    page: Document, element: Element, scope: Node, *, avoid: str = "", repeated: bool = False
) -> list[Selector]:
    """Selectors for the element within the scope, the cheapest first.

    Names that spell the text `avoid` follow the value, and are left out.
    `repeated` asks for selectors that may match the element's like as well.
    """
    if element == scope:
        return [Selector(":scope", F.telling_tag)]
    spelled = set(name_words(avoid)) if len(avoid) < 60 else set[str]()
    own = _own(page, element, _usable_atoms(page, element, spelled))
    if not repeated:
        own += _as_chosen(element)
    near = ranked(own)[:2] + [atom for atom in own if atom.css.startswith(identifier(element.tag))][:3]
    counted = list(_by_position(page, element, scope, repeated))
    found = [
        *own,
        *_in_context(page, element, scope, near, spelled, repeated),
        *_after_sibling(page, element, scope, near[0], repeated),
        *counted,
        *_from_the_end(element, counted),
    ]
    cheapest: dict[str, Selector] = {}
    for selector in ranked(sorted(found, key=lambda each: (len(each.css), each.css))):
        cheapest.setdefault(selector.css, selector)
    return list(cheapest.values())


def _usable_atoms(page: Document, element: Element, spelled: set[str]) -> list[Selector]:
    found, tag = atoms(page, element), identifier(element.tag)
    if not spelled:
        return found
    return [atom for atom in found if atom.css == tag or not spelled.issubset(name_words(atom.css))]


def _own(page: Document, element: Element, usable: list[Selector]) -> list[Selector]:
    """The element's best atoms, alone and in pairs."""
    tag = identifier(element.tag)
    marks = [atom for atom in usable if atom.css[0] in ".["]
    own = usable[:5] + [atom for atom in usable[5:] if atom.css == tag]
    with_tag = F.ready if tag == "h1" else F.longer  # Other pages have the heading's class on teasers too.
    own += [Selector(tag + atom.css, atom.features + with_tag) for atom in marks[:2]]
    own += [Selector(marks[0].css + atom.css, marks[0].features + F.extra_part) for atom in marks[1:4]]
    if not classes_of(element) and page.kind == "html":
        # A badge that comes to stand beside a <span> is a <span> with a class.
        own.append(
            Selector(f"{tag}:not([class])", F.plain_tag + (F.ready if tag == "span" else F.extra_part))
        )
    return own


def by_any_class(page: Document, element: Element) -> list[Selector]:
    """A selector for any of the element's readable classes, as one cannot tell which of them follows its state."""
    classes = [
        atom.css for atom in atoms(page, element) if atom.css[0] == "." and F.readable_class in atom.features
    ]
    own = [name for name in classes if not any(name.startswith(f"{other}-") for other in classes)]
    return [Selector(",".join(own), F.readable_class + F.ready)] if 1 < len(own) <= _MOST_CLASSES else []


def _as_chosen(element: Element) -> Iterator[Selector]:
    """Among its like, it is the one that is marked as chosen."""
    if element.parent is None or element.matches(":only-of-type"):
        return
    for mark in _CHOSEN:
        if element.matches(mark) and element.parent.select(f":scope > {mark}") == [element]:
            yield Selector(identifier(element.tag) + mark, F.telling_tag)


def _in_context(
    page: Document, element: Element, scope: Node, own: list[Selector], spelled: set[str], repeated: bool
) -> Iterator[Selector]:
    """Selectors of two parts, an ancestor's and the element's. Each is nearly as good as its better part."""
    above, path = ancestors_in(element, scope), identifier(element.tag)
    # Paragraphs deeper down are captions, quotations and boxes.
    as_child = F.ready if repeated and is_among_paragraphs(element) else F.longer
    each_level = F.longer * 2 if repeated else F.longer  # A far ancestor holds other lists too.
    for distance, ancestor in enumerate(above[:_ANCESTORS] + above[_ANCESTORS:][-3:]):
        for context in _usable_atoms(page, ancestor, spelled)[:3]:
            far = context.features + F.distance * (distance + 1)
            for atom in own:
                features = min(atom.features, far) + F.weaker_part * max(context.cost, atom.cost)
                yield Selector(f"{context.css} {atom.css}", features + each_level * distance)
                if not distance:
                    yield Selector(f"{context.css} > {atom.css}", features + as_child)
            if 0 < distance < _LONGEST_PATH:
                yield Selector(f"{context.css} > {path}", far + F.incidental + F.extra_part)
        path = f"{identifier(ancestor.tag)} > {path}"
    if isinstance(scope, Element) and len(above) < _LONGEST_PATH:
        yield Selector(f":scope > {path}", F.plain_tag + F.longer * len(above))


def is_among_paragraphs(element: Element) -> bool:
    """Whether it is a paragraph of a text, or stands among such."""
    if element.tag not in ("p", "div") or element.parent is None:
        return False
    alike = element.parent.select(f":scope > {element.tag}")[:20]
    return any(
        (len(each.text) > SHORTEST_PROSE or "。" in each.text) and not each.select_one("br, p, div, li")
        for each in alike
    )


def _after_sibling(
    page: Document, element: Element, scope: Node, own: Selector, repeated: bool
) -> Iterator[Selector]:
    """By the sibling before the element, or before its parent."""
    # Among many items, one that follows a picture would drop out.
    if not repeated and (mark := _mark_before(page, element)):
        yield Selector(f"{mark.css} + {identifier(element.tag)}", mark.features + F.position)
    parent = element.parent
    if isinstance(parent, Element) and parent != scope and (mark := _mark_before(page, parent)):
        css = f"{mark.css} + {identifier(parent.tag)} {own.css}"
        yield Selector(css, mark.features + F.position + F.extra_part)


def _mark_before(page: Document, element: Element) -> Selector | None:
    previous = next((node for node in element.previous_siblings if isinstance(node, Element)), None)
    return None if previous is None else atoms(page, previous)[0]


def _by_position(page: Document, element: Element, scope: Node, repeated: bool) -> Iterator[Selector]:
    """Paths that count siblings: from nowhere, from each ancestor, and from the scope."""
    above = ancestors_in(element, scope)
    steps = [identifier(element.tag) if repeated else _step(element)]
    for ancestor in [*above[:_ANCESTORS], None]:
        if counted := sum(":" in step for step in steps):
            features = F.position + F.counted * counted + F.longer * len(steps)
            path = " > ".join(steps)
            if ":" in steps[0]:
                yield Selector(path, features + F.telling_tag)
                if len(steps) > 2 and counted == 1:
                    yield Selector(f"{steps[0]} {steps[-1]}", features + F.telling_tag + F.ready)
            if ancestor is not None:
                context = atoms(page, ancestor)[0]
                yield Selector(f"{context.css} > {path}", features + context.features)
            elif isinstance(scope, Element) and len(above) <= _ANCESTORS:
                yield Selector(f":scope > {path}", features + F.telling_tag + F.longer)
        if ancestor is not None:
            steps.insert(0, _step(ancestor))


def _step(element: Element) -> str:
    tag = identifier(element.tag)
    if element.parent is None or element.matches(":only-of-type"):
        return tag
    alike = [child for child in children_of(element.parent) if child.tag == element.tag]
    return f"{tag}:nth-of-type({alike.index(element) + 1})"


def _from_the_end(element: Element, counted: list[Selector]) -> Iterator[Selector]:
    """Counted from both ends, a selector finds nothing, and not the neighbour, once a sibling is added."""
    behind = sum(isinstance(node, Element) and node.tag == element.tag for node in element.next_siblings)
    ending = f":nth-last-of-type({behind + 1})" if behind else ":last-of-type"
    from_the_start = [selector for selector in counted if _COUNTED.search(selector.css)]
    if element.tag in ("span", "div", "li", "p", "td"):
        for selector in from_the_start:
            yield Selector(selector.css + ending, selector.features + F.ready)
    if element.tag == "span" and element.parent and element.matches(_PLAIN_SPAN):  # Badges do not count.
        plain = element.parent.select(f":scope > {_PLAIN_SPAN}")
        place = plain.index(element)
        among = (
            f":nth-child({place + 1} of {_PLAIN_SPAN}):nth-last-child({len(plain) - place} of {_PLAIN_SPAN})"
        )
        for selector in from_the_start[:3]:
            yield Selector(_COUNTED.sub(among, selector.css), selector.features + F.ready * 2)
    for selector in from_the_start[:3]:
        yield Selector(_COUNTED.sub(ending, selector.css), selector.features + F.incidental)


def distinct(
    page: Document, scope: Node, found: list[Selector], name: str, *, unseen: bool = False
) -> Iterator[Selector]:
    """The cheapest few of those that find the same elements, made cheaper where they resemble the name."""
    seen = Counter[tuple[Element, ...]]()
    for selector in ranked(each.plus(F.like_name * _likeness(name, each.css, unseen)) for each in found):
        matches = _matches(page, scope, selector.css)
        seen[matches] += 1
        if seen[matches] <= _MOST_SELECTORS or (selector.positional and isinstance(scope, Element)):
            yield selector


@per_page
def _matches(page: Document, scope: Node, css: str) -> tuple[Element, ...]:
    return tuple(scope.select(css)[:200])


@lru_cache(16384)
def _likeness(name: str, css: str, unseen: bool) -> float:
    *context, last = css.split(" ")
    named = re.sub(r"\A[^.#\[]*", "", last)  # without the tag
    own = (likeness_of_unseen if unseen else name_likeness)(name, named or last)
    return max(own, _NAMED_BY_CONTEXT * name_likeness(name, " ".join(context)))
