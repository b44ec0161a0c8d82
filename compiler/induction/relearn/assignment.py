"""Giving each field of a record its reading: first those that speak for themselves, then the rest by elimination."""

from collections.abc import Mapping, Sequence
from typing import Any

from ....runtime.document import items_of
from ...ground import Place, Target
from ..features import FAINT, F
from ..fields import UNKNOWN, Case
from .choice import InsufficientEvidence, choose_reading
from .field_profile import FieldProfile, column, says_none
from .known_records import KnownRecords
from .places import remembered_places
from .proof import FEWEST_RECORDS, doubt_about
from .reading import Reading
from .readings import Readings

_TELLING = 0.75  # the likeness from which a column's shape says that this is the list


class Assignment:
    """For the fields of some scopes: the readings that are `chosen`, and for the others the problem."""

    def __init__(
        self, profiles: Mapping[str, FieldProfile], cases: Sequence[Case], known: KnownRecords
    ) -> None:
        self._cases = cases
        rows = [known.row_for(case) or {} for case in cases]
        self._is_list = cases[0].is_record and len(cases) >= FEWEST_RECORDS
        self._chosen: dict[str, Reading] = {}
        self._problems: dict[str, str] = {}
        self._guesses: dict[str, list[Any]] = {}
        self._fields: dict[str, Readings] = {}
        pairs = list(zip(cases, rows, strict=True))
        own = {name: [case.with_value(row.get(name, UNKNOWN)) for case, row in pairs] for name in profiles}
        places = {name: [remembered_places(profiles[name], case) for case in own[name]] for name in profiles}
        all_places = [set[Place]().union(*each) for each in zip(*places.values(), strict=True)]
        for name, profile in profiles.items():
            # In a record that still has this field's last value, the other fields' last values are not it.
            taken = (every - its for every, its in zip(all_places, places[name], strict=True) if its)
            self._fields[name] = Readings(
                profile, list(profiles.values()), own[name], set[Place]().union(*taken)
            )

    def readings(self, *, is_main: bool, is_known: bool) -> dict[str, Reading]:
        """A reading for each field, but for rare ones that these records lack. Raises `InsufficientEvidence`.

        `is_main`: the scopes are the list that fills the page. `is_known`: a person has said that they are the records.
        """
        self._choose_all(by_shape=False)
        is_page = not self._cases[0].is_record
        if is_page or is_known or self._chosen or (self._is_list and self._has_telling_shapes(is_main)):
            self._choose_all(by_shape=True)
            for name in self._open():
                self._fields[name].add_parts()
            self._choose_all(by_shape=True)
            self._choose_all(by_shape=True, guessing=True)
        if lost := [name for name in self._open() if not _may_lack(self._fields[name])]:
            # Only where most of the record is found does a field's absence mean anything.
            is_the_record = is_known or len(self._chosen) >= len(lost)
            gone = [name for name in lost if is_the_record and _has_no_trace(self._fields[name])]
            why = f"nothing on the page looks like {lost[0]}" if lost[0] in gone else self._problems[lost[0]]
            guesses = {
                name: self._guesses[name] for name in lost if name not in gone and self._guesses.get(name)
            }
            raise InsufficientEvidence(why, len(self._chosen), lost, gone, guesses)
        return self._chosen

    @property
    def doubts(self) -> list[str]:
        """Why a chosen reading is a guess; and which field may have moved with the others, unseen."""
        doubts: list[str] = []
        moved = sum(F.script_locator not in reading.features for reading in self._chosen.values())
        for name, field in self._fields.items():
            if name in self._chosen:
                doubts += filter(None, [doubt_about(field.profile, self._chosen[name], field.cases)])
            elif 2 * moved >= len(self._chosen) and not _has_words(field):
                doubts.append(f"{name} was not found, and may have moved as the other fields have")
        return doubts

    def _open(self) -> list[str]:
        return [name for name in self._fields if name not in self._chosen]

    def _choose_all(self, *, by_shape: bool, guessing: bool = False) -> None:
        """Choose for one field after another, for as long as a choice settles another."""
        for _ in range(2 * len(self._fields)):
            before = dict(self._chosen)
            for name in self._open():
                self._choose(name, by_shape, guessing)
            if self._chosen == before:
                return

    def _choose(self, name: str, by_shape: bool, guessing: bool) -> None:
        field = self._fields[name]
        left = [each for each in field.all if not self._is_taken(name, each)]
        try:
            reading = choose_reading(field.profile, left, by_shape=by_shape)
        except InsufficientEvidence as problem:
            self._problems[name], self._guesses[name] = str(problem), problem.guesses.get(name, [])
            return
        if not guessing and (doubt := doubt_about(field.profile, reading, field.cases)):
            self._problems[name], self._guesses[name] = doubt, reading.items[:1]
            return
        self._chosen[name] = reading
        for other, theirs in list(self._chosen.items()):
            if other != name and self._is_taken(other, theirs):
                del self._chosen[other]
                self._problems[other] = f"{other} cannot be told apart from {name}"
                self._fields[other].add_parts()

    def _is_taken(self, name: str, reading: Reading) -> bool:
        """Whether the reading is another field's, has that inside, or suits another open field better."""
        is_in_list = self._cases[0].is_record and F.remembered not in reading.features
        for other in self._fields:
            if not self._fields[other].profile.may_be_confused_with(self._fields[name].profile):
                continue
            if theirs := self._chosen.get(other):
                if reading.holds(theirs) if is_in_list else reading.values == theirs.values:
                    return True
                continue
            for theirs in self._fields[other].all[:1]:
                if theirs.values == reading.values and theirs.features.cost < reading.features.cost - FAINT:
                    return True
        return False

    def _has_telling_shapes(self, is_main: bool) -> bool:
        """Whether enough fields have a column that is shaped like them. One is enough for the main list."""
        count = 0
        for field in self._fields.values():
            is_alike = any(
                each.likeness >= _TELLING and F.not_shown not in each.features for each in field.all
            )
            count += is_alike and not field.profile.shape.is_amount
        return count >= (1 if is_main else max(2, min(3, len(self._fields))))


def _has_words(field: Readings) -> bool:
    """Whether the field's place has words such as "Sold out" in every case."""
    return all(map(says_none, column(field.profile.field, field.cases)))


def _has_no_trace(field: Readings) -> bool:
    """Whether nothing is named or shaped like the field, and its own locators find nothing."""
    if any(each.naming or F.remembered in each.features or each.likeness >= _TELLING for each in field.all):
        return False
    return not any(map(items_of, column(field.profile.field, field.cases)))


def _may_lack(field: Readings) -> bool:
    """Whether a lost field is a rare one of which these records show nothing, or has words in its place."""
    if _has_words(field):
        return True
    profile, had = field.profile, [case for case in field.cases if case.items]
    if not profile.field.rare or len(had) > 1:
        return False
    is_still_there = any(case.area.places(Target(case.items[0], profile.kind)) for case in had)
    return not is_still_there and not any(map(items_of, column(profile.field, field.cases)))
