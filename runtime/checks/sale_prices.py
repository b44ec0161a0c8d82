"""A price in JSON that reads well, and that a sale price in the same object has replaced."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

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
    if key.lower() != "price":
        return
    holders = map(partial(Path(holder).nodes, page), column.scopes) if holder else column.scopes
    things: list[dict[str, Any]] = [
        each if type(each) is dict else next(objects_in(each), dict[str, Any]()) for each in holders
    ]
    names = {name for name in set[str]().union(*things) if re.fullmatch(SALE_PRICE_NAME, name)}
    for place, thing in enumerate(things if names else ()):
        for name in filter(names.__contains__, thing):
            with suppress(TypeError, ValueError, KeyError):
                if 0 < float(thing[name]) < float(thing[key]):
                    yield place, f"has the lower {name} {thing[name]!r:.40} beside it"
