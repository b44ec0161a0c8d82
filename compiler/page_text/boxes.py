"""Learns the boxes that show other words on each look, and the lists that are shuffled."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...runtime.document import SUBHEADING, Document, Element, Text, children_of, is_furniture, regions_of
from ...runtime.page_text import ROTATING, Noise, PageText, passages_in, text_before
from ...runtime.random_text import looks_random
from ..induction.fields import selectors

_CONTENT = "html, body, main, [role=main], h1, :has(h1, main)"
_CARDS = "li, article, a, tr, figure"
_HEADINGS = f"{SUBHEADING}, dt, legend"
_FEWEST_CHANGES = 2  # One may be an edit that was made between two looks.
_LONGEST_CAPTION = 40
_SELECTORS = 25

# An element as each look has it, or None where that lacks it.
Versions = list[Element | None]


@dataclass(frozen=True, slots=True)
class _Box:
    versions: Versions
    is_shuffled: bool = False


def learn_boxes(looks: Sequence[Document], known: Sequence[Noise]) -> list[Noise]:
    """The boxes in these HTML pages, beside those that are `known`."""
    finder = _Finder(looks, known)
    boxes = finder.boxes_in([look.root.select_one("body") for look in looks])
    found = [noise for box in boxes if (noise := next(_candidates(box, looks), None))]
    # Were nothing left, the page would be another one each time.
    passages, _ = PageText(*found).read(looks[0])
    return found if any(each.block.tag != "title" and each.text != ROTATING for each in passages) else []


def box_at(page: Document, element: Element) -> Noise | None:
    """The noise that leaves this element out, unless it is the page's content or nothing tells it from others."""
    return None if element.matches(_CONTENT) else next(_candidates(_Box([element]), [page]), None)


class _Finder:
    """Goes down the looks' trees side by side, to the smallest elements that differ."""

    def __init__(self, looks: Sequence[Document], known: Sequence[Noise]) -> None:
        self._looks = looks
        boxes = [noise for noise in known if noise.is_a_box]
        self._known = {box: "" for look in looks for noise in boxes for box in noise.boxes(look)}

    def boxes_in(self, versions: Versions) -> list[_Box]:
        texts = self._texts(versions)
        if len(set(texts)) == 1:
            return []
        look, element = _first(self._looks, versions)
        present = [each for each in versions if each is not None]
        if len(present) < len(versions) or len({_words(_own_text(each)) for each in present}) > 1:
            return [_Box(versions)] if self._rotates(look, element, texts) else []
        items = [self._texts_of_children(*pair) for pair in zip(self._looks, present, strict=True)]
        orders = [list(map(_words, each)) for each in items]
        has_the_same_items = len({tuple(sorted(order)) for order in orders}) == 1
        if has_the_same_items and _changes(list(map(repr, orders))) >= _FEWEST_CHANGES:
            return [_Box(versions, is_shuffled=True)]
        if _slides(items) and not is_furniture(look, element):
            return []
        children = _aligned(present)
        inner = [box for child in children for box in self.boxes_in(child)]
        is_an_advert = not regions_of(look, element).isdisjoint(("advert", "suggestions"))
        if (not children and is_an_advert) or (inner and self._is_one_box(look, element, children, inner)):
            return [_Box(versions)]
        return inner

    def _texts(self, versions: Versions) -> list[str]:
        return [
            "" if each is None else self._text(look, each)
            for look, each in zip(self._looks, versions, strict=True)
        ]

    def _text(self, look: Document, element: Element) -> str:
        return " ".join(each.text for each in passages_in(look, element, instead=self._known))

    def _texts_of_children(self, look: Document, element: Element) -> list[str]:
        return [text for child in children_of(element) if (text := self._text(look, child))]

    def _rotates(self, look: Document, element: Element, texts: Sequence[str]) -> bool:
        """Whether its words differ again and again. One word beside a figure, such as "up", belongs to the figure."""
        words = [_words(text) for text in texts]
        if element.matches(_CONTENT) or _changes(words) < _FEWEST_CHANGES:
            return False
        shared = set(words[0].split()).intersection(*map(str.split, words))
        is_a_reading = "#" in shared and all(len(set(each.split()) - shared) <= 1 for each in words)
        return not is_a_reading or is_furniture(look, element, but=("header", "footer", "sidebar"))

    def _is_one_box(
        self, look: Document, element: Element, children: list[Versions], inner: list[_Box]
    ) -> bool:
        """Whether its parts rotate together, as a card's name and price do, with at most a caption beside them."""
        texts = [self._texts(child) for child in children]
        varying = [(child, each) for child, each in zip(children, texts, strict=True) if len(set(each)) > 1]
        steady = [
            child for child, each in zip(children, texts, strict=True) if len(set(each)) == 1 and each[0]
        ]
        caption = "".join(self._texts(child)[0] for child in steady)
        has_a_heading = len(steady) == 1 and _first(self._looks, steady[0])[1].matches(_HEADINGS)
        if len(varying) < 2 or len(caption) >= _LONGEST_CAPTION:
            return False
        if element.matches(_CONTENT) or any(box.is_shuffled for box in inner):
            return False
        boxes = [box.versions for box in inner]
        figures = [each for child, each in varying if child not in boxes]
        if not figures:
            return not steady or has_a_heading or is_furniture(look, element) or element.matches(_CARDS)
        # A figure that belongs to a name comes back with it. A live one does not.
        names = list(zip(*map(self._texts, boxes), strict=True))
        goes_with_them = len(set(zip(names, *figures, strict=True))) == len(set(names))
        is_shown = len(set(names)) < len(names) or element.matches(_CARDS) or is_furniture(look, element)
        return goes_with_them and is_shown


def _first(looks: Sequence[Document], versions: Versions) -> tuple[Document, Element]:
    return next((look, each) for look, each in zip(looks, versions, strict=True) if each is not None)


def _own_text(element: Element) -> str:
    texts = [node.data for node in element.children if isinstance(node, Text)]
    return " ".join([*texts, element.attr("alt") or ""])


def _words(text: str) -> str:
    """The words, with "#" for each figure or token."""
    words: list[str] = re.findall(r"[\w+/=-]+", text)
    marked = (
        "#" if looks_random(word) or (re.fullmatch(r"(?a)\S*\d\S*", word) and word.isascii()) else word
        for word in words
    )
    return " ".join(re.sub(r"\d+", "#", word) for word in marked if word.strip("+-"))


def _changes(texts: Sequence[str]) -> int:
    return sum(before != after for before, after in pairwise(texts))


def _slides(items: Sequence[list[str]]) -> bool:
    """Whether a list only gains items at one end and loses them at the other, as a live one does."""

    def has_slid(old: list[str], new: list[str]) -> bool:
        kept = [item for item in new if item in old]
        return (
            len(kept) > 1
            and kept in (old[: len(kept)], old[-len(kept) :])
            and kept in (new[: len(kept)], new[-len(kept) :])
        )

    steady = set(items[0]).intersection(*items)
    moves = [(old, new) for old, new in pairwise(items) if old != new]
    places = {tuple(each.index(item) for item in sorted(steady)) for each in items}
    has_moved = len(places) > 1 or not steady or len({len(each) for each in items}) == len(moves) + 1 > 2
    return (
        bool(moves)
        and has_moved
        and all(has_slid(*move) for move in moves)
        and len({*map(tuple, items)}) > len(moves)
    )


def _aligned(parents: Sequence[Element]) -> list[Versions]:
    """The children that are the same element on each look: by place if the tags agree, else by class too."""
    children = list(map(children_of, parents))
    by_place = len({tuple(child.tag for child in each) for each in children}) == 1
    found: dict[tuple[str, int], Versions] = {}
    for number, each in enumerate(children):
        seen = Counter[str]()
        for child in each:
            kind = child.tag if by_place else re.sub(r"\d+", "", f"{child.tag}.{child.attr('class')}")
            seen[kind] += 1
            found.setdefault((kind, seen[kind]), [None] * len(parents))[number] = child
    return list(found.values())


def _candidates(box: _Box, looks: Sequence[Document]) -> Iterator[Noise]:
    """Those that find just this box on each look. A selector with no name in it needs the text before the box too."""
    page, element = _first(looks, box.versions)
    found = sorted(selectors(page, element, page.root)[:_SELECTORS], key=lambda selector: selector.positional)
    caption = " ".join(text_before(element).split()[-6:])[-_LONGEST_CAPTION:]
    tries = [(each.css, "") for each in found if re.search(r"[.#\[]", each.css) and not each.positional]
    if element.matches(
        f":is({_HEADINGS}) + *"
    ):  # Another box of its class may come to stand under another heading.
        tries[:0] = [(selector, caption) for selector, _ in tries]
    tries += [(each.css, after) for after in (caption, "") for each in found]
    kind = "order" if box.is_shuffled else "occasional" if None in box.versions else "rotating"
    for selector, after in tries:
        noise = Noise(kind, selector, after=after)
        if all(
            noise.boxes(look) == ([] if each is None else [each])
            for look, each in zip(looks, box.versions, strict=True)
        ):
            yield noise
