"""Many texts, among which those that may hold a value are found without reading each of them again."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from ...runtime.document import Document
from ...runtime.readers import day_of_age
from ...runtime.readers.ages import LONGEST_AGE
from .targets import FOREIGN_FIGURE, Target, language_of


class Texts:
    def __init__(self, page: Document, texts: Iterable[str]) -> None:
        self._page = page
        self._texts = list(texts)
        # All are searched as one text, in which each comes after a NUL.
        self._joined = "\0".join(["", *self._texts])
        self._starts = list(accumulate((len(text) + 1 for text in self._texts), initial=0))

    def likely(self, target: Target) -> Iterable[int]:
        """The indexes, in order, of at least all the texts that the value is in."""
        if target.kind == "number":
            return sorted({*self._with_figures(target), *self._worded(target.count_words)})
        if target.kind == "date":
            dated = (at for at in self._with_figures(target) if target.has_year(self._texts[at]))
            return sorted({*dated, *self._with_long_figures, *self.ages(target)})
        return self.plainly_likely(target)

    def plainly_likely(self, target: Target) -> Iterable[int]:
        """The same for attributes and data, where a number is in plain digits."""
        if target.kind == "date":
            return self.likely(target)
        return self._matching(target.figures[0] if target.kind == "number" else re.escape(target.needle))

    def with_a_day(self, target: Target) -> set[int]:
        """Those that may have the date's day, with the rest of it or without."""
        return self._with_figures(target).union(self._with_long_figures)

    def ages(self, target: Target) -> list[int]:
        return self._ages.get(str(target.value), []) if target.may_be_an_age(self._page) else []

    def _with_figures(self, target: Target) -> set[int]:
        return set(self._foreign).union(*map(self._matching, target.figures))

    def _matching(self, pattern: str | re.Pattern[str]) -> Iterator[int]:
        search, following = re.compile(pattern).search, 0
        while following < len(self._texts) and (found := search(self._joined, self._starts[following])):
            following = bisect_right(self._starts, found.start())
            yield following - 1

    def _worded(self, words: tuple[str, ...]) -> list[int]:
        texts = enumerate(self._texts if words else ())
        return [at for at, text in texts if text.lstrip()[:12].casefold().startswith(words)]

    @cached_property
    def _foreign(self) -> list[int]:
        return [
            at for at, text in enumerate(self._texts) if not text.isascii() and FOREIGN_FIGURE.search(text)
        ]

    @cached_property
    def _with_long_figures(self) -> list[int]:
        """Those that may have a timestamp, or a date that is all digits."""
        return list(self._matching("[0-9][0-9]{7}"))

    @cached_property
    def _ages(self) -> dict[str, list[int]]:
        """Those that are ages, by the day that they stand for."""
        found: dict[str, list[int]] = defaultdict(list)
        language = language_of(self._page) or "en"
        for at, text in enumerate(map(str.strip, self._texts)):
            if len(text) <= LONGEST_AGE and (day := day_of_age(text, language, self._page)):
                found[day].append(at)
        return found
