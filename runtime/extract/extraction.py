"""What was read from one page: the input of every check."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from ..document import Document, Element
from ..locators import Locator
from .field import Field
from .witnesses import is_value


class Column(NamedTuple):
    """One field's values on a page, and the scopes that it was looked for in. A nested field's name has dots.

    `path` has the parts of the name.
    """

    name: str
    field: Field
    values: list[Any]
    scopes: list[Any]
    path: tuple[str, ...] = ()

    @property
    def filled_scopes(self) -> list[Any]:
        """The scopes in which it has a value."""
        pairs = zip(self.scopes, self.values, strict=True)
        return [scope for scope, value in pairs if is_value(value)]


class Cell(NamedTuple):
    """Where a column's value is kept: in `row`, which is or is nested in the page's row at `place`.

    `siblings` is the nested list that holds the value's record, which is `item`.
    """

    place: int
    row: dict[str, Any]
    item: dict[str, Any]
    siblings: list[Any] | None = None


class Extraction(NamedTuple):
    """A page's rows, each with the element or JSON value that it was read from. A value may be None or a `Doubt`.

    `locator` found the records, and is None for a page's one record. `blanks` are what it found that has none of
    the fields, and `left_out` what the script excludes. `lost` has each field's locators that found nothing
    where others did. `read` gives the rows of other scopes, and `own_fields` are those read inside a record.
    """

    page: Document
    locator: Locator | None
    rows: list[dict[str, Any]]
    scopes: list[Any]
    columns: list[Column]
    blanks: list[Any]
    left_out: list[Any]
    lost: dict[str, list[Locator]]
    read: Callable[[Sequence[Any]], list[dict[str, Any]]]
    own_fields: list[str]

    @property
    def top_columns(self) -> list[Column]:
        """The columns of the fields that are not nested, which have a value for each row."""
        return [column for column in self.columns if self.rows and column.name in self.rows[0]]

    @property
    def records(self) -> list[Element]:
        """The scopes of a list in HTML or XML. Any other page has none."""
        return self.scopes if self.locator and self.scopes and isinstance(self.scopes[0], Element) else []

    def fields_beside(self, column: Column) -> list[Field]:
        """The fields that are read in the same scopes as this column, its own among them."""
        return [other.field for other in self.columns if other.scopes is column.scopes]

    def cells(self, column: Column) -> list[Cell]:
        """Where each of a column's values is kept."""
        cells = [Cell(place, row, row) for place, row in enumerate(self.rows)]
        for name in column.path[:-1]:
            outer, cells = cells, list[Cell]()
            for cell in outer:
                if isinstance(inner := cell.row[name], list):
                    items = cast("list[Any]", inner)
                    cells += (Cell(cell.place, item, item, items) for item in items)
                else:
                    cells.append(cell._replace(row=inner))
        return cells
