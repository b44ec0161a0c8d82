"""Values that were read and cannot be right, judged over all the records of a page."""

import re
from collections.abc import Iterator
from typing import Any

from ..document import items_of
from ..extract import Absent, Column, Doubt, Extraction
from ..lexicon.error_pages import LOADING, LOG_IN
from ..readers import MEASURES, Money, usual_measure, usual_shape
from .baseline import Baseline
from .finding import Finding, doubtful
from .missing_values import is_no_offer

# What JavaScript and templates leave where a value failed.
_UNFILLED = rf"undefined|\[object Object\]|NaN|%s|\{{\{{[^{{}}]+\}}\}}|\$\{{[\w.]+\}}|(?i:{LOADING.pattern})"


def check_values(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """For each field: its doubts, a template that was not filled in, words for prices, or another shape."""
    url = found.page.url
    for column in found.columns:
        name, field, values = column.name, column.field, column.values
        kinds = set(map(type, values))
        if kinds in ({str}, {Absent}) and all(re.fullmatch(_UNFILLED, _words(value)) for value in values):
            message = f"{name} is {_words(values[0])!r} on {url}, so the site's own code has failed."
            yield Finding("down", message, name)
        if Doubt in kinds or Absent in kinds:
            yield from _doubts(url, column)
            values = [value for value in values if not isinstance(value, Doubt)]
        if isinstance(field.read, Money) and not field.rare and baseline.of(name).shape != "words":
            yield from _words_for_prices(url, name, [value for value in values if isinstance(value, str)])
        if field.looks_like and (shape := _shape(field.looks_like, values)) not in (field.looks_like, None):
            sample = next(value for value in values if value is not None)
            message = f"{name} is {sample!r:.60} on {url}: {shape}, where it was {field.looks_like}."
            yield Finding("lost-field", message, name)


def texts_in_column(column: Column) -> list[str]:
    """The text of each value: "" for one that is none, and a list's items in one."""
    if column.field.many:
        return [
            "" if isinstance(value, Doubt) else " ".join(map(str, items_of(value))) for value in column.values
        ]
    return [value if type(value) is str else "" for value in column.values]


def _words(value: str | Absent) -> str:
    return value if isinstance(value, str) else value.words or ""


def _doubts(url: str, column: Column) -> Iterator[Finding]:
    for place, value in enumerate(column.values):
        if type(value) is Doubt:
            yield doubtful(url, column, place, value.why)


def _words_for_prices(url: str, name: str, prices: list[str]) -> Iterator[Finding]:
    """The finding that no price has a figure, nor is "Sold out" or "Free": they are withheld, or have moved."""
    if not prices or any(re.search(r"\d", price) for price in prices):
        return
    if LOG_IN.search(prices[0]):
        yield Finding("logged-out", f"{name} is {prices[0]!r:.60} on {url}, which asks for a login.", name)
    elif all(map(is_no_offer, prices)):
        return
    elif len(prices) > 2 or not any(map(str.isalpha, prices[0])):
        yield Finding("lost-field", f"{name} is {prices[0]!r:.60} on {url}, where it was a price.", name)


def _shape(expected: str, values: list[Any]) -> str | None:
    """The shape of most values. An amount in a unit that is not known passes for the expected measure."""
    if expected not in MEASURES:
        return usual_shape(values)
    shape = usual_measure(values) or usual_shape(values)
    return expected if shape == "amount" else shape
