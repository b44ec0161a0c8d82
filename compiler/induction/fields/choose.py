"""Choosing how a field is read."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ....runtime.document import Document, name_likeness, per_page
from ....runtime.extract import Field
from ....runtime.locators import Embedded, Label, Locator, Nth, Path
from ....runtime.readers import Raw, comparison_key, is_near_duplicate
from ...ground import Kind
from ..features import TIE, F, Features
from ..ranker import Ranking, rank, ranked
from .alternatives import alternatives
from .build import build_field
from .cases import Case, FieldSpec
from .coincidences import why_by_chance
from .cross_check import cross_checked
from .hints import Hint, pinned_readings
from .mappings import mapped
from .markup_strings import cases_inside, field_inside, string_holding
from .sales import former_price_alone, with_prices_to_pay
from .search import Search
from .shown_words import shown_words, with_its_button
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
    other_label: Label | None = None  # has the same values, and fits as well as the field's own


def choose_field(
    name: str,
    cases: Sequence[Case],
    choices: Sequence[Raw] = (),
    *,
    hasty: bool = False,
    certain: bool = False,
    keep_rival: bool = False,
    taken: Sequence[Locator] = (),
) -> Chosen | None:
    """The best way to read the field, or None if none gives every example.

    A `hasty` one may lack witnesses. Examples that are `certain` to be in their scopes need no name that fits.
    With `keep_rival`, a close rival stays as the only witness, so that a record on which they differ is withheld.
    `taken` are the locators of the record's earlier fields.
    """
    if expression := string_holding(cases):
        inner = choose_field(name, cases_inside(expression, cases), choices, hasty=hasty, certain=True)
        if inner:
            return replace(inner, field=field_inside(expression, inner.field))
    if (trial := _trial_of(name, cases, certain, taken)) is None or former_price_alone(trial):
        return None
    if (ranking := _ranking(trial, choices, hasty)) is None:
        return None
    if not hasty and (with_sales := with_prices_to_pay(trial, ranking.best)):
        wider = Trial(with_sales, trial.spec, certain=certain)
        if wider_ranking := _ranking(wider, choices, hasty):
            trial, ranking = wider, wider_ranking
    best = ranking.best
    rivals = [rival for rival in ranking.rivals if not _is_outweighed(rival, best)]
    if words := shown_words(trial, best, ranking.ordered):
        best, rivals = words, []
    kept = [rival for rival in rivals if keep_rival and _is_undecided(best, rival)][:1]
    witnesses = kept or witnesses_for(trial, best, ranking.ordered)
    field = build_field(
        trial, best, with_its_button(best, ranking.ordered, witnesses) if words else witnesses
    )
    others = dict.fromkeys(rival.values for rival in rivals)
    return Chosen(
        field, best.features, best.is_counted, best.values, tuple(others), _other_label(best, ranking.ordered)
    )


def _other_label(best: Reading, ordered: list[Reading]) -> Label | None:
    if not isinstance(best.locator, Label):
        return None
    for each in ordered:
        is_as_good = each.cost <= best.cost + TIE and each.values == best.values and each.place != best.place
        if is_as_good and isinstance(each.locator, Label) and each.locator.text != best.locator.text:
            return each.locator
    return None


def choose_pinned(name: str, cases: Sequence[Case], hint: Hint) -> Chosen | None:
    """The best way to read the field where a reviewer says it is, if one gives every example.

    It has no witness, since any other place may be the one that the reviewer has turned down.
    """
    if hint.pinned is None or (trial := _trial_of(name, cases, certain=True)) is None:
        return None
    for best in best_first(pinned_readings(trial, hint.pinned, hint.allowed))[:1]:
        return Chosen(build_field(trial, best, []), best.features, best.is_counted, best.values, ())
    return None


def _is_outweighed(rival: Reading, best: Reading) -> bool:
    """Whether only the best bears the field's whole name, or is all of a shown text where the rival is a piece of an
    address; or only the rival is the same on several other pages.
    """
    if best.features.amount(F.like_name) >= 1 > rival.features.amount(F.like_name):
        return True
    if best.locator.is_shown and not best.locator.chain and _is_cut_from_an_address(rival.locator):
        return True
    return rival.features.amount(F.constant) > 1 and F.constant not in best.features


def _is_cut_from_an_address(locator: Locator) -> bool:
    return bool(locator.chain) and getattr(locator, "attr", None) in ("href", "src")


def _is_undecided(best: Reading, rival: Reading) -> bool:
    """Whether they give different values, and the rival is more than a second choice for cutting the same text."""
    pairs = (pair for pair in zip(best.values, rival.values, strict=True) if None not in pair)
    differ = any(not is_near_duplicate(a, b) and comparison_key(a) != comparison_key(b) for a, b in pairs)
    is_another_reading = rival.place != best.place or rival.locator == best.locator  # with another reader
    return differ and F.any_doubt not in rival.features and (is_another_reading or rival.cost <= best.cost)


def why_refused(name: str, cases: Sequence[Case]) -> str | None:
    """Why a field that has no reading was not learned from the places that have its value, and how to go on."""
    are_plain = all(isinstance(item, str | int | float) for case in cases for item in case.items)
    if not are_plain or (trial := _trial_of(name, cases, certain=False)) is None:
        return None
    if sale := former_price_alone(trial):
        return (
            f"{sale.former} is a former price, and the one to pay is {sale.live}. Give that instead, "
            f"or give both, such as {name} and old_{name}."
        )
    return why_by_chance(trial)


def _trial_of(name: str, cases: Sequence[Case], certain: bool, taken: Sequence[Locator] = ()) -> Trial | None:
    if (kind := _kind_of(cases)) is None:
        return None
    spec = FieldSpec(name, kind, any(isinstance(case.value, list) for case in cases), tuple(taken))
    return Trial(cases, spec, certain=certain)


def _ranking(trial: Trial, choices: Sequence[Raw], hasty: bool) -> Ranking[Reading] | None:
    """The readings that fit. A trace is compiled again after each fetch, and most of its trials recur."""
    known = _rankings(trial.cases[0].page)
    key = (
        trial.spec,
        trial.is_weak,
        trial.is_small,
        repr(choices),
        hasty,
        *(case.key for case in trial.cases),
    )
    if key not in known:
        fitting = cross_checked(trial, best_first(_fitting(trial, choices, hasty)))
        fitting = _without_other_fields_places(trial, fitting)
        # The trial is kept with it, so that no other scope gets the id of one of these.
        known[key] = trial, rank(fitting, differ=lambda best, other: not agree(best, other))
    return known[key][1]


@per_page
def _rankings(page: Document) -> dict[object, tuple[Trial, Ranking[Reading] | None]]:
    return {}


def _without_other_fields_places(trial: Trial, readings: list[Reading]) -> list[Reading]:
    """The readings, less those of shown texts in a part that bears another field's name, unless the best is there.

    The name under a topic's "last post" is its author's only until someone replies.
    """

    def places_of(name: str) -> set[object]:
        return {place for place, locator in shown if name_likeness(name, locator) == 1}

    shown = [(reading.place, str(reading.locator)) for reading in readings if reading.locator.is_shown]
    if not shown or not (best := ranked(readings)[0]).locator.is_shown:
        return readings
    theirs = set[object]()
    for places in map(places_of, trial.cases[trial.filled[0]].others):
        if best.place not in places:
            theirs |= places
    theirs -= places_of(trial.spec.name)
    return [reading for reading in readings if reading.place not in theirs]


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
        if all(len(targets) < 2 for targets in trial.targets):  # One item today is not the first item.
            fitting = [reading for reading in fitting if not _picks_an_item(reading)] or fitting
        return fitting + alternatives(trial, tried, _lowest_cost(fitting))
    if (kind != "date" and not fitting) or (kind == "boolean" and _lowest_cost(fitting) > F.position.cost):
        fitting += mapped(trial, choices)
    fitting += alternatives(trial, tried, _lowest_cost(fitting))
    return fitting or from_pieces(trial)


def _picks_an_item(reading: Reading) -> bool:
    """Whether it ends by taking one of a list's items."""
    locator = reading.locator
    if isinstance(locator, Embedded | Path) and re.search(r"\[-?\d+]\Z", locator.expression):
        return True
    return any(isinstance(step, Nth) for step in locator.chain)


def _lowest_cost(readings: list[Reading]) -> float:
    return min((reading.cost for reading in readings), default=math.inf)


def _apart_from_twins(trial: Trial, readings: list[Reading]) -> list[Reading]:
    """Where two fields are equal by chance, each takes the place that bears its name, and leaves the other's."""

    def places_of(names: Collection[str]) -> set[object]:
        return {r.place for r in readings if any(name_likeness(each, str(r.locator)) == 1 for each in names)}

    if not trial.twins:
        return readings
    own, theirs = places_of([trial.spec.name]), places_of(trial.twins)
    if (
        not own and len({reading.place for reading in readings}) == 1
    ):  # A wider scope may have a place for each.
        return [reading.plus(F.shared_place) for reading in readings]
    theirs |= {reading.place for reading in readings if reading.locator in trial.spec.taken}
    return [r.plus(F.other_name.when(r.place not in own and (own or r.place in theirs))) for r in readings]
