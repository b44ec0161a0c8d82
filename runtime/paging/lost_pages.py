"""Where a list's next page would be, when no link leads there."""

from ..addresses import Turn
from .page import Page


def second_address(first: Page, second: str | None) -> str | None:
    """The second page's address, by the turn that the script names as `second`, or else by the baseline's."""
    baseline = first.baselines.get(getattr(first.listing.reader, "fingerprint", ""))
    turn = second or (baseline and baseline.second_page)
    return Turn.parse(turn).applied(first.url) if turn else None


def address_after(previous: Page, page: Page) -> str | None:
    """The address that follows those of two pages, if they count pages or records."""
    turn, before = Turn.between(previous.url, page.url), Turn.between(page.url, previous.url).number
    if turn.number is None or turn.number <= (before or 0):
        return None
    if before is not None:
        step = turn.number - before
    else:  # The first page's address has no figure. An offset counts from 0 or from 1.
        step = 1 if turn.number <= 2 else turn.number - (turn.number == page.listing.latest + 1)
    return turn.with_number(turn.number + step).applied(previous.url)
