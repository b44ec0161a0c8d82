"""An index of what occurs in a page, so that a list of dozens of selectors costs only the few that may match."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import cast

from .dom import Element, Node, XPath

Groups = dict[str, list[str]]

_LONGEST_CAPTION = 120
_NEEDS_A_WORD = r'\.([\w-]+)|\[class[*^$]="?([^]"\s]+ ?)"?(?: i)?]|\[style[*^$]="?([^]"]+?)"?(?: i)?]'
_CLASSES, _STYLES = XPath("descendant::*/@class"), XPath("descendant::*/@style")


class SelectorIndex:
    """The classes, inline styles and short texts that occur in a tree."""

    def __init__(self, scope: Node) -> None:
        self._scope = scope
        self._known: dict[str, bool] = {}
        self._for_matching: dict[str, str] = {}
        self.classes = frozenset(" ".join(set(cast("list[str]", _CLASSES(scope)))).split())
        self._words = " ".join(["", *self.classes, *set(cast("list[str]", _STYLES(scope))), ""]).lower()

    @cached_property
    def captions(self) -> str:
        """The short texts in lower case, each between two line breaks."""
        short = [text for text in self._scope.stripped_strings if len(text) < _LONGEST_CAPTION]
        return "\n".join(["", *short, ""]).lower()

    def select(self, selectors: str) -> list[Element]:
        """What the scope's own `select` gives, for a list of selectors.

        A list costs a walk of the tree for each of its parts. A tag by itself is looked up in an index.
        """
        present, by_tag, by_attribute = _possible(selectors, self._words)
        for need, parts in (*by_tag.items(), *by_attribute.items()):
            if self._has(need):
                present += tuple(filter(self._has, parts))
        return self._scope.select(", ".join(present)) if present else []

    def matches_any(self, elements: Iterable[Element], selectors: str) -> bool:
        """Whether one of these elements of the tree matches, which takes no walk."""
        if (possible := self._for_matching.get(selectors)) is None:
            likely, by_tag, by_attribute = _possible(selectors, self._words)
            possible = ", ".join(chain(likely, *by_tag.values(), *by_attribute.values()))
            self._for_matching[selectors] = possible
        return bool(possible) and any(map(Element.matches, elements, repeat(possible)))

    def _has(self, selector: str) -> bool:
        if selector not in self._known:
            self._known[selector] = self._scope.select_one(selector) is not None
        return self._known[selector]


@lru_cache(64)
def _possible(selectors: str, words: str) -> tuple[tuple[str, ...], Groups, Groups]:
    """The selectors whose class or style is among these words; and those that need a tag, or an attribute."""
    by_word, by_tag, by_attribute = _parts(selectors)
    return tuple(part for need, part in by_word if need in words), by_tag, by_attribute


@lru_cache(256)
def _parts(selectors: str) -> tuple[list[tuple[str, str]], Groups, Groups]:
    """The selectors by what each needs first: a text among the classes and styles, a tag, or an attribute."""
    by_word, by_tag, by_attribute = list[tuple[str, str]](), Groups(), Groups()
    for part in re.split(r", (?![^()]*\))", selectors):
        if need := re.match(_NEEDS_A_WORD, part):
            by_word.append(((f" {need[1]} " if need[1] else need[2] or need[3]).lower(), part))
        elif tag := re.match(r"[a-z0-9-]+", part):
            by_tag.setdefault(tag[0], []).append(part)
        else:
            attribute = re.match(r"\[[a-z0-9-]+", part)
            by_attribute.setdefault(f"{attribute[0]}]" if attribute else "*", []).append(part)
    return by_word, by_tag, by_attribute
