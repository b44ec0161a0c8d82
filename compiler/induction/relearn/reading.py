"""One way to read a field on a new page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ....runtime import Field
from ....runtime.document import items_of
from ....runtime.extract import Doubt
from ....runtime.locators import Above, Css, Locator, Path
from ..features import NONE, F, Features
from ..fields import Case, wraps_one_link
from ..ranker import Candidate, ranked
from .field_profile import FieldProfile, key_of

_MOST_LOCATORS = 8
_TELLING = 4  # characters that are unlikely to be the same by chance


@dataclass(eq=False)
class Reading:
    """The values that some locators agree on, one for each case. Each candidate has what speaks for its locator.

    `labels` are those locators that go by a column's header, or by what is marked as a label.
    """

    values: list[Any]
    candidates: list[Candidate] = field(default_factory=list[Candidate])
    labels: list[Locator] = field(default_factory=list[Locator])
    features: Features = NONE

    @property
    def sample(self) -> str:
        """Its first value, for a message."""
        return f"{next(value for value in self.values if value is not None)!r:.60}"

    @property
    def shown(self) -> Locator | None:
        """A locator that reads it from the page's visible text, which the page's <title> is not."""
        for candidate in self.candidates:
            locator = candidate.locator
            is_title = isinstance(locator, Css) and re.search(r"(?:\A| )title(?::\S*)?\Z", locator.selector)
            if locator.is_shown and not is_title:
                return locator
        return None

    @property
    def is_shown(self) -> bool:
        """Whether a visitor sees it. Where the records are JSON, that is all there is to see."""
        return self.shown is not None or all(isinstance(each.locator, Path) for each in self.candidates)

    @property
    def is_outside(self) -> bool:
        """Whether it is only found before a record, and not in it."""
        return bool(self.candidates) and all(isinstance(each.locator, Above) for each in self.candidates)

    @property
    def items(self) -> list[Any]:
        return [item for value in self.values for item in items_of(value)]

    @property
    def naming(self) -> float:
        """How strongly a name or an old locator speaks for it, from 0 to about 1."""
        return self.features.amount(F.known_name) + self.features.amount(F.old_locator)

    @property
    def likeness(self) -> float:
        """How like the old values it is shaped, from 0 to 1."""
        return self.features.amount(F.like_shape)

    def on(self, profile: FieldProfile, cases: Sequence[Case]) -> list[Any]:
        """What it gives in more cases than it was found in, by the best of the locators that leave the fewest gaps."""
        columns: list[list[Any]] = []
        for candidate in ranked(self.candidates)[:_MOST_LOCATORS]:
            columns.append(profile.read_by(candidate.locator, cases))
            if profile.may_be_missing or not _gaps(columns[-1]):
                break
        return min(columns, key=_gaps)

    def as_field(self, profile: FieldProfile, cases: Sequence[Case]) -> Field | None:
        """A field with its best locator, and the old one's format. None if that would join a list's items."""
        best = ranked(self.candidates)
        if not (locators := [each.locator for each in best if each.locator.is_shown == self.is_shown]):
            return None
        old = profile.field
        if old.many and any(wraps_one_link(case.page, case.scope, locators[0]) for case in cases):
            return None
        return Field(replace(locators[0], read=None), read=locators[0].read or old.read, many=old.many)

    def contradicts(self, other: "Reading") -> bool:
        pairs = zip(self.values, other.values, strict=True)
        return any(a is not None and b is not None and key_of(a) != key_of(b) for a, b in pairs)

    def holds(self, other: "Reading") -> bool:
        """Whether most of these values are the other's, or texts that have them inside."""
        pairs = [(a, b) for a, b in zip(self.values, other.values, strict=True) if a is not None]
        return 2 * sum(a == b or _is_inside(b, a) for a, b in pairs) > len(pairs)


def _gaps(values: list[Any]) -> int:
    return sum(isinstance(value, Doubt | None) for value in values)


def _is_inside(part: object, text: object) -> bool:
    return isinstance(part, str) and isinstance(text, str) and len(part) >= _TELLING and part in text
