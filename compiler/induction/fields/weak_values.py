"""Weak values: those that any page may have by chance, such as true, 4 and "New"."""

import re
from collections.abc import Iterable, Sequence
from typing import cast

from ....runtime.document import normalise
from ....runtime.readers import common_meaning

_MOST_FIGURES = 2
_MOST_CHANCE_COUNTS = 3
_LONGEST_WORD = 8  # letters


def is_weak(value: object) -> bool:
    """Whether it is no value, a yes or no, a figure of two digits or one short word; or a list of one such."""
    if isinstance(value, list | tuple):
        items = cast("Sequence[object]", value)
        return len(items) < 2 and all(map(is_weak, items))
    if value is None or isinstance(value, bool):
        return True
    text = str(value).removesuffix(".0")
    if re.search(r"\d", text):
        return len(re.findall(r"[^\W_]", text)) <= _MOST_FIGURES
    is_short_word = len(text.split()) < 2 and len(normalise(text)) <= _LONGEST_WORD
    return is_short_word or common_meaning(text) is not None


def are_weak(values: Iterable[object]) -> bool:
    """Whether a place that gives these values, one for each record, may do so by chance: they are one weak value."""
    distinct = {repr(value): value for value in values if value is not None}
    return len(distinct) < 2 and all(map(is_weak, distinct.values()))


def are_small_counts(values: Iterable[object]) -> bool:
    """Whether they are a few numbers of one digit, which another count on the same pages may equal by chance."""
    distinct = {str(value).removesuffix(".0") for value in values if value is not None}
    return 0 < len(distinct) <= _MOST_CHANCE_COUNTS and all(re.fullmatch(r"\d", each) for each in distinct)
