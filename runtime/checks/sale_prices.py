"""A price in JSON that reads well, and that a sale price in the same object has replaced."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..document import Document, objects_in
from ..extract import Column, Extraction
from ..lexicon.prices import SALE_PRICE_NAMES
from ..locators import Path
from .baseline import Baseline
from .finding import Finding, doubtful

SALE_PRICE_NAME = rf"(?i){SALE_PRICE_NAMES.pattern}[_-]?price"


def check_sale_prices(found: Extraction, _: Baseline) -> Iterator[Finding]:
    for column in found.columns:
        if not column.field.anywhere:
            for place, why in sale_prices(found.page, column):
                yield doubtful(found.page.url, column, place, why)


def sale_prices(page: Document, column: Column) -> Iterator[tuple[int, str]]:
    """Each object that has a lower price under a key such as "sale_price": its place, and that in words."""
    if not isinstance(locator := column.field.locators[0], Path):
        return
    holder, _, key = locator.expression.rpartition(".")
    if key.lower() != "price" or not re.search(SALE_PRICE_NAME.encode(), page.body):
        return
    for place, scope in enumerate(column.scopes):
        for thing in islice(objects_in(Path(holder or "@").nodes(page, scope)), 1):
            for name, value in thing.items():
                with suppress(TypeError, ValueError, KeyError):
                    if re.fullmatch(SALE_PRICE_NAME, name) and 0 < float(value) < float(thing[key]):
                        yield place, f"has the lower {name} {value!r:.40} beside it"
