"""An index of what occurs in a page, so that a list of dozens of selectors costs only the few that may match."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import compress, repeat
from typing import NamedTuple, cast

from .dom import Element, Node, XPath

_LONGEST_CAPTION = 120
_NEEDS_A_WORD = r'\.([\w-]+)|\[class[*^$]="?([^]"\s]+ ?)"?(?: i)?]|\[style[*^$]="?([^]"]+?)"?(?: i)?]'
_CLASSES = XPath("descendant::*/@class")


class _Part(NamedTuple):
    """One selector of a list. It needs a `word` among the classes and styles, and an `attribute` on its element."""

    selector: str
    word: str
    attribute: str | None


class _Possible(NamedTuple):
    """The selectors that may match: those that need no attribute, a list for each attribute, and all as one list."""

    alone: list[str]
    by_attribute: dict[str, str]
    joined: str


class SelectorIndex:
    """The classes, inline styles and short texts that occur in a tree, in lower case.

    The tree's own `select` takes a walk for each selector in a list, and none for a single one that ends in a tag.
    """

    def __init__(self, scope: Node) -> None:
        self._scope = scope
        self._holders: dict[str, list[Element]] = {}
        self.classes = set(" ".join(set(cast("list[str]", _CLASSES(scope)))).lower().split())
        styles = {element.attr("style") or "" for element in self._having("style")}
        self._words = " ".join(["", *self.classes, " ".join(styles).lower(), ""])

    @cached_property
    def captions(self) -> str:
        """The short texts, each between two line breaks."""
        short = [text for text in self._scope.stripped_strings if len(text) < _LONGEST_CAPTION]
        return "\n".join(["", *short, ""]).lower()

    def select(self, selectors: str) -> list[Element]:
        """What the scope's own `select` gives, for a list of selectors."""
        found = dict(self._matches(selectors))
        if len(found) > 1:
            return self._scope.select(", ".join(found))
        return next(iter(found.values()), list[Element]())

    def in_any_order(self, selectors: str) -> list[Element]:
        """The same, sooner. An element may come twice."""
        return [element for _, elements in self._matches(selectors) for element in elements]

    def matches_any(self, elements: Iterable[Element], selectors: str) -> bool:
        """Whether one of these elements of the tree matches, which takes no walk."""
        joined = _possible(selectors, self._words).joined
        return bool(joined) and any(map(Element.matches, elements, repeat(joined)))

    def _matches(self, selectors: str) -> Iterator[tuple[str, list[Element]]]:
        """Those of the selectors that match something, each with its elements."""
        alone, by_attribute, _ = _possible(selectors, self._words)
        for selector in alone:
            if found := self._scope.select(selector):
                yield selector, found
        for attribute, selector in by_attribute.items():
            holders = self._having(attribute)
            if holders and (
                found := list(compress(holders, map(Element.matches, holders, repeat(selector))))
            ):
                yield selector, found

    def _having(self, attribute: str) -> list[Element]:
        if attribute not in self._holders:
            self._holders[attribute] = self._scope.select(f"[{attribute}]")
        return self._holders[attribute]


@lru_cache(64)
def _possible(selectors: str, words: str) -> _Possible:
    parts = [part for part in _parts(selectors) if part.word in words]
    groups: dict[str | None, list[str]] = {}
    for part in parts:
        groups.setdefault(part.attribute, []).append(part.selector)
    by_attribute = {attribute: ", ".join(group) for attribute, group in groups.items() if attribute}
    return _Possible(groups.get(None, []), by_attribute, ", ".join(part.selector for part in parts))


@lru_cache(256)
def _parts(selectors: str) -> list[_Part]:
    parts: list[_Part] = []
    for selector in re.split(r", (?![^()]*\))", selectors):
        need = re.match(_NEEDS_A_WORD, selector)
        word = (f" {need[1]} " if need[1] else need[2] or need[3]) if need else ""
        parts.append(_Part(selector, word.lower(), _attribute_of(selector)))
    return parts


def _attribute_of(selector: str) -> str | None:
    """The attribute that a selector for one element begins with, unless that is `class`, which most elements have."""
    if not set(" >+~").isdisjoint(re.sub(r"\[[^]]*]", "", selector)):
        return None
    named = re.match(r"#|\[([a-z0-9-]+)", selector)
    return None if not named or named[1] == "class" else named[1] or "id"
