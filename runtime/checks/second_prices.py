"""A price that reads well, and has gained a second price beside it. Whatever the words, it may be the former one."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ..document import (
    OTHER_THINGS,
    SITE_FRAME,
    Document,
    Element,
    Node,
    header_of,
    lead_in,
    per_page,
    regions_of,
    text_of,
)
from ..extract import Column, Extraction
from ..lexicon.field_names import PRICE_NAMES
from ..lexicon.prices import CHARGES
from ..locators import Column as TableColumn
from ..readers import (
    Number,
    Unreadable,
    currency_in,
    current_price,
    prices_in,
    qualifier_in,
    without_unit_price,
)
from .baseline import Baseline
from .finding import Finding, doubtful
from .own_place import area_around
from .structure import part_of

_LONGEST = 120  # characters of a price with its words
_SMALLEST_SALE = 0.1  # of the price. With words of its own, a smaller amount is a fee or an instalment.


class Price(NamedTuple):
    """An amount near a field's value. `text` has it with its words, and `place` is the digest of its element."""

    place: str
    amount: float
    text: str
    is_struck: bool


def check_second_prices(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """The prices that have more prices around them than the learned ones had, one of which may replace them."""
    page = found.page
    for column in found.columns:
        known = baseline.of(column.name)
        if known.currency is None or column.field.anywhere:
            continue
        for place, scope in enumerate(column.scopes):
            area = area_of(page, column, scope)
            if area is None or (signs := area.text.count(known.currency)) <= known.signs:
                continue  # Nearly every record is settled here.
            if signs - _struck_signs(page, known.currency)[area] == 1 and _has_the_sign(
                page, column, scope, known.currency
            ):
                continue  # And those on sale here: all but their own price is struck out.
            prices = prices_around(page, column, scope, known.currency)
            counts = Counter(price.place for price in prices if not price.is_struck)
            new = [price for price in prices if counts[price.place] > known.prices.get(price.place, 0)]
            if new and (rival := _rival(found, column, place, known.currency, prices, new)):
                yield doubtful(page.url, column, place, f"has the second price {rival.text!r:.40} beside it")


@per_page
def _struck_signs(page: Document, currency: str) -> Counter[Node]:
    """How often each element holds the currency in something that is struck out."""
    counts, struck = Counter[Node](), page.visibility.struck
    for element in struck:
        holders = list(element.ancestors)
        if struck.isdisjoint(holders):
            counts.update(holders * element.text.count(currency))
    return counts


def _has_the_sign(page: Document, column: Column, scope: Any, currency: str) -> bool:
    """Whether the currency stands in the very text that a field's value is read from."""
    shown = column.field.shown
    return shown is not None and any(currency in str(text) for text in shown.find(page, scope))


def currency_of(page: Document, column: Column, scope: Any) -> str | None:
    """The currency in a field's element, or just beside a bare figure in it."""
    for element in _elements(page, column, scope):
        for holder in (element, element.parent or element):
            text = page.text(holder)
            if len(text) < _LONGEST and (prices := prices_in(text)):
                return currency_in(prices[0])
            if any(map(str.isalpha, text)):
                break
    return None


def area_of(page: Document, column: Column, scope: Any) -> Element | None:
    """Where a second price counts: in the record, or on a page of its own, close around the first."""
    if scope is not page.root:
        return scope if isinstance(scope, Element) else None
    own = next(iter(_elements(page, column, scope)), None)
    if own is not None and _is_in_a_row_of_prices(column):
        return own.closest("td, th")
    return None if own is None else area_around(own)


def _is_in_a_row_of_prices(column: Column) -> bool:
    """Whether its table has a row that is labelled as the price, and so a column for each thing."""
    shown = column.field.shown
    return isinstance(shown, TableColumn) and PRICE_NAMES.search(shown.row or "") is not None


def prices_around(page: Document, column: Column, scope: Any, currency: str) -> list[Price]:
    """The prices in this currency that stand in a field's area, its own among them."""
    if (area := area_of(page, column, scope)) is None:
        return []
    prices: list[Price] = []
    for node in page.text_nodes(area, currency):
        if not isinstance(element := node.parent, Element) or element.tag in ("script", "style", "option"):
            continue
        is_struck = page.visibility.strikes(element)
        if not is_struck and (
            not page.shows(element, area) or _is_another_things(page, area, element, scope)
        ):
            continue
        texts = [" ".join(node.data.split()), element.text, (element.parent or element).text]
        text = " ".join(next((each for each in texts if prices_in(each[:_LONGEST])), "").split())[:_LONGEST]
        amounts, place = _amounts(column, text, currency), part_of(area, element)
        if not _has_words(text, currency):
            text = f"{header_of(page, element) or lead_in(element)} {text}".strip()
        prices += (Price(place, amount, text, is_struck) for amount in amounts)
    return prices


def _is_another_things(page: Document, area: Element, element: Element, scope: Any) -> bool:
    if scope is not page.root:
        return False
    regions = regions_of(page, element) - regions_of(page, area)
    return not regions.isdisjoint((*OTHER_THINGS, *SITE_FRAME, "sidebar", "carousel"))


def _amounts(column: Column, value: Any, currency: str) -> list[float]:
    """The amounts in a value or a text. One that cannot be read is left out."""
    if isinstance(value, int | float):
        return [value]
    read, amounts = column.field.read, list[float]()
    number = Number(decimal=read.decimal if isinstance(read, Number) else None, unit=currency)
    if isinstance(value, str):
        for price in prices_in(value) or [f"{currency}{value}"]:
            with suppress(Unreadable):
                amounts += filter(None, [number(price)])
    return amounts


def _rival(
    found: Extraction, column: Column, place: int, currency: str, prices: list[Price], new: list[Price]
) -> Price | None:
    """The first new price that may be what there is to pay."""
    if not (own := _amounts(column, column.values[place], currency)):
        return None
    beside = (other for other in found.columns if other.scopes is column.scopes and other.field.shown)
    read = {amount for other in beside for amount in _amounts(other, other.values[place], currency)}
    has_words = any(
        _has_words(text_of(each), currency) for each in _elements(found.page, column, column.scopes[place])
    )
    amounts = {round(price.amount, 2) for price in prices}
    for price in new:
        is_a_saving = round(own[0] + price.amount, 2) in amounts
        if price.is_struck or price.amount in read or is_a_saving:
            continue
        text = without_unit_price(current_price(price.text))  # Its words may call it a former price.
        is_current = bool(text) and price.amount in _amounts(column, text, currency)
        if is_current and _may_replace(price._replace(text=text), own[0], currency, is_labelled=has_words):
            return price
    return None


def _may_replace(other: Price, own: float, currency: str, *, is_labelled: bool) -> bool:
    """Whether another price may be what there is to pay. If the field's `is_labelled`, it may be so as former."""
    if not _has_words(other.text, currency):
        return other.amount < own or is_labelled
    if qualifier_in(other.text, currency) or CHARGES.search(other.text):
        return False
    return other.amount < own and (is_labelled or other.amount >= _SMALLEST_SALE * own)


def _elements(page: Document, column: Column, scope: Any) -> list[Element]:
    """The element that shows a field's one value, if there is such."""
    shown = column.field.shown
    return shown.nodes(page, scope)[:1] if shown and not column.field.many else []


def _has_words(text: str, currency: str) -> bool:
    return re.search(r"[^\W\d]", text.replace(currency, "")) is not None
