"""What stands beside a figure and is plainly not it: a footnote's mark, a conversion, a year."""

import re

from ..document import without_marks_on_figures
from ..lexicon.numbers import UNITS
from ..lexicon.prices import MULTIBUY, NOW, PER
from .prices import currency_in, is_currency

_IN_BRACKETS = r"\s?[(\[][^()\[\]]*\d[^()\[\]]*[)\]]"
_BETWEEN_EQUALS = r"\s?[/|≈=~]\s?(?=\D{0,4}\d)"
# It replaces the figure, or says what that is for.
_CHANGES_THE_FIGURE = rf"(?i)\b{NOW.pattern}\b|[(\[](?:/|{PER.pattern} |{MULTIBUY.pattern} )"
_YEAR = r"\W*(?:[^\W\d]+\.? ){0,3}(?:19|20)\d\d(?: [^\W\d]+)?\W*"


def without_remarks(text: str, unit: str | None) -> str:
    """The text without the figures that only comment on its own. `unit` is that of the figure that is wanted."""
    if _has_digits(unmarked := without_marks_on_figures(text)):
        text = unmarked
    half = len(text) // 2
    if (
        text[half:][:1] == " "
        and text[:half] == text[half + 1 :]
        and not re.fullmatch(r"\W*\d{1,3}", text[:half])
    ):
        text = text[:half]  # One copy for wide screens, and one for narrow ones. But "120 120" is one number.
    remarks = re.findall(_IN_BRACKETS, text)
    rest = re.sub(_IN_BRACKETS, "", text)
    if any(re.search(_CHANGES_THE_FIGURE, remark) for remark in remarks):
        return text
    if remarks and _has_digits(rest):
        return _the_wanted([rest, *remarks], unit) or text
    parts = re.split(_BETWEEN_EQUALS, text)
    measures = set(map(_measure_of, parts))
    if len(parts) > 1 and len(measures) == 1 and None not in measures and unit:
        return _the_wanted(parts, unit) or text
    return text


def has_unit(text: str, unit: str) -> bool:
    """Whether the unit stands in the text as a word of its own."""
    return bool(re.search(rf"(?<![A-Za-z]){re.escape(unit)}(?![A-Za-z])", text))


def _the_wanted(parts: list[str], unit: str | None) -> str | None:
    """The one part that has the unit. With no unit the first, if each other is plainly an aside."""
    first, *others = parts
    if unit is None:
        return first if all(_is_an_aside(other, first) for other in others) else None
    wanted = [part for part in parts if has_unit(part, unit)]
    if wanted == [first]:
        return first
    is_a_conversion = len(wanted) == 1 and _measure_of(first) == _measure_of(wanted[0])
    if is_a_conversion and not is_currency(unit):  # A price in another currency is not what there is to pay.
        return wanted[0].strip(" ()[]")
    return None


def _is_an_aside(text: str, beside: str) -> bool:
    """Whether it is a bare figure, a year or a measure. A second price in the same currency is none."""
    if currency := currency_in(text):
        return currency_in(beside) not in (None, currency)
    return bool(_measure_of(text) or re.fullmatch(_YEAR, text) or not any(map(str.isalpha, text)))


def _measure_of(text: str) -> str | None:
    if currency_in(text):
        return "price"
    for measure in sorted(UNITS, key=lambda measure: measure != "area"):  # An m² begins as an m does.
        if re.search(rf"(?i)\d\s?{UNITS[measure].pattern}(?![^\W\d])", text):
            return measure
    other = re.search(r"\d\s?(?:(°)\s?[CF]\b|%|(k?m/?h|mph|kn)\b)", text)
    return other and ("temperature" if other[1] else "speed" if other[2] else "percentage")


def _has_digits(text: str) -> bool:
    return any(map(str.isdecimal, text))
