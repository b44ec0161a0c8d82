"""What a heal changed, for a person to read."""

from difflib import unified_diff
from typing import Any

from ...runtime.document import objects_in
from ...runtime.runner import SCRIPT
from ..alerts import lines as change_lines
from ..changes import changes, paired

_SHOWN = 10


def script_diff(old: str, new: str) -> str:
    lines = unified_diff(old.splitlines(), new.splitlines(), f"a/{SCRIPT}", f"b/{SCRIPT}", lineterm="", n=2)
    return "\n".join(lines)


def data_diff(old: Any, new: Any) -> str:
    """The records that a repair gives, each matched with its own in the last good data. Changed ones come first."""
    if not (found := changes(paired(old, new))):
        return "The data is the same as the last good data."
    found.sort(key=lambda change: ("changed", "added", "removed").index(change.kind))
    lines = [f"Against the last good data{_counts(old, new)}:", *change_lines(found[:_SHOWN])]
    if len(found) > _SHOWN:
        lines.append(f"... and {len(found) - _SHOWN} more")
    return "\n  ".join(lines)


def _counts(old: Any, new: Any) -> str:
    before, after = (len(list(objects_in(data))) for data in (old, new))
    return "" if before == after else f", which had {before} records where this has {after}"
