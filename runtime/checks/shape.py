"""What kind of text a value is: the check for a locator that relies on position alone."""

import re
from collections.abc import Iterable
from typing import Literal

Shape = Literal["amount", "date", "code", "words"]

_AMOUNT = r"[^\w]{0,3}(?:[A-Za-z]{1,3}[^\w-]{0,2})?\d[\d.,'’ ]*-?\W{0,2}(?:[^\W\d]{1,4}[.²³]?)?"
_DATE = r"\d{1,4}([./-])\d\d?\1\d{2,4}(?!\d).{0,16}|.{0,12}[^\W\d]{3}.{0,12}\b(19|20)\d\d"


def shape_of(text: str) -> Shape:
    if len(text) < 40 and re.fullmatch(_DATE, text) and len(re.findall(r"\d+", text)) > 1:
        return "date"
    if len(text) < 30 and re.fullmatch(_AMOUNT, text):
        return "amount"
    return "code" if 3 * sum(map(str.isdigit, text)) >= len(text) else "words"


def usual_shape(values: Iterable[object]) -> Shape | None:
    """The shape of most of these values."""
    shapes: list[Shape] = [shape_of(str(value)) for value in values if value is not None]
    usual = max(set(shapes), key=shapes.count, default=None)
    return usual if usual and 2 * shapes.count(usual) > len(shapes) else None
