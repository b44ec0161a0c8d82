"""A price that reads well, and that a sale price beside it has replaced."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..document import Document, Element, Node, name_words, objects_in, per_page, regions_of
from ..extract import Column, Extraction
from ..lexicon.prices import NOW, SALE_PRICE_NAMES
from ..locators import ElementLocator, Path
from ..readers import Number, Unreadable, reads_prices
from .baseline import Baseline
from .finding import Finding, doubtful

SALE_PRICE_NAME = rf"(?i){SALE_PRICE_NAMES.pattern}[_-]?price"
_SALES = ", ".join(f'[class*="{name}" i]' for name in SALE_PRICE_NAMES)
_NEAR = 2  # levels from a page's price up to an element that holds its sale price too
_LONGEST = 40  # characters
_OF_OTHER_THINGS = ("suggestions", "sidebar")


def check_sale_prices(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """The prices beside one that is named as a sale. Where the baseline knows their surroundings, it decides."""
    for column in found.columns:
        if not column.field.anywhere and baseline.of(column.name).currency is None:
            for place, why in sale_prices(found.page, column):
                yield doubtful(found.page.url, column, place, why)


def sale_prices(page: Document, column: Column) -> Iterator[tuple[int, str]]:
    """Each scope that has a lower price marked as a sale beside the field's: its place, and that in words."""
    field = column.field
    if isinstance(first := field.locators[0], Path):
        yield from _in_json(page, column.scopes, first)
    elif (shown := field.shown) and reads_prices(read := shown.read or field.read) and _sales(page):
        amount = read if isinstance(read, Number) else Number()
        for place, scope in enumerate(column.scopes):
            if words := _lower_price(page, scope, shown, amount):
                yield place, f"has the sale price {words!r:.40} beside it"


def _lower_price(page: Document, scope: Any, locator: ElementLocator, amount: Number) -> str | None:
    if scope is not page.root and scope not in _sales(page):
        return None
    for own in locator.nodes(page, scope)[:1]:
        holder = [*islice(own.ancestors, _NEAR)][-1] if scope is page.root else scope
        for sale in _sales(page).get(holder, ()):
            is_apart = own != sale and own not in sale.ancestors and sale not in own.ancestors
            if not (is_apart and _is_lower(page.text(sale), page.text(own), amount)):
                continue
            if regions_of(page, sale).difference(regions_of(page, own)).isdisjoint(_OF_OTHER_THINGS):
                return page.text(sale)
    return None


def _is_lower(offer: str, price: str, amount: Number) -> bool:
    """Whether a text is a lower price. A bare figure may be a count."""
    try:
        offered, usual = amount(offer), amount(price)
    except Unreadable:
        return False
    return bool(offered and usual and offered < usual) and not offer.replace(".", "").isdigit()


@per_page
def _sales(page: Document) -> dict[Node, list[Element]]:
    """The short texts that are marked as a sale, under each element that holds them closely."""
    marked: list[Node | None] = [each for each in page.index.select(_SALES) if _names_a_sale(each)]
    for word in NOW:
        if f"\n{word} " in page.index.captions:
            texts = page.text_nodes(page.root, opening := f"{word.capitalize()} ")
            marked += (text.parent for text in texts if text.data.lstrip().startswith(opening))
    sales: dict[Node, list[Element]] = {}
    for sale in marked:
        if isinstance(sale, Element) and len(sale.text.strip()) < _LONGEST and page.shows(sale):
            for holder in islice(sale.ancestors, _NEAR + 1):
                sales.setdefault(holder, []).append(sale)
    return sales


def _names_a_sale(element: Element) -> bool:
    words = name_words(element.attr("class") or "")
    return any(word.removeprefix("on").removesuffix("price") in SALE_PRICE_NAMES for word in words)


def _in_json(page: Document, scopes: list[Any], locator: Path) -> Iterator[tuple[int, str]]:
    """The same for a price in JSON, whose object has a lower one under a key such as "sale_price"."""
    holder, _, key = locator.expression.rpartition(".")
    if key.lower() != "price" or not re.search(SALE_PRICE_NAME.encode(), page.response.body):
        return
    for place, scope in enumerate(scopes):
        for thing in islice(objects_in(Path(holder or "@").nodes(page, scope)), 1):
            for name, value in thing.items():
                with suppress(TypeError, ValueError, KeyError):
                    if re.fullmatch(SALE_PRICE_NAME, name) and 0 < float(value) < float(thing[key]):
                        yield place, f"has the lower {name} {value!r:.40} beside it"
