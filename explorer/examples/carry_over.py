"""Copying a skill's examples and saved pages into the trace that it is learned again from."""

from collections.abc import Sequence
from typing import Any

from ...compiler import Drop, Example, Fetch, Fixed, Steps, Through, Trace
from ...compiler.slice import holds_all, is_on
from ...compiler.trace import Confirm, NoValue, Pin, ReadOnly
from ...compiler.values import rows_of, scalars_of
from ...runtime import Page, Row
from ...runtime.fetch import origin_of
from .fetching import Open
from .given import Given


def not_on_their_page(trace: Trace) -> list[tuple[str, Any]]:
    """The examples' fields and values that were found by following a link."""
    return [
        (name, value)
        for example in trace.all(Example)
        for name, value in scalars_of(example.expected)
        if not isinstance(value, bool) and not is_on(trace.page(example.fetch), value)
    ]


def carry_over(
    old: Trace, trace: Trace, page_of: Open, away: list[Any], added: Sequence[Given]
) -> dict[object, bool]:
    """Copy the examples, the steps and the pages, under their numbers. For each site: whether it has a list."""
    examples = old.all(Example)
    trace.bodies |= old.bodies
    for number, fetch in enumerate(old.fetches):
        is_earlier = _is_earlier(old, number, away)
        trace.append(
            fetch.model_copy(update={"earlier": True, "source": "compiler"}) if is_earlier else fetch
        )
    is_list: dict[object, bool] = {}
    for example in examples:
        site = origin_of(old.fetches[example.fetch].url)
        if site not in is_list and not example.reply:
            is_list[site] = isinstance(example.expected, list)
            if is_list[site]:
                trace.append(Example(fetch=_afresh(old, page_of, example.fetch), expected=[]))
        if example.expected:
            trace.append(_brought_up_to_date(old, example, added))
    said = (Steps, Through, Fixed, Drop, Confirm, ReadOnly, Pin, NoValue)
    for event in (each for kind in said for each in old.all(kind)):
        trace.append(event)
    return is_list


def _brought_up_to_date(old: Trace, example: Example, added: Sequence[Given]) -> Example:
    """A list's example, with the values that are given anew for a record's own page, which replaces the saved one."""
    if not isinstance(example.expected, list):
        return example
    page, rows = old.page(example.fetch), rows_of(example.expected)
    for given in added:
        if isinstance(given.expected, dict) and (number := old.number_of(given.request)) is not None:
            own = old.page(number)
            rows = [_with_new_values(row, page, own, given.expected) for row in rows]
    return example.model_copy(update={"expected": rows})


def _with_new_values(row: Row, page: Page, own: Page, values: Row) -> Row:
    """The row with these values, if `own` is its own page: the one that has what the list's page lacks."""
    away = {name: value for name, value in row.items() if not holds_all(page, value)}
    if not away or not holds_all(own, away):
        return row
    return row | {name: value for name, value in values.items() if name in away}


def _is_earlier(old: Trace, number: int, away: list[Any]) -> bool:
    """Whether a saved page is only to be learned from, so that what is at its address today is fetched again."""
    fetch = old.fetches[number]
    own = [example.expected for example in old.all(Example) if example.fetch == number]
    if own and all(isinstance(expected, list) for expected in own):
        first = next(
            e for e in old.all(Example) if origin_of(old.fetches[e.fetch].url) == origin_of(fetch.url)
        )
        return fetch.source in ("user", "compiler") and (number != first.fetch or _is_refetched(old, number))
    if own or fetch.source != "compiler":
        return False
    return fetch.earlier or not (fetch.ok and any(is_on(old.page(number), value) for value in away))


def _is_refetched(trace: Trace, number: int) -> bool:
    return _start(trace, number).source == "user"


def _start(trace: Trace, number: int) -> Fetch:
    """The fetch itself, or that of the form which it is the answer to."""
    fetch = trace.fetches[number]
    return trace.fetches[fetch.parent] if fetch.submitted is not None and fetch.parent is not None else fetch


def _afresh(trace: Trace, page_of: Open, number: int) -> int:
    """A list's first page as it is today, to go with the later ones, unless only an agent knew the way there."""
    if not _is_refetched(trace, number):
        return number
    return page_of(_start(trace, number).request, trace.fetches[number].submitted)
