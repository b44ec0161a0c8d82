"""Figures with the words that multiply them: 1.2k, 45 lakh, 1億2,800万."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from ..lexicon.numbers import RUPEE_SCALES, RUPEES, SCALES, SHORT_SCALES, scales_in

# Digits with any separators that a number could hold. Whether they add up is decided afterwards.
TOKEN = re.compile(r"(?:(?<![\w.,/])[.,])?\d+(?:[.,'’٫٬]\d+|[ \u00a0\u202f\u2009]\d{3}(?!\d))*")
_BEFORE_A_WORD = re.compile(r"\s?(?=[^\W\d])")
_FIRST_UNSPACED = "\u0e00"  # From Thai on, scripts put no space after a word.
_LONGEST_SHORT_FORM = 3


class Scale(NamedTuple):
    """A word that multiplies by `factor`, and ends at `end`. A short one may be something else, such as a unit."""

    word: str
    factor: int
    end: int
    is_short: bool


class Figure(NamedTuple):
    """One amount in a text: each run of digits, with the scales after it."""

    start: int
    end: int
    parts: list[tuple[str, list[Scale]]]

    @property
    def scales(self) -> list[Scale]:
        return [scale for _, scales in self.parts for scale in scales]

    def total(self, value_of: Callable[[str], int | float]) -> int | float:
        """The whole amount. A scale takes in the smaller ones before it, as 万 does in 3千5百万."""
        terms: list[tuple[int | float, int]] = []
        for digits, scales in self.parts:
            terms.append((value_of(digits), 1))
            for scale in scales:
                smaller = sum(value for value, factor in terms if factor < scale.factor)
                terms = [term for term in terms if term[1] >= scale.factor]
                terms.append((smaller * scale.factor, scale.factor))
        total = sum(value for value, _ in terms)
        return round(total) if self.scales else total


@lru_cache(1024)
def scaled_figures(text: str, language: str | None = None, *, short: bool = True) -> list[Figure]:
    """The amounts in a text. Short forms such as "k" count only with `short`."""
    figures: list[Figure] = []
    for token in TOKEN.finditer(text):
        scales: list[Scale] = []
        end = token.end()
        while (scale := scale_at(text, end, language)) and (short or not scale.is_short):
            if scales and (scale.factor <= scales[-1].factor or scale.is_short):
                break
            scales.append(scale)
            end = scale.end
        figure = Figure(token.start(), end, [(token[0], scales)])
        if figures and _goes_on(text, figures[-1], figure):
            first = figures.pop()
            figure = Figure(first.start, end, first.parts + figure.parts)
        figures.append(figure)
    return figures


def scale_at(text: str, place: int = 0, language: str | None = None) -> Scale | None:
    """The word at this place in the text, if it multiplies the figure before it."""
    if not (start := _BEFORE_A_WORD.match(text, place)):
        return None
    words = _words(language, bool(re.search(RUPEES.pattern, text)))
    for word, factor, is_short in words.get(text[start.end()].casefold()[0], ()):
        end = start.end() + len(word)
        found = text[start.end() : end]
        is_whole = word[-1] >= _FIRST_UNSPACED or not text[end : end + 1].isalnum()
        is_metres = word == "m" and start[0]
        if (found if is_short else found.casefold()) == word and is_whole and not is_metres:
            return Scale(found, factor, end, is_short)
    return None


def _goes_on(text: str, first: Figure, second: Figure) -> bool:
    """Whether the second is the rest of the first, as in 1万2000. In 1万5 and 1억 2,800 a scale is left unsaid."""
    before, (digits, scales) = first.parts[-1][1], second.parts[0]
    if not before or before[-1].is_short or text[first.end : second.start].strip():
        return False
    if scales:
        return scales[0].factor < before[-1].factor
    return before[-1].word >= _FIRST_UNSPACED and before[-1].factor <= 10_000 and len(digits) > 1


@cache
def _words(language: str | None, in_rupees: bool) -> dict[str, list[tuple[str, int, bool]]]:
    """By first letter, each word with its factor and whether it is short, the longest first.

    A language's own meaning counts.
    """
    known = {word: (10**power, False) for power, words in SCALES.items() for word in words}
    for table in (SHORT_SCALES, RUPEE_SCALES) if in_rupees else (SHORT_SCALES,):
        known |= {word: (10**power, True) for power, words in table.items() for word in words}
    if language and not language.lower().startswith("en"):  # English does not wait for CLDR to load.
        for word, factor in scales_in(language).items():
            is_short = len(word) <= _LONGEST_SHORT_FORM and word < _FIRST_UNSPACED
            known[word if is_short else word.casefold()] = factor, is_short
    by_letter: dict[str, list[tuple[str, int, bool]]] = {}
    for word in sorted(known, key=len, reverse=True):
        by_letter.setdefault(word.casefold()[0], []).append((word, *known[word]))
    return by_letter
