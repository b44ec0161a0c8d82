"""Records that JSON has as parallel lists, one list a field."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, cast

from ..document import Document, per_page
from .locator import Locator
from .path import searcher


@dataclass(frozen=True)
class Zipped(Locator):
    """A record for each item of the list `by`, in the object that `locator` finds.

    A record is that object with its own item in place of each list. A list of another length is left out, as
    nothing says whose its items are.
    """

    locator: Locator
    _: KW_ONLY
    by: str

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        records: list[Any] = []
        for holder in self.locator.nodes(page, scope):
            if (key := (id(holder), self.by)) not in (known := _zipped(page)):
                # The holder is kept, so that nothing else gets its id.
                known[key] = holder, _split(holder, len(self._leading_list(holder) or ()))
            records += known[key][1]
        return records

    def is_empty(self, page: Document) -> bool:
        """Whether the page has the lists, with nothing in them."""
        return [self._leading_list(holder) for holder in self.locator.nodes(page, page.root)] == [[]]

    def _leading_list(self, holder: Any) -> list[Any] | None:
        found = searcher(self.by)(holder)
        return cast("list[Any]", found) if isinstance(found, list) else None

    def __str__(self) -> str:
        return f"the lists beside {self.by} in {self.locator}"


@per_page
def _zipped(page: Document) -> dict[tuple[int, str], tuple[Any, list[Any]]]:
    return {}


def _split(value: Any, count: int) -> list[Any]:
    """What each of `count` records has of a value: an item of a parallel list, else all of it."""
    if isinstance(value, dict):
        columns = {key: _split(inner, count) for key, inner in cast("dict[str, Any]", value).items()}
        return [{key: column[place] for key, column in columns.items()} for place in range(count)]
    if not isinstance(value, list):
        return [value] * count
    items = cast("list[Any]", value)
    if items and all(map(_holds_lists, items)):  # such as a chart's series
        return [list(own) for own in zip(*(_split(item, count) for item in items), strict=True)]
    return items if len(items) == count else [None] * count


def _holds_lists(item: Any) -> bool:
    values = cast("dict[str, Any]", item).values() if isinstance(item, dict) else ()
    return any(isinstance(value, list) for value in values)
