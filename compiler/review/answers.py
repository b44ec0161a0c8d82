"""A reviewer's answers: the events that they become, and the check that the new script follows them."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast, get_args

from ...runtime.document import Document, normalise, objects_in
from ...runtime.extract import Absent, Column, Doubt, Field, Row
from ...runtime.outcome import Usage
from ...runtime.readers import Boolean, Number, Unreadable
from ...runtime.runner import Record, Records
from ..ground import Address, address_of, is_same, place_at, whole
from ..needs import Declined
from ..selection import parse_value
from ..skill import Skill
from ..trace import Answer, Correction, Example, LocatorKind, Pin, Trace
from .build import Extractors, extractor_for
from .corrections import locators_of, with_corrections
from .places import place_read, places_of, text_at

_LONGEST_LOCATOR = 500  # characters


@dataclass(frozen=True, slots=True)
class AtPlace:
    """The field is to be read at this place of page number `fetch`."""

    field: str
    fetch: int
    address: Address


@dataclass(frozen=True, slots=True)
class ValueOn:
    """The field has this value on page number `fetch`. In a list, `record` is some of that record's words."""

    field: str
    fetch: int
    value: str
    record: str = ""


@dataclass(frozen=True, slots=True)
class ByLocator:
    """The field is to be read by this locator, if that gives every example."""

    field: str
    kind: LocatorKind
    text: str


ReviewAnswer = AtPlace | ValueOn | ByLocator
Said = Example | Correction | Pin


@dataclass(frozen=True, slots=True)
class _Cell:
    """A field in one record on page number `fetch`. `row` is that record, or the inner one that has the field."""

    fetch: int
    page: Document
    column: Column
    scope: Any
    row: Row
    in_list: bool

    @property
    def value(self) -> Any:
        value = self.row[self.column.path[-1]]
        return None if isinstance(value, Absent) else value


def answered(trace: Trace, skill: Skill, answer: ReviewAnswer, compiled: Callable[[Trace], Skill]) -> Skill:
    """The skill that follows the answer, which is then in the trace. Raises `Usage` or `Declined`, and leaves none."""
    events = events_for(trace, skill.plan.extractors, answer)
    view = trace.seen_as(trace.task)
    view.events = [*trace.events, *events]
    check_taken(trace, (new := compiled(view)).plan.extractors, answer)
    for event in events:
        trace.append(event)
    return replace(new, trace=trace)


def events_for(trace: Trace, extractors: Extractors, answer: ReviewAnswer) -> list[Said]:
    """Raises `Usage` for an answer that names no field, record or value."""
    if isinstance(answer, ByLocator):
        _found_by(pin := _pin(answer), _first_cell(trace, extractors, answer.field))
        return [pin]
    cell = _cell_of(trace, extractors, answer)
    if isinstance(answer, ValueOn):
        return [_with_value(trace, extractors, cell, _given(cell, answer))]
    pin = Pin(field=answer.field, fetch=answer.fetch, address=answer.address)
    return [_with_value(trace, extractors, cell, _value_at(cell, answer.address)), pin]


def check_taken(trace: Trace, extractors: Extractors, answer: ReviewAnswer) -> None:
    """Raises `Declined` unless these extractors do as the answer says."""
    if isinstance(answer, ByLocator):
        cell, pin = _first_cell(trace, extractors, answer.field), _pin(answer)
        used = cell.column.field.locators[0]
        bare = replace(
            used, chain=(), decoded=False, **({"blocks": False} if hasattr(used, "blocks") else {})
        )
        if bare not in locators_of(pin):
            found = _found_by(pin, cell)
            raise Declined(
                f"That {answer.kind} does not give {answer.field} for every example. On {cell.page.url} it finds "
                f"{f'{found[:3]!r:.200}' if found else 'nothing'}, where the value is {cell.value!r:.80}. "
                "If that value is wrong, correct it first."
            )
        return
    cell = _cell_of(trace, extractors, answer)
    if isinstance(answer, ValueOn):
        if not is_same(_given(cell, answer), cell.value, cell.page):
            raise Declined(
                f"No rule was found that gives that value of {answer.field} as well as the examples."
            )
        return
    read = place_read(cell.page, cell.scope, cell.column.field, cell.value)
    own = read and address_of(cell.page, read)
    if not own or not (own.holds(answer.address) or answer.address.holds(own)):
        raise Declined(f"No rule was found that reads {answer.field} there and gives the other examples too.")


def by_locator(field: str, words: str) -> ByLocator:
    """The answer that words such as "css:.price" stand for. Raises `Usage`."""
    kind, _, text = (part.strip() for part in words.partition(":"))
    if kind not in get_args(LocatorKind) or not 0 < len(text) <= _LONGEST_LOCATOR:
        raise Usage(
            f"{words!r:.80} is no locator. Write css:SELECTOR, label:WORDS, column:HEADER or path:JMESPATH, "
            f"in at most {_LONGEST_LOCATOR} characters."
        )
    return ByLocator(field, cast("LocatorKind", kind), text)


def typed_value(name: str, field: Field, text: str) -> Any:
    """What a person or a model means by a value, in the field's type. Raises `Usage`."""
    value = parse_value(text)
    if value is None:
        return None
    if not text.strip():
        raise Usage(f"{name} has no value. If the page has none, write {name}=null.")
    if isinstance(field.read, Number) and type(value) not in (int, float):
        raise Usage(f"{name} is a number. Give its figures alone, such as {name}=1249.50.")
    if isinstance(field.read, Boolean) and not isinstance(value, bool):
        raise Usage(f"{name} is a yes or no. Give {name}=true or {name}=false.")
    return value if isinstance(field.read, Number | Boolean) or isinstance(value, str) else text


def _given(cell: _Cell, answer: ValueOn) -> Any:
    if cell.column.field.many and answer.value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(answer.value)
    value = typed_value(answer.field, cell.column.field, answer.value)
    return [value] if cell.column.field.many and value is not None else value


def _pin(answer: ByLocator) -> Pin:
    return Pin(field=answer.field, kind=answer.kind, text=answer.text)


def _found_by(pin: Pin, cell: _Cell) -> list[Any]:
    """What the locator finds in the cell's record. Raises `Usage` if it is not valid."""
    try:
        found = [locator.find(cell.page, cell.scope) for locator in locators_of(pin)]
    except (ValueError, TypeError) as error:
        raise Usage(
            f"{pin.text!r:.100} is no valid {pin.kind}: {' '.join(str(error).split()):.200}"
        ) from None
    return next(filter(None, found), found[0])


def _with_field(trace: Trace, extractors: Extractors, name: str) -> Extractors:
    """The extractors that have this field. Raises `Usage` if none has."""
    names = [[c.name for c in each.extract(trace.page(n[0])).columns] if n else [] for each, n in extractors]
    if not (own := [pair for pair, theirs in zip(extractors, names, strict=True) if name in theirs]):
        known = ", ".join(dict.fromkeys(each for theirs in names for each in theirs))
        raise Usage(f"The skill has no field {name!r:.80}. It has: {known}.")
    return own


def _cells(trace: Trace, extractor: Record | Records, number: int, name: str) -> Iterator[_Cell]:
    found = extractor.extract(page := trace.page(number))
    column = next(column for column in found.columns if column.name == name)
    rows: list[Any] = found.rows
    for key in column.path[:-1]:
        inner = [row[key] for row in rows]
        rows = [
            row for each in inner for row in (cast("list[Row]", each) if isinstance(each, list) else [each])
        ]
    for scope, row in zip(column.scopes, rows, strict=True):
        yield _Cell(number, page, column, scope, row, isinstance(extractor, Records))


def _first_cell(trace: Trace, extractors: Extractors, name: str) -> _Cell:
    extractor, numbers = _with_field(trace, extractors, name)[0]
    cells = [cell for number in numbers[:3] for cell in _cells(trace, extractor, number, name)]
    if not cells:
        raise Usage(f"No saved page has a record with {name}.")
    return next((cell for cell in cells if cell.value is not None), cells[0])


def _cell_of(trace: Trace, extractors: Extractors, answer: AtPlace | ValueOn) -> _Cell:
    """The record that the answer is about. Raises `Usage`."""
    extractor = extractor_for(trace, _with_field(trace, extractors, answer.field), answer.fetch)
    cells = list(_cells(trace, extractor, answer.fetch, answer.field))
    if len(cells) == 1 and not cells[0].in_list:
        return cells[0]
    page = trace.page(answer.fetch)
    if isinstance(answer, AtPlace):
        own = [cell for cell in cells if _holds(cell, answer.address)]
        # A place outside the records, such as a heading, is meant for the first that has its value.
        own = own or [cell for cell in cells if _has_at(cell, cell.value, answer.address)]
        if not own:
            raise Usage(f"That place is in no record of {page.url}.")
        return own[0]
    if words := normalise(answer.record):
        cells = [cell for cell in cells if words in normalise(text_at(page, whole(cell.scope)))]
        cells = [cell for cell in cells if answer.record in cell.row.values()] or cells
    else:
        cells = [cell for cell in cells if places_of(page, cell.scope, _given(cell, answer))]
    if len(cells) != 1:
        raise Usage(
            f"{len(cells)} records on {page.url} fit that. Name the record by words that only it has."
        )
    return cells[0]


def _holds(cell: _Cell, address: Address) -> bool:
    """Whether the address is in the cell's record."""
    own = address_of(cell.page, whole(cell.scope))
    if own.keys is not None:
        return own.element == address.element and (address.keys or ())[: len(own.keys)] == own.keys
    if cell.scope in cell.page.anchors:  # It was gathered from several siblings.
        place = place_at(cell.page, Address(address.element))
        return place is not None and any(
            address_of(cell.page, whole(part)).element == address.element
            for part in cell.scope.iter_elements()
            if part.text == place.text
        )
    return own.holds(Address(address.element))


def _has_at(cell: _Cell, value: Any, address: Address) -> bool:
    scope = cell.scope if not cell.in_list or _holds(cell, address) else cell.page.root
    return any(address.holds(address_of(cell.page, place)) for place in places_of(cell.page, scope, value))


def _value_at(cell: _Cell, address: Address) -> Any:
    """The field's value if it is read there: the present one if that stands there. Raises `Usage`."""
    if not isinstance(cell.value, Doubt) and _has_at(cell, cell.value, address):
        return cell.value
    if (place := place_at(cell.page, address)) is None:
        raise Usage(f"{cell.page.url} has no such place.")
    text, field = text_at(cell.page, place), cell.column.field
    try:
        value = field.read(text, cell.page)
    except Unreadable:
        value = None
    if value in (None, "") or field.many:
        raise Usage(
            f"{text!r:.80} cannot be read as {cell.column.name}. Give its value on that page instead."
        )
    return value


def _with_value(trace: Trace, extractors: Extractors, cell: _Cell, value: Any) -> Example | Correction:
    """The event that gives the cell this value: a correction if its record is an example, or else a new example."""
    name = cell.column.path[-1]
    if (example := _example_for(with_corrections(trace), extractors, cell)) is not None:
        return Correction(record=example, field=name, value=value)
    if len(cell.column.path) > 1:
        raise Usage(f"{cell.column.name} is inside another field, so it can be corrected only in an example.")
    others = {n: v for n, v in cell.row.items() if isinstance(v, str | int | float)} if cell.in_list else {}
    row = others | {name: value}
    return Example(fetch=cell.fetch, expected=[row] if cell.in_list else row, reply=True)


def _example_for(trace: Trace, extractors: Extractors, cell: _Cell) -> Row | None:
    """The example that is about the cell's record, and has its field."""
    here = [example.expected for example in trace.all(Example) if example.fetch == cell.fetch]
    everywhere = [each.data for each in trace.all(Answer)[-1:]] + [
        each.expected for each in trace.all(Example)
    ]
    name, clear = cell.column.path[-1], {n: v for n, v in cell.row.items() if not isinstance(v, Doubt)}
    is_first = any(numbers[:1] == [cell.fetch] for _, numbers in extractors)
    for row in objects_in([here, everywhere]):
        shared = {n: v for n, v in row.items() if n in clear}
        # One value alone, such as a price, may be another page's too.
        is_sure = len(shared) > 1 or cell.in_list or is_first or row in here
        if name in shared and is_sure and is_same(shared, clear, cell.page):
            return row
    return None
