"""The checks ask a page for dozens of classes, styles and words. It is searched only for the few that it has."""

import re
from functools import cached_property, lru_cache
from typing import cast

from .dom import Element, Node, XPath

_LONGEST_CAPTION = 120
_CLASSES, _STYLES = XPath("descendant::*/@class"), XPath("descendant::*/@style")


class Vocabulary:
    """The classes, inline styles and short texts that occur in a tree."""

    def __init__(self, scope: Node) -> None:
        self._scope = scope
        self.classes = frozenset(cast("list[str]", _CLASSES(scope)))
        self._words = " ".join(["", *self.classes, *set(cast("list[str]", _STYLES(scope))), ""]).lower()
        for space in "\t\n\f\r":
            self._words = self._words.replace(space, " ")

    @cached_property
    def captions(self) -> str:
        """The short texts in lower case, each between two line breaks."""
        short = [text for text in self._scope.stripped_strings if len(text) < _LONGEST_CAPTION]
        return "\n".join(["", *short, ""]).lower()

    def select(self, selectors: str) -> list[Element]:
        """What the scope's own `select` gives, for a list of selectors.

        A list costs a walk of the tree for each of its parts. A tag by itself is looked up in an index.
        """
        likely, others = _possible(selectors, self._words)
        present = ", ".join([*likely, *filter(self._scope.select_one, others)])
        return self._scope.select(present) if present else []


@lru_cache(64)
def _possible(selectors: str, words: str) -> tuple[list[str], list[str]]:
    """The selectors whose class or style is among the words, and those that ask for neither."""
    parts = _parts(selectors)
    return [part for need, part in parts if need and need in words], [p for need, p in parts if not need]


@lru_cache(256)
def _parts(selectors: str) -> list[tuple[str, str]]:
    """Each selector, after the text that the classes or styles must hold for it to match."""
    return [(_needed_by(part).lower(), part) for part in re.split(r", (?![^()]*\))", selectors)]


def _needed_by(selector: str) -> str:
    need = re.match(r'\.([\w-]+)|\[(?:class|style)[*^$]="?([^]"]+?)"?(?: i)?]', selector)
    return "" if not need else f" {need[1]} " if need[1] else need[2]
