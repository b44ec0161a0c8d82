"""The number in a field that holds text, such as "$20.25", for a condition to compare."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from ...runtime.readers import (
    PRICE,
    TOKEN,
    DecimalMark,
    Number,
    Unreadable,
    current_price,
    decimal_mark,
    decimal_mark_of_currency,
    qualifier_in,
)

# The sign before a number such as 1,299. R$ is not $.
_LEADING_SIGN = re.compile(r"(R?[^\d\s]) ?\d{1,3},\d{3}(?!\d)")
_CODE = re.compile(r"[A-Z]{3} ?\d+|\d+ ?[A-Z]{3}")
_SAMPLE = 200


def decimal_mark_in(values: Iterable[Any]) -> DecimalMark | None:
    """The mark that the texts among a field's first values show."""
    return decimal_mark(value for value in islice(values, _SAMPLE) if isinstance(value, str))


def amount(value: Any, mark: DecimalMark | None = None) -> float | None:
    """The value's number; None for one such as "Sold out". Raises `Unreadable` if it is unclear."""
    if not isinstance(value, str):
        return value if type(value) in (int, float) else None
    if not TOKEN.search(value):
        return None
    text = current_price(value[:200])
    qualifier = qualifier_in(text, None)
    with suppress(Unreadable):
        return Number(qualifier=qualifier, scaled=True)(text)
    for sign in _LEADING_SIGN.findall(text):
        mark = decimal_mark_of_currency(sign) or mark
    return Number(decimal=mark, qualifier=qualifier, scaled=True)(text)


def bare_amount(value: Any, mark: DecimalMark | None) -> float | None:
    """A number, or a text that is a price and no more. Three capitals and some digits may as well be a code."""
    if isinstance(value, str) and (not re.fullmatch(PRICE, value[:60]) or _CODE.fullmatch(value)):
        return None
    try:
        return amount(value, mark)
    except Unreadable:
        return None
