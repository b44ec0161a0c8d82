"""The records of a list in which a field's reading finds nothing: they may be of a second layout, such as a sale's."""

from collections.abc import Sequence
from typing import Any

from ....runtime.extract import Doubt, is_value
from ...ground import Target
from ...values import spread
from ..fields import Case, is_weak
from .choice import InsufficientEvidence, choose_reading
from .field_profile import FieldProfile, column, says_none
from .proof import doubt_about
from .reading import Reading
from .readings import Readings

_SAMPLE = 8
_MORE_OFTEN = 0.3  # by the share of the records


def fill_gaps(
    profile: FieldProfile,
    profiles: Sequence[FieldProfile],
    cases: Sequence[Case],
    columns: dict[str, list[Any]],
) -> list[str]:
    """Enter the field's values in the gaps of its column, and give the doubts about that.

    Each case's value is its last good one. Raises `InsufficientEvidence` if that is on show and is not found.
    """
    values = columns[profile.name]
    if all(map(is_value, values)):
        return []
    records = [place for place in range(len(cases)) if _is_a_record(place, profile.name, columns)]
    gaps = [place for place in records if _is_gap(profile, values[place], cases[place])]
    doubts = _fill(profile, profiles, cases, columns, gaps) if 0 < len(gaps) < len(records) else []
    for place in gaps:
        if isinstance(values[place], Doubt | None) and _shows_its_last_value(profile, cases[place]):
            raise InsufficientEvidence(
                f"a record still shows {cases[place].items[0]!r:.60} as its {profile.name}, and no rule finds that",
                len(profiles), [profile.name],
            )  # fmt: skip
    # A record that lacked it before may lack it again.
    lacking = [place for place in records if values[place] is None and cases[place].value is not None]
    usual = profile.lacking + _MORE_OFTEN if profile.may_be_missing else 0
    if (
        not profile.field.rare
        and len(lacking) > usual * len(records)
        and values != column(profile.field, cases)
    ):
        doubts.append(f"{profile.name} is not found in {len(lacking)} of {len(records)} records")
    return doubts


def _is_a_record(place: int, name: str, columns: dict[str, list[Any]]) -> bool:
    """Whether half of the other fields are there."""
    others = [column[place] for other, column in columns.items() if other != name]
    return bool(others) and 2 * sum(not isinstance(value, Doubt | None) for value in others) >= len(others)


def _is_gap(profile: FieldProfile, value: Any, case: Case) -> bool:
    if value is None:
        return not profile.may_be_missing or bool(case.items)
    return isinstance(value, Doubt) and not says_none(value)


def _fill(
    profile: FieldProfile, profiles: Sequence[FieldProfile], cases: Sequence[Case], columns: dict[str, list[Any]],
    gaps: list[int],
) -> list[str]:  # fmt: skip
    some = spread(gaps, _SAMPLE)
    own = [cases[place] for place in some]
    others = [each for each in profiles if each.may_be_confused_with(profile) and each.name in columns]
    taken = [Reading([columns[other.name][place] for place in some]) for other in others]
    free = [each for each in Readings(profile, profiles, own).all if not any(map(each.holds, taken))]
    try:
        reading = choose_reading(profile, free, by_shape=not profile.may_be_missing)
    except InsufficientEvidence:
        return []
    for place, value in zip(gaps, reading.on(profile, [cases[place] for place in gaps]), strict=True):
        if not isinstance(value, Doubt | None):
            columns[profile.name][place] = value
    # A few records have no form of their own, so they are judged as one.
    return list(filter(None, [doubt_about(profile, reading, own[:1])]))


def _shows_its_last_value(profile: FieldProfile, case: Case) -> bool:
    """Whether a text that is no figure is still there. A figure may be left over, as a former price is."""
    if not case.items or is_weak(case.items[0]) or profile.shape.is_amount:
        return False
    return bool(case.area.places(Target(case.items[0], profile.kind)))
