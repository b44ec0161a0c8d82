"""The completeness check: a claimed total, pages left, and empty fields."""

from collections.abc import Iterator
from typing import Any, cast

from ...compiler import Trace
from ...compiler.induction.records import claimed_total
from ...compiler.slice import best_page, holds_all
from ...compiler.values import scalars_of, spread
from ...runtime import Row
from ...runtime.fetch import Request
from ...runtime.paging import next_url
from .untrusted_text import quoted_url

_SAMPLE = 30  # records


def lists_in(data: Any) -> list[list[Any]]:
    """The data if it is a list, or else its lists of records."""
    if isinstance(data, list):
        return [data]
    values = cast("Row", data).values() if isinstance(data, dict) else ()
    lists = [cast("list[Any]", value) for value in values if isinstance(value, list)]
    return [items for items in lists if any(isinstance(item, dict) for item in items)]


def blanks(rows: list[Any]) -> dict[str, int]:
    """For each field that some records lack, how many do."""
    records = [cast("Row", row) for row in rows if isinstance(row, dict)]
    names = dict.fromkeys(name for record in records for name in record)
    counts = {name: sum(record.get(name) in (None, "", [], {}) for record in records) for name in names}
    return {name: count for name, count in counts.items() if count}


def empty_fields(data: Any) -> Iterator[str]:
    lists = lists_in(data)
    if isinstance(data, dict):
        lists.insert(0, [data])
    for rows in lists:
        if names := [name for name, count in blanks(rows).items() if count == len(rows)]:
            yield f"No value was found for {', '.join(names)}."


def missing_records(trace: Trace, data: Any, pages: list[int]) -> Iterator[str]:
    """What the pages that a list was copied from say about the rest of it."""
    if not pages or trace.task.max_pages is not None:
        return
    for rows in lists_in(data):
        sample = spread([row for row in rows if scalars_of(row)], _SAMPLE)
        sources = [best_page(trace, row, pages) for row in sample]
        for source in (number for number in dict.fromkeys(sources) if sources.count(number) > 1):
            page = trace.page(source)
            if (total := claimed_total(page)) and total > len(rows):
                yield f"{quoted_url(page.url)} claims {total:,} records, and the answer has {len(rows):,}."
                break
            if (url := next_url(page)) and not _has_records_from(trace, url, rows):
                yield f"The list goes on at {quoted_url(url)}, and the answer has nothing from there."
                break


def _has_records_from(trace: Trace, url: str, rows: list[Any]) -> bool:
    number = trace.number_of(Request(url))
    if number is None or not trace.fetches[number].ok:
        return False
    return any(holds_all(trace.page(number), row) for row in rows)
