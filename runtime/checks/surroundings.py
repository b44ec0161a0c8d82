"""A value that reads well and is still not the one: a suggested product's, or a price that a sale has replaced."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..dom import Element, text_nodes
from ..locators import ElementLocator
from ..page import Page
from ..readers import Money, Number, Reader, Unreadable
from ..readers.prices import is_currency
from .suggestions import is_suggestion

_SALES = '[class*="sale" i], [class*="special" i], [class*="deal" i], [class*="discount" i], .now'
_NEAR = 2  # levels from a page's price up to an element that holds its sale price too


def objections(
    page: Page, scopes: Sequence[Any], locator: ElementLocator, read: Reader
) -> Iterator[tuple[int, str]]:
    """For each scope whose value is in doubt, its place and the reason."""
    if page.kind != "html":
        return
    whole_page = scopes[0] is page.root
    found = locator.nodes(page, page.root) if whole_page else []
    if found and all(is_suggestion(element, set()) for element in found):
        yield 0, "stands only among the page's suggestions"
    if not (isinstance(read, Money) or (isinstance(read, Number) and is_currency(read.unit))):
        return
    amount = read if isinstance(read, Number) else Number()
    for place, sale in _sales(page, scopes, found):
        for element in locator.nodes(page, scopes[place])[:1]:
            if element != sale and element not in sale.ancestors and sale not in element.ancestors:
                try:
                    usual, offered = amount(page.text(element)), amount(words := page.text(sale))
                except Unreadable:
                    continue
                if usual and offered and offered < usual and not words.replace(".", "").isdigit():
                    yield place, f"has the sale price {words!r:.40} beside it"


def _sales(page: Page, scopes: Sequence[Any], found: list[Element]) -> Iterator[tuple[int, Element]]:
    """The elements marked as a sale, each with the place of the scope that it belongs to."""
    if _sales not in page.cache:
        texts = text_nodes(page.root, "Now ") if b"Now " in page.response.body else []
        marked = (
            *page.root.select(_SALES),
            *(node.parent for node in texts if node.data.lstrip().startswith("Now ")),
        )
        page.cache[_sales] = [
            e for e in marked if isinstance(e, Element) and page.shows(e) and len(e.text.strip()) < 40
        ]
    if not (sales := page.cache[_sales]):
        return
    owners: dict[Any, int] = {
        scope: place for place, scope in enumerate(scopes) if isinstance(scope, Element)
    }
    owners |= {holder: 0 for element in found[:1] for holder in islice(element.ancestors, _NEAR)}
    for sale in sales:
        holders = islice(sale.ancestors, _NEAR if found else None)
        place = next((owners[holder] for holder in holders if holder in owners), None)
        if place is not None and not is_suggestion(sale, set(owners)):
            yield place, sale
