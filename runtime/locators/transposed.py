"""Records that are a table's columns, as the plans of a pricing page are."""

import copy
from collections import Counter
from dataclasses import KW_ONLY, dataclass
from itertools import groupby
from typing import NamedTuple

from ..document import Document, Element, Node, Text, children_of, fold, lines_of, per_page, table_of
from .locator import ElementLocator

Cells = list[Element | None]

_LONGEST_LABEL = 50  # A longer one goes on with an explanation.


class _Line(NamedTuple):
    """One row of the page: its section, its label, and its cell for each record, by the record's place."""

    section: str
    label: str
    cells: dict[int, Element]
    is_shown: bool
    is_heading: bool


@dataclass(frozen=True)
class Transposed(ElementLocator):
    """The rows of the tables that match `selector`, once these are turned on their side.

    A row's label becomes a column's header, so `column` reads it, and a section's title stands above that.
    Several tables with the same headings are one. Another element is a table if its children are the rows.
    Without `labels`, the first column is a record too.
    """

    selector: str
    _: KW_ONLY
    labels: bool = True

    def elements(self, page: Document, scope: Node) -> list[Element]:
        tables = tuple(each for each in scope.select(self.selector) if self.hidden or page.shows(each, scope))
        return _records(page, tables, self.labels) if tables else []


@per_page
def grid_of(page: Document, table: Element) -> dict[Element, Cells]:
    """Each row's cells, of a <table> or of an element that is laid out as one."""
    if table.tag == "table":
        return {row: cells for row, cells in table_of(page, table).rows.items() if cells}
    rows = table.select("[role=row]") or children_of(table)
    return {row: [*children_of(row)] or [row] for row in rows}


@per_page
def _records(page: Document, tables: tuple[Element, ...], has_labels: bool) -> list[Element]:
    headings: list[list[str]] = []
    lines = [line for table in tables for line in _lines(page, table, headings, has_labels)]
    shown = {(line.section, line.label) for line in lines if line.is_shown}
    # A hidden row is only folded away, unless it is another state of a shown one, such as the price by the year.
    lines = [line for line in lines if line.is_shown or (line.section, line.label) not in shown]
    places = [place for place in range(len(headings)) if _is_a_record(page, lines, place)]
    rows = [Element("tr", children=[_copy(line, place) for line in lines]) for place in places]
    head, body = Element("thead", children=_header_rows(lines)), Element("tbody", children=rows)
    turned = Element("table", children=[head, body])
    page.adopt(turned, at=tables[0])
    return turned.select(":scope > tbody > tr")


def _lines(page: Document, table: Element, headings: list[list[str]], has_labels: bool) -> list[_Line]:
    """A table's rows. The headings of its columns join `headings`, unless an earlier table had them."""
    grid = grid_of(page, table)
    width = max(map(len, grid.values()), default=0)
    whole = [cells for cells in grid.values() if len(cells) == width and cells[0] != cells[-1]]
    if not whole:
        return []
    start = _label_columns(whole[0]) if has_labels else 0
    heading = next((cells for cells in whole if all(_texts(c) for c in cells[start:])), whole[0])
    names = [_texts(cell) for cell in heading[start:]]
    is_first, is_marked = not headings, all(cell and cell.matches("th, thead td") for cell in heading[start:])
    places, are_known = _places(names, headings, is_marked)
    section, lines = _label(page, table.select_one(":scope > caption")), list[_Line]()
    for row, cells in grid.items():
        is_heading_again = are_known if cells is heading else list(map(_texts, cells[start:])) == names
        if is_heading_again or len(cells) <= max(1, start) or cells[0] == cells[-1] or _is_a_title(cells):
            section = _label(page, cells[0]) or section
        # Where a row lacks a cell, nothing says whose the others are.
        elif len(cells) == width:
            group = _label(page, cells[0]) if start and cells[0] != cells[start - 1] else section
            own = {place: cell for place, cell in zip(places, cells[start:], strict=True) if cell}
            label = _label(page, cells[start - 1]) if start else ""
            lines.append(_Line(group, label, own, page.shows(row, table), is_first and cells is heading))
    return lines


def _label_columns(first_row: Cells) -> int:
    """How many columns hold labels: those that the corner's cell spans."""
    return first_row.count(first_row[0])


def _is_a_title(cells: Cells) -> bool:
    """Whether the row opens a group of rows with a heading, and has nothing else."""
    first, *rest = cells
    opens_a_group = first is not None and first.matches("[scope$=group], :has(h2, h3, h4, h5)")
    return opens_a_group and not any(cell.text.strip() for cell in rest if cell and cell != first)


def _places(names: list[list[str]], headings: list[list[str]], is_marked: bool) -> tuple[list[int], bool]:
    """Which record each column belongs to, and whether earlier tables had these names.

    A later table with no heading row goes on in the same order.
    """
    earlier = [[place for place, own in enumerate(headings) if name[:1] and name[0] in own] for name in names]
    known = [found[0] if len(found) == 1 else None for found in earlier]
    are_known = any(place is not None for place in known)
    if names == headings or (len(names) == len(headings) and not is_marked and None in known):
        return list(range(len(names))), names == headings
    places: list[int] = []
    for name, place in zip(names, known, strict=True):
        if place is None or place in places:
            place = len(headings)
            headings.append(name)
        places.append(place)
    return places, are_known


def _texts(cell: Element | None) -> list[str]:
    return [fold(text) or text for text in cell.stripped_strings] if cell else []


def _label(page: Document, cell: Element | None) -> str:
    """What a row is called, without the explanation that may follow."""
    if cell is None:
        return ""
    line = next(iter(lines_of(cell, "[role=tooltip]", page.visibility.unread)), "")
    return line if len(line) < _LONGEST_LABEL else " ".join(next(cell.stripped_strings).split())


def _is_a_record(page: Document, lines: list[_Line], place: int) -> bool:
    """Whether a column shows something, as one that only makes room does not."""
    cells = (line.cells.get(place) for line in lines)
    return any(cell and cell.text.strip() and page.shows(cell, cell.parent) for cell in cells)


def _header_rows(lines: list[_Line]) -> list[Element]:
    """The labels; and above them the titles of the sections, where it takes those to tell two labels apart."""
    counts = Counter(fold(line.label) for line in lines)
    needed = {line.section for line in lines if line.label and counts[fold(line.label)] > 1}
    labels = Element("tr", children=[Element("th", children=[Text(line.label)]) for line in lines])
    if not any(needed):
        return [labels]
    titles = [
        Element("th", {"colspan": str(len(list(own)))}, [Text(title)] if title in needed else [])
        for title, own in groupby(lines, lambda line: line.section)
    ]
    return [Element("tr", children=titles), labels]


def _copy(line: _Line, place: int) -> Element:
    """A record's cell in a turned table. It has its old row's classes too, and only the heading is a <th>."""
    tag, cell = "th" if line.is_heading else "td", line.cells.get(place)
    if cell is None:
        return Element(tag)
    attributes = {name: cell.attr(name) for name in cell.attrs if name not in ("colspan", "rowspan")}
    row = cell.parent
    if isinstance(row, Element) and (classes := row.attr("class")):
        attributes["class"] = f"{attributes.get('class') or ''} {classes}".strip()
    content = cell.children if cell.tag in ("td", "th", "div") else [cell]
    return Element(tag, attributes, [copy.deepcopy(node) for node in content])
