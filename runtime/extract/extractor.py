"""Reading rows: one from a page, or one from each record of a list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import filterfalse
from typing import Any

from ..document import Document, Element
from ..locators import Above, Locator, OnPage, Outer, PageUrl, Position
from .exclusions import LeaveOut
from .extraction import Column, Extraction
from .field import Field

Row = dict[str, Any]
Lost = dict[str, list[Locator]]


class Extractor:
    """Named fields, groups of fields and lists. Its own fields pass over what the `exclusions` select."""

    def __init__(self, members: Mapping[str, "Field | Extractor"], exclusions: Sequence[LeaveOut]) -> None:
        self.exclusions = list(exclusions)
        for selector in filter(None, self._passed_over()):
            members = _passing_over(members, selector)
        self.members = members

    def _passed_over(self) -> list[str | None]:
        if any(exclusion.saying or exclusion.under for exclusion in self.exclusions):
            raise ValueError("in a Record, leave_out takes only a selector")
        return [exclusion.selector for exclusion in self.exclusions]

    def extract(self, page: Document) -> Extraction:
        """The page's one row."""
        scopes, lost = [page.root], Lost()
        rows = self.rows(page, scopes, lost)
        columns, read = list(self._columns(page, rows, scopes)), partial(self.rows, page)
        return Extraction(page, None, rows, scopes, columns, [], [], lost, read, list(self.members))

    def rows(self, page: Document, scopes: Sequence[Any], lost: Lost | None = None) -> list[Row]:
        """A row for each scope. A value may be None or a `Doubt`. Locators that find nothing are added to `lost`."""
        blank = dict.fromkeys(self.members)
        rows: list[Row] = [blank.copy() for _ in scopes]
        for name, member in self.members.items():
            for row, value in zip(rows, member.column(name, page, scopes, lost), strict=True):
                row[name] = value
        return rows

    def column(self, name: str, page: Document, scopes: Sequence[Any], lost: Lost | None = None) -> list[Any]:
        """Its value in each scope, as the member of another extractor."""
        return self.rows(page, scopes, lost)

    def fill_lists(self, rows: Sequence[Row]) -> None:
        """Give each list-valued field that has no items the empty list in place of None."""
        for name, member in self.members.items():
            if isinstance(member, Extractor):
                member.fill_lists(member._rows_in([row[name] for row in rows]))
            elif member.many:
                for row in rows:
                    row[name] = row[name] or []

    def _columns(
        self, page: Document, rows: list[Row], scopes: list[Any], path: tuple[str, ...] = ()
    ) -> Iterator[Column]:
        for name, member in self.members.items():
            values = [row[name] for row in rows]
            if isinstance(member, Field):
                yield Column(".".join((*path, name)), member, values, scopes, (*path, name))
            else:
                inner = member._rows_in(values)
                yield from member._columns(
                    page, inner, member._scopes_in(page, scopes, len(inner)), (*path, name)
                )

    def _rows_in(self, values: list[Any]) -> list[Row]:
        return values

    def _scopes_in(self, page: Document, scopes: list[Any], count: int) -> list[Any]:
        """The scopes of its `count` rows, inside these."""
        return scopes


class ListExtractor(Extractor):
    """A row for each thing that `locator` finds, unless an exclusion names it or it has none of the fields."""

    def __init__(
        self, locator: Locator, members: Mapping[str, Field | Extractor], exclusions: Sequence[LeaveOut]
    ) -> None:
        super().__init__(members, exclusions)
        self.locator = locator
        # Values from outside a record, and ones that every element has, do not show that it is one.
        own = [name for name, member in members.items() if not is_outside(member)]
        self.own_fields = own or list(members)
        firsts = ((name, each.locators[0]) for name, each in members.items() if isinstance(each, Field))
        self.positions = {name: first.start for name, first in firsts if isinstance(first, Position)}

    def _passed_over(self) -> list[str | None]:
        return []  # A list's exclusions are of whole records.

    def extract(self, page: Document) -> Extraction:
        """The page's rows."""
        found, lost = self.locator.nodes(page, page.root), Lost()
        scopes, left_out = self._kept_and_left_out(page, found)
        rows, blanks = self.rows(page, scopes, lost), list[Any]()
        if not all(row[self.own_fields[0]] for row in rows):
            blanks = [scope for scope, row in zip(scopes, rows, strict=True) if not self.found_in(row)]
            scopes = [scope for scope, row in zip(scopes, rows, strict=True) if self.found_in(row)]
            rows = list(filter(self.found_in, rows))
        columns, read = list(self._columns(page, rows, scopes)), partial(self.rows, page)
        return Extraction(
            page, self.locator, rows, scopes, columns, blanks, left_out, lost, read, self.own_fields
        )

    def scopes(self, page: Document, scope: Any) -> list[Any]:
        """What the locator finds in a scope, less the exclusions."""
        return self._kept_and_left_out(page, self.locator.nodes(page, scope))[0]

    def unchecked(self, page: Document, scope: Any, lost: Lost | None = None) -> list[Row]:
        """The rows in a scope. A value may be None or a `Doubt`."""
        rows = list(filter(self.found_in, self.rows(page, self.scopes(page, scope), lost)))
        self.number(rows)
        return rows

    def number(self, rows: Iterable[Row], earlier: int = 0) -> None:
        """Give the rows their positions, in a list that has had `earlier` records."""
        for place, row in enumerate(rows if self.positions else (), earlier):
            row.update({name: start + place for name, start in self.positions.items()})

    def column(self, name: str, page: Document, scopes: Sequence[Any], lost: Lost | None = None) -> list[Any]:
        return [self.unchecked(page, scope, lost) for scope in scopes]

    def found_in(self, row: Row) -> int:
        """How many of its own fields the row has."""
        return sum(row[name] is not None and row[name] != [] for name in self.own_fields)

    def _kept_and_left_out(self, page: Document, found: list[Any]) -> tuple[list[Any], list[Any]]:
        excluded = set[Element]().union(*(exclusion.among(page, found) for exclusion in self.exclusions))
        if not excluded:
            return found, []
        return list(filterfalse(excluded.__contains__, found)), list(filter(excluded.__contains__, found))

    def _rows_in(self, values: list[Any]) -> list[Row]:
        return [row for rows in values for row in rows]

    def _scopes_in(self, page: Document, scopes: list[Any], count: int) -> list[Any]:
        found = [inner for scope in scopes for inner in self.scopes(page, scope)]
        if len(found) == count:
            return found
        return [scope for scope, row in zip(found, self.rows(page, found), strict=True) if self.found_in(row)]


def _passing_over(members: Mapping[str, Field | Extractor], selector: str) -> Mapping[str, Field | Extractor]:
    return {
        name: each.passing_over(selector) if isinstance(each, Field) else each
        for name, each in members.items()
    }


def is_outside(member: Field | Extractor) -> bool:
    """Whether a field is read outside its record."""
    outside = Above | OnPage | Outer | PageUrl | Position
    return isinstance(member, Field) and isinstance(member.locators[0], outside)
