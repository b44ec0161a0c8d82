"""Matches a run's records with those that a file holds. Nothing is ever removed."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from ...readers.ages import has_wobbled
from ..records import Row
from .keys import Key, key_of
from .table import Table, columns_of

FIRST_SEEN = "_first_seen"


@dataclass(slots=True)
class Merged:
    """What a merge did. `new` are the records that the file lacked, and `total` is how many it now has."""

    new: list[Row] = field(default_factory=list[Row])
    changed: int = 0
    total: int = 0
    key: list[str] = field(default_factory=list[str])


def merge(
    table: Table,
    held: list[Row],
    rows: Sequence[Row],
    key: list[str],
    doubtful: Collection[int],
    rough: Collection[str],
) -> Merged:
    """Add the rows whose key is new, and update the others.

    The rows at the `doubtful` places are a partial run's, whose nulls replace nothing. Rows that have no key, or
    share one, are known by all their values, so that none is written over another. A `rough` date,
    which is from an age, keeps its first and finest reading.
    """
    columns = columns_of(rows)
    stored = [{name: table.cell(value) for name, value in row.items()} for row in rows]
    keys, held_keys = ([key_of(row, key) for row in side] for side in (stored, held))
    shared = _repeated(keys) | _repeated(held_keys) | {key_of({}, key)}
    places = {own: place for place, own in enumerate(held_keys) if own not in shared}
    unmatched = Counter(
        key_of(row, columns) for row, own in zip(held, held_keys, strict=True) if own in shared
    )
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    new: list[Row] = []
    added: list[Row] = []
    changes: dict[int, Row] = {}
    for number, (row, own) in enumerate(zip(stored, keys, strict=True)):
        if (place := places.get(own)) is not None:
            if cells := _changed(held[place], row, rough, keeps_values=number in doubtful):
                changes[place] = cells
        elif own in shared and unmatched[whole := key_of(row, columns)]:
            unmatched[whole] -= 1
        else:
            row[FIRST_SEEN] = now
            added.append(row)
            new.append(rows[number] | {FIRST_SEEN: now})
    if changes or added:
        table.write([*columns, FIRST_SEEN], changes, added)
    return Merged(new, len(changes), len(held) + len(added), key)


def _repeated(keys: Iterable[Key]) -> set[Key]:
    return {key for key, count in Counter(keys).items() if count > 1}


def _changed(old: Row, new: Row, rough: Collection[str], *, keeps_values: bool) -> Row:
    return {
        name: value
        for name, value in new.items()
        if value != old.get(name)
        and not (keeps_values and value is None)
        and not (name in rough and has_wobbled(old.get(name), value, date.today()))
        and key_of(old, [name]) != key_of(new, [name])
    }
