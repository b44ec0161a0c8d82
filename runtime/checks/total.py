"""The number of records that a page says its list has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..document import Document
from ..locators import Locator
from .finding import Finding


@dataclass(frozen=True)
class Total:
    """Where the page states the length of the whole list. Fewer records than that is partial."""

    locator: Locator

    def claimed(self, page: Document) -> int | None:
        """The length, if the page states just one."""
        counts = {_count(found) for found in self.locator.find(page, page.root)}
        return counts.pop() if len(counts) == 1 else None


def check_total(url: str, claimed: int | None, records: int) -> Iterator[Finding]:
    """The finding that a list had fewer records than it claimed."""
    if claimed is not None and records < claimed:
        message = f"{url} claims {claimed} records, and only {records} were there."
        yield Finding("incomplete", f"{message} If the next run says the same, learn the skill again.")


def _count(found: object) -> int | None:
    """A whole number; in a text such as "1-20 of 134", the last one."""
    if not isinstance(found, str):
        return int(found) if isinstance(found, int | float) and found >= 0 else None
    numbers = re.findall(r"\d{1,9}(?:[.,' ]\d{3}(?!\d))*", found)
    return int(re.sub(r"\D", "", numbers[-1])) if numbers and not found.startswith("-") else None
