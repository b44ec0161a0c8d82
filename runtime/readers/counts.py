"""A count by its noun: "3 replies to 'Top 10'", "One reply", "No replies"."""

import re

from ..document import is_inflection
from ..lexicon.numbers import COUNT_WORDS, UNITS

_START = r"([^\W\d]+|\d[\d.,]*)\s([^\W\d]{3,})"


def noun_counted(text: str) -> str | None:
    """The word after the count that begins the text, unless it is a measure, which may go on in a smaller one."""
    start = re.match(_START, text)
    if not start or not (start[1][0].isdigit() or _count(start[1]) is not None):
        return None
    return None if any(units.fullmatch(start[2]) for units in UNITS.values()) else start[2].casefold()


def spelled_count(text: str) -> tuple[int, str] | None:
    """The count that the text begins with in words, and its word."""
    start = re.match(_START, text)
    return (count, start[1]) if start and (count := _count(start[1])) is not None else None


def count_of(noun: str, text: str) -> str | None:
    """If the text begins with its one count of this noun: that count in digits and the noun, without what follows."""
    start = re.match(_START, text)
    if not start or not is_inflection(noun, start[2]):
        return None
    if any(is_inflection(noun, other) for other in re.findall(r"\d\s([^\W\d]+)", text[start.end() :])):
        return None
    return start[0] if (count := _count(start[1])) is None else f"{count} {start[2]}"


def _count(word: str) -> int | None:
    return next((count for count, words in COUNT_WORDS.items() if word in words), None)
