"""Locators by CSS selector."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

from ..dom import Element, Node, text_of
from ..frozen import frozen
from ..page import Page
from ..readers import Raw
from .locator import ElementLocator, Locator


@frozen
class Css(ElementLocator):
    """What matches a CSS selector inside the scope. ":scope" alone is the record's own element.

    `skip_teasers` leaves out paragraphs that only lead to another page, such as "Read more: ...".
    """

    selector: str
    _: KW_ONLY
    skip_teasers: bool = False

    def elements(self, page: Page, scope: Node) -> list[Element]:
        if self.selector == ":scope" and isinstance(scope, Element):
            return [scope]
        found = scope.select(self.selector)
        return [element for element in found if not _is_teaser(element)] if self.skip_teasers else found

    def elements_in_each(self, page: Page, scopes: Sequence[Node]) -> list[list[Element]]:
        if (selector := self.selector) == ":scope" or self.skip_teasers:
            return super().elements_in_each(page, scopes)
        return [scope.select(selector) for scope in scopes]


def _is_teaser(paragraph: Element) -> bool:
    """A link to another page after a few words and a colon, and nothing else."""
    links = paragraph.select("a[href]")
    if not links or not (words := " ".join(map(text_of, links))):
        return False
    lead, found, rest = text_of(paragraph).partition(words)
    return bool(found) and len(rest) < 2 and len(lead) < 40 and lead.rstrip().endswith((":", "："))


@frozen
class Button(Css):
    """A button's words, or "unavailable" while it is disabled: "Add to cart" often stays on a sold-out page."""

    def contents(self, page: Page, scope: Any) -> list[Raw]:
        return ["unavailable" if b.matches("[disabled]") else page.text(b) for b in self.nodes(page, scope)]

    def one_in_each(self, page: Page, scopes: Sequence[Any]) -> list[Raw] | None:
        return Locator.one_in_each(self, page, scopes)


@frozen
class Saying(ElementLocator):
    """The links whose text is `words`."""

    words: str

    def elements(self, page: Page, scope: Node) -> list[Element]:
        return [link for link in scope.select("a") if text_of(link) == self.words]


@frozen
class Meta(Locator):
    """The content of the page's <meta> tags with this name or property."""

    name: str

    def nodes(self, page: Page, scope: Any) -> list[str]:
        if Meta not in page.cache:
            named: dict[str | None, list[str]] = {}
            for tag in page.root.select("meta[content]") if page.kind == "html" else ():
                for name in {tag.attr("property"), tag.attr("name")}:
                    named.setdefault(name, []).append(" ".join(tag.attr("content").split()))
            page.cache[Meta] = named
        return page.cache[Meta].get(self.name, [])
