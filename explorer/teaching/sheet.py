"""A draft as plain data to draw: the table of the page that is looked at, its marks, and what needs a look."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ...compiler import Question, Undecided
from ...compiler.ground import pairing
from ...compiler.page_text import noise_in_words
from ...compiler.teaching import Taught, marks_of, records_on
from ...runtime.extract import Absent, Doubt, Extraction, Field
from ...runtime.page_text import PageText
from ...runtime.readers import Link
from .draft import Draft
from .subjects import WholeText
from .text import elements_of

ROWS = 50  # in the table at once
_PASSAGES = 2_000


@dataclass(frozen=True, slots=True)
class Cell:
    """`unclear` says why there is no one value. A cell is `pending` until the record's own page has been had."""

    value: Any = None
    unclear: str | None = None
    pending: bool = False


@dataclass(frozen=True, slots=True)
class Column:
    """`cells` are those of the table's records. `marks` has, by record, the elements on the page that is shown.

    A column that `is_address` has those of links or pictures, and not what they show.
    """

    name: str
    is_detail: bool
    is_address: bool
    cells: list[Cell]
    marks: dict[str, list[int]]


@dataclass(frozen=True, slots=True)
class ListedPage:
    number: int
    url: str


@dataclass(frozen=True, slots=True)
class Pointer:
    """A record whose `field` needs a look: the examples allow each of the `options`, it is unclear, or it has none."""

    page: int
    record: int
    label: str
    field: str
    options: list[Any]
    is_unclear: bool = True


@dataclass(frozen=True, slots=True)
class Ignored:
    words: str
    marks: list[int]


@dataclass(frozen=True, slots=True)
class Sheet:
    """The table has some of the `count` records on `page`, from number `offset`. Page number `shown` is drawn.

    `record` is the one that is looked at, and `changed` the field that the last step has changed. A page's text has
    `passages` and what is `ignored`, and no columns.
    """

    kind: Literal["list", "record", "text"]
    pages: list[ListedPage]
    page: int
    shown: ListedPage
    record: int | None = None
    changed: str | None = None
    count: int = 0
    offset: int = 0
    columns: list[Column] = field(default_factory=list[Column])
    pointers: list[Pointer] = field(default_factory=list[Pointer])
    left_out: dict[str, str] = field(default_factory=dict[str, str])
    passages: list[str] = field(default_factory=list[str])
    ignored: list[Ignored] = field(default_factory=list[Ignored])


def sheet_of(draft: Draft) -> Sheet | None:
    """None until the page is open."""
    if draft.version is None:
        return None
    taught, cursor = draft.taught, draft.cursor
    *pages, shown = (ListedPage(n, draft.trace.fetches[n].url) for n in (*draft.listed, cursor.shown))
    if isinstance(taught, WholeText):
        page = draft.shown
        texts = [each.text for each in PageText(*taught.noise).read(page)[0]]
        ignored = [
            Ignored(noise_in_words(noise, [page]), [page.order[each] for each in elements_of(noise, page)])
            for noise in taught.noise
        ]
        return Sheet(
            "text", pages, cursor.fetch, shown, count=len(texts), passages=texts[:_PASSAGES], ignored=ignored
        )
    kind = "list" if taught.is_list else "record"
    if taught.extractor is None:
        return Sheet(kind, pages, cursor.fetch, shown)
    found = records_on(draft.pages[cursor.fetch], taught.extractor)
    record = cursor.record if cursor.record in range(len(found.rows)) else None
    offset = (record or 0) // ROWS * ROWS
    return Sheet(
        kind, pages, cursor.fetch, shown, record, draft.changed_field, len(found.rows), offset,
        list(_columns(draft, taught, found, offset)), list(_pointers(draft, taught)), dict(taught.left_out),
    )  # fmt: skip


def _columns(draft: Draft, taught: Taught, found: Extraction, offset: int) -> Iterator[Column]:
    cursor, window = draft.cursor, slice(offset, offset + ROWS)
    for name, own in taught.own_fields.items():
        values = [row[name] for row in found.rows]
        marks = marks_of(found.page, own, found.scopes, values) if cursor.own_page is None else []
        by_record = {str(record): numbers for record, numbers in enumerate(marks) if numbers}
        yield Column(name, False, _is_address(own), list(map(_cell, values[window])), by_record)
    numbers = (
        draft.pages.linked_from(cursor.fetch, taught.link, found.scopes[window]) if taught.details else []
    )
    for name, own in taught.detail_fields.items():
        pages = (None if number is None else draft.pages[number] for number in numbers)
        cells = [_cell(own.column(name, p, [p.root])[0]) if p else Cell(pending=True) for p in pages]
        marks, page = {}, draft.shown
        if cursor.own_page is not None:
            marks = {
                str(cursor.record): marks_of(page, own, [page.root], own.column(name, page, [page.root]))[0]
            }
        yield Column(name, True, _is_address(own), cells, marks)


def _is_address(own: Field) -> bool:
    return isinstance(own.read, Link) and bool(getattr(own.locators[0], "attr", None))


def _cell(value: Any) -> Cell:
    if isinstance(value, Doubt):
        return Cell() if isinstance(value, Absent) else Cell(unclear=value.why)
    return Cell(None if value == [] else value)


def _pointers(draft: Draft, taught: Taught) -> Iterator[Pointer]:
    """The compiler's questions, and then the records that are least like the others."""
    told: set[str] = set()
    questions: list[Question] = draft.problem.questions if isinstance(draft.problem, Undecided) else []
    for question in draft.check.skill.questions if draft.check else questions:
        if at := _record_for(draft, taught, question.url, question.record):
            told.add(question.field)
            yield Pointer(*at, question.field, list(question.options))
    for sample in [*draft.check.review.odd, *draft.check.review.siblings] if draft.check else ():
        lacking = [*sample.unclear, *(name for name, value in sample.values.items() if value in (None, []))]
        values = {name: value for name, value in sample.values.items() if name not in lacking}
        new = next((name for name in lacking if name not in told), None)
        if new and (at := _record_for(draft, taught, sample.url, values)):
            told.add(new)
            yield Pointer(*at, new, [], new in sample.unclear)


def _record_for(
    draft: Draft, taught: Taught, url: str, values: dict[str, Any]
) -> tuple[int, int, str] | None:
    """The page, the place and some words of the record that has these values there, or whose own page that is."""
    assert taught.extractor
    own = {name: value for name, value in values.items() if name in taught.own_fields}
    here = [number for number in draft.listed if draft.trace.response(number).url == url]
    for number in here or (draft.listed if taught.details else ()):
        found = records_on(page := draft.pages[number], taught.extractor)
        if here:
            [record] = pairing([own], found.rows, page) if taught.is_list else [0]
        else:
            linked = enumerate(draft.pages.linked_from(number, taught.link, found.scopes))
            record = next(
                (at for at, n in linked if n is not None and draft.trace.response(n).url == url), None
            )
        if record is not None:
            return number, record, _label(found.rows[record]) or f"Record {record + 1}"
    return None


def _label(row: dict[str, Any]) -> str:
    """The record's first text with words in it. An address or a number tells a person little."""
    texts = (value for value in row.values() if isinstance(value, str) and "://" not in value)
    return next((text for text in texts if any(map(str.isalpha, text))), "")[:80]
