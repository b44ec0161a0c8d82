"""The figures of a price as the page spells them, without its currency or a former price."""

import re
from itertools import pairwise

from ..lexicon.numbers import MINUS
from .prices import CURRENCY, current_price
from .scales import scale_at
from .signs import sign_beside

_LONGEST_PRICE = 3_000  # characters; the time to read a text grows with the square of its length
_FIGURES = r"\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
_RAISED_CENTS = (
    rf"(?:{CURRENCY} ?)?(\d{{1,3}}(?:[., ]\d{{3}})*|\d+)(?: | ?€|{CURRENCY})(\d\d)(?: ?{CURRENCY})?"
)


def figures_in(text: str) -> list[str]:
    """The figures that may be the text's price: those beside a currency, else all that count nothing."""
    if len(text) > _LONGEST_PRICE:
        return []
    text = current_price(text)
    if (raised := re.fullmatch(_RAISED_CENTS, text)) and re.search(CURRENCY, text):
        return [f"{raised[1]}{',' if '.' in raised[1] else '.'}{raised[2]}"]
    every = list(re.finditer(_FIGURES, text))
    if any(re.fullmatch(rf"{CURRENCY}| ", text[a.end() : b.start()]) for a, b in pairwise(every)):
        return [match[0] for match in every]  # The second may be the cents, or a count.
    priced = (m for m in every if is_beside_a_currency(text[: m.start()], text[m.end() :]))
    found = [*priced] or [match for match in every if not _is_a_count(match)]
    return [match[0] for match in found if not _is_signed_or_scaled(match)]


def _is_a_count(figures: re.Match[str]) -> bool:
    """Whether they count something, as in "Save 20%" and "Ships in 3 days"."""
    before, after = figures.string[: figures.start()], figures.string[figures.end() :]
    return after.lstrip().startswith("%") or (figures[0].isdigit() and bool(re.search(r"[a-z] \Z", before)))


def _is_signed_or_scaled(figures: re.Match[str]) -> bool:
    """Whether a sign or a magnitude belongs to them, which the figures alone would lose."""
    before, after = figures.string[: figures.start()], figures.string[figures.end() :]
    is_alone = not any(map(str.isdigit, before + after))  # Else an arrow may be that of a discount.
    sign = is_alone and sign_beside(before, figures[0], after) not in (None, "-")
    is_scaled = scale_at(after) and not re.match(r" \w\b", after)  # A letter by itself may be a size.
    return bool(re.fullmatch(rf"[{MINUS}]{CURRENCY}?|{CURRENCY}[{MINUS}]", before) or is_scaled or sign)


def is_beside_a_currency(before: str, after: str) -> bool:
    """Whether a currency ends the text before some figures, or begins that after them."""
    return bool(re.search(rf"{CURRENCY} ?\Z", before[-6:]) or re.match(rf"(?:,-)? ?{CURRENCY}(?!\w)", after))
