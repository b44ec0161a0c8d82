"""A record's place in its list, where the page prints none."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..document import Document
from ..readers import Raw
from .locator import Locator


@dataclass(frozen=True)
class Position(Locator):
    """Counts the records from `start`, on across the list's pages.

    No record knows its place, so each is read and checked as if it were the first. Its list then numbers them.
    """

    _: KW_ONLY
    start: int = 1

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        return [self.start]
