"""Whether data that was read is what an example says, but for spelling that nobody sees."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, cast

from ...runtime.document import Document, normalise
from .targets import Target

Row = dict[str, Any]


def is_same(expected: Any, got: Any, page: Document) -> bool:
    """Whether the data is the example. That may leave out fields of a record, and records of a list."""
    if isinstance(expected, dict):
        fields = cast("Row", expected).items()
        return isinstance(got, dict) and all(
            is_same(value, cast("Row", got).get(name), page) for name, value in fields
        )
    if expected in (None, "", []):
        return got in (None, []) or (isinstance(got, dict) and not any(cast("Row", got).values()))
    if isinstance(expected, list):
        return _are_same(
            cast("list[Any]", expected), cast("list[Any]", got) if isinstance(got, list) else [], page
        )
    if isinstance(got, list):  # One example gave a plain value where another gave a list.
        return is_same([expected], got, page)
    return _is_same_value(expected, got, page)


def _are_same(expected: list[Any], got: list[Any], page: Document) -> bool:
    wanted = [item for item in expected if item not in (None, "")]
    if any(isinstance(item, dict) for item in wanted):
        return not unmatched(wanted, got, page)
    return len(wanted) == len(got) and all(is_same(a, b, page) for a, b in zip(wanted, got, strict=True))


def _is_same_value(expected: Any, got: Any, page: Document) -> bool:
    if type(expected) is type(got) and expected == got:
        return True
    if isinstance(expected, bool):
        return got is expected
    if not isinstance(expected, str):
        return Target(expected, "text" if isinstance(got, str) else "number").equals(got, page)
    return Target(expected, "text").equals(got, page) or (
        isinstance(got, str) and got.startswith("http") and Target(expected, "link").equals(got, page)
    )


def pairing(expected: Sequence[Row], got: Sequence[Row], page: Document) -> list[int | None]:
    """For each expected row, the place of a row that is the same and that no earlier one has taken."""
    by_value: dict[tuple[str, object], dict[int, None]] = defaultdict(dict)
    for place, row in enumerate(got):
        for key in _keys_of(row):
            by_value[key][place] = None
    free = dict.fromkeys(range(len(got)))
    places: list[int | None] = []
    for row in expected:
        likely = min((by_value[key] for key in _keys_of(row) if by_value.get(key)), key=len, default=free)
        found = next((place for place in likely if place in free and is_same(row, got[place], page)), None)
        places.append(found)
        if found is not None:
            del free[found]
            likely.pop(found, None)
    return places


def _keys_of(row: Row) -> list[tuple[str, object]]:
    plain = ((name, value) for name, value in row.items() if isinstance(value, str | int | float))
    return [(name, normalise(value) if isinstance(value, str) else value) for name, value in plain]


def unmatched(
    expected: Sequence[Row], got: Sequence[Row], page: Document, fields: Collection[str] | None = None
) -> list[Row]:
    """The expected rows that are not among those read. With `fields`, only those are compared."""
    compared = (
        expected if fields is None else [{k: v for k, v in row.items() if k in fields} for row in expected]
    )
    return [row for row, place in zip(expected, pairing(compared, got, page), strict=True) if place is None]
