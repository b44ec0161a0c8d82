"""What a run has seen of one list, over all of its pages."""

from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any, Literal

import orjson

from ..extract import Extraction, ListExtractor
from ..fetch import Request
from ..outcome import Failure, NullValue, WithheldRecord
from .duplicates import Duplicates

# What a site shows past a list's last page. notice: it says that there are no records. blank: next to nothing.
# text: something else of its own. gone: a 404 or its like. repeat: an earlier page. any: whichever, as when learning.
End = Literal["notice", "blank", "text", "gone", "repeat", "any"]


@dataclass(slots=True)
class Listing:
    """The counts that decide whether a list goes on, and whether it is whole when the run ends."""

    url: str
    records: int = 0
    doubled: int = 0  # of those, how many stood for the second time
    latest: int = 0  # on the page that was read last
    claimed: int | None = None
    paged: bool = False
    is_detail: bool = False  # It is the own page of another list's record.
    sparse: Failure | None = None  # If so, and it lacks most of its values.
    reader: ListExtractor | None = None  # of its records
    pages: list[Request] = field(default_factory=list[Request])
    duplicates: dict[ListExtractor, Duplicates] = field(default_factory=dict[ListExtractor, Duplicates])
    link_words: str | None = None  # of the link that led to the latest page
    passed_over: list[str] = field(
        default_factory=list[str]
    )  # addresses that were tried, and are no pages of it
    stopped: bool = False  # before the list's end, by the user's wish or with a problem of its own
    seen: list[int] = field(default_factory=list[int])  # a hash of each page's records
    repeated: int = 0  # which of those pages came again, from 1
    blanks: int = 0  # pages in a row that had no records
    end: End | None = None
    failure: Failure | None = None  # of a later page. The earlier pages' records still stand.
    rows: list[Any] = field(default_factory=list[Any])  # of the page that was read last, withheld or not
    nulls: list[NullValue] = field(default_factory=list[NullValue])
    withheld: list[WithheldRecord] = field(default_factory=list[WithheldRecord])
    # For a field, and whether it is optional: how many records could have had it, and how many did.
    filled: dict[tuple[str, bool], tuple[int, int]] = field(
        default_factory=dict[tuple[str, bool], tuple[int, int]]
    )

    def add(self, reader: ListExtractor, rows: list[Any], claimed: int | None) -> bool:
        """Count the rows that `reader` found on a page, unless they repeat an earlier page's. Says whether it did."""
        self.reader = self.reader or reader
        if claimed is not None and (rows or not self.records):
            self.claimed = claimed if self.claimed is None else min(claimed, self.claimed)
        if self.paged and rows:
            mark = hash((reader, orjson.dumps(rows, default=repr)))
            if mark in self.seen:
                self.repeated = self.seen.index(mark) + 1
                return False
            self.seen.append(mark)
        self.blanks = 0 if rows else self.blanks + 1
        self.records, self.latest = self.records + len(rows), len(rows)
        return True

    def duplicates_in(self, reader: ListExtractor, found: Extraction) -> set[int]:
        """The places of the rows that `reader` found on a page, whose record has stood in the list before."""
        places = self.duplicates.setdefault(reader, Duplicates()).places_in(found)
        self.doubled += len(places)
        return places

    @property
    def has_all_claimed(self) -> bool:
        """Whether it has had as many different records as its pages claim."""
        return 0 < (self.claimed or 0) <= self.records - self.doubled

    def forget_after(self, row: object) -> None:
        """Forget the nulls and the withheld records that follow a row on the latest page."""
        later = {id(other) for other in dropwhile(lambda other: other is not row, self.rows)} - {id(row)}
        self.nulls = [null for null in self.nulls if id(null.record) not in later]
        self.withheld = [each for each in self.withheld if id(each.record) not in later]

    def tally(self, name: str, values: list[Any], *, optional: bool = True) -> None:
        """Count how many of a field's values are there."""
        could, did = self.filled.get((name, optional), (0, 0))
        filled = sum(value not in (None, []) for value in values)
        self.filled[name, optional] = could + len(values), did + filled
