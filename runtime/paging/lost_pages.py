"""Where a list's next page would be when no link leads there, and whether it is."""

from collections.abc import Sequence

from ..addresses import Turn, is_same_list
from .continuation import FEWEST_NEW, has_same_heading, share_of_new_records
from .page import Page
from .past_end import end_shown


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


def may_ask(page: Page, url: str) -> bool:
    """Whether it is worth asking for this address after the page, and costs nothing but a plain request."""
    listing = page.listing
    is_open = listing.latest > 0 and not listing.has_all_claimed and url not in listing.passed_over
    return is_open and page.request.method == "GET" and page.request.via != "firecrawl"


def has_more(page: Page, earlier: Sequence[Page]) -> bool:
    """Whether the page has more of the list that the earlier ones began, and is not what stands past its end."""
    if (share_of_new_records(page, earlier) or 0) < FEWEST_NEW:
        return False
    first = earlier[0]
    is_its_own = page.kind != "html" or is_same_list(first.url, page.url) or has_same_heading(first, page)
    return is_its_own and end_shown(page, earlier[-1]) not in ("notice", "gone")
