"""What a price is, which of several amounts is the price, and when an amount is something else."""

import re
from dataclasses import dataclass
from functools import cache

from ..document import Document
from ..lexicon.currencies import ABBREVIATIONS, CODES, IDEOGRAMS, SIGNS
from ..lexicon.numbers import FALLS, MINUS, RISES, UNITS
from ..lexicon.prices import (
    FORMER_PRICE,
    MULTIBUY,
    OFF,
    PER,
    PER_WHAT,
    PIECES,
    PRICE_QUALIFIERS,
    REGULAR_PRICE,
    SAVINGS,
    TIME_UNITS,
    UNIT_PRICE,
    UP_TO,
)
from .reader import Raw, Unreadable

# In a text that is known to be a price, any three capitals are its currency.
CURRENCY = rf"(?:[A-Z]{{0,3}}[{SIGNS}]|[A-Z]{{3}}|{ABBREVIATIONS.pattern}|[{IDEOGRAMS}])"
PRICE = rf"{CURRENCY} ?\d[\d.,']*(?<![.,])|\d[\d.,']{{0,40}}(?:,-)? ?{CURRENCY}(?![\w])"
# In any other text they may be "PCS" or "BMW".
KNOWN_CURRENCY = (
    rf"[A-Z]{{0,2}}[{SIGNS}]|[{IDEOGRAMS}]|"
    rf"(?<![A-Za-z])(?:{CODES.pattern}|{ABBREVIATIONS.pattern})(?![A-Za-z])"
)

_QUALIFIER_OF_A_PRICE = (
    rf"(?i)\b({PRICE_QUALIFIERS.pattern})\b|(?:/ ?|\b{PER.pattern} )({PER_WHAT.pattern})\b|"
    rf"\b{MULTIBUY.pattern} "
)
# A bound is no value.
_QUALIFIER_OF_A_COUNT = rf"(?i)\d ?({TIME_UNITS.pattern})s?\b|([<>≤≥]) ?\d"
_MEASURES = "|".join(units.pattern for measure, units in UNITS.items() if measure != "duration")
_SO_MUCH = rf"(?:\d[\d.,]* ?)?(?i:{_MEASURES}|{PIECES.pattern})\.?"
# All that the brackets hold, as in "(€0.95 / 100 g)" and "(1 kg = 9,50 €)". Other words may make it the price to pay.
_UNIT_PRICE = (
    rf"[(\[](?i:{UNIT_PRICE.pattern}:? ?|= ?)?"
    rf"(?:(?:{PRICE})\*? ?(?:/ ?|(?i:{PER.pattern}) ){_SO_MUCH}|{_SO_MUCH} ?= ?(?:{PRICE})\*?)[)\]]"
)
_NOT_THE_PRICE = (
    rf"{_UNIT_PRICE}|"
    rf"(?i:\b(?:{FORMER_PRICE.pattern}|{REGULAR_PRICE.pattern}|{SAVINGS.pattern})\b):? ?(?:{PRICE})|"
    rf"(?i:{SAVINGS.pattern} )?(?:[{MINUS}(]|[{RISES}{FALLS}] ?)?\d\d? ?%(?i: {OFF.pattern})?\)?"
)
_SEPARATORS = " ,.;|()"


@cache
def is_currency(unit: str | None) -> bool:
    """Whether a number's unit is a currency."""
    return bool(unit and re.fullmatch(CURRENCY, unit))


def currency_in(text: str) -> str | None:
    """The first sign, code or abbreviation of a known currency in the text."""
    return found[0] if (found := re.search(KNOWN_CURRENCY, text)) else None


def prices_in(text: str) -> list[str]:
    """The amounts in a text that have a known currency beside them."""
    return [price for price in re.findall(PRICE, text) if currency_in(price)]


def is_price(text: str) -> bool:
    """Whether the text is an amount in a known currency, and nothing else."""
    return bool(re.fullmatch(PRICE, text) and currency_in(text))


def without_unit_price(text: str) -> str:
    """The text without a price for each piece or measure that stands in brackets."""
    return re.sub(_UNIT_PRICE, "", text).strip() if "(" in text or "[" in text else text


def qualifier_in(text: str, unit: str | None) -> str | None:
    """A word that makes the number something other than a plain price or count, such as "save" or "month"."""
    for found in re.finditer(_QUALIFIER_OF_A_PRICE if is_currency(unit) else _QUALIFIER_OF_A_COUNT, text):
        if (word := found[found.lastindex or 0].lower()) != (unit or "").lower():
            return word
    return None


def current_price(text: str) -> str:
    """The text without a former price, a unit price, a saving or a percentage, if another price is left."""
    rest = " ".join(re.sub(_NOT_THE_PRICE, " ", text).split()).strip(_SEPARATORS)
    half = len(rest) // 2
    if rest[:half].strip() == rest[half:].strip() and re.search(PRICE, rest[:half]):
        return rest[:half].strip()  # Once for the eye, and once for screen readers.
    return rest if rest != text.strip(_SEPARATORS) and re.search(PRICE, rest) else text


@dataclass(frozen=True)
class Money:
    """A price or a range as the page spells it, without a remark after it. Two prices in one text are refused."""

    def __call__(self, raw: Raw, _page: Document | None = None, /) -> str:
        text = str(raw)
        if (rest := without_unit_price(text)) != text and is_price(rest):
            return rest
        if not (prices := list(re.finditer(PRICE, text))):
            return text
        first, *others = prices
        if others:
            between = text[first.end() : others[0].start()]
            if not re.search(rf"[-–—]|\b{UP_TO.pattern}\b", between):
                raise Unreadable("holds several prices")
            return text
        has_a_remark = first.start() == 0 and re.match(r"(?: [^\W\d]+){3}", text[first.end() :])
        return first[0] if has_a_remark else text
