"""Where a new extractor reads a page otherwise than an old one did."""

from dataclasses import dataclass
from typing import Any, cast

from ...runtime.document import Document
from ...runtime.extract import is_value
from ...runtime.outcome import Failure
from ...runtime.runner import Record, Records, Row
from ..ground import pairing


@dataclass(frozen=True, slots=True)
class Change:
    """A record's values `before`, as far as they were sure, and its row `after`, or None if it is lost."""

    before: Row
    after: Row | None

    @property
    def fields(self) -> list[str]:
        return [name for name in self.before if self.after is None or self.after[name] != self.before[name]]


def changed_records(old: Record | Records, new: Record | Records, page: Document) -> list[Change]:
    """The records in which `new` does not give a value that `old` gave. A value in place of none is no change."""
    rows = _rows(new, page)
    before = [sure for row in _rows(old, page) if (sure := _sure_values(row, new))]
    places = pairing(before, rows, page)
    taken = set(places)
    free = [row for place, row in enumerate(rows) if place not in taken]
    changes: list[Change] = []
    for row, place in zip(before, places, strict=True):
        if place is None:
            changes.append(Change(row, _take_nearest(row, free, is_sure=len(rows) == len(before))))
    return changes


def _rows(extractor: Record | Records, page: Document) -> list[Row]:
    try:
        return extractor.extract(page).rows
    except Failure:
        return []


def _sure_values(row: Row, new: Record | Records) -> Row:
    return {name: value for name, value in row.items() if name in new.fields and _is_sure(value)}


def _is_sure(value: Any) -> bool:
    if isinstance(value, dict | list):
        parts = list(cast("Row", value).values()) if isinstance(value, dict) else cast("list[Any]", value)
        return bool(parts) and all(map(_is_sure, parts))
    return is_value(value)


def _take_nearest(row: Row, free: list[Row], *, is_sure: bool) -> Row | None:
    """Takes the free row that has most of this one's values: some, unless it `is_sure` that none was lost."""
    shared = [sum(other[name] == value for name, value in row.items()) for other in free]
    if not free or not (is_sure or max(shared)):
        return None
    return free.pop(shared.index(max(shared)))
