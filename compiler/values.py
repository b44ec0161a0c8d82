"""Walking, sampling and trimming the plain data of examples and answers."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar, cast

from ..runtime.clipping import clipped
from ..runtime.lexicon.identifiers import POSITION_NAMES

T = TypeVar("T")


def scalars_of(value: Any, name: str = "") -> list[tuple[str, Any]]:
    """Every text, number and boolean in the data, with its dotted field name."""
    if isinstance(value, dict):
        fields = cast("dict[str, Any]", value).items()
        return [pair for key, inner in fields for pair in scalars_of(inner, f"{name}.{key}" if name else key)]
    if isinstance(value, list):
        return [pair for item in cast("list[Any]", value) for pair in scalars_of(item, name)]
    return [(name, value)] if isinstance(value, str | int | float) and value != "" else []


def literal_values(data: Any) -> list[Any]:
    """The texts and numbers in the data, but for true, false and positions, which a page need not spell out."""
    pairs = scalars_of(data)
    return [value for name, value in pairs if not isinstance(value, bool) and not _is_a_position(name, value)]


def _is_a_position(name: str, value: object) -> bool:
    is_named = name.casefold() in POSITION_NAMES or re.search(r"[_.](?:rank|position)\Z", name) is not None
    return type(value) is int and value >= 0 and is_named


def position_fields(rows: Sequence[dict[str, Any]]) -> set[str]:
    """The fields that may only count these records: they are named so, and no two records have the same figure."""
    names = (name for row in rows[:1] for name in row if all(_is_a_position(name, r.get(name)) for r in rows))
    return {name for name in names if len({row[name] for row in rows}) == len(rows) and len(rows[0]) > 1}


def without_positions(data: Any) -> Any:
    """A copy of the data in which the lists of several records lack the fields that count them, one by one."""
    if isinstance(data, dict):
        return {name: without_positions(value) for name, value in cast("dict[str, Any]", data).items()}
    rows = cast("list[Any]", data) if isinstance(data, list) else []
    if len(rows) < 2 or not all(isinstance(row, dict) for row in rows):
        return cast("Any", data)
    pairs = list(pairwise(rows))
    counting = {name for name in position_fields(rows) if all(a[name] + 1 == b[name] for a, b in pairs)}
    return without_fields(rows, counting)


def shown(value: object, longest: int = 100) -> str:
    """A value as a message quotes it. A long one is cut short."""
    if isinstance(value, str):
        return repr(clipped(value, longest))
    return clipped(json.dumps(value, ensure_ascii=False, default=str), longest)


def rows_of(expected: Any) -> list[dict[str, Any]]:
    """An example as a list of records, whether it is one record or several."""
    return cast("list[dict[str, Any]]", expected if isinstance(expected, list) else [expected])


def is_records(data: Any) -> bool:
    return isinstance(data, list) and any(isinstance(item, dict) for item in cast("list[Any]", data))


def without_fields(data: Any, names: set[str], path: str = "") -> Any:
    """A copy of the data that lacks these fields, each given by its own name or its dotted one."""
    if isinstance(data, list):
        return [without_fields(item, names, path) for item in cast("list[Any]", data)]
    if not isinstance(data, dict):
        return data
    return {
        name: without_fields(value, names, f"{path}{name}.")
        for name, value in cast("dict[str, Any]", data).items()
        if name not in names and path + name not in names
    }


def spread(items: Sequence[T], count: int) -> list[T]:
    """Up to `count` of the items: the first three, the last, and the rest evenly."""
    if len(items) <= count:
        return list(items)
    places = {0, 1, 2, *(round(step * (len(items) - 1) / (count - 3)) for step in range(1, count - 2))}
    return [items[place] for place in sorted(places)]
