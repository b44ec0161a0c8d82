"""Working out the filter, order and count by which an answer was picked from a list.

The evidence is the list itself, and the values and field names that the task has. No word of the task is interpreted.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...runtime.document import name_words
from ...runtime.runner import Row
from ..needs import Doubt
from ..prompt import counts_in, figures_in, has_text, may_want_all
from ..trace import Condition, Steps
from .conditions import holds
from .steps import in_words

_NO_CHANCE = 4  # records that are seldom in order by accident
_STATE_IT = (
    "Say how the answer is picked, with where, sort or top; for the whole list, give only_examples=true."
)


@dataclass(frozen=True, slots=True)
class Inferred:
    """Steps that give an answer. `doubt` says why others may be meant."""

    steps: Steps
    doubt: Doubt | None = None


def infer_steps(rows: Sequence[Row], picked: list[int], said: str, *, lone: bool = False) -> Inferred | None:
    """The steps that give just the rows at the places `picked`, in that order. None if none explains them.

    `said` is what the task says. A `lone` record is no sample of a list.
    """
    named, others = list(_named_conditions(rows, said)), list(_other_conditions(rows, said))
    if len(picked) == 1:  # Some yes or no sets nearly any one record apart.
        others = [condition for condition in others if not isinstance(condition.value, bool)]
    for where in [[], *([condition] for condition in named + others)]:
        if (left := _left(rows, where)) == sorted(picked) and (where or not lone):
            orders = [] if left == picked else _orders(rows, left, picked, said)
            return Inferred(_with_order(Steps(where=where), orders))
    for where in [*([condition] for condition in named), [], *([condition] for condition in others)]:
        if found := _first_few(rows, picked, said, where, lone=lone):
            return found
    # The answer may be only the start of the list, put in order.
    start = list(range(len(picked)))
    if sorted(picked) == start != picked and (orders := _orders(rows, start, picked, said)):
        is_meant = len(picked) >= _NO_CHANCE or _names_field(said, orders[0][0])
        return Inferred(_with_order(Steps(), orders)) if is_meant else None
    return None


def _left(rows: Sequence[Row], where: list[Condition]) -> list[int]:
    return [place for place, row in enumerate(rows) if all(holds(condition, row) for condition in where)]


def _with_order(steps: Steps, orders: list[tuple[str, bool]]) -> Steps:
    return steps.model_copy(update={"sort": orders[0][0], "descending": orders[0][1]}) if orders else steps


def _first_few(
    rows: Sequence[Row], picked: list[int], said: str, where: list[Condition], *, lone: bool
) -> Inferred | None:
    """The steps that keep the picked rows as the first of those that pass `where`, in the site's order or a field's."""
    left, count = _left(rows, where), len(picked)
    if not set(picked) <= set(left):
        return None
    steps, is_counted = Steps(where=where, top=count), lone or count in counts_in(said)
    orders = _orders(rows, left, picked, said)
    rivals = [_with_order(steps, [order]) for order in orders]
    if left[:count] == picked:
        if not is_counted:
            return None
        if not (orders and _names_field(said, orders[0][0])):
            rivals = _against_the_sites_order(rows, left, steps, rivals)
    if not rivals:
        return None
    if len(rivals) > 1:
        ways = " or ".join(repr(in_words(each)) for each in rivals[:3])
        return Inferred(rivals[0], Doubt("unclear", f"The answer may have been picked by {ways}.", _STATE_IT))
    if count > 1 and (not is_counted or (may_want_all(said) and not rivals[0].sort)):
        text = (
            f"The answer has {count} of {len(left)} records, which may be all that are wanted, or only some."
        )
        return Inferred(rivals[0], Doubt("incomplete", text, _STATE_IT))
    return Inferred(rivals[0])


def _against_the_sites_order(
    rows: Sequence[Row], left: list[int], first: Steps, ranks: list[Steps]
) -> list[Steps]:
    """The steps that may be meant for the first rows of a list, which some `ranks` put first too."""
    for rank in ranks:
        values = [value for place in left if (value := rows[place][rank.sort or ""]) is not None]
        if values == sorted(values, reverse=rank.descending):
            if isinstance(values[0], str):  # A list in order of time stays so, and its first page is enough.
                return [first]
            if len(values) >= _NO_CHANCE:
                return [rank]
    # Several records are not the first by chance.
    return ranks if ranks and (first.top or 0) > 1 else [first, *ranks]


def _orders(rows: Sequence[Row], places: list[int], picked: list[int], said: str) -> list[tuple[str, bool]]:
    """The fields that put `picked` first among `places`, and whether descending. Any that the task names win."""
    found: list[tuple[str, bool]] = []
    for name in rows[0]:
        values = {place: rows[place][name] for place in places if rows[place][name] is not None}
        if all(map(_has_an_order, values.values())) and len(set(values.values())) > 1:
            for descending in (False, True):
                if sorted(values, key=values.__getitem__, reverse=descending)[: len(picked)] == picked:
                    found.append((name, descending))
    return [order for order in found if _names_field(said, order[0])] or found


def _has_an_order(value: object) -> bool:
    return type(value) in (int, float) or bool(re.match(r"\d{4}-\d\d-\d\d", str(value)))


def _names_field(said: str, name: str) -> bool:
    return has_text(said, " ".join(name_words(name)))


def _named_conditions(rows: Sequence[Row], said: str) -> Iterator[Condition]:
    """Those on a text that the task has, and on a yes or no whose name it has."""
    for name in rows[0]:
        values = [row[name] for row in rows if row[name] is not None]
        if set(map(type, values)) == {bool} and _names_field(said, name):
            yield from (Condition(field=name, operator="==", value=value) for value in (True, False))
        texts = dict.fromkeys(value for value in values if isinstance(value, str))
        yield from (
            Condition(field=name, operator="==", value=t) for t in texts if len(t) > 1 and has_text(said, t)
        )


def _other_conditions(rows: Sequence[Row], said: str) -> Iterator[Condition]:
    """Bounds at the task's figures, and any yes or no."""
    figures = [int(figure) if figure == int(figure) else figure for figure in sorted(figures_in(said))]
    signs = ("<=", ">=", "<", ">") if re.search("[<>]=|[≤≥]", said) else ("<", ">", "<=", ">=")
    for name in rows[0]:
        types: set[type] = {type(row[name]) for row in rows if row[name] is not None}
        if types == {bool}:
            yield from (Condition(field=name, operator="==", value=value) for value in (True, False))
        elif types and types <= {int, float}:
            yield from (Condition(field=name, operator=sign, value=n) for sign in signs for n in figures)
