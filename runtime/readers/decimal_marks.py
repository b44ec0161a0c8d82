"""Whether a site writes 1.5 or 1,5."""

from collections.abc import Iterable

from ..document import Document, per_page
from .numbers import DecimalMark, value_of
from .prices import currency_in
from .scales import TOKEN

_LONGEST_PRICE = 30
_WITH_A_POINT = ("$", "£", "¥", "円", "₹")


def decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The mark that the numbers in these texts leave no doubt about; None if they show none, or both."""
    marks = _marks_in(texts)
    return marks.pop() if len(marks) == 1 else None


@per_page
def decimal_mark_of(page: Document) -> DecimalMark | None:
    """The mark that the page's prices show; if they show none, that of its language."""
    if page.kind == "json":
        return None
    if page.format == "workbook":
        return "."
    texts: Iterable[str] = page.root.stripped_strings
    prices = [text for text in texts if len(text) < _LONGEST_PRICE and currency_in(text)]
    if _marks_in(prices):
        return decimal_mark(prices)
    return _mark_of_language(page.language) if page.language else None


def decimal_mark_of_currency(currency: str | None) -> DecimalMark | None:
    """The mark that prices with this sign have in any language; None for one such as € or R$."""
    return "." if currency in _WITH_A_POINT else None


def _marks_in(texts: Iterable[str]) -> set[DecimalMark]:
    """The marks of the numbers that are well formed with only one of the two."""
    marks: set[DecimalMark] = set()
    for text in texts:
        for token in TOKEN.findall(text):
            with_point, with_comma = (value_of(token, mark) is not None for mark in ".,")
            if with_point != with_comma:
                marks.add("." if with_point else ",")
    return marks


def _mark_of_language(language: str) -> DecimalMark | None:
    if language.lower() in ("en", "en-us", "en-gb"):  # The usual case does not wait for CLDR to load.
        return "."
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        return "," if get_decimal_symbol(Locale.parse(language.replace("-", "_"))) == "," else "."
    except (ValueError, UnknownLocaleError):
        return None
