"""What all locators share. A scope is where they look: a record, or the whole page."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from ..document import (
    PICTURE_SOURCES,
    Document,
    Element,
    Node,
    blocks_among,
    lines_of,
    per_page,
    text_of,
    texts_of,
    without_entities,
)
from ..readers import Raw, Reader
from . import steps

_BY_POSITION = r":(?:nth|first|last|only)-|[+~](?!=)"
_UNTOLD = ("without", "within")  # in a locator's name
# For an address in lower case. To ignore the case takes three times as long.
_PLACEHOLDER = r"\A(?:data:|\Z)|placeholder|blank|spacer|pixel|lazy|loading"


@dataclass(frozen=True, kw_only=True)
class Locator:
    """`read` takes the place of the field's reader, for a witness that spells the value another way.

    A witness with no `veto` stands in for the locators before it, and never contradicts them.
    """

    read: Reader | None = None
    veto: bool = True
    decoded: bool = False  # Gives "&" for "&amp;", and so for any entity, as many APIs and feeds need.
    chain: tuple[steps.Step, ...] = ()

    @property
    def is_shown(self) -> bool:
        """Whether it reads text that a visitor sees."""
        return False

    @property
    def selects_by_position(self) -> bool:
        """Whether it has a selector that counts elements, or goes by their neighbours."""
        return bool(re.search(_BY_POSITION, getattr(self, "selector", None) or ""))

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        """The elements or JSON values found, in page order. A locator that only passes on texts has none."""
        return []

    def values(self, page: Document, scope: Any) -> list[Any]:
        """What the nodes stand for as a field's values."""
        return self.nodes(page, scope)

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        """The texts and numbers found, before this locator's steps."""
        found: list[Raw] = []
        for node in self.values(page, scope):
            if isinstance(node, str):
                # JSON can hold half of a surrogate pair, which no output format can.
                if text := (node if node.isascii() else node.encode(errors="replace").decode()).strip():
                    found.append(text)
            elif isinstance(node, int) or (isinstance(node, float) and math.isfinite(node)):
                found.append(node)
        return found

    def find(self, page: Document, scope: Any) -> list[Raw]:
        """The texts found, after this locator's steps. Empty ones do not count."""
        return self.narrowed(self.contents(page, scope))

    def narrowed(self, found: list[Raw]) -> list[Raw]:
        """The texts after this locator's steps."""
        if self.decoded:
            found = [
                without_entities(text) if isinstance(text, str) and "&" in text else text for text in found
            ]
        for step in self.chain:
            found = step(found)
        return found

    def find_in_each(self, page: Document, scopes: Sequence[Any]) -> list[list[Raw]]:
        return [self.find(page, scope) for scope in scopes]

    def items_in_each(self, page: Document, scopes: Sequence[Any]) -> list[list[Raw]]:
        """The texts in each scope, as the items of a list-valued field."""
        return self.find_in_each(page, scopes)

    def one_in_each(self, page: Document, scopes: Sequence[Any]) -> list[Raw] | None:
        """The text in each scope, if there is just one in every one. This is nearly always so in a replay."""
        return _only_ones(self.find_in_each(page, scopes))

    def then(self, *more: steps.Step) -> Self:
        return replace(self, chain=self.chain + more)

    def after(self, marker: str, *, last: bool = False, optional: bool = False, only: bool = False) -> Self:
        """The text after the first (or last) marker. With no marker: nothing, or all if it is optional.

        If it should be the `only` one, a second marker leaves the value in doubt.
        """
        return self.then(steps.After(marker, last=last, optional=optional, only=only))

    def before(self, marker: str, *, last: bool = False, optional: bool = False, only: bool = False) -> Self:
        """Like `after`, for the text before the marker."""
        return self.then(steps.Before(marker, last=last, optional=optional, only=only))

    def matching(self, pattern: str, *, whole: bool = False) -> Self:
        """Each match of a regular expression, or of its group. A `whole` one is no part of a longer code."""
        return self.then(steps.Matching(pattern, whole=whole))

    def amount(self) -> Self:
        """The figures of a price as the page spells them, without the currency or a former price."""
        return self.then(steps.Amount())

    def split(self, separator: str | None = None) -> Self:
        """With no separator, as names are listed: at commas, semicolons, and "and" in some languages."""
        return self.then(steps.Split(separator))

    def nth(self, index: int) -> Self:
        """One of the texts found: 0 is the first, -1 the last."""
        return self.then(steps.Nth(index))

    def joined(self, separator: str = " ") -> Self:
        return self.then(steps.Joined(separator))

    def unescaped(self, *, lines: bool = False) -> Self:
        """The text of a string that holds HTML, whole or line by line."""
        return self.then(steps.Unescaped(lines=lines))

    def without_headings(self) -> Self:
        """Leaves out short texts that end in a colon, such as "To serve:" among a list's items."""
        return self.then(steps.WithoutHeadings())

    def dropping(self, words: str, *, whole: bool = False) -> Self:
        """Leaves out short texts that begin with these words; if `whole`, those that say nothing else."""
        return self.then(steps.Dropping(words, whole=whole))

    def unnumbered(self) -> Self:
        """Leaves out the number or bullet that an item begins with, such as "1." or "Step 2:"."""
        return self.then(steps.Unnumbered())

    def into(self, address: str) -> Self:
        """The address with the text, percent-encoded, in place of its {}."""
        return self.then(steps.Into(address))

    def parameter(self, name: str, *, optional: bool = False) -> Self:
        """A value in an address's query, decoded. If `optional`: the address that it holds, else the address."""
        return self.then(steps.Parameter(name, optional=optional))

    def unwrapped(self) -> Self:
        """Joins lines that break at a word such as "and" or "of"."""
        return self.then(steps.Unwrapped())

    def trimmed(self) -> Self:
        """Leaves out a dash, a bar or empty brackets that stood between the text and its neighbour."""
        return self.then(steps.Trimmed())

    def exists(self) -> Self:
        """Whether anything was found."""
        return self.then(steps.Exists())

    def __str__(self) -> str:
        own = (value for name, value in vars(self).items() if name not in _UNTOLD and isinstance(value, str))
        return f"{type(self).__name__.lower()}({', '.join(own)})"


@dataclass(frozen=True, kw_only=True)
class ElementLocator(Locator):
    """Finds elements, and reads their text or their attribute `attr`.

    `without` is a selector for parts to leave out of the text. `lines` gives each line as a text of its own.
    What is hidden or struck out is passed over, unless `hidden` is set.
    `blocks` also finds the lists, tables, quotations and boxes that stand among the paragraphs found.
    `within` is a selector for the part of the scope to look in, while the scope has such a part.
    """

    attr: str | None = None
    without: str | None = None
    lines: bool = False
    hidden: bool = False
    blocks: bool = False
    within: str | None = None

    @property
    def is_shown(self) -> bool:
        return not self.attr and not self.hidden

    def elements(self, page: Document, scope: Node) -> list[Element]:
        """The elements found, whether they show or not."""
        raise NotImplementedError

    def nodes(self, page: Document, scope: Any) -> list[Element]:
        if not isinstance(scope, Node):
            return []
        if self.within:
            found = [each for part in self._parts(page, scope) for each in self.elements(page, part)]
        else:
            found = self.elements(page, scope)
        if not self.hidden and page.visibility.hides_any(found):
            found = [element for element in found if page.shows(element, scope)]
        if self.blocks and (rest := set(blocks_among(page, found))):
            rest.update(found)
            return [element for element in scope.iter_elements(include_self=True) if element in rest]
        return found

    def places(self, page: Document, scope: Node) -> list[Element]:
        """The page's own elements at which it finds something, be that blank."""
        return self.nodes(page, scope)

    def _parts(self, page: Document, scope: Node) -> Sequence[Node]:
        """The outermost parts of the scope that it looks in."""
        parts = page.select(scope, self.within) if self.within else []
        every = set(parts)
        return [part for part in parts if every.isdisjoint(part.ancestors)] or [scope]

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        are_items = bool(self.chain) and isinstance(self.chain[0], steps.Joined)
        return self._texts(page, self.nodes(page, scope), are_items=are_items)

    def items_in_each(self, page: Document, scopes: Sequence[Any]) -> list[list[Raw]]:
        if any(isinstance(step, steps.Nth) for step in self.chain):
            return self.find_in_each(page, scopes)
        return [self.narrowed(self._texts(page, self.nodes(page, scope), are_items=True)) for scope in scopes]

    def _texts(self, page: Document, elements: list[Element], *, are_items: bool) -> list[Raw]:
        """The elements' texts. What stands inside an item is a part of its text, and not given again."""
        if attr := self.attr:
            return [text for text in _attributes(elements, attr) if text]
        if len(elements) > 1 and not self.without:
            items = {element for element in elements if are_items or element.tag == "li"}
            if items:
                elements = [each for each in elements if items.isdisjoint(each.ancestors)]
        if self.lines:
            lines = lines_of if self.hidden else page.visibility.lines
            return [line for element in elements for line in lines(element, self.without)]
        text = text_of if self.hidden else page.visibility.text
        return [found for element in elements if (found := text(element, self.without))]

    def one_in_each(self, page: Document, scopes: Sequence[Any]) -> list[Raw] | None:
        is_plain = not (self.lines or self.without or self.blocks or self.within)
        if not is_plain or not scopes or not isinstance(scopes[0], Node):
            return super().one_in_each(page, scopes)
        texts = self._one_text_in_each(page, scopes)
        if not (self.chain or self.decoded):
            return texts
        if texts is None:  # Its steps may make one text of several, or of none.
            return super().one_in_each(page, scopes)
        return _only_ones([self.narrowed([text]) for text in texts])

    def _one_text_in_each(self, page: Document, scopes: Sequence[Node]) -> list[Raw] | None:
        """The `contents` of each scope, if that is the text of its one element."""
        try:
            elements = self.element_in_each(page, scopes)
        except ValueError:
            return None
        if not self.hidden and page.visibility.hides_any(elements):
            return None
        if attr := self.attr:
            texts = _attributes(elements, attr)
        else:
            texts = texts_of(elements) if self.hidden else _shown_texts(page, tuple(elements)).copy()
        return cast("list[Raw]", texts) if all(texts) else None

    def element_in_each(self, page: Document, scopes: Sequence[Node]) -> list[Element]:
        """The element in each scope. Raises `ValueError` at the first scope that has none, or several."""
        return [only for scope in scopes for [only] in [self.elements(page, scope)]]


def _only_ones(found: list[list[Raw]]) -> list[Raw] | None:
    return [texts[0] for texts in found] if set(map(len, found)) == {1} else None


@per_page
def _shown_texts(page: Document, elements: tuple[Element, ...]) -> list[str]:
    """A column's texts. Its field and several checks ask for the same."""
    return page.visibility.texts(elements)


def _attributes(elements: list[Element], name: str) -> list[str]:
    if name in PICTURE_SOURCES:
        return [_source(element, name).strip() for element in elements]
    return [(element.attr(name) or "").strip() for element in elements]


def _source(picture: Element, name: str) -> str:
    """A picture's address: that in the attribute, or where it has a placeholder, the one that is loaded later."""
    given = picture.attr(name) or ""
    if given and not (name == "src" and re.search(_PLACEHOLDER, given.lower())):
        return given
    late = next(filter(None, map(picture.attr, PICTURE_SOURCES[:-1])), given)
    plain = picture.attr("src") or ""
    return late or ("" if re.search(rf"{_PLACEHOLDER}|\.(?:gif|svg)\b", plain.lower()) else plain)


def inside(elements: list[Element], selector: str | None) -> list[Element]:
    """What matches the selector among these elements and their descendants; with none, the elements."""
    if selector is None:
        return elements
    return [
        found
        for element in elements
        for found in ([element] if element.matches(selector) else element.select(selector))
    ]


@dataclass(frozen=True)
class OnPage(Locator):
    """Looks on the whole page rather than in the record, for a value that all records share."""

    locator: Locator

    @property
    def is_shown(self) -> bool:
        return self.locator.is_shown

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        return _found_on(page, self.locator)

    def __str__(self) -> str:
        return str(self.locator)


@per_page
def _found_on(page: Document, locator: Locator) -> list[Raw]:
    return locator.find(page, page.root)


@dataclass(frozen=True)
class Either(Locator):
    """What `first` finds, or if that is nothing, `second`: a sale price, else the usual one."""

    first: Locator
    second: Locator

    @property
    def is_shown(self) -> bool:
        return self.first.is_shown

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        return self.first.find(page, scope) or self.second.find(page, scope)

    def one_in_each(self, page: Document, scopes: Sequence[Any]) -> list[Raw] | None:
        is_plain = not (self.chain or self.decoded)
        return (is_plain and self.first.one_in_each(page, scopes)) or super().one_in_each(page, scopes)

    def __str__(self) -> str:
        return f"{self.first} or {self.second}"


class PageUrl(Locator):
    """The page's own address."""

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        return [page.url]
