"""Whether two values are the same, or nearly so."""

import re
from typing import Any, cast

from ..document import fold, words_in
from .shapes import shape_of

_SHORTEST_NEAR_DUPLICATE = 14  # characters; "In stock" and "Not in stock" are two things
_FEWEST_WORDS_REWORDED = 14  # Two shorter texts that differ in a word may be two products.
_SHARED = 0.6  # of the shorter one's words or items
_AMOUNT = r"(\d{1,3}(?:,\d\d)*(?:[.,'’]\d{3})+|\d+)(?:[.,](\d\d?))?"


def comparison_key(value: Any) -> object:
    """What the spellings of one value have in common: 1,299.50 and 1299.5, or "Red Kettle" and "RED KETTLE!"."""
    if isinstance(value, tuple):
        return tuple(map(comparison_key, cast("tuple[Any, ...]", value)))
    if not isinstance(value, str) or "://" in value:
        return value
    if shape_of(value) == "words":
        return fold(value)
    text = "".join(value.split())
    if amount := re.fullmatch(_AMOUNT, text):
        return re.sub(r"\D", "", amount[1]), (amount[2] or "").rstrip("0")
    return text


def is_near_duplicate(value: Any, other: Any) -> bool:
    """Whether the other text or tuple is a shortened or reworded copy, as sites make for search engines."""
    if isinstance(value, tuple) and isinstance(other, tuple):
        return _have_the_same_items(cast("tuple[Any, ...]", value), cast("tuple[Any, ...]", other))
    if not (isinstance(value, str) and isinstance(other, str)) or value.startswith(("http://", "https://")):
        return False
    short, long = sorted((value, other), key=len)
    if other in value.split(", ") or is_cut_from(value, other) or is_cut_from(other, value):
        return True
    return len(short) >= _SHORTEST_NEAR_DUPLICATE and _share_words(short, long)


def is_cut_from(short: str, long: str) -> bool:
    """Whether a text is the beginning of another, and ends in an ellipsis."""
    return short.rstrip("]").endswith(("...", "…")) and long.startswith(short.rstrip("[].… "))


def word_overlap(one: str, other: str) -> float:
    """From 0 to 1: the share of two texts' words that both have."""
    ours, theirs = set(words_in(one)), set(words_in(other))
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))


def _share_words(one: str, other: str) -> bool:
    ours, theirs = set(words_in(one)), set(words_in(other))
    if len(ours | theirs) < _FEWEST_WORDS_REWORDED:
        return ours <= theirs or theirs <= ours
    return len(ours & theirs) >= _SHARED * min(len(ours), len(theirs))


def _have_the_same_items(items: tuple[Any, ...], others: tuple[Any, ...]) -> bool:
    as_texts = " ".join(map(str, items)), " ".join(map(str, others))
    if len(items) == len(others) > 2 and is_near_duplicate(*as_texts):
        return True
    ours, theirs = set(map(comparison_key, items)), set(map(comparison_key, others))
    return 2 * len(ours) >= len(theirs) and len(ours & theirs) >= _SHARED * min(len(ours), len(theirs))
