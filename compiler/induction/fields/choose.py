"""Choosing how a field is read."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ....runtime.document import name_likeness
from ....runtime.extract import Field
from ....runtime.readers import Raw
from ...ground import Kind
from ..features import F, Features
from ..ranker import rank
from .alternatives import alternatives
from .build import build_field
from .cases import Case, FieldSpec
from .cross_check import cross_checked
from .mappings import mapped
from .search import Search
from .templates import from_pieces
from .trial import Reading, Trial, best_first
from .witnesses import agree, witnesses_for


@dataclass(frozen=True, slots=True)
class Chosen:
    """`values` is what the field gives for each case; `rivals` what readings nearly as good give instead."""

    field: Field
    features: Features
    picks_one: bool  # of several that look alike
    values: tuple[Any, ...]
    rivals: tuple[tuple[Any, ...], ...]


def choose_field(
    name: str, cases: Sequence[Case], choices: Sequence[Raw] = (), *, hasty: bool = False
) -> Chosen | None:
    """The best way to read the field, or None if none gives every example. A `hasty` one may lack witnesses."""
    if (kind := _kind_of(cases)) is None:
        return None
    trial = Trial(cases, FieldSpec(name, kind, many=any(isinstance(case.value, list) for case in cases)))
    fitting = cross_checked(trial, best_first(_fitting(trial, choices, hasty)))
    if (ranking := rank(fitting, differ=lambda best, other: not agree(best, other))) is None:
        return None
    best = ranking.best
    field = build_field(trial, best, witnesses_for(trial, best, ranking.ordered))
    rivals = dict.fromkeys(rival.values for rival in ranking.rivals)
    return Chosen(field, best.features, best.is_counted, best.values, tuple(rivals))


def _kind_of(cases: Sequence[Case]) -> Kind | None:
    kinds = Counter[Kind](case.area.kind_of(case.items[0]) for case in cases if case.items)
    if not kinds:
        return None
    # An address is a link, and an ISO date a date, even where one example's place does not show it.
    kind: Kind = "link" if "link" in kinds else "date" if "date" in kinds else kinds.most_common(1)[0][0]
    return kind if all(_is_of_kind(item, kind) for case in cases for item in case.items) else "text"


def _is_of_kind(value: Raw, kind: Kind) -> bool:
    if kind in ("number", "boolean"):
        return not isinstance(value, str) and isinstance(value, bool) == (kind == "boolean")
    return isinstance(value, str) and (kind != "date" or bool(re.match(r"\d{4}-\d\d-\d\d", value)))


def _fitting(trial: Trial, choices: Sequence[Raw], hasty: bool) -> list[Reading]:
    """The readings that give every example. The less direct kinds are tried where the direct ones fail."""
    kind = trial.spec.kind
    tried = _apart_from_twins(trial, Search(trial, hasty).run())
    fitting = [reading for reading in tried if reading.fits]
    if trial.spec.many:
        return fitting + alternatives(trial, tried, _lowest_cost(fitting))
    if (kind != "date" and not fitting) or (kind == "boolean" and _lowest_cost(fitting) > F.position.cost):
        fitting += mapped(trial, choices)
    fitting += alternatives(trial, tried, _lowest_cost(fitting))
    return fitting or from_pieces(trial)


def _lowest_cost(readings: list[Reading]) -> float:
    return min((reading.cost for reading in readings), default=math.inf)


def _apart_from_twins(trial: Trial, readings: list[Reading]) -> list[Reading]:
    """Where two fields are equal by chance, each takes the place that bears its name, and leaves the other's."""

    def places_of(names: Collection[str]) -> set[object]:
        return {r.place for r in readings if any(name_likeness(each, str(r.locator)) == 1 for each in names)}

    if not trial.twins:
        return readings
    own, theirs = places_of([trial.spec.name]), places_of(trial.twins)
    return [r.plus(F.other_name.when(r.place not in own and (own or r.place in theirs))) for r in readings]
