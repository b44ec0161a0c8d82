"""What a heal changed, for a person to read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from difflib import unified_diff
from typing import Any, cast

from ...runtime.document import objects_in
from ...runtime.runner import SCRIPT
from ..alerts import lines as change_lines
from ..changes import Change, changes, paired

_LINES = 10
_PREVIEWED = 100  # records, and changes


@dataclass(frozen=True, slots=True)
class Preview:
    """The first of a repair's `records`, and of its `total` changes. That is None if there is no earlier data.

    Each of the `changes` has the fields of a `Change`.
    """

    data: Any
    records: int
    changes: list[dict[str, Any]]
    total: int | None


def script_diff(old: str, new: str) -> str:
    lines = unified_diff(old.splitlines(), new.splitlines(), f"a/{SCRIPT}", f"b/{SCRIPT}", lineterm="", n=2)
    return "\n".join(lines)


def data_diff(old: Any, new: Any, key: Sequence[str] = ()) -> str:
    """The records that a repair gives, each matched with its own in the last good data. Changed ones come first."""
    if old is None:
        return "There is no earlier data to compare with."
    if not (found := _changes(old, new, key)):
        return "The data is the same as the last good data."
    lines = [f"Against the last good data{_counts(old, new)}:", *change_lines(found[:_LINES])]
    if len(found) > _LINES:
        lines.append(f"... and {len(found) - _LINES} more")
    return "\n  ".join(lines)


def preview_of(old: Any, new: Any, key: Sequence[str] = ()) -> Preview:
    """The same for a page to draw, with the records themselves."""
    found = [] if old is None else _changes(old, new, key)
    rows = cast("list[Any]", new) if isinstance(new, list) else None
    data, records = (cast("Any", new), 1) if rows is None else (rows[:_PREVIEWED], len(rows))
    return Preview(data, records, list(map(asdict, found[:_PREVIEWED])), None if old is None else len(found))


def _changes(old: Any, new: Any, key: Sequence[str]) -> list[Change]:
    found = changes(paired(old, new, key))
    return sorted(found, key=lambda change: ("changed", "added", "removed").index(change.kind))


def _counts(old: Any, new: Any) -> str:
    before, after = (len(list(objects_in(data))) for data in (old, new))
    return "" if before == after else f", which had {before} records where this has {after}"
