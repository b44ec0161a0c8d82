"""The rows of a PDF's or a spreadsheet's table. All of a file's tables are built alike, so each goes by its header."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ....runtime.document import Document, Element
from ....runtime.locators import Css
from ..features import F
from ..fields import attribute
from ..ranker import Candidate
from .seeds import Seed

_NAMES_TRIED = 8
_SHEET = "section[data-sheet]"


def is_a_files_row(page: Document, element: Element, seed: Seed) -> bool:
    """Whether it is a row of a file's table, other than a first record that was taken for its header."""
    is_a_header = element.matches("thead > tr")
    return page.format != page.kind and element.tag == "tr" and not (is_a_header and seed.is_within(element))


def rows_like(page: Document, row: Element, seed: Seed, others: Sequence[Seed]) -> Iterator[Candidate]:
    """The rows of this row's table, of those that hold the `others`, and of any table with the same header.

    Examples that are all on one sheet of a workbook mean that sheet.
    """
    if not seed.is_within(row) and _rows_holding(seed):  # It has one of the values by chance.
        return
    row = _in_a_table_with_all(row, seed, others)
    rows = {row.closest("table"): (row, seed)}
    for other in others:
        own = _rows_holding(other)
        if own and not any(each.closest("table") in rows for each in own):
            first = min(own, key=page.order.__getitem__)
            rows[first.closest("table")] = first, other
    sheets = {each.closest(_SHEET) for each, _ in rows.values()}
    sheet = sheets.pop() if len(sheets) == 1 else None
    found = (_selector(page, table, sheet, *pair) for table, pair in rows.items() if table)
    selectors = list(dict.fromkeys(found))
    tables = selectors[0] if len(selectors) == 1 else f":is({', '.join(selectors)})"
    yield Candidate(Css(f"{tables} tbody tr"), F.declared)


def _in_a_table_with_all(row: Element, seed: Seed, others: Sequence[Seed]) -> Element:
    """Of the rows that hold this example, one whose table holds the others too. Else, and at best, the given row."""
    theirs = [{each.closest("table") for each in own} for own in map(_rows_holding, others) if own]
    alike = (row, *_rows_holding(seed))
    return next((each for each in alike if all(each.closest("table") in own for own in theirs)), row)


def _rows_holding(seed: Seed) -> list[Element]:
    holding = (each for each in next(iter(seed.holders.values()), ()) if isinstance(each, Element))
    return [each for each in holding if each.tag == "tr" and seed.is_within(each)]


def _selector(page: Document, table: Element, sheet: Element | None, row: Element, seed: Seed) -> str:
    """The shortest that finds just the tables with this one's header; or with none, just this one."""
    header = table.attr("data-columns")
    tables = (sheet or page.root).select("table")
    alike = [each for each in tables if each == table or (header and each.attr("data-columns") == header)]
    own, section = list(_selectors(table, row, seed)), table.closest(_SHEET)
    within = f"section{attribute('data-sheet', section.attr('data-sheet') or '')}" if section else "main"
    before = sum(isinstance(each, Element) and each.tag == "table" for each in table.previous_siblings)
    options = (*own, *(f"{within} > {each}" for each in own))
    by_place = f"{within} > table:nth-of-type({before + 1})"
    return next((each for each in options if page.root.select(each) == alike), by_place)


def _selectors(table: Element, row: Element, seed: Seed) -> Iterator[str]:
    if header := table.attr("data-columns"):
        cells = row.select("td")
        read = {
            place for place, cell in enumerate(cells) if any(cell in own for own in seed.holders.values())
        }
        # A name with a figure, such as a year, is likely to change; one that is read must be there anyway.
        places = sorted(
            enumerate(header.split("|")[1:-1]),
            key=lambda at: (any(map(str.isdigit, at[1])), at[0] not in read),
        )
        parts = [attribute("data-columns", f"|{name}|", "*=") for _, name in places if name][:_NAMES_TRIED]
        yield from ("table" + "".join(some) for count in (1, 2) for some in combinations(parts, count))
        yield "table" + attribute("data-columns", header)
    else:
        yield "table"
        if title := table.attr("data-title"):
            yield "table" + attribute("data-title", title)
