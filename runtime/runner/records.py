"""`Record` and `Records`, as scripts use them: extraction, then the checks, then the verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from zlib import crc32

from ..checks import (
    Baseline,
    Check,
    Finding,
    Options,
    Position,
    Verdict,
    check_list,
    check_no_records,
    check_record,
    confined,
    is_no_offer,
    judge,
)
from ..extract import Extraction, Extractor, Field, LeaveOut, ListExtractor, Row
from ..locators import Locator
from ..outcome import Failure, Partial
from ..paging import Page
from .odd_records import carry_out

_NO_BASELINE = Baseline()


class _Checked:
    """What both have. Fields go by keyword, and those whose names Python would refuse go in a dict."""

    def __init__(
        self, parts: Sequence["Check | Mapping[str, Member]"], fields: Mapping[str, "Member"]
    ) -> None:
        self.checks = [part for part in parts if not isinstance(part, Mapping)]
        self.options = Options(self.checks)
        self.fields = {name: part[name] for part in parts if isinstance(part, Mapping) for name in part}
        self.fields.update(fields)

    @property
    def _exclusions(self) -> list[LeaveOut]:
        return [check for check in self.checks if isinstance(check, LeaveOut)]

    @cached_property
    def fingerprint(self) -> str:
        """Names its baseline. An edit to what it reads gives it another."""
        read = [
            getattr(self, "locator", None),
            [(name, _read_by(each)) for name, each in self.fields.items()],
        ]
        return f"{crc32(ascii(read).encode()):08x}"

    def _baseline(self, page: Page) -> Baseline:
        return page.baselines.get(self.fingerprint, _NO_BASELINE) if page.baselines else _NO_BASELINE

    def _settle(self, page: Page, found: Extraction, verdict: Verdict) -> set[int]:
        """Carry out the verdict, and tell the run of the page. Returns the places of the withheld rows."""
        has_findings = verdict.odd or verdict.absent or verdict.moved
        withheld = carry_out(verdict, found, page) if has_findings else set[int]()
        if verdict.failure:
            raise verdict.failure
        page.drift.update(dict.fromkeys(verdict.drift))
        for column in found.columns:
            if column.field.optional:
                page.listing.tally(column.name, column.values)
        for name, member in self.fields.items():
            if isinstance(member, Records):
                page.listing.tally(name, [row[name] for row in found.rows])
        return withheld


class Record(_Checked, Extractor):
    """One record that the whole page describes; inside another record, a group of its fields."""

    def __init__(self, /, *parts: "Check | Mapping[str, Member]", **fields: "Member") -> None:
        _Checked.__init__(self, parts, fields)
        Extractor.__init__(self, self.fields, self._exclusions)

    def on(self, page: Page) -> Row:
        """The page's record. Raises a `Failure` unless it passes every check."""
        baseline = self._baseline(page)
        found = self._for(page, baseline).extract(page)
        findings = chain(check_record(found, self.options, baseline), self._check_lists(found))
        verdict = judge(found, findings, is_detail=page.listing.is_detail)
        page.listing.sparse = verdict.sparse
        if self._settle(page, found, verdict):
            raise Partial(page.listing.withheld[-1].why, "odd-records")
        absent = (finding for finding in verdict.absent if finding.kind != "placeholder")
        lost = {finding.field for finding in absent if not is_no_offer(finding.words or "")}
        for column in found.top_columns:  # A field may be lost from all the pages of a list's records.
            if column.field.is_required:
                page.listing.tally(column.name, [None if column.name in lost else True], optional=False)
        self.fill_lists(found.rows)
        return found.rows[0]

    def _for(self, page: Page, baseline: Baseline) -> Extractor:
        """Itself, with each field kept to its learned place where other things on the page would fit it too."""
        own = {n: confined(page, m, baseline.of(n)) for n, m in self.members.items() if isinstance(m, Field)}
        if not any(own.values()):
            return self
        return Extractor({name: own.get(name) or member for name, member in self.members.items()}, ())

    def _check_lists(self, found: Extraction) -> Iterator[Finding]:
        for name, member in self.fields.items():
            if isinstance(member, Records) and not found.rows[0][name]:
                says_empty = member.options.says_empty(found.page, member.locator)
                yield from check_no_records(member.extract(found.page), says_empty=says_empty)


class Records(_Checked, ListExtractor):
    """A record for each thing that `locator` finds, in page order. Fields are looked for inside it."""

    def __init__(
        self, locator: Locator, /, *parts: "Check | Mapping[str, Member]", **fields: "Member"
    ) -> None:
        _Checked.__init__(self, parts, fields)
        ListExtractor.__init__(self, locator, self.fields, self._exclusions)

    @property
    def claims_a_total(self) -> bool:
        return self.options.total is not None

    def on(self, page: Page) -> list[Row]:
        """The page's records. Raises a `Failure`, unless the page is a later one of its list and has not changed."""
        try:
            return self._checked(page)
        except Failure as failure:
            if page.position == "first" or failure.reason == "changed":
                raise
            if (page.position, failure.reason) != ("guessed", "gone"):
                page.listing.failure = failure
            return []

    def counted(self, page: Page, rows: list[Row]) -> list[Row]:
        """Enter a page's rows in its listing. A page that repeats an earlier one gives none."""
        return rows if page.listing.add(self, rows, self.options.claimed(page)) else []

    def _checked(self, page: Page) -> list[Row]:
        found = self.extract(page)
        findings = check_list(found, self.options, self._baseline(page))
        listing = page.listing
        nulls, odd, earlier = len(listing.nulls), len(listing.withheld), listing.records - listing.doubled
        withheld = self._settle(page, found, judge(found, findings, _position_of(page), listing.records))
        self.fill_lists(found.rows)
        listing.rows = found.rows
        rows = self.counted(page, found.rows)  # Those that are withheld have their places in the list too.
        if not rows:  # The page repeats an earlier one, whose odd values have been told.
            del listing.nulls[nulls:], listing.withheld[odd:]
        twice = set[int]() if "extras" in self.options.allowed else listing.duplicates_in(self, found)
        self.number((row for place, row in enumerate(rows) if place not in twice), earlier)
        withheld |= twice
        return [row for place, row in enumerate(rows) if place not in withheld] if withheld else rows


Member = Field | Record | Records


def _position_of(page: Page) -> Position:
    """Where a page stands for the verdict. It is the first until its list has had a record."""
    if not page.listing.records:
        return "first"
    return "guessed" if page.position == "guessed" else "linked"


def _read_by(member: Member) -> object:
    if not isinstance(member, Field):
        return member.fingerprint
    return replace(member.locators[0], read=None), type(member.read).__name__
