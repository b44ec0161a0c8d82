"""Locators by CSS selector, by a link's words, and by a <meta> tag's name."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..document import Document, Element, Node, meta_tags, per_page, running_text, text_of
from ..readers import Raw
from .locator import ElementLocator, Locator

# A link cannot have the attribute.
DISABLED = "[disabled], a.disabled, a[aria-disabled=true]"


@dataclass(frozen=True)
class Css(ElementLocator):
    """What matches a CSS selector inside the scope. ":scope" alone is the record's own element, or for its
    `href` the link around it.

    `running_text` leaves out captions, and paragraphs that only lead elsewhere, such as "Read more: ...".
    With it, a selector that ends in a child takes descendants instead, if most of the text has moved there.
    `unless_all` leaves out elements with no text outside what it matches, such as a note in italics.
    """

    selector: str
    _: KW_ONLY
    running_text: bool = False
    unless_all: str | None = None

    def elements(self, page: Document, scope: Node) -> list[Element]:
        if self.selector == ":scope" and isinstance(scope, Element):
            is_in_a_link = self.attr == "href" and scope.attr("href") is None
            return [(is_in_a_link and scope.closest("a[href]")) or scope]
        found = self._select(page, scope, self.selector)
        if self.running_text and " > " in self.selector and "," not in self.selector:
            holder, _, own = self.selector.rpartition(" > ")
            deeper = self._select(page, scope, f"{holder} {own}")
            return deeper if _length(deeper) > 2 * _length(found) else found
        return found

    def _select(self, page: Document, scope: Node, selector: str) -> list[Element]:
        found = page.select(scope, selector)
        if self.unless_all:
            found = [element for element in found if not is_all(element, self.unless_all)]
        return running_text(page, found) if self.running_text else found

    def element_in_each(self, page: Document, scopes: Sequence[Node]) -> list[Element]:
        if (selector := self.selector) == ":scope" or self.running_text or self.unless_all:
            return super().element_in_each(page, scopes)
        return _only_matches(page, selector, tuple(scopes))


@per_page
def _only_matches(page: Document, selector: str, scopes: tuple[Node, ...]) -> list[Element]:
    """The one match in each scope. Several fields and checks ask for the same."""
    found = [page.select(scopes[0], selector)] if len(scopes) == 1 else (s.select(selector) for s in scopes)
    return [only for [only] in found]


def _length(elements: list[Element]) -> int:
    return sum(len(element.text) for element in elements)


def is_all(element: Element, selector: str) -> bool:
    """Whether all of the element's words stand in what matches the selector."""
    return not any(map(str.isalnum, text_of(element, selector)))


class Button(Css):
    """A button's words, or "unavailable" while it is disabled: "Add to cart" often stays on a sold-out page."""

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        return ["unavailable" if b.matches(DISABLED) else page.text(b) for b in self.nodes(page, scope)]

    def one_in_each(self, page: Document, scopes: Sequence[Any]) -> list[Raw] | None:
        return Locator.one_in_each(self, page, scopes)


def button_of(page: Document, element: Element) -> Element | None:
    """The button that holds the element, or the link that says just what it does."""
    if button := element.closest("button"):
        return button
    link = element.closest("a")
    return link if link and page.text(link) == page.text(element) else None


@dataclass(frozen=True)
class Saying(ElementLocator):
    """The links whose text is `words`."""

    words: str

    def elements(self, page: Document, scope: Node) -> list[Element]:
        return [link for link in scope.select("a") if text_of(link).casefold() == self.words.casefold()]


@dataclass(frozen=True)
class Meta(Locator):
    """The content of the page's <meta> tags with this name or property."""

    name: str

    def nodes(self, page: Document, scope: Any) -> list[str]:
        return meta_tags(page).get(self.name, [])


def is_a_summary(locator: Locator) -> bool:
    """Whether it reads a description for search engines, which equals a text only while that is short and plain."""
    return isinstance(locator, Meta) and locator.name.endswith("description")
