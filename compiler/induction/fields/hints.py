"""What is known of a field besides its examples: the values that it may have, and where a reviewer says it is."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from ....runtime.document import Document
from ....runtime.extract import Field
from ....runtime.locators import Locator
from ....runtime.readers import Raw
from ...ground import Address, AttrPlace, JsonPlace, TextPlace, address_of
from ..features import F
from ..ranker import Candidate
from .alternatives import alternatives
from .generator import candidates_for
from .item_selectors import refined
from .mappings import mapped
from .outside import candidates_outside
from .search import Search
from .trial import Reading, Trial


@dataclass(frozen=True, slots=True)
class Pointed:
    """A place on a page."""

    page: Document
    address: Address

    def holds(self, place: object) -> bool:
        is_a_place = isinstance(place, TextPlace | AttrPlace | JsonPlace)
        return is_a_place and self.address.holds(address_of(self.page, place))


# A place, or the locators that a reviewer's may stand for.
Pinned = Pointed | tuple[Locator, ...]


@dataclass(frozen=True, slots=True)
class Hint:
    """`allowed` are the only values that the user's schema allows, if it says so.

    A reviewer has said that what matches a selector of `passed_over`, or has the words of a `blank`, is no value.
    """

    allowed: Sequence[Raw] = ()
    pinned: Pinned | None = None
    passed_over: tuple[str, ...] = ()
    blank: tuple[str, ...] = ()

    @property
    def explains_nulls(self) -> bool:
        return bool(self.passed_over or self.blank)

    def applied(self, field: Field) -> Field:
        """The field as one that gives nothing for those."""
        if not self.explains_nulls:
            return field
        field = field.passing_over(", ".join(self.passed_over)) if self.passed_over else copy.copy(field)
        field.blank, field.optional, field.rare = (
            tuple(dict.fromkeys([*field.blank, *self.blank])),
            False,
            True,
        )
        # A witness would stand in for the value that is not meant.
        field.locators = field.locators[:1]
        return field


def pinned_readings(trial: Trial, pinned: Pinned, allowed: Sequence[Raw]) -> list[Reading]:
    """The readings of that place or by those locators which give every example."""
    search = Search(trial, pointed=True)
    if not isinstance(pinned, Pointed):
        given = (Candidate(locator, F.longer * rank, locator) for rank, locator in enumerate(pinned))
        search.fit(given, trial.filled[0])
        return [reading for reading in search.found if reading.fits]
    for lead in (index for index in trial.filled if trial.cases[index].page is pinned.page):
        case, targets = trial.cases[lead], trial.targets[lead]
        found = list(candidates_for(case, targets[0], trial.spec, lambda place: not pinned.holds(place)))
        if case.is_record and not found:
            found = list(candidates_outside(case, targets[0], trial.spec))
        found = [candidate for candidate in found if pinned.holds(candidate.place)]
        search.fit([*found, *(refined(case, found, targets) if len(targets) > 1 else ())], lead)
    fitting = [reading for reading in search.found if reading.fits]
    if (
        search.found and not fitting
    ):  # Only some records have the place. The others are read as they would be.
        by_turns = alternatives(trial, [*search.found, *Search(trial).run()], inf)
        fitting = [reading for reading in by_turns if pinned.holds(reading.place)]
    if not (fitting or trial.spec.many) and any(case.page is pinned.page for case in trial.cases):
        return [reading for reading in mapped(trial, allowed) if reading.fits and pinned.holds(reading.place)]
    return fitting
