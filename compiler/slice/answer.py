"""Splitting an agent's answer into parts, by the pages that its values were read from."""

from dataclasses import replace
from itertools import groupby
from typing import Any, cast

from ...runtime.paging import next_url
from ...runtime.runner import Row
from ..needs import Declined
from ..plan import Shape
from ..trace import Steps, Trace
from ..values import is_records, scalars_of
from .grounding import holds_all
from .parts import VALUE, Part
from .source_pages import (
    best_page,
    from_first_page,
    is_listed,
    is_one_list,
    list_pages_behind,
    pages_of_rows,
    seen_pages,
    site_of,
)


def slice_answer(trace: Trace, data: Any) -> tuple[Shape, list[Part]]:
    """The answer's shape and its parts. Raises `Declined`."""
    on_the_way = {listed.fetch for listed in trace.through}
    pages = [number for number in seen_pages(trace) if number not in on_the_way] or seen_pages(trace)
    if not scalars_of(data) or not pages:
        raise Declined("The answer holds no value from a page, so there is nothing to learn from.")
    _refuse_plain_list(trace, data, pages)
    return _shape_and_parts(trace, data, pages)


def _shape_and_parts(trace: Trace, data: Any, pages: list[int]) -> tuple[Shape, list[Part]]:
    if is_records(data):
        parts = _parts_of_rows(trace, data, pages)
        return "one" if len(parts) == 1 and parts[0].is_list else "list", parts
    if not isinstance(data, dict):
        return "value", [Part([(best_page(trace, data, pages), {VALUE: data})])]
    record = cast("Row", data)
    if part := _picked_from_a_list(trace, record, pages):
        return "one", [part]
    parts = _parts_of_plain_fields(trace, {n: v for n, v in record.items() if not is_records(v)}, pages)
    for name, rows in record.items():
        if is_records(rows):
            parts += [replace(part, key=name) for part in _parts_of_rows(trace, rows, pages)]
    parts.sort(key=lambda part: list(record).index(part.key or next(iter(part.rows[0]))))
    return "one" if len(parts) == 1 and parts[0].key is None else "object", parts


def _refuse_plain_list(trace: Trace, data: Any, pages: list[int]) -> None:
    """Raises `Declined` for a list of plain values that would silently end with its page, as only records go on."""
    members = list(cast("Row", data).values()) if isinstance(data, dict) else [data]
    if len(members) == 1 and isinstance(members[0], list) and not is_records(members[0]):
        goes_on = trace.task.max_pages != 1 and next_url(trace.page(best_page(trace, data, pages)))
        is_spread_out = not any(holds_all(trace.page(number), data) for number in pages)
        if trace.all(Steps) or goes_on or is_spread_out:
            raise Declined(
                'The values belong to a longer list. Give each as a record, such as [{"name": ...}, {"name": ...}].'
            )


def _picked_from_a_list(trace: Trace, record: Row, pages: list[int]) -> Part | None:
    """The part for a lone record that is an example of a list, or that a rank picks from it."""
    steps = next(reversed(trace.all(Steps)), None)
    if steps is None or any(map(is_records, record.values())):
        return None
    single = steps.top == 1 or trace.task.json_schema is not None
    if single and steps == Steps():
        return None
    [part] = _parts_of_rows(trace, [record], pages)
    number = next(number for number, rows in part.examples if rows)
    has_its_own_page = [number] != pages_of_rows(trace, [record], pages)
    return replace(part, single=single) if has_its_own_page or is_listed(trace, number, record) else None


def _parts_of_plain_fields(trace: Trace, fields: Row, pages: list[int]) -> list[Part]:
    """A part for each page that some of the fields were read from."""
    parts: list[Part] = []
    while fields:
        used = [part.first for part in parts]
        number = best_page(trace, fields, pages, used)
        taken = {site_of(trace, each) for each in (number, *used)}
        others = [other for other in pages if site_of(trace, other) not in taken]
        here = _fields_on(trace, number, fields, others)
        parts.append(Part([(number, here)]))
        fields = {name: value for name, value in fields.items() if name not in here}
    return parts


def _fields_on(trace: Trace, number: int, fields: Row, others: list[int]) -> Row:
    """The fields whose values are on this page, or all if none is. `others` are the pages of other sites."""
    here: Row = {}
    for name, value in fields.items():
        # Two shops may have the same price: the second time, it is the other shop's.
        is_repeated = bool(scalars_of(value)) and value in here.values()
        is_theirs = is_repeated and any(holds_all(trace.page(other), value) for other in others)
        if holds_all(trace.page(number), value) and not is_theirs:
            here[name] = value
    return here if scalars_of(here) else fields


def _parts_of_rows(trace: Trace, rows: list[Row], pages: list[int]) -> list[Part]:
    """A part for each list that the rows were read from, and for each row that is in none."""
    if not all(isinstance(row, dict) for row in cast("list[Any]", rows)):
        raise Declined("The answer's list mixes records with plain values. Make every item a record.")
    sources = pages_of_rows(trace, rows, pages)
    if not trace.through and (behind := list_pages_behind(trace, sources, rows, pages)):
        part = from_first_page(trace, _list_part(list(zip(behind, rows, strict=True))))
        return [replace(part, details=[sources[rows.index(row)] for row in part.examples[0][1]])]
    lists = _by_list(trace, list(zip(sources, rows, strict=True)))
    may_be_more = bool(trace.all(Steps)) or len(lists) < len(rows)
    parts: list[Part] = []
    for own in lists:
        if len(own) == 1 < len(rows) and not (may_be_more and is_listed(trace, *own[0])):
            parts.append(Part([own[0]]))
        else:
            parts.append(from_first_page(trace, _list_part(own), own[0]))
    return parts


def _by_list(trace: Trace, rows: list[tuple[int, Row]]) -> list[list[tuple[int, Row]]]:
    """The rows, each with its page's number, grouped by the list that their pages belong to."""
    lists: list[list[tuple[int, Row]]] = []
    for number, row in rows:
        for own in lists:
            if any(is_one_list(trace, other, number, (number, row)) for other in dict(own)):
                own.append((number, row))
                break
        else:
            lists.append([(number, row)])
    return lists


def _list_part(rows: list[tuple[int, Row]]) -> Part:
    """The part whose examples keep the answer's order, from which a rank is worked out."""
    return Part([(number, [row for _, row in run]) for number, run in groupby(rows, lambda pair: pair[0])])
