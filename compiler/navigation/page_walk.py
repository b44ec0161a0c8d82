"""How a list goes on: each guess is tried on the page that it leads to, and the right one is walked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from ...runtime.addresses import Turn
from ...runtime.document import Element
from ...runtime.fetch import Fetcher, Request
from ...runtime.locators import Locator
from ...runtime.outcome import Failure, Partial, Stale, failure_of_status
from ...runtime.paging import (
    AnyNext,
    Listing,
    NextLink,
    Offset,
    Page,
    PageNumber,
    Paging,
    check_only_page,
    has_same_heading,
    is_at_the_list,
    share_of_new_records,
    sign_of_more,
)
from ...runtime.runner import Records, Row, Run
from ..induction.records import rows_on, total_check
from ..needs import Context, Declined, NeedList
from ..plan import Pages
from ..trace import LoggedIn, Replay, Trace
from .pagination import Guess, Next, any_next, below_the_list, guesses, is_plain_link

_GUESSES = 12


@dataclass(frozen=True, slots=True)
class WalkedList:
    """A list's pages by number. `whole` says that the last of them is the list's real end."""

    how: Pages
    pages: list[int]
    whole: bool


def walk(context: Context, first: int, records: Records) -> WalkedList:
    """How the list that begins on page number `first` goes on, and its pages. Raises a need, or `Declined`."""
    if context.trace.task.max_pages == 1:
        return WalkedList(Pages(), [first], whole=False)
    page = context.trace.page(first)
    page.listing.latest = page.listing.records = len(_rows(records, page))
    page.listing.reader = records
    if first in context.paging:
        return _walk_by(context, first, records, context.paging[first])
    for_later: list[Next] = []  # The list has one page today, and may have more tomorrow.
    tried: set[Request] = set()
    for guess in islice(guesses(context.trace, first, records), _GUESSES):
        if isinstance(guess.next, AnyNext):
            walked = _walk_by(context, first, records, guess.next)
            if len(walked.pages) > 1:
                return walked
            continue
        try:
            request = _as_paging(guess.next).after(page)
        except Failure:
            continue
        if request is None:
            for_later.append(guess.next)
        elif request not in tried:
            tried.add(request)
            if _leads_on(context, first, guess, request):
                return _longest_walk(context, first, records, guess.next)
            if guess.certainty == "certain":
                for_later.insert(0, guess.next)
    if page.kind == "json" or not for_later:
        _refuse_the_unreachable(page, records)
    return _walk_by(context, first, records, for_later[0] if for_later else any_next(page))


def walk_alike(context: Context, firsts: Sequence[int], records: Records, paging: Next) -> list[int]:
    """The pages of more lists that go on in the same way. Raises `NeedList` for all that are unfinished."""
    trace, pages, unfinished = context.trace, list[int](), list[int]()
    for first in firsts:
        start, _ = follow(replay := Replay(trace), trace.page(first), records, paging, trace.task.max_pages)
        later = [trace.number_of(request) for request in start.listing.pages[1:]]
        pages += [first, *(n for n in (later[:-1] if start.listing.repeated else later) if n is not None)]
        unfinished += [first] if replay.missed else []
    if unfinished and context.may_fetch:
        raise NeedList(unfinished, records, paging)
    return pages


def _as_paging(way: Next) -> Paging:
    return NextLink(way) if way is None or isinstance(way, Locator) else way


def _longest_walk(context: Context, first: int, records: Records, paging: Next) -> WalkedList:
    walked = _walk_by(context, first, records, paging)
    if walked.how.decoys and isinstance(paging, Locator | None):
        with suppress(Declined):  # The later pages may mark their link another way.
            walked = max(walked, _walk_by(context, first, records, AnyNext()), key=lambda one: len(one.pages))
    return walked


def _walk_by(context: Context, first: int, records: Records, paging: Next) -> WalkedList:
    trace, replay = context.trace, Replay(context.trace)
    start, problems = follow(replay, trace.page(first), records, paging, trace.task.max_pages)
    if replay.missed and context.may_fetch:
        raise NeedList([first], records, paging)
    listing = start.listing
    if problems:
        advice = f"To collect only the pages before it, add --max-pages {len(listing.pages)}."
        raise Declined(f"The list's later pages could not be had: {problems[0]} {advice}")
    context.notes += [note for note in start.drift if note not in context.notes]
    later = (trace.number_of(request) for request in listing.pages[1:])
    pages = [first, *(number for number in later if number is not None)]
    if listing.repeated:
        pages.pop()
    whole = not replay.missed and len(pages) != trace.task.max_pages
    filled = [page for page in map(trace.page, pages) if _rows(records, page)]
    if len(filled) < 2:
        has_decoys = isinstance(paging, AnyNext) and bool(listing.passed_over or _has_dead_sign(start))
        return WalkedList(Pages(paging, decoys=has_decoys, end=listing.end), pages, whole)
    return WalkedList(_arguments(trace, paging, records, filled, listing, whole=whole), pages, whole)


def _has_dead_sign(page: Page) -> bool:
    """Whether a run would take something on a list's only page for a sign of more."""
    try:
        check_only_page(page, None, decoys=False, links_tried=True)
    except Stale:
        return True
    return False


def _arguments(
    trace: Trace, paging: Next, records: Records, filled: list[Page], listing: Listing, *, whole: bool
) -> Pages:
    """The paging, with what several pages that have records showed of their size and of the list's end."""
    size = min(len(_rows(records, page)) for page in filled[:-1][:5])
    if isinstance(paging, PageNumber | Offset):
        return Pages(replace(paging, size=size), end=listing.end)
    # What still says "next" on the last page does not mean the next page.
    decoys = whole and not listing.repeated and sign_of_more(filled[-1]) is not None
    turn = Turn.between(filled[0].url, filled[1].url)
    is_public = not (trace.task.secrets or trace.all(LoggedIn))
    is_a_cursor = filled[0].kind == "html" and filled[1].request.method == "GET" and not turn.only_counts
    return Pages(paging, size, decoys, listing.end, str(turn) if is_a_cursor and is_public else None)


def follow(
    fetcher: Fetcher, first: Page, records: Records, paging: Next, max_pages: int | None
) -> tuple[Page, list[str]]:
    """Go through a list as a run would, but without the checks, which are not learned yet.

    Gives the first page, with the listing and the drift, and the problems.
    """
    run = Run(fetcher, [first.request.url])
    run.outcome.requests = 1
    start = Page(first.response, first.request)
    try:
        for page in run.pages(start, next=paging, end="any", max_pages=max_pages):
            records.counted(page, records.unchecked(page, page.root))
    except Failure as failure:
        # What a lone page only says of further ones is judged with its total.
        if not isinstance(paging, AnyNext) or len(start.listing.pages) > 1:
            run.note(failure)
    return start, run.outcome.problems


def _rows(records: Records, page: Page) -> list[Row]:
    try:
        return rows_on(page, records)
    except Failure:
        return []


def _leads_on(context: Context, first: int, guess: Guess, request: Request) -> bool:
    """Whether the guess's request gives the list's next page."""
    page = context.trace.page(first)
    [number] = context.fetched([request], first)
    if guess.certainty == "certain" and not isinstance(guess.next, PageNumber | Offset):
        return True  # A run would take this link, so what is wrong with it has to come out now.
    if number is None:
        return guess.certainty != "unknown" and _failed_for_now(context, request)
    other = Page(context.trace.response(number), request, page.listing)
    try:
        if (share_of_new_records(other, [page]) or 0) <= 0.5:
            return False
    except Failure:
        return False
    return page.kind != "html" or guess.certainty == "certain" or has_same_heading(page, other)


def _failed_for_now(context: Context, request: Request) -> bool:
    if (number := context.trace.number_of(request)) is None:
        return False
    fetch = context.trace.fetches[number]
    return fetch.error is not None or isinstance(failure_of_status(fetch.status, fetch.url), Partial)


def _refuse_the_unreachable(page: Page, records: Records) -> None:
    """Raises `Declined` if a script brings more of the list. A skill for its first page would only look right."""
    below = set(below_the_list(page, records))

    def counts(element: Element) -> bool:
        is_a_control = element.matches("a, button, input, [role=button]")
        return (
            element in below and not is_plain_link(element) if is_a_control else is_at_the_list(page, element)
        )

    if (sign := sign_of_more(page, counts)) and total_check(records, page, page.listing.records) is None:
        raise Declined(
            f"{page.url} goes on, by {sign}, and no plain request was found that gives the next page. Learn from "
            "the address that the browser loads it from, or add --max-pages 1 to collect this page only."
        )
