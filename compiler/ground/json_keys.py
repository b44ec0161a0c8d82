"""The way to a value in JSON: its keys, and the steps into an object's entries or a string's own JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any, cast

from ...runtime.document import entries_of, json_of
from ...runtime.random_text import is_hash

Keys = tuple[str | int, ...]

ENTRIES, FROM_JSON = "entries(@)", "from_json(@)"
FUNCTIONS = {ENTRIES: entries_of, FROM_JSON: json_of}

_DEEPEST = 8  # of an object whose keys are data


def value_at(holder: Any, key: str | int) -> Any:
    function = FUNCTIONS.get(str(key))
    return holder[key] if function is None else function(holder)


def member(key: str) -> str:
    """The key as JMESPath spells it."""
    is_plain = key in FUNCTIONS or re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key)
    return key if is_plain else json.dumps(key, ensure_ascii=False)


def is_data_key(key: str) -> bool:
    """Whether a key is an id or the like, which another page will not have."""
    if re.search(r"\d{3}|\A\d+\Z|[/({]|\w:\w+-|-\w+-", key):
        return key not in FUNCTIONS
    return any(map(is_hash, re.split(r"[\W_]+", key))) and bool(re.search(r"\d", key))


def maps_in(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """The objects whose keys may be data: their values are of one type, and they are no records of a list."""
    if len(keys) > _DEEPEST:
        return
    if isinstance(value, dict):
        members = cast("dict[str, Any]", value)
        types: set[object] = {
            float if type(each) is int else type(each) for each in members.values() if each is not None
        }
        if len(types) == 1:
            yield keys, members
        if dict not in types or not is_a_table(members):
            for key, inner in members.items():
                yield from maps_in(inner, (*keys, key))
    elif isinstance(value, list) and len(items := cast("list[Any]", value)) == 1:
        yield from maps_in(items[0], (*keys, 0))
    elif isinstance(value, str) and (inner := json_of(value)) is not None:
        yield from maps_in(inner, (*keys, FROM_JSON))


def is_a_table(members: dict[str, Any]) -> bool:
    """Whether an object plainly has a record under each key: they have like members, or the keys are codes."""
    values = list(members.values())
    if len(values) < 3:
        return False
    if all(isinstance(value, dict) for value in values):
        return all(2 * len(value.keys() & values[0].keys()) > len(value) for value in values)
    return all(
        is_data_key(key) or (key.isupper() and len(key) == len(next(iter(members)))) for key in members
    )
