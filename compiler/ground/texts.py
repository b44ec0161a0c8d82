"""Many texts, among which those that may hold a value are found without reading each of them again."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ...runtime.document import Document
from ...runtime.readers import day_of_age
from ...runtime.readers.ages import LONGEST_AGE
from .targets import Target, language_of

_DIGIT = re.compile(r"\d")
_FIGURES = re.compile(r"\d{9}")  # as a timestamp has


class Texts:
    def __init__(self, page: Document, texts: Iterable[str]) -> None:
        self._page = page
        self._texts = list(texts)

    def likely(self, target: Target) -> list[int]:
        """The indexes, in order, of at least all the texts that the value is in."""
        if target.kind == "number":
            words = target.count_words
            worded = [at for at, start in enumerate(self._starts) if start.startswith(words)] if words else []
            return sorted({*self.containing(target.needle), *self._foreign, *worded})
        if target.kind != "date":
            return self.containing(target.needle)
        with_day = {at for day in target.days_of_the_month for at in self.containing(day)}.union(
            self._foreign
        )
        dated = (at for at in with_day if target.has_day(self._texts[at]))
        ages = self._ages.get(str(target.value), []) if target.may_be_an_age(self._page) else []
        return sorted({*dated, *ages, *self._timestamps})

    def plainly_likely(self, target: Target) -> list[int]:
        """The same for attributes and data, where a number is in plain digits."""
        return self.likely(target) if target.kind == "date" else self.containing(target.needle)

    def containing(self, needle: str) -> list[int]:
        return [at for at, text in enumerate(self._texts) if needle in text]

    @cached_property
    def _starts(self) -> list[str]:
        return [text.lstrip()[:12].casefold() for text in self._texts]

    @cached_property
    def _foreign(self) -> list[int]:
        """Those whose figures may be in other digits than ASCII's, or have another script's scales."""
        return [at for at, text in enumerate(self._texts) if not text.isascii() and _DIGIT.search(text)]

    @cached_property
    def _timestamps(self) -> list[int]:
        return [at for at, text in enumerate(self._texts) if 8 < len(text) < 24 and _FIGURES.search(text)]

    @cached_property
    def _ages(self) -> dict[str, list[int]]:
        """Those that are ages, by the day that they stand for."""
        found: dict[str, list[int]] = defaultdict(list)
        language = language_of(self._page) or "en"
        for at, text in enumerate(map(str.strip, self._texts)):
            if len(text) <= LONGEST_AGE and (day := day_of_age(text, language, self._page)):
                found[day].append(at)
        return found
