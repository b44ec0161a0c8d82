"""The links that may lead to a list's next page, each with what its page must show before it is believed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import islice, tee
from typing import NamedTuple
from urllib.parse import unquote, urldefrag, urlsplit

from ..addresses import Turn, counter_in, counts_on, is_same_list, page_number_of
from ..document import Element, is_harmless, leads_nowhere, text_of, words_in
from ..fetch import Request, origin_of
from ..lexicon.paging import LOAD_MORE_HINTS, NOT_A_PAGE
from ..lexicon.parameters import CURSOR, LIMIT, OTHER_VIEW
from .calendars import names_a_month, turns_a_calendar
from .controls import are_words_for_next, has_neighbour, number_in, says_next
from .neighbourhood import is_at_the_list, is_each_records_link, is_in_a_record, links_below
from .next_link import DOUBLE_ARROWS, header_link, next_url, onward_links
from .page import Page

_MOST_UNMARKED = 3
_LINKS_SEEN = 30


class Proof(IntEnum):
    """What a page must have to be the next one. Each kind includes those before it."""

    NONE = 0
    NEW_RECORDS = 1
    SAME_TITLE = 2
    SAME_FRAME = 3  # The other headings are the same too, and the link was no tab.


class Lead(NamedTuple):
    """A request for what may be the next page. If it is `promised`, that it fails leaves the list incomplete."""

    request: Request
    proof: Proof = Proof.NONE
    promised: bool = True
    words: str = ""  # of its link


def request_like(page: Page, url: str) -> Request:
    """The request for another page of this one's list: with its headers, in its browser, and scrolled as it was."""
    same_site = origin_of(url) == origin_of(page.request.url) and page.request.method == "GET"
    request = Request(url, headers=page.request.headers if same_site else ())
    if page.request.via == "http":
        return request
    from ..fetch.actions import Scroll

    scrolls = tuple(action for action in page.request.actions[-1:] if isinstance(action, Scroll))
    return replace(request, via=page.request.via, actions=scrolls)


def links_on(page: Page) -> Iterator[tuple[Element, str]]:
    """The links that may lead on from this page of its list. They are looked for only when asked for."""
    if page.kind != "json":
        for link, url in onward_links(page, page.listing.records, len(page.listing.pages)):
            if not is_each_records_link(page, link, url):
                yield link, url


def plain_links(page: Page, links: Iterable[tuple[Element, str]]) -> Iterator[tuple[Element | None, str]]:
    """The Link header's address, or those of the links, that differ only in their place in the list."""
    header = header_link(page)
    if page.kind == "json" or (header and (page.kind != "html" or is_same_list(page.url, header))):
        if url := next_url(page):
            yield None, url
        return
    for link, url in links:
        if is_same_list(page.url, url):
            yield link, url


def nearest_first(page: Page, links: Iterable[tuple[Element | None, str]]) -> Iterator[Lead]:
    """The first link that stands at the list. If none does, each of the others, which may be another list's."""
    others: list[str] = []
    for link, url in links:
        if link is None or is_at_the_list(page, link):
            yield Lead(request_like(page, url))
            return
        others.append(url)
    for url in others:
        yield Lead(request_like(page, url), Proof.NEW_RECORDS)


def any_links(page: Page, *, decoys: bool) -> Iterator[Lead]:
    """Every link that may lead on, the likeliest first. With `decoys`, only those whose address says so."""
    onward, onward_again = tee(links_on(page))
    links = ((link, url) for link, url in plain_links(page, onward) if not _is_no_pager(page, link, url))
    may_be_an_id = page_number_of(page.listing.url) > 1  # as in ?p=41
    for lead in nearest_first(page, links):
        yield lead._replace(proof=Proof.SAME_TITLE) if may_be_an_id else lead
    if page.kind != "html":
        return
    marked = [
        lead for lead in _marked(page, onward_again) if not decoys or _is_a_place(page, lead.request.url)
    ]
    yield from (lead for lead in marked if lead.words not in DOUBLE_ARROWS)
    if page.request.via != "firecrawl":  # There, each try is paid for.
        yield from islice(_unmarked(page, decoys=decoys), _MOST_UNMARKED)
    yield from (lead for lead in marked if lead.words in DOUBLE_ARROWS)


def _marked(page: Page, links: Iterable[tuple[Element, str]]) -> Iterator[Lead]:
    """The links to other addresses of the site that say "next", or have the next page's number."""
    header = header_link(page)
    if header and origin_of(header) == origin_of(page.url) and not _is_no_pager(page, None, header):
        yield Lead(request_like(page, header), Proof.SAME_TITLE, _is_a_place(page, header))
    for link, url in links:
        is_marked = says_next(link) or has_neighbour(link) or not words_in(text_of(link))
        is_elsewhere = origin_of(url) == origin_of(page.url) and not is_same_list(page.url, url)
        if is_marked and is_elsewhere and not (_is_no_pager(page, link, url) or is_in_a_record(page, link)):
            yield from _lead_of(page, link, url)


def _lead_of(page: Page, link: Element, url: str) -> Iterator[Lead]:
    """The lead of a marked link, if it is worth trying. A number or "More" by itself promises no page."""
    words, is_a_place = text_of(link), _is_a_place(page, url)
    if not is_at_the_list(page, link):
        if is_a_place and is_harmless(url):
            yield Lead(request_like(page, url), Proof.SAME_FRAME, False, words)
    elif is_a_place or is_harmless(url):
        is_vague = link.tag != "a" or number_in(link) is not None or LOAD_MORE_HINTS.search(words)
        yield Lead(request_like(page, url), Proof.SAME_TITLE, is_a_place or not is_vague, words)


def _unmarked(page: Page, *, decoys: bool) -> Iterator[Lead]:
    """The links just below the list, in unknown words or none, whose address counts on or may hold a cursor."""
    counting: list[Lead] = []
    others: list[Lead] = []
    for link, address in islice(links_below(page), _LINKS_SEEN):
        url, words = urldefrag(page.absolute(address)).url, text_of(link)
        if url == page.url or origin_of(url) != origin_of(page.url):
            continue
        is_as_before = words == page.listing.link_words  # Later pages also have links that lead back.
        may_be_a_cursor = is_as_before or (len(page.listing.pages) < 2 and not decoys)
        is_next = _is_next_by_its_figure(page, url)
        if link.tag == "a" and not leads_nowhere(link.attr("href") or "#"):
            may_lead_on = is_next or (may_be_a_cursor and _may_hold_a_cursor(page, url))
        else:  # A script may send its address anywhere.
            may_lead_on = is_next and is_same_list(page.url, url)
        if not may_lead_on or not (is_as_before or is_harmless(url)):
            continue
        if page.shows(link) and is_at_the_list(page, link) and not _is_no_pager(page, link, url):
            lead = Lead(request_like(page, url), Proof.SAME_FRAME, False, words)
            (counting if is_next else others).append(lead)
    yield from counting + others


def _is_no_pager(page: Page, link: Element | None, url: str) -> bool:
    """Whether the link turns a calendar, or says that it leads to another article."""
    if turns_a_calendar(Turn.between(page.url, url)):
        return True
    if link is None or page.kind != "html":
        return False
    said = (text_of(link), link.attr("aria-label") or "", link.attr("title") or "")
    words = " ".join(said).partition("(")[0]  # A remark may name the next page's first record.
    is_next_by_number = is_same_list(page.url, url) and page_number_of(url) == len(page.listing.pages) + 1
    if is_next_by_number or are_words_for_next(words.strip()) or number_in(link) is not None:
        return False
    return NOT_A_PAGE.search(words) is not None or names_a_month(page, words)


def _is_a_place(page: Page, url: str) -> bool:
    """Whether the address says that it is a later place in a list."""
    return Turn.between(page.url, url).names_a_place or _is_next_by_its_figure(page, url)


def _is_next_by_its_figure(page: Page, url: str) -> bool:
    listing = page.listing
    if _is_another_view(Turn.between(page.url, url)):
        return False
    return counts_on(page.url, url, len(listing.pages), listing.records, listing.latest)


def _may_hold_a_cursor(page: Page, url: str) -> bool:
    """Whether the address is the list's own, with a code in it: not a plain word, as a section's name is."""
    turn = Turn.between(page.url, url)
    if _is_another_view(turn):
        return False
    name = unquote(urlsplit(page.url).path).rstrip("/").rpartition("/")[2]
    is_own = not (turn.old or turn.new) or bool(name and name in unquote(urlsplit(url).query))
    if is_own and turn.names_a_place:
        is_an_offset = (counter_in(url) or ("",))[0] == "offset"
        if is_an_offset and turn.number is not None:  # Pinned records do not count towards it.
            return turn.number <= page.listing.records
        return turn.number is None or any(CURSOR.fullmatch(name) for name, _ in turn.places)
    values = [value for _, value in turn.query] if is_own else [turn.new]
    is_beside = is_own or "/" not in turn.old + turn.new
    return is_beside and any(len(value) > 5 and any(map(str.isdigit, value)) for value in values)


def _is_another_view(turn: Turn) -> bool:
    names = [] if turn.names_a_place else [name for name, _ in turn.query]
    return any(OTHER_VIEW.search(name.replace("_", " ")) or LIMIT.fullmatch(name) for name in names)
