"""A person's word on a field: its value in one record, as the page has it now."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....runtime import Row
from ....runtime.document import items_of
from ....runtime.extract import Doubt
from ...ground import is_same
from ...values import spread
from ..fields import UNKNOWN, Case, choose_field
from .choice import InsufficientEvidence
from .field_profile import FieldProfile, choices_in, column

_SAMPLE = 12


def inner_answers(answers: Sequence[Row], name: str) -> list[Row]:
    """What the answers say of the fields inside this member, which they name as `member.field`."""
    prefix = f"{name}."
    inner = [{key.removeprefix(prefix): row[key] for key in row if key.startswith(prefix)} for row in answers]
    return [row for row in inner if row]


def is_gone(name: str, answers: Sequence[Row]) -> bool:
    """Whether an answer says that the field has no value, and names no record."""
    return any(name in row and all(value is None for value in row.values()) for row in answers)


def places_of(
    answers: Sequence[Row], profiles: Sequence[FieldProfile], cases: Sequence[Case]
) -> dict[int, Row]:
    """Each answer by the place of its case: that with most of its values, and of those, one that was not read."""
    unread = [0] * len(cases)
    for profile in profiles:
        for place, value in enumerate(column(profile.field, cases)):
            unread[place] += isinstance(value, Doubt | None)
    found: dict[int, Row] = {}
    for row in answers:
        values = [
            item for value in row.values() for item in items_of(value) if not isinstance(item, bool | None)
        ]
        counts = [sum(map(case.area.has, values)) for case in cases]
        is_in_a_list = cases[0].is_record and len(cases) > 1
        if is_in_a_list and not max(counts) and any(value is not None for value in row.values()):
            problem = (
                f"no record has {values[0]!r:.60}"
                if values
                else "a yes or no needs its record's name beside it"
            )
            raise InsufficientEvidence(problem, fields=list(row))
        place = max(range(len(cases)), key=lambda place: (counts[place], unread[place]))
        found[place] = found.get(place, {}) | row
    return found


def answered_column(profile: FieldProfile, cases: Sequence[Case], answers: dict[int, Row]) -> list[Any]:
    """The field's value in each case, by a rule that gives the answers. Raises `InsufficientEvidence`.

    What the script reads stands, unless no rule gives both that and the answers.
    """
    name, old = profile.name, column(profile.field, cases)
    given = {place: row[name] for place, row in answers.items() if name in row}
    clear = {place: value for place, value in enumerate(old) if not isinstance(value, Doubt | None)}
    if all(value is None for value in given.values()):
        return [None if place in given else value for place, value in enumerate(old)]
    is_right = all(
        place in clear and is_same(given[place], clear[place], cases[place].page) for place in given
    )
    if is_right and len(clear) == len(cases):
        return old
    for values in (clear | given, given):
        unread = [place for place in range(len(cases)) if place not in values]
        places = dict.fromkeys([*given, *spread(list(values), _SAMPLE), *spread(unread, _SAMPLE)])
        examples = [replace(cases[place], value=values.get(place, UNKNOWN)) for place in places]
        if chosen := choose_field(name, examples, choices_in(profile.field)):
            return column(chosen.field, cases)
    raise InsufficientEvidence(_why_not(name, cases, given), fields=[name])


def _why_not(name: str, cases: Sequence[Case], given: dict[int, Any]) -> str:
    for place, value in given.items():
        for item in items_of(value):
            if not isinstance(item, bool | None) and not cases[place].area.has(item):
                return f"{name}={item!r:.60} is not on {cases[place].page.url}"
    return f"no rule was found that gives this {name}, and would not give it by chance"
