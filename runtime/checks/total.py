"""The number of records that a page says its list has."""

from dataclasses import dataclass

from ..locators import Locator
from ..outcome import Partial
from ..page import Listing, Page


@dataclass(frozen=True, slots=True)
class Total:
    """Where the page states the length of the whole list. Fewer records than that is partial."""

    locator: Locator

    def claimed(self, page: Page) -> int | None:
        digits = {"".join(filter(str.isdecimal, str(text))) for text in self.locator.find(page, page.root)}
        return int(count) if len(digits) == 1 and 0 < len(count := digits.pop()) < 12 else None


def shortfall(listing: Listing) -> Partial | None:
    if listing.stopped or listing.claimed is None or listing.records >= listing.claimed:
        return None
    message = f"{listing.url} claims {listing.claimed} records, and only {listing.records} were there."
    return Partial(f"{message} Try again later; if it stays so, learn the skill again.", "incomplete")
