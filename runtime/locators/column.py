"""A table's cell by its column header, wherever the column has moved."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..document import Document, Element, Node, Table, fold, per_page, table_of, text_of
from ..readers import Measure, Raw, Shape, usual_measure, usual_shape
from .locator import ElementLocator, inside
from .steps import Exists

ICONS = "svg, img, i:empty, span[class]:empty"

_SAMPLE = 20


@dataclass(frozen=True)
class Column(ElementLocator):
    """The cell under the header `header`: of the record's row, or of every row inside the scope.

    `selector` picks elements out of the cell, past any empty link.
    `under` is the header above `header`, where several columns have that name.
    `row` keeps to the rows that have a cell with this text.
    A record's table may go on from an earlier one that is built alike, and have no header of its own.
    """

    header: str
    selector: str | None = None
    _: KW_ONLY
    under: str | None = None
    row: str | None = None

    def elements(self, page: Document, scope: Node) -> list[Element]:
        own_row = page.place_of(scope) if isinstance(scope, Element) else None
        if own_row is not None and own_row.tag == "tr":
            rows, is_record = [own_row], True
        else:
            rows, is_record = scope.select("tr"), False
        cells: list[Element] = []
        for row in rows:
            if (self.row is None or self.row in _texts_in(page, row)) and (element := row.closest("table")):
                table = table_of(page, element)
                if is_record and table.column(self.header, self.under) is None:
                    cells += self._continued(page, table, row)
                else:
                    cells += _cells(page, table, row, self.header, self.under)
        return _in_use(inside(cells, self.selector))

    def find(self, page: Document, scope: Any) -> list[Raw]:
        found = self.contents(page, scope)
        is_unknown = not found and Exists() in self.chain and not self._lacks_a_mark(page, scope)
        return [] if is_unknown else self.narrowed(found)

    def _lacks_a_mark(self, page: Document, scope: Any) -> bool:
        """Whether finding nothing is a no: the column is there, and the table's marks are not drawn in a new way."""
        cells = Column(self.header, under=self.under, row=self.row).nodes(page, scope)
        if not any(cell.select_one(ICONS) for cell in cells):
            return bool(cells)
        table = cells[0].closest("table")
        return bool(self.selector and table and table.select_one(self.selector))

    def element_in_each(self, page: Document, scopes: Sequence[Node]) -> list[Element]:
        """The same, with the column looked up once where the records are the rows of one plain table."""
        is_plain = self.row is None and self.under is None
        found = _in_plain_cells(page, self.header, self.selector, tuple(scopes)) if is_plain else None
        return found or super().element_in_each(page, scopes)

    def has_a_place(self, page: Document, scope: Node) -> bool:
        """Whether the scope's row is whole: it has a cell under the header, if only one that reaches in."""
        if Column(self.header, under=self.under).nodes(page, scope):
            return True
        row = page.place_of(scope) if isinstance(scope, Element) else None
        if row is None or (element := row.closest("table")) is None:
            return False
        table = table_of(page, element)
        return bool(table.cells(row, self.header, self.under)) and len(table.rows[row]) == table.width

    def _continued(self, page: Document, table: Table, row: Element) -> list[Element]:
        """The row's cell, in a table that goes on from an earlier one."""
        place, cells = _earlier_column(page, table, self.header, self.under), table.rows.get(row, [])
        if place is None or row == table.header or len(set(cells)) != table.width:
            return []
        return list(filter(None, cells[place : place + 1]))


@per_page
def _in_plain_cells(
    page: Document, header: str, selector: str | None, rows: tuple[Node, ...]
) -> list[Element] | None:
    """The one element in each row's cell. Several fields and checks ask for the same."""
    table = rows[0].closest("table") if isinstance(rows[0], Element) else None
    cells = table_of(page, table).plain_cells(rows, header) if table else None
    if cells is None or selector is None:
        return cells
    return [only for cell in cells for [only] in [_in_use(inside([cell], selector))]]


def _cells(page: Document, table: Table, row: Element, name: str, under: str | None) -> list[Element]:
    """The row's cells in a column. One that reaches in from the left counts if it holds the column's kind of value.

    The row's first cell is its name, or a heading, however far it reaches.
    """
    cells, column = table.cells(row, name, under), table.column(name, under)
    if not cells or column is None or (start := table.rows[row].index(cells[0])) >= column[0]:
        return cells
    kind = _kind_of([page.text(cells[0])])
    is_for_both = start > 0 and kind == _kind_in(page, table, column[0])
    return cells if is_for_both else cells[1:]


@per_page
def _kind_in(page: Document, table: Table, place: int) -> Measure | Shape | None:
    return _kind_of([text for cell in table.own_cells(place)[:_SAMPLE] if (text := page.text(cell))])


def _kind_of(texts: list[str]) -> Measure | Shape | None:
    return usual_measure(texts) or usual_shape(texts)


@per_page
def _texts_in(page: Document, row: Element) -> set[str]:
    return set(map(text_of, row.select(":scope > *")))


@per_page
def _earlier_column(page: Document, table: Table, name: str, under: str | None) -> int | None:
    """The column's position in an earlier table that is built like this one, unless this one calls it otherwise."""
    around = set(table.element.ancestors)  # A table in one of the list's cells is a pager or a layout.
    for element in page.root.select("table"):
        if element == table.element:
            break
        if element in around or element.attr("class") != table.element.attr("class"):
            continue
        earlier = table_of(page, element)
        if earlier.width == table.width and (column := earlier.column(name, under)):
            own = table.rows[table.header][column[0] : column[0] + 1] if table.header else None
            if own is None or any(cell and fold(name) in fold(text_of(cell)) for cell in own):
                return column[0]
    return None


def _in_use(found: list[Element]) -> list[Element]:
    """The elements without the empty links that editors leave, unless they are all such."""
    if len(found) < 2:
        return found
    return [
        each for each in found if each.text.strip() or not each.matches("a:not([class], :has(*))")
    ] or found
