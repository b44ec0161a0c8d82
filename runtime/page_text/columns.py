"""The cells under a column's header, in a table or in blocks that are laid out as one."""

from collections.abc import Iterator
from itertools import dropwhile, islice

from ..document import Document, Element, children_of, fold, table_of, text_of

_LEVELS = 3  # from a row of headers up to what also holds the other rows
_LONGEST_HEADER = 200  # characters, with the spaces in its markup


def cells_under(page: Document, name: str, selector: str | None = None) -> list[Element]:
    """The cells of each column of this name. With `selector`, only those in the tables that match it."""
    found: list[Element] = []
    for table in (table_of(page, element) for element in page.root.select(selector or "table")):
        if table.header is not None and fold(name) in fold(text_of(table.header)[:1_000]):
            found += (cell for row in table.rows for cell in table.cells(row, name))
    if found or selector:
        return found
    headers = (each for each in possible_headers(page) if fold(text_of(each)) == fold(name))
    return list(dict.fromkeys(cell for header in headers for cell in _cells_like(header)))


def possible_headers(page: Document) -> Iterator[Element]:
    """The short blocks that may name a column of figures, which is never a row's first."""
    for element in page.root.select("th, :is(div, li, dd):not(:first-child):not(:has(div, li, dd))"):
        if len(element.text) < _LONGEST_HEADER:
            yield element


def _cells_like(header: Element) -> list[Element]:
    """What stands in the header's place in the nearest later rows that are built as its own is."""
    row = header.parent
    if not isinstance(row, Element):
        return []
    own = children_of(row)
    place, tags = own.index(header), [cell.tag for cell in own]
    for holder in islice(row.ancestors, _LEVELS):
        later = islice(dropwhile(lambda each: each != row, holder.select(row.tag)), 1, None)
        alike = (cells for cells in map(children_of, later) if [cell.tag for cell in cells] == tags)
        if found := [cells[place] for cells in alike]:
            return found
    return []
