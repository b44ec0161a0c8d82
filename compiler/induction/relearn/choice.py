"""Choosing among a field's readings. A wrong heal is far worse than none, so a choice needs evidence and a lead."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ....runtime.document import words_in
from ....runtime.locators import Column, Filled
from ...ground import Target, area_of
from ..features import FAINT, SLIGHT, TIE, F
from ..ranker import Candidate, rank
from .field_profile import FieldProfile, key_of
from .names import likeness, name_of
from .proof import speaks_for_itself
from .reading import Reading

_LEAD = SLIGHT + FAINT
_LEAD_IN_SHAPE = 2 * TIE  # of one column over another, once the list is known
_LEAST_LIKENESS = 0.45  # below which a reading is not the field, even if it is the only one left
_WELL_NAMED = 0.5


class InsufficientEvidence(Exception):
    """The new page does not show clearly enough where the data is. The message says what is lacking.

    `found` counts the fields that were clear, since the attempt that got furthest explains most. `fields` are
    those that were not, and `gone` those of them of which the page has no trace. `guesses` has values that may
    be theirs.
    """

    def __init__(
        self, message: str, found: int = 0, fields: Sequence[str] = (), gone: Sequence[str] = (),
        guesses: Mapping[str, list[Any]] | None = None,
    ) -> None:  # fmt: skip
        super().__init__(message)
        self.found, self.fields, self.gone, self.guesses = found, fields, gone, dict(guesses or {})


def choose_reading(profile: FieldProfile, readings: Sequence[Reading], *, by_shape: bool) -> Reading:
    """The reading that is most likely the field. Raises `InsufficientEvidence`.

    `by_shape`: the other fields have their readings, so one that only looks like this field may be taken.
    """
    possible = [reading for reading in readings if not _is_something_else(profile, reading)]
    if profile.field.many:
        possible = [each for each in possible if not any(_runs_together(each, other) for other in possible)]
    is_column = by_shape and not profile.shape.is_amount and any(len(each.values) > 1 for each in possible)
    if not (ranking := rank(possible, _is_rival, _LEAD_IN_SHAPE if is_column else _LEAD)):
        raise InsufficientEvidence(f"nothing on the page looks like {profile.name}")
    best = ranking.best
    is_alike = best.likeness >= _LEAST_LIKENESS and best.features.cost < 0
    if not speaks_for_itself(best) and not (by_shape and is_alike):
        why = f"{profile.name} may be {best.sample}, but too little says so"
        raise InsufficientEvidence(why, guesses={profile.name: best.items[:1]})
    if rivals := ranking.rivals or [other for other in readings if _casts_doubt(profile, other, best)]:
        raise _undecided(profile, best, rivals[0])
    _check_is_whole(profile, best)
    agreeing = [each for each in possible if speaks_for_itself(each) and not each.contradicts(best)]
    return (
        best if profile.may_be_missing else min([best, *agreeing], key=lambda each: each.values.count(None))
    )


def _runs_together(reading: Reading, other: Reading) -> bool:
    """Whether it gives as one item what the other reads from several links."""
    if len(reading.items) != 1 or len(other.items) < 2 or not any(map(_reads_links, other.candidates)):
        return False
    return words_in(str(reading.items[0])) == words_in(" ".join(map(str, other.items)))


def _reads_links(candidate: Candidate) -> bool:
    selector = getattr(candidate.locator, "selector", None) or ""
    return not candidate.locator.chain and re.search(r"(?:\A| )(?:a\b|\[rel)\S*\Z", selector) is not None


def _is_rival(best: Reading, other: Reading) -> bool:
    """Whether the other reading gives something else than the best one, or than the text around that."""
    if not best.contradicts(other):
        return False
    around = " ".join(map(str, other.items))
    has_it_inside = all(isinstance(item, str) and item in around for item in best.items)
    is_as_apt = best.features < other.features and (
        best.naming >= other.naming or best.likeness > other.likeness
    )
    return not (has_it_inside and len(other.items) <= len(best.items) and is_as_apt)


def _is_something_else(profile: FieldProfile, reading: Reading) -> bool:
    """Whether it is the site's name; or its label held another value on the old pages; or, for an amount, that
    label is unlike the field's names.
    """
    if reading.items and all(map(profile.is_the_sites_name, reading.items)):
        return True
    if F.remembered in reading.features or reading.naming >= _WELL_NAMED or not reading.labels:
        return False
    if any(map(profile.gave_another_value, reading.labels)):
        return True
    is_named = any(likeness(name_of(label), profile.names) for label in reading.labels)
    return profile.shape.is_amount and not is_named


def _casts_doubt(profile: FieldProfile, other: Reading, best: Reading) -> bool:
    """Whether a reading that is no close rival still leaves the best one in doubt."""
    if not _is_something_else(profile, other):
        return _may_replace(profile, other, best)
    # A column whose other cells are not the field says nothing of a new cell in it.
    return F.remembered not in best.features and not _headers(best).isdisjoint(_headers(other))


def _headers(reading: Reading) -> set[str]:
    """The headers of the table's columns, if it reads one cell."""
    return {label.header for label in reading.labels if isinstance(label, Column) and label.row}


def _may_replace(profile: FieldProfile, other: Reading, best: Reading) -> bool:
    """Whether a figure that is new on the page may be the value, and the remembered one a leftover."""
    is_well_named = best.naming >= _WELL_NAMED and best.naming > other.naming
    if not profile.shape.is_figure or F.remembered not in best.features or is_well_named:
        return False
    if not other.is_shown or other.likeness < _LEAST_LIKENESS or other.holds(best):
        return False
    pairs = zip(other.values, best.values, strict=True)
    differing = [Target(value, profile.kind) for value, own in pairs if value not in (None, own)]
    old_pages = {area_of(case.page, case.page.root) for case in profile.cases}
    return 2 * sum(not any(area.places(each) for area in old_pages) for each in differing) > len(differing)


def _check_is_whole(profile: FieldProfile, best: Reading) -> None:
    """Raise if it is an amount or a yes or no that only the markup has, or may be one piece of the value."""
    name, sample, old = profile.name, best.sample, profile.field.locators[0]
    if (profile.shape.is_amount or profile.kind == "boolean") and F.not_shown in best.features:
        raise InsufficientEvidence(f"{name} is {sample} in the markup, and the page does not show that")
    is_proved = F.remembered in best.features or any(each.locator == old for each in best.candidates)
    if isinstance(old, Filled) and not is_proved:
        raise InsufficientEvidence(f"{name} was put together from pieces, and {sample} may be only one")


def _undecided(profile: FieldProfile, one: Reading, other: Reading) -> InsufficientEvidence:
    pairs = zip(one.values, other.values, strict=True)
    differing = ((a, b) for a, b in pairs if None not in (a, b) and key_of(a) != key_of(b))
    ours, theirs = next(differing, (one.items[0], other.items[0]))
    why = f"{profile.name} could be {ours!r:.60} or {theirs!r:.60}"
    return InsufficientEvidence(why, guesses={profile.name: [ours, theirs]})
