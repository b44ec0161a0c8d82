"""Whether a run gave the truth."""

from dataclasses import dataclass
from typing import Any, Literal, cast

from program import Either, Record

Verdict = Literal["right", "healed", "flagged", "silent"]
VERDICTS: tuple[Verdict, ...] = ("right", "healed", "flagged", "silent")  # From best to worst.


@dataclass(frozen=True)
class Run:
    """What a run printed, and its report."""

    data: Any
    report: dict[str, Any]


def judge(run: Run, truth: list[Record] | Record) -> tuple[Verdict, str]:
    """The run's verdict, and the reason. A wrong value is silent whatever the exit code: nothing says that it is."""
    got, wanted = _as_list(run.data), _as_list(truth)
    if run.report["status"] != "ok":
        unmatched = list(wanted)
        for record in got:
            same = next((other for other in unmatched if not _wrong_fields(record, other, run)), None)
            if same is None:
                return "silent", f"a partial run printed {record}, which the site does not have, or not twice"
            unmatched.remove(same)
        return "flagged", f"{run.report['status']}: {' '.join(run.report['problems'])}"
    if len(got) != len(wanted) or isinstance(run.data, list) != isinstance(truth, list):
        return "silent", f"{len(got)} records, where the site has {len(wanted)}"
    for record, other in zip(got, wanted, strict=True):
        for field in _wrong_fields(record, other, run):
            return "silent", f"{field} is {record.get(field)!r}, where the site has {other.get(field)!r}"
    for record, other in zip(got, wanted, strict=True):
        for field, value in other.items():
            if not _same(record.get(field), value):
                return "flagged", f"{field} is a null that the report names, where the site has {value!r}"
    return "right", ""


def _as_list(data: Any) -> list[Record]:
    if data is None:
        return []
    return cast("list[Record]", data) if isinstance(data, list) else [data]


def _wrong_fields(record: Record, truth: Record, run: Run) -> list[str]:
    """The fields that differ from the truth with no word of it in the report."""
    return [
        field
        for field in truth | record
        if not _same(record.get(field), truth.get(field)) and not _is_named_null(record, field, truth, run)
    ]


def _is_named_null(record: Record, field: str, truth: Record, run: Run) -> bool:
    """Whether this is a null that the report names, for a yes or no, or a figure that the page gives in words.

    The programs write only 0 and 1 in words, as in "Free" and "One response".
    """
    if record.get(field) is not None:
        return False
    for null in run.report.get("nulls", []):
        if null["field"] == field and null["record"] == record:
            words, value = null["words"] or "", truth.get(field)
            is_in_words = value in (0, 1) and bool(words) and not any(map(str.isdigit, words))
            return isinstance(value, bool) or is_in_words
    return False


def _same(got: Any, value: Any) -> bool:
    """Equal but for the kind and amount of white space. A list with no items may be null."""
    if isinstance(value, Either):
        return _same(got, value.first) or _same(got, value.second)
    if isinstance(value, list):
        if not isinstance(got, list):
            return got is None and not value
        items, wanted = cast("list[Any]", got), cast("list[Any]", value)
        return len(items) == len(wanted) and all(map(_same, items, wanted))
    if isinstance(value, str):
        return isinstance(got, str) and got.split() == value.split()
    return got == value and isinstance(got, bool) == isinstance(value, bool)
