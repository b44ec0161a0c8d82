"""What a script says about the checks of one record or list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..document import Document
from ..extract import LeaveOut
from ..locators import Locator
from .baseline import Baseline
from .empty import Empty, is_empty_data
from .structure import digest
from .total import Total

Allowance = Literal["unclosed tags", "lookalikes", "extras", "labels", "suggestions", "error heading"]


@dataclass(frozen=True)
class Allow:
    """Turns off a check that the site's healthy pages fail. `checklist.py` says which name turns off which."""

    what: Allowance


# The positional arguments of `Record` and `Records`.
Check = Allow | Empty | LeaveOut | Total


class Options:
    """A script's `allow`, `total` and `empty`, and the digests of its exclusions."""

    def __init__(self, checks: Sequence[Check]) -> None:
        self.allowed = {check.what for check in checks if isinstance(check, Allow)}
        self.total = next((check for check in checks if isinstance(check, Total)), None)
        self._notices = [check for check in checks if isinstance(check, Empty)]
        named = (check for check in checks if isinstance(check, LeaveOut))
        self.exclusions = frozenset(map(_digest_of, named))

    def has_deleted(self, what: str, baseline: Baseline) -> bool:
        """Whether the script was written with a `leave_out` of these things, and its author has taken that out."""
        return any(each.startswith(digest(what)) for each in baseline.exclusions - self.exclusions)

    def claimed(self, page: Document) -> int | None:
        """The number of records that the page says its list has."""
        return self.total.claimed(page) if self.total else None

    def says_empty(self, page: Document, locator: Locator) -> bool:
        """Whether the page says that the list has no records."""
        return (
            self.claimed(page) == 0
            or is_empty_data(page, locator)
            or any(notice.is_announced(page) for notice in self._notices)
        )


def _digest_of(exclusion: LeaveOut) -> str:
    conditions = ascii([exclusion.selector, exclusion.saying, exclusion.under])
    return f"{digest(exclusion.what)}:{digest(conditions)}"
