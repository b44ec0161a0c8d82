"""Readers turn what a locator found into the field's value, or refuse to guess."""

from typing import TYPE_CHECKING

from .booleans import Boolean, Choice, common_meaning, stock_meaning
from .calendars import Calendar
from .comparison import comparison_key, is_cut_from, is_near_duplicate, word_overlap
from .counts import noun_counted, spelled_count
from .dates import MONTH_NAME, Date, Order, dates_in, day_of_age, word_before
from .decimal_marks import decimal_mark, decimal_mark_of, decimal_mark_of_currency
from .figures import figures_in, is_beside_a_currency
from .numbers import DecimalMark, Number, reads_prices, value_of
from .prices import (
    KNOWN_CURRENCY,
    PRICE,
    Money,
    currency_in,
    current_price,
    is_currency,
    is_price,
    prices_in,
    qualifier_in,
    without_unit_price,
)
from .reader import Link, NoValue, Raw, Reader, Text, Unreadable
from .scales import TOKEN, Figure, scale_at, scaled_figures
from .shapes import (
    MEASURES,
    Measure,
    Shape,
    is_amount,
    is_quantity,
    mask_of,
    shape_of,
    usual_measure,
    usual_shape,
)
from .signs import sign_beside, signs_against
from .times import zone_in

if TYPE_CHECKING:  # A public module, which is loaded only where it is needed.
    from . import ages

__all__ = [
    "KNOWN_CURRENCY",
    "MEASURES",
    "MONTH_NAME",
    "PRICE",
    "TOKEN",
    "Boolean",
    "Calendar",
    "Choice",
    "Date",
    "DecimalMark",
    "Figure",
    "Link",
    "Measure",
    "Money",
    "NoValue",
    "Number",
    "Order",
    "Raw",
    "Reader",
    "Shape",
    "Text",
    "Unreadable",
    "ages",
    "common_meaning",
    "comparison_key",
    "currency_in",
    "current_price",
    "dates_in",
    "day_of_age",
    "decimal_mark",
    "decimal_mark_of",
    "decimal_mark_of_currency",
    "figures_in",
    "is_amount",
    "is_beside_a_currency",
    "is_currency",
    "is_cut_from",
    "is_near_duplicate",
    "is_price",
    "is_quantity",
    "mask_of",
    "noun_counted",
    "prices_in",
    "qualifier_in",
    "reads_prices",
    "scale_at",
    "scaled_figures",
    "shape_of",
    "sign_beside",
    "signs_against",
    "spelled_count",
    "stock_meaning",
    "usual_measure",
    "usual_shape",
    "value_of",
    "without_unit_price",
    "word_before",
    "word_overlap",
    "zone_in",
]  # fmt: skip
