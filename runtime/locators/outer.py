"""A value of the JSON object that a record stands in, such as the date of its day."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from ..document import Document, items_of, per_page
from .locator import Locator
from .path import searcher


@dataclass(frozen=True)
class Outer(Locator):
    """What a JMESPath expression gives in the object that is `up` objects above the record."""

    expression: str
    up: int = 1

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        around = list(enclosing(page, scope))[self.up - 1 : self.up]
        return [item for outer in around for item in items_of(searcher(self.expression)(outer))]


def enclosing(page: Document, record: Any) -> Iterator[dict[str, Any]]:
    """The objects around a record of a JSON page, the nearest first."""
    while (record := _owners(page).get(id(record))) is not None:
        yield record


@per_page
def _owners(page: Document) -> dict[int, Any]:
    """By the id of each object and list of a JSON page, the object that it stands in."""
    owners: dict[int, Any] = {}
    pending: list[tuple[Any, Any]] = [(page.root, None)]
    while pending:
        value, owner = pending.pop()
        key = id(value)
        if isinstance(value, dict):
            owners[key], thing = owner, cast("dict[str, Any]", value)
            pending += ((inner, thing) for inner in thing.values())
        elif isinstance(value, list):
            owners[key] = owner
            pending += ((item, owner) for item in cast("list[Any]", value))
    return owners
