"""New evidence for a repaired script, from the run that verified it."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

from ...compiler import Declined, Drop, Evidence, Example, Steps, Trace
from ...compiler.navigation import route_to
from ...compiler.plan import Follow, Plan, Reading, Source
from ...compiler.slice import Part
from ...compiler.trace import Confirm, Fixed, Listed, ReadOnly
from ...compiler.values import rows_of
from ...compiler.verify import PageRead, changed_records, gather
from ...runtime import Page, Record, Records, Row
from ...runtime.document import items_of, objects_in
from ...runtime.requests import filled
from .observed_run import ObservedRun
from .saved_pages import SavedPages

_ROWS_JOINED = 3


def renewed_evidence(
    saved: SavedPages, after: ObservedRun, other: ObservedRun | None, revisited: Mapping[str, Sequence[Page]]
) -> Evidence:
    """The evidence of the run `after`, with examples where the old ones stood.

    It keeps the saved pages that are still like the site's, those of an `other` run that needed the repair, and
    those that were `revisited` for it.
    """
    old, before = saved.trace, saved.before
    trace = Trace(old.task.model_copy(update=_task_changes(old, before, after)))
    old_fetches, numbers = _old_fetches(old, before, after), dict[int, int]()
    for place, (request, response) in enumerate(after.exchanges):
        if (number := trace.number_of(request)) is None:
            origin: dict[str, Any] = {"source": "compiler"}
            if place in old_fetches:
                fetch = old.fetches[old_fetches[place]]
                typed = fetch.submitted and _typed(fetch.submitted, request.url, request.body)
                parent = None if fetch.parent is None else numbers.get(fetch.parent)
                origin = {"source": fetch.source, "parent": parent, "submitted": typed}
            number = trace.record(request, response, **origin)
        if place in old_fetches:
            numbers[old_fetches[place]] = number
    for event in (each for kind in (Steps, Fixed, Drop, Confirm, ReadOnly) for each in old.all(kind)):
        trace.append(event)
    shapes = {
        (numbers[example.fetch], _names(example.expected)): example.expected
        for example in old.all(Example)
        if not example.reply and example.fetch in numbers
    }
    parts = [
        Part([(number, expected)])
        for (number, _), like in shapes.items()
        if (expected := _example(trace, number, like, after))
    ]
    used = list(range(len(trace.fetches)))
    through = [_listed(trace, each, numbers.get(each.fetch), after) for each in old.through]
    plan = _plan(trace, [*parts, *(Part([(each.fetch, [])]) for each in through[:1])], after)
    plan.through = through
    for name, extractor in after.extractors.items():
        today = [number for read in after.reads if read.name == name for number in _numbers(trace, read)]
        earlier = [
            trace.record(page.request, page.response, source="compiler", earlier=True)
            for page in _pages_to_keep(saved, name, after, other, revisited.get(name, ()))
        ]
        for source in plan.sources[:1]:
            source.readings.append(Reading(extractor, seen=[*today, *earlier]))
    return gather(trace, plan, parts, after.script, after.workflow.schema, used)


def _listed(trace: Trace, old: Listed, number: int | None, run: ObservedRun) -> Listed:
    """A list that leads to the examples, with the values of a record whose link the run has followed."""
    reads = [read for read in run.reads if read.data and old.record.keys() <= _names(read.data)]
    read = next((read for read in reads if number in _numbers(trace, read)), reads[0] if reads else None)
    if read is None:
        return old.model_copy(update={"fetch": number or 0})
    rows = rows_of(read.data)
    fetched = {fetch.url for fetch in trace.fetches}
    row = next((row for row in rows if fetched & {v for v in row.values() if isinstance(v, str)}), rows[0])
    return Listed(
        fetch=_numbers(trace, read)[0], record={name: row[name] for name in old.record}, steps=old.steps
    )


def _numbers(trace: Trace, read: PageRead) -> list[int]:
    number = trace.number_of(read.page.request)
    return [] if number is None else [number]


def _pages_to_keep(
    saved: SavedPages, name: str, after: ObservedRun, other: ObservedRun | None, revisited: Sequence[Page]
) -> list[Page]:
    """An extractor's pages that the run did not fetch: the other run's, the revisited, and those read as before."""
    if not (pages := after.pages(name)):
        return []
    old, new = saved.before.extractors[name], after.extractors[name]
    alike = [page for page in saved.like(name, pages[0]) if not changed_records(old, new, page)]
    today = {page.response.body for page in pages}
    pages = [*(other.pages(name) if other else ()), *revisited, *alike]
    return list({page.response.body: page for page in pages if page.response.body not in today}.values())


def _plan(trace: Trace, parts: list[Part], run: ObservedRun) -> Plan:
    """As much of a plan as says which pages to keep: the routes, their tokens, and the first linked pages."""
    starts, plan = {part.first for part in parts}, Plan("one", [])
    for start in sorted(starts):
        try:
            plan.sources.append(route_to(trace, start, "site", "url"))
        except Declined:
            plan.sources.append(Source("site", "url", "", [], []))
    linked = [
        number
        for read in run.reads
        if isinstance(run.extractors[read.name], Record)
        and (number := trace.number_of(read.page.request)) is not None
    ]
    for source in plan.sources[:1]:
        source.readings.append(
            Reading(Record(), follow=Follow("", [], examples=sorted(set(linked) - starts)))
        )
    return plan


def _names(expected: Any) -> frozenset[str]:
    return frozenset(name for row in items_of(expected) if isinstance(row, dict) for name in cast("Row", row))


def _task_changes(old: Trace, before: ObservedRun, after: ObservedRun) -> dict[str, Any]:
    """The task's addresses and parameters, with those replaced whose defaults the repair changed."""
    then, now = before.workflow.defaults, after.workflow.defaults
    moved = {str(then[name]): str(now[name]) for name in then}
    moved |= {filled(old_url, then): filled(url, now) for old_url, url in moved.items() if "{" in old_url}
    return {
        "arguments": {name: str(value) for name, value in after.params.items()},
        "today": old.task.today and str(after.today),
        "urls": [moved.get(url, url) for url in old.task.urls],
        "params": {name: moved.get(value, value) for name, value in old.task.params.items()},
    }


def _old_fetches(old: Trace, before: ObservedRun, after: ObservedRun) -> dict[int, int]:
    """For requests of the new run, the old fetch that they stand for: the same one, else the next in turn."""
    old_fetches: dict[int, int] = {}
    requests, place = [request for request, _ in after.exchanges], -1
    examples = {example.fetch for example in old.all(Example)}
    for request, _ in before.exchanges:
        place = requests.index(request) if request in requests else place + 1
        number = old.number_of(request)
        chosen = number in examples or (number is not None and old.fetches[number].source != "compiler")
        if number is not None and chosen and place < len(requests):
            old_fetches.setdefault(place, number)
    return old_fetches


def _typed(old: Mapping[str, str], url: str, body: bytes | None) -> dict[str, str]:
    """What was typed into a form, under the names that it was sent with."""
    sent = dict(parse_qsl(body.decode() if body else urlsplit(url).query, keep_blank_values=True))
    renamed = {value: name for name, value in sent.items() if name not in old}
    return {
        name if name in sent else renamed.get(value, name): sent.get(name, value)
        for name, value in old.items()
    }


def _example(trace: Trace, number: int, like: Any, run: ObservedRun) -> Any:
    """What the run read on a page and on the pages that its records link to, with an old example's fields."""
    names = _names(like)
    reads = [read for read in run.reads if read.data and trace.number_of(read.page.request) == number]
    if not reads:
        return None
    data = max(reads, key=lambda read: len(names & _names(read.data))).data
    if isinstance(data, dict):
        return _with_fields(cast("Row", data), names, run)
    lists = sum(isinstance(extractor, Records) for extractor in run.extractors.values())
    rows = _in_the_output(data, names, run) if lists > 1 and not names <= _names(data) else []
    if not rows:
        linked = _linked_records(run)
        rows = [_with_fields(_joined(row, linked), names, run) for row in data]
        rows = [row for row in rows if row.keys() == names]
    if isinstance(like, list):
        return rows
    return next((row for row in rows if row in objects_in(run.outcome.data)), None)


def _in_the_output(rows: list[Row], names: frozenset[str], run: ObservedRun) -> list[Row]:
    """A few of the output's records with these fields, which hold the first rows or were joined from them."""

    def holds(record: Row, row: Row) -> bool:
        shared = (
            [(part[name], row[name]) for name in part.keys() & row.keys()] for part in objects_in(record)
        )
        return any(pairs and all(ours == theirs for ours, theirs in pairs) for pairs in shared)

    given = [record for record in objects_in(run.outcome.data) if record.keys() == names]
    found = (
        islice((each for each in given if holds(each, row)), _ROWS_JOINED) for row in rows[:_ROWS_JOINED]
    )
    return list({id(record): record for some in found for record in some}.values())


def _linked_records(run: ObservedRun) -> dict[str, Row]:
    """The records that were read from pages of their own, by address."""
    reads = (read for read in run.reads if isinstance(run.extractors[read.name], Record) and read.data)
    return {read.page.request.url: read.data for read in reads}


def _joined(row: Row, linked: Mapping[str, Row]) -> Row:
    """The row with the fields of the pages that it links to."""
    joined = dict(row)
    for value in row.values():
        if isinstance(value, str):
            joined |= linked.get(value, {})
    return joined


def _with_fields(row: Row, names: frozenset[str], run: ObservedRun) -> Row:
    """These fields of the row. One that has no link takes the blanks that the script gave it in the output."""
    own = {name: value for name, value in row.items() if name in names}
    if own and own.keys() != names:
        for output in objects_in(run.outcome.data):
            if own.items() <= output.items():
                return {name: value for name, value in output.items() if name in names}
    return own
