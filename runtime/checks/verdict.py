"""Turns findings into an outcome. No check decides what its finding costs."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, cast, get_args

from ..extract import Absent, Extraction
from ..outcome import Failure, Partial, PartialReason, Stale
from .error_pages import error_from_body, error_from_payload
from .finding import FOREIGN, Finding, Kind, PageKind

# How a page was reached: with no records read before it, by a link, or by counting up, perhaps past the end.
Position = Literal["first", "linked", "guessed"]

_COST_A_RECORD: frozenset[Kind] = frozenset({"doubtful-value", "doubtful-record", "missed-record", *FOREIGN})


class Verdict(NamedTuple):
    """With a `failure`, none of the page's rows stands. Else the findings are sorted by what they cost.

    `odd` ones cost their records, `absent` values are null, and `moved` ones are given.
    """

    failure: Failure | None = None
    odd: Sequence[Finding] = ()
    absent: Sequence[Finding] = ()
    moved: Sequence[Finding] = ()
    drift: Sequence[str] = ()
    sparse: Failure | None = None  # It lacks most values, which is a failure if most pages of its kind do.


def failure_of(finding: Finding) -> Failure:
    """What a finding costs when it stops a page: a page in trouble is partial, and all else is stale."""
    if finding.kind in ("gone", "only-suggestions"):
        return Stale(finding.message, "gone")
    if finding.kind in get_args(PageKind):
        return Partial(finding.message, cast("PartialReason", finding.kind))
    return Stale(finding.message)


def judge(
    found: Extraction, findings: Iterable[Finding], position: Position = "first", earlier: int = 0,
    *, is_detail: bool = False,
) -> Verdict:  # fmt: skip
    """The verdict on one page, whose list has had `earlier` records. It stops at a finding that stops the page.

    A page that `is_detail` has only a part of its record, and the list has the rest.
    """
    sparse = None
    odd, absent, moved, drift = list[Finding](), list[Finding](), list[Finding](), list[str]()
    for finding in findings:
        if finding.kind == "lost-locator":
            drift.append(finding.message)
        elif finding.kind in ("absent-value", "placeholder"):
            absent.append(finding)
        elif finding.kind == "moved-value":
            moved.append(finding)
        elif finding.kind in _COST_A_RECORD:
            odd.append(finding)
            if len(finding.records) == len(found.rows) > 1 and not earlier:
                break
        elif finding.kind == "lost-values" and is_detail:
            sparse = failure_of(finding)
        elif finding.kind == "no-records" and position != "first":
            return Verdict(_failure_of_later_page(found, position))
        elif finding.kind != "lost-column" or not earlier:
            return Verdict(failure_of(_explained(found, finding)))
    if odd and _are_most(found, odd, earlier):
        return Verdict(failure_of(_explained(found, odd[0])), odd)
    return Verdict(None, odd, absent, moved, drift, sparse)


def _are_most(found: Extraction, odd: list[Finding], earlier: int) -> bool:
    """Whether the findings are about most records of the list so far, or of a list inside a lone record."""
    if found.locator is None:
        columns = {column.name: column for column in found.columns}
        places: dict[int, set[int]] = {}
        for finding in odd:
            column = columns[finding.field or ""]
            places.setdefault(id(column.scopes), set()).update(finding.records)
            if 2 * len(places[id(column.scopes)]) > len(column.scopes):
                return True
        return False
    owners = {column.name: found.cells(column) for column in found.columns}
    rows = {
        owners[each.field][place].place if each.field else place for each in odd for place in each.records
    }
    missed = len({finding.element for finding in odd if not finding.records})
    return 2 * (len(rows) + missed) > earlier + len(found.rows) + missed


def _explained(found: Extraction, finding: Finding) -> Finding:
    """The finding, or what the page says that it is instead. A page with most of its fields is the right page."""
    values = [value for row in found.rows[:10] for value in row.values()]
    filled = sum(value is not None and not isinstance(value, Absent) for value in values)
    if finding.kind in get_args(PageKind) or 2 * filled > len(values):
        return finding
    return error_from_payload(found.page) or error_from_body(found.page) or finding


def _failure_of_later_page(found: Extraction, position: Position) -> Failure | None:
    """What it means that a list's later page has no records."""
    if error := error_from_body(found.page):
        return failure_of(error)
    if position == "linked":
        return Partial(f"{found.page.url} is linked as the next page, and has no records.", "linked-page")
    return None
