"""What a workflow calls to get pages."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast
from urllib.parse import parse_qsl, urlsplit

from .. import limits
from ..checks import (
    NO_SUCH_THING,
    Baseline,
    Finding,
    check_lost_field,
    check_redirect,
    check_search,
    check_total,
    error_from_body,
    error_from_title,
    failure_of,
    repeats,
    sent_home,
)
from ..extract import Row
from ..fetch import Fetcher, NotRecorded, Request, current_loop, origin_of
from ..locators import Css, Locator
from ..outcome import Failure, NullValue, Outcome, Partial, Rejected, Stale, Usage, failure_of_status
from ..paging import End, Listing, NextLink, Page, Paging, Walk, joined_once
from ..requests import default_button, filled, form_request, json_request, submission, with_query
from .nullable import Nullable
from .odd_records import withhold_item
from .order import natural

if TYPE_CHECKING:
    from ..fetch.access import Access
    from ..fetch.actions import Action

T = TypeVar("T")
R = TypeVar("R")

Values = Mapping[str, object]

_MOST_PROBLEMS = 100  # about withheld records
_ENOUGH_TO_TELL = 20  # records' own pages, by which it shows whether most of them have changed


@dataclass(slots=True)
class _Item:
    """An item of `Run.each` while it is read. `outer` is the item whose pages listed it."""

    value: object
    outer: "_Item | None"
    own: list[Listing] = field(default_factory=list[Listing])  # of the pages that were fetched for it
    listings: list[Listing] = field(default_factory=list[Listing])  # those, and its inner items'
    has_failed: bool = False  # whether a page failed, for it or for an inner item

    def with_outer(self) -> Iterator["_Item"]:
        yield self
        if self.outer:
            yield from self.outer.with_outer()


_IN_HAND = ContextVar[_Item | None]("item in hand", default=None)  # Each greenlet has its own.


class Run:
    """One run of a workflow. `named` are the addresses that the user gave; the first one fetched is too.

    `chosen` are the values of the parameters that were set for this run, rather than left at their defaults.
    `known` says whether an earlier run has had a record.
    """

    def __init__(
        self, fetcher: Fetcher, named: Iterable[str] = (), concurrency: int | None = None,
        chosen: Iterable[object] = (), access: "Access | None" = None,
        baselines: Mapping[str, Baseline] | None = None, nullable: Nullable | None = None,
        known: Callable[[Row], bool] | None = None,
    ) -> None:  # fmt: skip
        self.outcome = Outcome()
        self._fetcher = fetcher
        self._named = {origin_of(url) for url in named}
        self._chosen = list(chosen)
        self._known, self._has_left_a_list = known, False
        self._access, self._baselines, self._nullable = access, baselines, nullable or Nullable(True)
        self.load_error: Partial | None = None  # a part of a page that a browser could not load
        self._width = concurrency or limits.CONCURRENCY
        self._started = time.monotonic()
        self._listings: list[Listing] = []
        self._drift: dict[str, None] = {}
        self._printed_as: dict[
            int, tuple[object, object]
        ] = {}  # by a row's id: it, and what `each` made of it
        self._skipped: list[tuple[str, Row]] = []

    def get(
        self,
        url: str,
        *,
        fill: Values | None = None,
        query: Values | None = None,
        headers: Values | None = None,
        redirects: bool = False,
        search: str | None = None,
        encoding: str = "utf-8",
    ) -> Page:
        """Fetch a page. `fill` has the values for each {name} in the address.

        A redirect to another thing's page means that this one is gone, unless `redirects` says that it is usual.
        `search` is the name in `fill` of words that the page repeats, as long as the site searches for them.
        `encoding` is that in which the site takes a query.
        """
        _check_address(url)
        if query and url in self._chosen:  # What the user's own address says outranks a default.
            spelled = dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))
            query = {
                name: value for name, value in query.items() if name not in spelled or value in self._chosen
            }
        page = self.send(_request(Request(url), fill, query, headers, encoding))
        if not redirects:
            _stop_at(check_redirect(page.request.url, page, page.baselines.values()))
        if search and fill and f"{{{search}}}" in url and not repeats(page, fill[search]):
            control = _request(Request(url), {**fill, search: NO_SUCH_THING}, query, headers, encoding)
            if other := self._if_it_answers(control):
                _stop_at(check_search(page, other, search))
        return page

    def _if_it_answers(self, request: Request) -> Page | None:
        try:
            return self.send(request, Listing(request.url))
        except Failure:
            return None

    def render(
        self, url: str, *actions: "Action", fill: Values | None = None, redirects: bool = False,
        via: Literal["browser", "firecrawl"] = "browser",
    ) -> Page:  # fmt: skip
        """A page as a browser shows it after these actions, with its frames in place. They are done once."""
        _check_address(url)
        page = self.send(_request(Request(url, via=via, actions=actions), fill, None, None))
        if not redirects and not actions:
            _stop_at(check_redirect(page.request.url, page, page.baselines.values()))
        return page

    def log_in(
        self, url: str, *how: "Mapping[str, str] | Action", headers: Mapping[str, str] | None = None
    ) -> None:
        """Be logged in from here on: by the fields of the form at `url`, by actions in a browser, or by
        `headers` for its whole origin."""
        from ..fetch.access import Access, login_of

        self._access = self._access or Access({}, [])
        self._access.logins.append(login_of(url, how, headers or {}))

    def post(
        self,
        url: str,
        *,
        form: Values | None = None,
        json: object = None,
        fill: Values | None = None,
        headers: Values | None = None,
        encoding: str = "utf-8",
    ) -> Page:
        """Send a form or JSON, for a search or a page of a list. It is never sent a second time."""
        request = (
            form_request(url, (form or {}).items(), encoding) if json is None else json_request(url, json)
        )
        return self.send(_request(request, fill, None, headers, encoding))

    def submit(self, page: Page, form: str, values: Values) -> Page:
        """Fill in the form that matches the selector `form`, and send it with its hidden fields."""
        if not (forms := Css(form, hidden=True).nodes(page, page.root)):
            error = error_from_body(page)
            raise failure_of(error) if error else Stale(f"The form {form} was not found on {page.url}.")
        if lost := set(values) - {control.attr("name") for control in forms[0].select("[name]")}:
            raise Stale(f"The form {form} on {page.url} has no field {min(lost)!r}.")
        button = default_button(forms[0])
        return self.send(submission(page, forms[0], values, button))

    def send(self, request: Request, listing: Listing | None = None) -> Page:
        """The page for a request. It is a later page of `listing`, or else begins a listing of its own."""
        if time.monotonic() - self._started > limits.RUN_SECONDS:
            raise Partial(f"The run passed the limit of {limits.RUN_SECONDS} seconds.", "limit")
        if not self.outcome.requests or origin_of(request.url) in self._named:
            request = replace(request, named=True)
        self.outcome.requests += 1
        response = self._fetcher.fetch(replace(request, access=self._access) if self._access else request)
        self.load_error = self.load_error or (response.browsed and response.browsed.load_error)
        page = Page(response, request, listing, self._drift, self._baselines)
        page.allows_null = self._nullable
        if failure := failure_of_status(response.status, request.url):
            if response.status in (403, 503) and page.kind == "html":
                errors = (error_from_title(page), error_from_body(page))
                _stop_at(error for error in errors if error and error.kind == "bot-check")
            raise failure
        if finding := sent_home(request, response.url):
            raise failure_of(finding)
        page.open_file()
        if listing is None:
            self._listings.append(page.listing)
            if item := _IN_HAND.get():
                item.own.append(page.listing)
                page.listing.is_detail = isinstance(item.value, dict)
                for each in item.with_outer():
                    each.listings.append(page.listing)
        return page

    def pages(
        self, first: Page, *, next: Locator | Paging | None = None, size: int | None = None,
        decoys: bool = False, end: End | None = None, max_pages: int | None = None, second: str | None = None,
    ) -> Iterator[Page]:  # fmt: skip
        """A list's pages, to its end or to `max_pages`. Read each page's records before taking the next.

        With no `next`, a link is followed if it plainly leads on in the same list. With `size`, the records
        on a full page, a first page with no way on is stale if it has a control that says "next". `decoys`
        says that such controls belong to something else. `end` is what the site shows past the last page.
        `second` is what changed in the address from the first page to the second, where that is no figure.
        """
        paging = NextLink(next) if next is None or isinstance(next, Locator) else next
        walk = Walk(
            self, first, paging, size=size, decoys=decoys, end=end, max_pages=max_pages, second=second
        )
        return self._until_known(walk, self._known) if self._known else iter(walk)

    def _until_known(self, pages: Iterable[Page], known: Callable[[Row], bool]) -> Iterator[Page]:
        """The pages up to one that has only known records. A single one may be pinned, or have moved up."""
        for page in pages:
            yield page
            listing = page.listing
            if listing.rows and not listing.failure and all(map(known, listing.rows)):
                self._has_left_a_list = True
                return

    def each(self, items: Iterable[T], read: Callable[[T], R]) -> list[R]:
        """`read(item)` for all items at once, in order. One whose page fails or is odd is left out, as partial.

        If the pages of most items have changed, the run is stale.
        """
        loop, results, changed, sound = current_loop(), list[R](), list[Failure](), 0
        outer = _IN_HAND.get()
        with closing(loop.ahead(_made_for(outer, items))) as coming:  # Later pages are fetched meanwhile.
            for given, failure in loop.overlap(partial(self._read_item, read, outer), coming, self._width):
                results += given
                if failure:
                    changed.append(failure)
                else:
                    sound += len(given)
                if len(changed) > max(sound, _ENOUGH_TO_TELL // 2):
                    break
        if len(changed) > sound:
            raise changed[0]
        return results

    def _read_item(
        self, read: Callable[[T], R], outer: _Item | None, value: T
    ) -> tuple[list[R], Failure | None]:
        """The item's result, if it has one; and the failure of its page, if that has changed."""
        token = _IN_HAND.set(item := _Item(value, outer))
        try:
            result = read(value)
        except (Partial, Stale) as failure:
            if failure.reason not in ("changed", "odd-records") or isinstance(failure, Rejected):
                self.note_linked(failure)
                return [], None
            listing = (item.own or (outer and outer.own) or self._listings[:1])[-1]
            withhold_item(listing, value, failure, is_own=bool(item.own) and listing.reader is None)
            listing.stopped |= bool(item.own)
            return [], failure if isinstance(failure, Stale) else None
        finally:
            _IN_HAND.reset(token)
        self._printed_as[id(value)] = value, result
        for listing in item.own:
            if listing.reader is None:  # A list's records stay rows of their own.
                self._printed_as.update({id(null.record): (null.record, result) for null in listing.nulls})
        return [result], next((listing.sparse for listing in item.own if listing.sparse), None)

    def join(self, outer: Row, rows: Iterable[Row]) -> list[Row]:
        """The rows of a linked list, each after the fields of the record that led to it."""
        pairs = [(row, outer | row) for row in rows]
        self._printed_as.update({id(row): (row, joined) for row, joined in pairs})
        for listing in self._listings_in_hand if _IN_HAND.get() else ():
            listing.withheld[:] = [replace(each, record=outer | each.record) for each in listing.withheld]
        return [joined for _, joined in pairs]

    def without(self, rows: Iterable[Row], *names: str) -> list[Row]:
        """The rows without these fields, which served only to pick them."""
        pairs = [(row, {name: value for name, value in row.items() if name not in names}) for row in rows]
        self._printed_as.update({id(row): (row, shown) for row, shown in pairs})
        return [shown for _, shown in pairs]

    def flatten(self, lists: Iterable[Sequence[Row]]) -> list[Row]:
        """The lists' rows as one list. A row that an earlier list had is left out if its link or id says it is one."""
        return joined_once(list(lists))

    def sites(self, *readers: Callable[[], R]) -> list[R | None]:
        """Call each function at once. One whose site is down or whose page is gone gives None, as partial."""
        gone: list[Stale] = []

        def attempt(read: Callable[[], R]) -> R | None:
            try:
                return read()
            except Partial as failure:
                self.note(failure)
            except Stale as failure:
                gone.append(failure)
                if failure.reason != "gone" or len(gone) == len(readers):
                    raise
                self.note_linked(failure)
            return None

        return list(current_loop().overlap(attempt, readers, self._width))

    def whole(self, rows: Sequence[T]) -> list[T]:
        """The rows, if none is missing. A rank or a sum over a part of them would be wrong."""
        if self._has_left_a_list:
            raise Usage("The skill sorts or sums all its records, so it cannot stop at known ones.")
        return self._without_gaps(rows)

    def _without_gaps(self, rows: Sequence[T]) -> list[T]:
        if item := _IN_HAND.get():  # Other items' pages neither count nor are all read yet.
            self._check_totals(item.listings)
            is_odd = any(listing.withheld for listing in item.listings)
            has_gaps = is_odd or item.has_failed
        else:
            self._check_listings()
            has_gaps, is_odd = self.outcome.status != "ok", self.outcome.reason == "odd-records"
        if has_gaps:
            reason = "odd-records" if is_odd else "incomplete"
            raise Partial("The result needs every record, so there is none.", reason)
        return list(rows)

    def first(self, rows: Iterable[T], count: int) -> list[T]:
        """A list's first rows, if no record before them is withheld. What is odd after them does not count."""
        taken, listings = list(islice(rows, count)), self._listings_in_hand
        if taken and len(taken) == count:
            for listing in listings:
                listing.forget_after(taken[-1])
        return self._without_gaps(taken) if any(listing.withheld for listing in listings) else taken

    @property
    def _listings_in_hand(self) -> list[Listing]:
        """Those of the item that `each` is reading, or else all."""
        return item.listings if (item := _IN_HAND.get()) else self._listings

    def having(self, rows: Iterable[Row], name: str) -> list[Row]:
        """The rows in which this field is not null, for a rank or a sum. The report names the others."""
        rows = list(rows)
        self._skipped += ((name, row) for row in rows if row[name] is None)
        return [row for row in rows if row[name] is not None]

    natural = staticmethod(natural)

    @property
    def has_gaps(self) -> bool:
        """Whether the data may lack something: a page has failed, or a record is withheld."""
        return self.outcome.status != "ok" or any(listing.withheld for listing in self._listings)

    @property
    def nulls(self) -> list[NullValue]:
        """The values that are null so far, each with its row as it is printed."""
        nulls = [null for listing in self._listings for null in listing.nulls]
        for place, null in enumerate(nulls):
            nulls[place] = replace(null, record=self._as_printed(null.record))
        named = {(null.field, id(null.record)) for null in nulls}
        skipped = [(name, row) for name, row in self._skipped if (name, id(row)) not in named]
        return nulls + [NullValue(name, None, self._listings[0].url, row) for name, row in skipped]

    def _as_printed(self, row: Row) -> Row:
        """The row with what each level of links has added to it."""
        _, printed = self._printed_as.get(id(row), (row, row))
        return (
            self._as_printed(cast("Row", printed))
            if isinstance(printed, dict) and printed is not row
            else row
        )

    def note(self, failure: Failure) -> None:
        for item in in_hand.with_outer() if (in_hand := _IN_HAND.get()) else ():
            item.has_failed = True
        if failure.reason == "odd-records":
            self._note_withheld()
            if any(record.why == str(failure) for record in self.outcome.withheld):
                return
        message = self._access.masked(str(failure)) if self._access else str(failure)
        self.outcome.fail(failure.status, failure.reason, message)

    def finish(self, data: Any) -> Outcome:
        outcome = self.outcome
        if data is not None:
            self._check_listings()
        self._note_withheld()
        if outcome.status in ("ok", "partial"):
            outcome.data, outcome.nulls = data, self.nulls
        outcome.drift, outcome.seconds = list(self._drift), time.monotonic() - self._started
        return outcome

    def note_linked(self, failure: Failure) -> None:
        """A page that another led to has failed, which leaves the run partial."""
        if not isinstance(failure, NotRecorded):  # A skill keeps only a sample of its pages.
            self.note(failure if isinstance(failure, Partial) else Partial(str(failure), "linked-page"))

    def _check_listings(self) -> None:
        """Note what each list lacks, and each field that no record of the run had."""
        records: Counter[tuple[str, bool]] = Counter()
        filled: Counter[tuple[str, bool]] = Counter()
        self._check_totals(self._listings)
        for listing in self._listings:
            for key, (could, did) in listing.filled.items():
                records[key] += could
                filled[key] += did
        for (name, optional), count in records.items():
            url = self._listings[0].url
            self._note_all(check_lost_field(url, name, count, filled[name, optional], optional=optional))
        self._note_withheld()

    def _check_totals(self, listings: Iterable[Listing]) -> None:
        for listing in listings:
            if listing.failure:
                self.note_linked(listing.failure)
            if not listing.stopped:
                self._note_all(
                    check_total(listing.url, listing.claimed, listing.records + len(listing.withheld))
                )

    def _note_withheld(self) -> None:
        withheld = [record for listing in self._listings for record in listing.withheld]
        if self._access:
            mask = self._access.masked
            withheld = [replace(each, why=mask(each.why), shows=mask(each.shows)) for each in withheld]
        self.outcome.withheld = withheld
        if self.outcome.status != "stale":
            for record in withheld[:_MOST_PROBLEMS]:
                self.outcome.fail("partial", "odd-records", f"Withheld {record.shows[:60]!r}: {record.why}")

    def _note_all(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.note(failure_of(finding))


def _made_for(item: _Item | None, items: Iterable[T]) -> Iterator[T]:
    """The items. The greenlet that makes them does so on behalf of `item`."""
    _IN_HAND.set(item)
    yield from items


def _check_address(url: object) -> None:
    """A script passes on the null of a record that has lost its link."""
    if url is None:
        raise Partial("The record has no link to its own page.", "odd-records")


def _stop_at(findings: Iterable[Finding]) -> None:
    """Raise the failure of the first finding, if there is one."""
    for finding in findings:
        raise failure_of(finding)


def _request(
    request: Request,
    fill: Values | None,
    query: Values | None,
    headers: Values | None,
    encoding: str = "utf-8",
) -> Request:
    if not (fill or query or headers):
        return request
    url = filled(request.url, fill, encoding) if fill else request.url
    extra = tuple((name, str(value)) for name, value in (headers or {}).items())
    return replace(
        request, url=with_query(url, query, encoding) if query else url, headers=request.headers + extra
    )
