"""A proposal: records on a page, with named and typed columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ...runtime.document import Document
from ...runtime.lexicon.field_names import PRICE_NAMES, SYNONYMS
from ...runtime.outcome import Usage
from ...runtime.runner import Row
from ..ground import Kind, Place

Subject = Literal["list", "product", "job", "event", "recipe", "article", "record"]


@dataclass(frozen=True, slots=True)
class Column:
    """A field, with each record's value and the place where that stands. Both are None where a record has none."""

    name: str
    kind: Kind
    values: Sequence[Any]
    places: Sequence[Place | None]


@dataclass(frozen=True, slots=True)
class Proposal:
    """What `page` may be about. `scopes` has each record's element or JSON object.

    `surplus` names the columns that there was no room for.
    """

    page: Document
    subject: Subject
    scopes: Sequence[Any]
    columns: Sequence[Column]
    surplus: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> list[Row]:
        return [{c.name: c.values[place] for c in self.columns} for place in range(len(self.scopes))]

    def keep(self, *names: str) -> "Proposal":
        """The proposal with just these columns, in this order."""
        self._check_known(names)
        if not names:
            raise Usage("Keep at least one column.")
        by_name = dict(zip(self.names, self.columns, strict=True))
        return replace(self, columns=[by_name[name] for name in dict.fromkeys(names)], surplus=())

    def drop(self, *names: str) -> "Proposal":
        """The proposal without these columns."""
        self._check_known(names)
        return replace(self.keep(*(name for name in self.names if name not in names)), surplus=self.surplus)

    def rename(self, names: Mapping[str, str]) -> "Proposal":
        """The proposal with a new name for each of these columns."""
        self._check_known(list(names))
        columns = [replace(column, name=names.get(column.name, column.name)) for column in self.columns]
        for name in names.values():
            if not name.isidentifier():
                raise Usage(f"{name!r} cannot be a column's name. Use letters, digits and _.")
            if sum(column.name == name for column in columns) > 1:
                raise Usage(f"There is a column called {name} already.")
        return replace(self, columns=columns)

    def having(self, wanted: Sequence[str]) -> "Proposal | None":
        """The proposal with a column for each wanted name, perhaps by a synonym. None if it lacks one."""
        renamed: dict[str, str] = {}
        for name in (name for name in wanted if name not in self.names):
            alike = {
                name.casefold(),
                *next((words for words in (PRICE_NAMES, *SYNONYMS) if name in words), ()),
            }
            free = (own for own in self.names if own not in wanted and own not in renamed)
            if (own := next((own for own in free if own.casefold() in alike), None)) is None:
                return None
            renamed[own] = name
        return self.rename(renamed)

    def _check_known(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.names:
                raise Usage(f"There is no column called {name}. The columns are: {', '.join(self.names)}.")


# Given the proposals, the best first: the one to learn, perhaps with other columns, or None for none of them.
Choose = Callable[[Iterator[Proposal]], Proposal | None]
