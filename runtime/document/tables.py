"""A table as a grid, its header, and the cells under a column's name."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice, product
from typing import Any

from ..lexicon.tables import TOTAL
from .document import Document, per_page
from .dom import Element, children_of, text_of
from .folding import fold
from .footnotes import marks_in
from .names import is_same_name, is_short_name

_CELLS = ":scope > td, :scope > th"
_NAMED_A_HEADER = "[class*=head i]"
_TOP_ROWS = 6
_WIDEST_SPAN = 1_000  # As in the HTML standard.
_LONGEST_HEADER = 30
_SHORTEST_RESPELLED = 12  # Two shorter headers that differ by a letter may be two words.


class Table:
    """`rows` has each row's cells, with a cell in every position that it spans."""

    def __init__(self, element: Element) -> None:
        self.element = element
        rows = element.select(":scope > tr, :scope > * > tr")
        self._has_spans = element.select_one("[colspan], [rowspan]") is not None
        self.rows: dict[Element, list[Element | None]] = (
            _spread(rows) if self._has_spans else {row: [*row.select(_CELLS)] for row in rows}
        )
        self._columns: dict[tuple[str, str | None], tuple[int, Element] | None] = {}

    def top_rows(self) -> list[Element]:
        """The rows in which a column's name is looked for."""
        return list(islice(self.rows, _TOP_ROWS))

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows.values()), default=0)

    @cached_property
    def header(self) -> Element | None:
        """The top row that is marked as the header; else the first row, if it has words alone."""
        rows = self.top_rows()
        if marked := next(filter(_is_marked_as_header, rows), None):
            return marked
        return rows[0] if rows and not any(map(str.isdigit, rows[0].text)) else None

    def column(self, name: str, under: str | None = None) -> tuple[int, Element] | None:
        """The position of the one column with this name, and the row that names it.

        With `under`, only the columns that this header spans are looked at.
        """
        if (name, under) not in self._columns:
            self._columns[name, under] = self._find_column(name, under)
        return self._columns[name, under]

    def _find_column(self, name: str, under: str | None) -> tuple[int, Element] | None:
        span = slice(None)
        if under is not None:
            if (group := self.column(under)) is None:
                return None
            span = self._span_of(*group)
        for words, is_same in product(
            (text_of, _without_marks), (_is_spelled_alike, _differs_by_a_letter, is_same_name, is_short_name)
        ):
            for row in self.top_rows():
                cells = self.rows[row]
                if named := {cell for cell in cells[span] if cell and is_same(words(cell)[:200], name)}:
                    return (cells.index(named.pop()), row) if len(named) == 1 else None
        return None

    def _span_of(self, place: int, row: Element) -> slice:
        """The positions of the cell that starts at this place."""
        cells = self.rows[row]
        return slice(place, place + cells.count(cells[place]))

    def cells(self, row: Element, name: str, under: str | None = None) -> list[Element]:
        """The row's cells in the column with this name: several, if its header spans several.

        A cell that spans columns stands in each, unless it spans the row.
        """
        cells, column = self.rows.get(row, []), self.column(name, under)
        spans_the_row = len(cells) > 1 and cells[0] == cells[-1]
        if column is None or row == column[1] or spans_the_row:
            return []
        below = filter(None, dict.fromkeys(cells[self._span_of(*column)]))
        return [cell for cell in below if cell.tag != "th" or not _is_spelled_alike(text_of(cell), name)]

    def own_cells(self, place: int) -> list[Element]:
        """The cells below the header that stand in the column at this place, and in no other."""
        rows = (cells for row, cells in self.rows.items() if row != self.header and place < len(cells))
        return [cell for cells in rows if (cell := cells[place]) and cells.count(cell) == 1]

    def plain_cells(self, rows: Sequence[Any], name: str) -> list[Element] | None:
        """Each row's cell in the column with this name, or None if one of them may need a closer look."""
        if self._has_spans or (column := self.column(name)) is None or column[1] in rows:
            return None
        try:
            cells: list[Any] = [self.rows[row][column[0]] for row in rows]
        except (KeyError, IndexError):
            return None
        return cells if all(cell.tag == "td" for cell in cells) else None


@per_page
def table_of(page: Document, element: Element) -> Table:
    """The grid of a <table>."""
    return Table(element)


def is_header_row(page: Document, row: Element, record: Element | None = None) -> bool:
    """Whether a row names the columns: it is marked so, repeats one that is, or opens the list of this record."""
    if _is_marked_as_header(row):
        return record is None or not _is_marked_as_header(record)
    table = row.closest("table") if row.tag == "tr" else None
    header = table_of(page, table).header if table else None
    if header is not None and header != row and text_of(header) == text_of(row):
        return True
    return record is not None and row != record and _opens_with_names(row, record)


def may_name_columns(page: Document, row: Element, record: Element | None = None) -> bool:
    """Whether a row above a value is a header row, or has the class or the cells of one. Too loose to drop a row by."""
    looks_so = row.matches(f"{_NAMED_A_HEADER}, :not(:has(> td)), :has(> {_NAMED_A_HEADER})")
    return looks_so or is_header_row(page, row, record)


def _is_marked_as_header(row: Element) -> bool:
    return row.matches("thead > tr, tr:has(> th + th):not(:has(> td)), [role=row]:has(> [role=columnheader])")


def _opens_with_names(row: Element, record: Element) -> bool:
    """Whether a first row has short words where the record has figures. Outside a table it must be set apart."""
    names = [text_of(cell) for cell in children_of(row)]
    if not row.matches(":first-child") or not 1 < len(names) == len(children_of(record)):
        return False
    if any(len(name) > _LONGEST_HEADER or re.search(r"\d", name) for name in names):
        return False
    is_bold = len(row.select("b, strong")) >= sum(map(bool, names)) > len(record.select("b, strong"))
    is_named = row.matches(_NAMED_A_HEADER) and not record.matches(_NAMED_A_HEADER)
    return is_bold or is_named or (row.tag == "tr" and bool(re.search(r"\d", record.text)))


def says_total(row: Element) -> bool:
    """Whether a row opens with a word such as "Total", and nothing else."""
    return TOTAL.fullmatch(next(row.stripped_strings, "").removesuffix(":")) is not None


def _without_marks(cell: Element) -> str:
    return text_of(cell, None, marks_in(cell))


def _is_spelled_alike(one: str, other: str) -> bool:
    return fold(one) == fold(other)


def _differs_by_a_letter(one: str, other: str) -> bool:
    """Whether one of two long headers has a letter more, as after a typo is mended."""
    short, long = sorted((fold(one), fold(other)), key=len)
    if len(short) < _SHORTEST_RESPELLED or len(long) != len(short) + 1:
        return False
    letters = (place for place, letter in enumerate(long) if letter.isalpha() and letter.isascii())
    return any(long[:place] + long[place + 1 :] == short for place in letters)


def _spread(rows: list[Element]) -> dict[Element, list[Element | None]]:
    """Each row's cells by position, with those that reach down from the rows above."""
    grid: dict[Element, list[Element | None]] = {}
    hanging: dict[int, tuple[Element, int]] = {}
    group = None
    for row in rows:
        if row.parent != group:  # No cell reaches past its <thead> or <tbody>.
            group, hanging = row.parent, {}
        placed = {place: cell for place, (cell, _) in hanging.items()}
        hanging = {place: (cell, left - 1) for place, (cell, left) in hanging.items() if left > 1}
        place = 0
        for cell in row.select(_CELLS):
            while place in placed:
                place += 1
            down = _span(cell, "rowspan") or len(rows)  # 0 spans all the rest.
            for covered in range(place, min(place + (_span(cell, "colspan") or 1), _WIDEST_SPAN)):
                placed[covered] = cell
                if down > 1:
                    hanging[covered] = cell, down - 1
        grid[row] = [placed.get(place) for place in range(max(placed, default=-1) + 1)]
    return grid


def _span(cell: Element, attribute: str) -> int:
    span = (cell.attr(attribute) or "").strip()[:6]
    return int(span) if span.isdecimal() else 1
