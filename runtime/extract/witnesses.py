"""Turns several locators' readings of one field into one value, or into a doubt."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ..readers import comparison_key, is_amount, is_cut_from, is_near_duplicate, is_price

DISAGREES = "reads differently in different places"


@dataclass(frozen=True)
class Doubt:
    """Stands in for a value that cannot be trusted. `why` completes "FIELD ..."."""

    why: str


@dataclass(frozen=True)
class Absent(Doubt):
    """The page shows no value. `words` are what it has in the value's place."""

    words: str | None = None


def is_value(read: object) -> bool:
    """Whether what was read for a field is a value: neither null nor a doubt."""
    return read is not None and not isinstance(read, Doubt)


def is_whole(read: Iterable[object]) -> bool:
    """Whether each field of a record has a value."""
    return all(map(is_value, read))


def is_exact(value: object) -> bool:
    """Whether all witnesses must agree on the value: a price, a figure that is no long code, or a yes or no."""
    if isinstance(value, str):
        return is_price(value) or (is_amount(value) and not re.search(r"\d{7}", value))
    return not isinstance(value, tuple)


def agreed(readings: list[list[Any]], struck_out: Callable[[], list[Any]]) -> Any:
    """The field's value, None if no locator found any, or a `Doubt`.

    `readings` has each locator's values, best locator first. `struck_out` gives the values that the page strikes out.
    """
    if not any(readings):
        return None
    # Beside a witness's clean value, its other matches are something else, such as "Save $90".
    if readings[0]:
        readings = [readings[0], *(_clean(reading) or reading for reading in readings[1:])]
    values = [value for reading in readings for value in _clean(reading)]
    exact = any(map(is_exact, values))
    if doubt := _decisive_doubt(readings, is_figure=exact and not isinstance(values[0], bool)):
        return doubt
    old = set(map(comparison_key, struck_out())) if exact else set[object]()
    if not old and values.count(values[0]) == len(values):
        return values[0]
    # Markup that still gives the struck-out price has fallen behind what the page shows.
    votes = [vote for reading in readings if (vote := _by_key(_clean(reading), without=old))]
    if not votes:
        return Doubt(f"is {values[0]!r}, which the page strikes out")
    return _winner(votes, values, exact=exact)


def _clean(reading: list[Any]) -> list[Any]:
    return [value for value in reading if not isinstance(value, Doubt)]


def _decisive_doubt(readings: list[list[Any]], *, is_figure: bool) -> Doubt | None:
    """The first doubt, if the field is a figure or the best locator that found anything has nothing else."""
    doubts = [value for reading in readings for value in reading if isinstance(value, Doubt)]
    if not doubts or not (is_figure or not _clean(next(filter(None, readings)))):
        return None
    if any(map(_clean, readings)):
        return Doubt(doubts[0].why)
    return next((doubt for doubt in doubts if not isinstance(doubt, Absent)), doubts[0])


def _by_key(values: list[Any], without: set[object]) -> dict[object, Any]:
    """The distinct values, each in its first spelling."""
    return {key: value for value in reversed(values) if (key := comparison_key(value)) not in without}


def _winner(votes: list[dict[object, Any]], values: list[Any], *, exact: bool) -> Any:
    """The value of the best locator that has only one, if all the others have it too; for a text, most of them."""
    clear = next((vote for vote in votes if len(vote) == 1), None)
    if clear is None:
        return Doubt(f"has several values ({_listed(values)})")
    [(key, value)] = clear.items()
    dissent = [vote for vote in votes if key not in vote and (exact or not _has_a_copy(vote, value))]
    if dissent and (exact or 2 * len(dissent) >= len(votes)):
        return Doubt(f"{DISAGREES} ({_listed(values)})")
    return _uncut(value, values) or next(vote[key] for vote in votes if key in vote)


def _has_a_copy(vote: dict[object, Any], value: Any) -> bool:
    return any(is_near_duplicate(value, other) for other in vote.values())


def _uncut(value: Any, values: list[Any]) -> str | None:
    """The longest text that the value was cut from, if it ends in an ellipsis."""
    if not isinstance(value, str):
        return None
    return max((v for v in values if isinstance(v, str) and is_cut_from(value, v)), key=len, default=None)


def _listed(values: list[Any]) -> str:
    return ", ".join(f"{value!r:.60}" for value in list(dict.fromkeys(values))[:3])
