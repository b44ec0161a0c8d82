"""Which of the pages that an agent saw each of its records was read from, and how those pages belong together."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from ...runtime.addresses import is_same_list
from ...runtime.document import Document, normalise, per_page, text_of
from ...runtime.extract import is_whole
from ...runtime.fetch import origin_of
from ...runtime.paging import next_url, onward_links
from ...runtime.runner import Row
from ..induction.fields import Case
from ..induction.records import learn_records
from ..trace import Trace
from ..values import literal_values
from .grounding import count_on, holds_all, is_on
from .parts import Part


def seen_pages(trace: Trace) -> list[int]:
    """The pages that the agent saw. Of one that it fetched twice, the later."""
    numbers = (trace.number_of(f.request) for f in trace.fetches if f.ok and f.source != "compiler")
    return [number for number in dict.fromkeys(numbers) if number is not None]


def site_of(trace: Trace, number: int) -> object:
    """A key for a page's site. Each address that the user named is a site of its own."""
    fetch = trace.fetches[number]
    named = fetch.source == "user" and len(trace.task.urls) > 1
    return fetch.url if named else origin_of(fetch.url)


def best_page(
    trace: Trace, data: Any, pages: Sequence[int], used: Sequence[int] = (), among: Any = None
) -> int:
    """The page with most of the values. `among` is the whole list, if the data is one of its records."""
    origins = [origin_of(trace.fetches[number].url) for number in pages]
    taken = {site_of(trace, number) for number in used}
    held = {number: count_on(trace.page(number), data) for number in pages}

    def merit(number: int) -> tuple[int, ...]:
        fetch, page = trace.fetches[number], trace.page(number)
        named = fetch.source == "user"
        return (
            site_of(trace, number) not in taken,
            count_on(page, among),
            -origins.index(origin_of(fetch.url)),
            among is None and is_about(page, data),
            any(value in unquote_plus(fetch.url) for value in trace.task.params.values()),
            urlsplit(fetch.url)[2:4] not in (("", ""), ("/", "")),  # A home page shows a taste of the others.
            named,
            -number if named else number,  # The agent stopped where it found the data.
        )

    most = max(held.values())
    tied = [number for number in pages if held[number] == most]
    return tied[0] if len(tied) == 1 else max(tied, key=merit)


def is_about(page: Document, data: Any) -> bool:
    """Whether the page's main heading is one of the values."""
    heading = page.root.select_one("h1") if page.kind == "html" else None
    values = (normalise(str(value)) for value in literal_values(data))
    return heading is not None and normalise(text_of(heading)) in values


def pages_of_rows(trace: Trace, rows: Sequence[Row], pages: Sequence[int]) -> list[int]:
    """For each row, the page that it was read from."""
    one_each = len(rows) <= len({site_of(trace, number) for number in pages})
    sources: list[int] = []
    for row in rows:
        # Two shops may have the same record: the second time, it is the other shop's.
        used = [number for number, other in zip(sources, rows, strict=False) if one_each or other == row]
        sources.append(best_page(trace, row, pages, used, among=list(rows)))
    return sources


def is_listed(trace: Trace, number: int, row: Row) -> bool:
    """Whether the record stands among its like on this page."""
    return _is_listed(trace.page(number), json.dumps(row))


@per_page
def _is_listed(page: Document, row: str) -> bool:
    learned = learn_records([Case(page, page.root, [json.loads(row)])], {})
    if learned is None or not learned.extractor.own_fields:
        return False
    return sum(is_whole(each.values()) for each in learned.extractor.unchecked(page, page.root)) > 1


def is_one_list(trace: Trace, one: int, other: int, example: tuple[int, Row] | None = None) -> bool:
    """Whether two pages are pages of one list. `example` is a record of it, with its page's number."""
    earlier, later = (trace.page(number) for number in sorted((one, other)))
    if one == other or later.request.url == next_url(earlier):
        return True
    alike = is_same_list(earlier.url, later.url) or is_same_list(later.url, earlier.url)
    led_on = earlier.kind == "html" and any(url == later.request.url for _, url in onward_links(earlier))
    if not (alike or led_on):
        return False
    # /p/1 and /p/2 look like pages of a list, and may be two products.
    return example is None or earlier.kind == "json" or is_listed(trace, *example)


def first_page_of(trace: Trace, start: int, example: tuple[int, Row] | None = None) -> int:
    """The first of the pages that the agent saw of this page's list."""
    for number in sorted(seen_pages(trace), reverse=True):
        if number < start and is_one_list(trace, number, start, example):
            start = number
    return start


def from_first_page(trace: Trace, part: Part, example: tuple[int, Row] | None = None) -> Part:
    """A list's part, beginning on the list's first page, which may have no example, such as after a filter."""
    if not isinstance(part.examples[0][1], list):
        return part
    start = first_page_of(trace, part.first, example)
    return part if start == part.first else replace(part, examples=[(start, []), *part.examples])


def list_pages_behind(trace: Trace, sources: list[int], rows: Sequence[Row], pages: list[int]) -> list[int]:
    """If the agent went from a list to a page for each record, the `sources`: the list's page for each."""
    if len(set(sources)) < len(rows) or any(trace.fetches[number].source == "user" for number in sources):
        return []
    if (
        len(rows) == 1
        and holds_all(trace.page(sources[0]), rows[0])
        and is_listed(trace, sources[0], rows[0])
    ):
        return []
    others = [number for number in reversed(pages) if number not in sources]
    behind: list[int] = []
    for source, row in zip(sources, rows, strict=True):
        if not (found := _leading_to(trace, source, row, others)):
            return []
        behind.append(next(filter(behind.__contains__, found), found[0]))
    # Records that were each found in a place of their own, such as a search at each shop, are no list.
    return behind if all(is_one_list(trace, behind[0], number) for number in behind) else []


def _leading_to(trace: Trace, source: int, row: Row, pages: list[int]) -> list[int]:
    """The earlier pages that link to a record's own page, or else those of its site that name the record."""
    url, before = trace.fetches[source].url, [number for number in pages if number < source]
    if linking := [number for number in before if is_on(trace.page(number), url)]:
        return linking
    # The agent may have put the address together from an id in the record.
    words = [value for value in literal_values(row) if len(str(value)) > 3]
    own = [number for number in before if origin_of(trace.fetches[number].url) == origin_of(url)]
    return [number for number in own if count_on(trace.page(number), words)]
