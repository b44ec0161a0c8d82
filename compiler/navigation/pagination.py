"""Guesses at how a list goes on, from its first page and the request for it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, cast
from urllib.parse import parse_qsl, urlsplit

from ...runtime.document import Element, leads_nowhere, regions_of
from ...runtime.fetch import Request
from ...runtime.lexicon import parameters as names
from ...runtime.lexicon.table import Phrases
from ...runtime.locators import Css, Locator, Path
from ...runtime.paging import (
    AnyNext,
    Cursor,
    NextButton,
    Offset,
    Page,
    PageNumber,
    Paging,
    is_disabled,
    next_url,
    onward_links,
    outside_lists,
    pressable,
    scripted_more,
)
from ...runtime.requests import JSON, form_of, value_in
from ...runtime.runner import Records
from ..ground import member
from ..induction.fields import selectors
from ..trace import Trace

Next = Locator | Paging | None

_DEEPEST_KEY = 6
_ADDRESS = re.compile(r"https?://|[/?]")
_NEARBY = 40  # elements after the last record, among which a pager stands


@dataclass(frozen=True, slots=True)
class Guess:
    """`certain`: the page or its request leaves no doubt. `worded`: a button says "next", which may mean the
    next chapter. `unknown`: only the page that it leads to can tell."""

    next: Next
    certainty: Literal["certain", "worded", "unknown"]


def guesses(trace: Trace, first: int, records: Records) -> Iterator[Guess]:
    """The ways in which the list may go on, the likeliest first. `AnyNext` stands for every doubtful link."""
    page = trace.page(first)
    if page.kind == "html":
        yield from _in_html(page)
    elif next_url(page):
        yield Guess(None, "certain")
    if page.kind == "json":
        yield from _in_json(trace, page)
    elif page.kind == "xml" and page.root.select_one("feed, rss"):
        yield Guess(Css("link[rel=next], atom\\:link[rel=next]", attr="href"), "certain")
    yield from _counters(trace, page)
    yield from _counters_in_the_path(trace, page)
    if page.kind == "json":
        yield from _after_the_last_id(page, records)


def below_the_list(page: Page, records: Records) -> list[Element]:
    """The elements that closely follow the last record."""
    scopes = [scope for scope in records.locator.nodes(page, page.root) if isinstance(scope, Element)]
    if page.kind != "html" or not scopes:
        return []
    last = page.place_of(scopes[-1])
    end = page.order.get(last, len(page.order)) + len(scopes[-1].select("*"))
    following = cast("Iterator[Element]", islice(page.order, end + 1, end + 1 + _NEARBY))
    return [e for e in following if page.shows(e) and not regions_of(page, e) & {"footer", "sidebar"}]


def is_plain_link(control: Element) -> bool:
    """Whether a control leads to an address, and so needs no script."""
    return control.tag == "a" and not leads_nowhere(control.attr("href") or "#")


def _in_html(page: Page) -> Iterator[Guess]:
    """A link that plainly leads on, a button that says "next", and then any link, also one that appears later."""
    for lead in islice(AnyNext().leads(page), 1):
        if not lead.proof and lead.request.url == next_url(page):
            links = (link for link, to in onward_links(page) if to == lead.request.url)
            yield Guess(next((_by_name(page, link) for link in links), None), "certain")
    if button := next((button for button in pressable(page) if not is_disabled(button)), None):
        yield Guess(_next_button(page, button), "worded")
    yield Guess(any_next(page), "unknown")


def any_next(page: Page) -> AnyNext:
    """The paging for a list that has no plain way on."""
    could_load = page.request.via != "http" or page.index.select("script[src]") != []
    # A sign that is there already has been tried in a browser, or the user has been told of it.
    return AnyNext(scripted=page.kind == "html" and could_load and not scripted_more(page))


def _next_button(page: Page, button: Element) -> NextButton:
    named = (selector.css for selector in selectors(page, button, page.root) if not selector.positional)
    return NextButton(next((css for css in named if button in page.root.select(css)), button.tag))


def _by_name(page: Page, link: Element) -> Locator | None:
    """A selector that names the link as the next one, and so will not find "previous" on the last page."""
    for selector in selectors(page, link, page.root):
        if _has(names.NEXT_LINK, selector.css) and not selector.positional:
            found = page.root.select(selector.css)
            same = all(other.attr("href") == link.attr("href") for other in found)
            if link in found and same and "href" not in selector.css:
                return Css(selector.css, hidden=not page.shows(link))
    return None


def _counters(trace: Trace, page: Page) -> Iterator[Guess]:
    """A page number or an offset that the request has, that the answer echoes, or that a total hints at."""
    echoed = {keys[-1]: value for keys, value in _outside_lists(page)}
    # An answer's `current_page` is asked for as `page`.
    named = _names_sent_there(trace, page.request)
    named += ["page" if names.CURRENT_PAGE.fullmatch(key) else key for key in echoed]
    hinted = names.COUNTERS_TO_TRY if any(_has(names.PAGED, key) for key in echoed) else ()
    # A run that has lost its pager asks for the page that used to come next.
    asked = _names_sent_there(trace, page.request, by_the_author=False)
    for name in dict.fromkeys([*named, *echoed, *hinted, *asked]):
        now = str(value_in(page.request, name) or echoed.get(name) or 0)
        if now.isdecimal():
            # p=1042 is as likely a product, and from=20 a price.
            certainty = "certain" if name in named and int(now) <= 1 else "unknown"
            if names.PAGE_NUMBER.fullmatch(name):
                yield Guess(PageNumber(name, first=0 if echoed.get(name) == 0 else 1), certainty)
            elif names.OFFSET.fullmatch(name):
                yield Guess(Offset(name), certainty)


def _counters_in_the_path(trace: Trace, page: Page) -> Iterator[Guess]:
    """A page number at the end of the path, if the second page has been asked for in that way."""
    ending = rf"(?i)/{names.PAGE_IN_AN_ADDRESS.pattern}[/_=-]?2(?:/|\.[a-z]+)?\Z"
    for fetch in trace.fetches:
        found = re.search(ending, urlsplit(fetch.url).path)
        if found and (paging := PageNumber(found[0])).after(page).url == fetch.url:
            yield Guess(paging, "unknown")


def counters_in(request: Request) -> Iterator[tuple[str, tuple[int, ...]]]:
    """A request's page number or offset, with what it may be on the first page."""
    for name in _names_sent(request):
        if names.PAGE_NUMBER.fullmatch(name):
            yield name, (1, 0)
        elif names.OFFSET.fullmatch(name):
            yield name, (0,)


def _names_sent_there(trace: Trace, request: Request, *, by_the_author: bool = True) -> list[str]:
    """The names in this request, and in the other requests to its address: the author's, or all."""
    place = urlsplit(request.url)[:3]
    fetches = (
        fetch
        for fetch in trace.fetches
        if fetch.via == request.via and not (by_the_author and fetch.source == "compiler")
    )
    alike = [request, *(fetch.request for fetch in fetches if urlsplit(fetch.url)[:3] == place)]
    return [name for each in alike for name in _names_sent(each)]


def _names_sent(request: Request) -> list[str]:
    if JSON in request.headers:
        body = [
            ".".join(keys) for keys, _ in outside_lists(json.loads(request.body or b"null"), _DEEPEST_KEY)
        ]
    else:
        body = [name for name, _ in form_of(request)]
    return [name for name, _ in parse_qsl(urlsplit(request.url).query, keep_blank_values=True)] + body


def _has(table: Phrases, name: str) -> bool:
    return bool(re.search(table.pattern, name, re.IGNORECASE))


def _outside_lists(page: Page) -> list[tuple[tuple[str, ...], Any]]:
    return list(outside_lists(page.root, _DEEPEST_KEY)) if page.kind == "json" else []


def _path(keys: tuple[str, ...]) -> Path:
    return Path(".".join(map(member, keys)))


def _more_flag(page: Page) -> Path | None:
    flags = (keys for keys, value in _outside_lists(page) if isinstance(value, bool))
    return next((_path(keys) for keys in flags if names.HAS_MORE.fullmatch(keys[-1])), None)


def _in_json(trace: Trace, page: Page) -> Iterator[Guess]:
    """The next page's address in the answer, and then a cursor."""
    cursors: list[Guess] = []
    for keys, value in _outside_lists(page):
        is_forward = _has(names.FORWARD, " ".join(keys[-2:])) and not _has(names.BACKWARD, keys[-1])
        if not is_forward or isinstance(value, bool):
            continue
        if _ADDRESS.match(str(value)):
            yield Guess(_path(keys), "certain")
        elif not value and names.NEXT_ADDRESS.fullmatch(keys[-1]):
            cursors.append(Guess(_path(keys), "certain"))
        else:
            for name in _cursor_names(trace, page.request, keys[-1], value):
                cursors.append(Guess(Cursor(name, _path(keys), more=_more_flag(page)), "unknown"))
    yield from cursors


def _cursor_names(trace: Trace, request: Request, key: str, value: object) -> list[str]:
    """What the parameter may be called: as the agent sent it, as the request has it, or after the key."""
    seen = [
        name
        for fetch in trace.fetches
        if fetch.source != "compiler" and value
        for name in _names_sent(fetch.request)
        if str(value_in(fetch.request, name)) == str(value)
    ]
    waiting = [name for name in _names_sent(request) if _has(names.FORWARD, name)]
    stem = re.sub(rf"(?i)\A{names.FORWARD_PREFIX.pattern}_?(.)", lambda found: found[1].lower(), key)
    return list(dict.fromkeys([*seen, *waiting, stem, *names.CURSORS_TO_TRY, key, f"_{key}"]))[:6]


def _after_the_last_id(page: Page, records: Records) -> Iterator[Guess]:
    if (more := _more_flag(page)) and isinstance(records.locator, Path):
        items = records.locator.expression
        ids = Path(f"{items} | [-1].id" if "[" in items else f"{items}[-1].id")
        if ids.find(page, page.root):
            for name in names.LAST_IDS_TO_TRY:
                yield Guess(Cursor(name, ids, more=more), "unknown")
