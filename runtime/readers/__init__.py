"""Readers turn what a locator found into the field's value, or refuse to guess."""

from .booleans import Boolean, Choice, common_meaning
from .comparison import comparison_key, is_cut_from, is_near_duplicate, word_overlap
from .dates import MONTH_NAME, Date, Order, dates_in, six_digits_apart
from .decimal_marks import decimal_mark, decimal_mark_of, decimal_mark_of_currency
from .figures import figures_in, is_beside_a_currency
from .numbers import TOKEN, DecimalMark, Number, reads_prices, scale_of, value_of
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
)
from .reader import Link, NoValue, Raw, Reader, Text, Unreadable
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

__all__ = [
    "KNOWN_CURRENCY",
    "MEASURES",
    "MONTH_NAME",
    "PRICE",
    "TOKEN",
    "Boolean",
    "Choice",
    "Date",
    "DecimalMark",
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
    "common_meaning",
    "comparison_key",
    "currency_in",
    "current_price",
    "dates_in",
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
    "prices_in",
    "qualifier_in",
    "reads_prices",
    "scale_of",
    "shape_of",
    "six_digits_apart",
    "usual_measure",
    "usual_shape",
    "value_of",
    "word_overlap",
]  # fmt: skip
