"""An index of what occurs in a page, so that a list of dozens of selectors costs only the few that may match."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

from .dom import Element, Node, XPath, matching

_LONGEST_CAPTION = 120
_NEEDS_A_WORD = r'\.([\w-]+)|\[class[*^$]="?([^]"\s]+ ?)"?(?: i)?]|\[style[*^$]="?([^]"]+?)"?(?: i)?]'
_CLASSES = XPath("descendant::*/@class")


class _Part(NamedTuple):
    """One selector of a list, and what it needs: a class's `name`, a `word` in a class or a style, an `attribute`."""

    selector: str
    name: str
    word: str
    attribute: str | None


class SelectorIndex:
    """The classes, inline styles and short texts that occur in a tree, in lower case.

    The tree's own `select` takes a walk for each selector in a list, and none for a single one that ends in a tag.
    """

    def __init__(self, scope: Node) -> None:
        self._scope = scope
        self._holders: dict[str, list[Element]] = {}

    @cached_property
    def classes(self) -> set[str]:
        return set(" ".join(set(cast("list[str]", _CLASSES(self._scope)))).lower().split())

    @cached_property
    def _words(self) -> str:
        styles = {element.attr("style") or "" for element in self._having("style")}
        return " ".join(["", *self.classes, " ".join(styles).lower(), ""])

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

    def _matches(self, selectors: str) -> Iterator[tuple[str, list[Element]]]:
        """Those of the selectors that match something, each with its elements."""
        for selector, name, word, attribute in _parts(selectors):
            if (name and name not in self.classes) or (word and word not in self._words):
                continue
            if attribute:
                found = (holders := self._having(attribute)) and matching(holders, selector)
            else:
                found = self._scope.select(selector)
            if found:
                yield selector, found

    def _having(self, attribute: str) -> list[Element]:
        if attribute not in self._holders:
            self._holders[attribute] = self._scope.select(f"[{attribute}]")
        return self._holders[attribute]


@lru_cache(256)
def _parts(selectors: str) -> list[_Part]:
    parts: list[_Part] = []
    for selector in re.split(r", (?![^()]*\))", selectors):
        need = re.match(_NEEDS_A_WORD, selector)
        name, in_class, in_style = map(str.lower, need.groups("")) if need else ("", "", "")
        parts.append(_Part(selector, name, in_class or in_style, _attribute_of(selector)))
    return parts


def _attribute_of(selector: str) -> str | None:
    """The attribute that a selector for one element begins with, unless that is `class`, which most elements have."""
    if not set(" >+~").isdisjoint(re.sub(r"\[[^]]*]", "", selector)):
        return None
    named = re.match(r"#|\[([a-z0-9-]+)", selector)
    return None if not named or named[1] == "class" else named[1] or "id"
