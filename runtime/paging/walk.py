"""Going through a list's pages, and telling its real end from a break."""

import re
from collections.abc import Iterable, Iterator
from typing import Protocol
from urllib.parse import urlsplit

from .. import limits
from ..addresses import is_same_list, page_number_of
from ..checks import check_redirect, failure_of
from ..fetch import Request
from ..lexicon.parameters import ABOUT_PAGING
from ..outcome import Failure, Partial, Rejected, Stale
from .continuation import is_proved
from .infinite_scroll import scripted_more
from .leads import Lead, request_like
from .list_end import check_only_page, outside_lists, says_it_ends, sign_of_more
from .listing import End, Listing
from .lost_pages import address_after, has_more, may_ask, second_address
from .next_link import links_past, next_url, onward_links
from .page import Page
from .past_end import doubt_about, end_shown
from .strategies import AnyNext, Cursor, NextLink, Offset, PageNumber, Paging, pressable

_SHORTEST_PAGE = 10
_PASSING = ("down", "rate-limited", "bot-check", "cut-short")  # The page may be there on the next run.


class Sender(Protocol):
    """What a walk needs of a run."""

    def send(self, request: Request, listing: Listing | None = None) -> Page: ...
    def note_linked(self, failure: Failure) -> None: ...


class Walk:
    """One list's pages. `Run.pages` explains the arguments."""

    def __init__(
        self, run: Sender, first: Page, paging: Paging, *, size: int | None, decoys: bool, end: End | None,
        max_pages: int | None, second: str | None,
    ) -> None:  # fmt: skip
        self._run, self._first, self._paging, self._listing = run, first, paging, first.listing
        self._decoys, self._max_pages, self._second = decoys, max_pages, second
        self._end: End | None = end
        self._is_counting = isinstance(paging, PageNumber | Offset)
        self._size = paging.size if isinstance(paging, PageNumber | Offset) else size
        self._count = 0  # pages given so far
        self._was_full = False  # the page before the one in hand
        self._visited = {first.request, Request(first.url, via=first.request.via)}

    def __iter__(self) -> Iterator[Page]:
        listing, previous = self._listing, self._first
        listing.paged = self._max_pages != 1
        page: Page | None = self._first
        before = 0  # The caller may have read the first page already.
        while page is not None:
            self._count += 1
            listing.pages.append(page.request)
            listing.stopped = True  # It stays so if the caller breaks off.
            yield page
            if listing.failure:
                self._run.note_linked(listing.failure)
                return
            listing.stopped = False
            if self._ends_with(page, previous, listing.records - before):
                return
            usual = self._size or (listing.records / self._count if self._count > 1 else None)
            self._was_full = usual is not None and listing.latest >= usual
            before, previous, page = listing.records, page, self._page_after(page, previous)

    def _ends_with(self, page: Page, previous: Page, added: int) -> bool:
        """Whether the list ends with a page that `added` so many records, by what that page had."""
        listing = self._listing
        if listing.repeated:
            self._check_repeat(page)
            return True
        if not self._is_counting:
            # On some sites the "next" link is always there.
            return listing.blanks > 1 and not added and page.kind == "html"
        if "root" not in vars(page):
            raise RuntimeError("read each page's records before taking the next page")
        if not added and self._count > 1:
            self._check_end(page.request, end_shown(page, previous))
        return not added or listing.has_all_claimed

    def _page_after(self, page: Page, previous: Page) -> Page | None:
        """The next page, or None at the list's end, at a limit, or where it cannot be had."""
        listing = self._listing
        if self._count == self._max_pages:
            listing.stopped = listing.claimed is not None and (self._is_counting or self._may_go_on(page))
            return None
        try:
            for lead in self._leads(page):
                if lead.request in self._visited:
                    continue
                if self._count == limits.PAGES and self._max_pages is None:
                    message = f"{self._first.url} goes on past the limit of {limits.PAGES} pages."
                    raise Partial(f"{message} Learn it with --max-pages to set another.", "limit")
                self._visited.add(lead.request)
                if following := self._follow(lead, page):
                    return following
            if not self._is_counting:
                self._check_last_page(page, previous)
        except Partial as failure:
            self._stop(failure)
        return None

    def _leads(self, page: Page) -> Iterable[Lead]:
        if isinstance(self._paging, AnyNext):
            return self._paging.leads(page, decoys=self._decoys and not self._size)
        if isinstance(self._paging, NextLink):
            return self._paging.leads(page)
        return [Lead(request)] if (request := self._paging.after(page)) else []

    def _follow(self, lead: Lead, previous: Page) -> Page | None:
        """The page that a lead gives, or None if that is none of the list. Raises `Partial` if a promised one fails."""
        first, request = self._first, lead.request
        try:
            page = self._run.send(request, self._listing)
            if is_same_list(first.url, request.url) and not is_same_list(first.url, page.url):
                for finding in check_redirect(first.url, page):
                    raise failure_of(finding)
            if lead.proof and not is_proved(lead, page, first, previous, is_paged=bool(self._size)):
                self._listing.passed_over.append(request.url)
                return None
        except (Partial, Stale) as failure:
            # Past the end, many sites answer 404. After a full page, a 400 is as likely a cap on paging.
            is_capped = isinstance(failure, Rejected) and self._listing.latest == self._size
            if self._is_counting and isinstance(failure, Stale) and not is_capped:
                self._check_end(request, "gone")
            elif lead.promised or failure.reason in _PASSING:
                if isinstance(failure, Partial):
                    raise
                raise Partial(f"{failure} It is linked as the list's next page.", "linked-page") from None
            else:
                self._listing.passed_over.append(request.url)
            return None
        page.position = "guessed" if self._is_counting else "linked"
        self._listing.link_words = lead.words
        return page

    def _check_last_page(self, page: Page, previous: Page) -> None:
        """Raises `Stale` if the list goes on after a page from which nothing leads on."""
        listing, paging = self._listing, self._paging
        if url := self._lost_page(page, previous):
            raise Stale(f"{page.url} has no link to its next page, and {url} has more of the list.")
        is_any = isinstance(paging, AnyNext)
        if self._count == 1 and (self._size or is_any):
            check_only_page(page, self._size, decoys=self._decoys, links_tried=is_any)
            is_open = isinstance(paging, AnyNext) and paging.scripted and listing.claimed is None
            if is_open and listing.records and (sign := scripted_more(page)):
                raise Stale(f"{page.url} now goes on, by {sign}. Learn it again, to read the whole list.")

    def _lost_page(self, page: Page, previous: Page) -> str | None:
        """The address of the page that used to come next, or would by its number, if it has new records."""
        if self._count == 1:
            url = second_address(page, self._second) if self._size else None
        else:
            url = address_after(previous, page) if self._was_full and not says_it_ends(page) else None
        if url is None or not may_ask(page, url) or (request := request_like(page, url)) in self._visited:
            return None
        try:
            return (
                url
                if has_more(self._run.send(request, self._listing), [self._first, previous, page])
                else None
            )
        except (Partial, Stale) as failure:
            if self._count == 1 and failure.reason in _PASSING:
                raise
            return None

    def _stop(self, failure: Failure) -> None:
        self._listing.stopped = True
        self._run.note_linked(failure)

    def _check_end(self, request: Request, shown: End) -> None:
        """Note a problem if the site showed this past a full page, and it is not how the list is known to end."""
        self._listing.end = shown
        doubt = doubt_about(shown, self._end if self._was_full else "any")
        if doubt and self._listing.claimed is None:
            message = f"{request.url} {doubt}, which is not how this list ends."
            self._run.note_linked(Partial(message, "linked-page"))

    def _check_repeat(self, page: Page) -> None:
        """Judge a page that repeats an earlier one. A list may end with its last page again, but seldom its first."""
        listing, url, is_second = self._listing, page.request.url, self._count == 2
        if is_second and (
            isinstance(self._paging, Cursor) or (page.kind == "json" and sign_of_more(self._first))
        ):
            raise Stale(f"{page.url} repeats the first page, and the list goes on.")
        listing.end = "repeat"
        if listing.claimed is not None:  # A total is checked when the run ends.
            return
        # A link promises more. Only a walk that `max_pages` cut short may not have seen it break that.
        is_promised = self._was_full or (is_second and not self._is_counting and not self._max_pages)
        is_doubtful = is_promised and listing.repeated == 1
        is_known = self._end in ("repeat", "any")
        if links_past(page, max(self._count, page_number_of(url))) or (is_doubtful and not is_known):
            self._run.note_linked(
                Partial(f"{url} repeats an earlier page, and the list goes on.", "incomplete")
            )
        elif is_doubtful and is_second:
            page.drift[f"{url} repeats the first page, which is taken to be the whole list."] = None

    def _may_go_on(self, page: Page) -> bool:
        """Whether there is any sign of a further page. Data has one if it is long, or speaks of paging."""
        if self._paging.after(page):
            return True
        if page.kind == "html":
            links = onward_links(page, self._listing.records, self._count)
            return bool(next_url(page) or any(links) or pressable(page, self._count))
        keys = (key for keys, _ in outside_lists(page.root) for key in keys)
        words = " ".join([*keys, urlsplit(page.url).query, page.response.headers.get("link", "")])
        speaks_of_paging = re.search(ABOUT_PAGING.pattern, words, re.IGNORECASE)
        return self._listing.latest >= _SHORTEST_PAGE or bool(page.request.body or speaks_of_paging)
