"""How a list goes on: guesses from the first page, each tried on the page that it leads to."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

from ...runtime.checks.witnesses import Doubt
from ...runtime.dom import Element, text_of
from ...runtime.fetch import Fetcher, Request, origin_of
from ...runtime.locators import Css, Locator, Path, Saying
from ...runtime.next_link import next_url, onward_links
from ...runtime.outcome import Failure
from ...runtime.page import Listing, Page
from ...runtime.paging import Cursor, NextButton, NextLink, Offset, PageNumber, Paging, pressable
from ...runtime.records import Records
from ...runtime.requests import JSON, form_of, value_in
from ...runtime.run import Run
from ..choose.json_paths import member
from ..choose.selectors import selectors
from ..needs import Context, Declined, NeedList
from ..trace import Replay, Trace

Next = Locator | Paging | None

_NUMBER = re.compile(
    r"(?i)(?:.*[\W_])?(?:p|pg|pn|paged?|seite|pagina|(?:current|cur)?_?page_?(?:no|num|number|index|nr)?)\]?"
)
_OFFSET = re.compile(r"(?i)(?:.*[\W_])?(?:offset|skip|start(?:_?(?:at|index|row))?|from)\]?")
_ONWARD = re.compile(r"(?i).*(?:next|cursor|after|continu|scroll_?id|page_?token).*")
_MORE = re.compile(r"(?i)(?:has|is)?_?(?:more|next)(?:_?\w+)?")
_GUESSES = 8


@dataclass(frozen=True, slots=True)
class Walk:
    """A list's pages by number. `whole` says that the last of them is the list's real end."""

    next: Next
    pages: list[int]
    whole: bool


def walk(context: Context, first: int, records: Records) -> Walk:
    trace = context.trace
    if trace.task.max_pages == 1:
        return Walk(None, [first], whole=False)
    onward = _way_onward(context, first, records)
    replay = Replay(trace)
    listing, problems = follow(replay, trace.page(first), records, onward, trace.task.max_pages)
    if replay.missed and context.may_fetch:
        raise NeedList(first, records, onward)
    if problems:
        raise Declined(f"The list's later pages could not be had: {problems[0]}")
    pages = [first, *(number for number in replay.used if trace.fetches[number].ok)]
    pages = pages[:-1] if listing.repeated else pages
    return Walk(onward, pages, whole=not replay.missed and len(pages) != trace.task.max_pages)


def follow(
    fetcher: Fetcher, first: Page, records: Records, onward: Next, max_pages: int | None
) -> tuple[Listing, list[str]]:
    """Go through a list as a run would, but without the checks, which are not learned yet."""
    run, start = Run(fetcher, [first.request.url]), Page(first.response, first.request)
    run.outcome.requests = 1
    try:
        for page in run.pages(start, next=onward, max_pages=max_pages):
            records.counted(page, records.unchecked(page, page.root))
    except Failure as failure:
        run.note(failure)
    return start.listing, run.outcome.problems


def _way_onward(context: Context, first: int, records: Records) -> Next:
    trace, page = context.trace, context.trace.page(first)
    rows = records.unchecked(page, page.root)
    page.listing.latest, fallback = len(rows), None
    for _, (guess, certain) in zip(range(_GUESSES), _guesses(trace, first, len(rows)), strict=False):
        paging = NextLink(guess) if guess is None or isinstance(guess, Locator) else guess
        try:
            request = paging.after(page)
        except Failure:
            continue
        if request is None:
            fallback = fallback or guess
            continue
        [number] = context.fetched([request], first)
        if number is not None and _is_more(page, rows, trace.page(number), records, certain):
            return guess
        if certain and isinstance(paging, NextLink):
            return guess  # A run would take this link, so what is wrong with it has to come out now.
        if certain and isinstance(paging, PageNumber | Offset):
            fallback = fallback or guess  # One page today, and perhaps more tomorrow.
    return fallback


def _is_more(page: Page, rows: list[dict[str, Any]], other: Page, records: Records, certain: bool) -> bool:
    try:
        more = records.unchecked(other, other.root)
    except Failure:
        return False
    clean = [row for row in more if not any(isinstance(value, Doubt) for value in row.values())]
    if not clean or more == rows or (len(rows) > 2 and more[:2] == rows[1:3]):
        return False
    return certain or page.kind != "html" or _title(page) == _title(other)


def _title(page: Page) -> str:
    """The page's heading without its page number: a manual's "next" leads to another chapter, not on in a list."""
    heading = page.root.select_one("h1") or page.root.select_one("title")
    return re.sub(r"(?i)\W*\w*\W*\d+.*", "", text_of(heading)) if heading else ""


def _guesses(trace: Trace, first: int, size: int) -> Iterator[tuple[Next, bool]]:
    """Each way in which the list may go on, and whether the page or the request plainly says so."""
    page = trace.page(first)
    if url := next_url(page):
        link = (
            next((link for link, to in onward_links(page) if to == url), None)
            if page.kind == "html"
            else None
        )
        yield link and _marked(page, link), True
    if page.kind == "json":
        yield from _in_json(trace, first)
    elif page.kind == "xml":
        yield Css("link[rel=next], atom\\:link[rel=next]", attr="href"), True
    else:
        for link, to in list(onward_links(page))[:3]:
            words = text_of(link)
            if origin_of(to) == origin_of(page.url) and link.tag == "a" and to != url:
                if locator := _marked(page, link) or (
                    Saying(words) if words and not words.isdigit() else None
                ):
                    yield locator, False
        for button in pressable(page)[:1]:
            named = [s.css for s in selectors(page, button, page.root) if button in page.root.select(s.css)]
            yield NextButton(named[0]), False
    sent = [
        name
        for fetch in trace.fetches
        if fetch.source != "compiler" and _same_address(fetch.request, page.request)
        for name in _sent(fetch.request)
    ]
    echoed = [keys[-1] for keys, _ in _outside_lists(page.root)] if page.kind == "json" else []
    hinted = ["page", "offset"] if any(re.search("(?i)total|more|next", key) for key in echoed) else []
    for name in dict.fromkeys(sent + echoed + hinted):
        if not str(value_in(page.request, name) or 0).isdecimal():
            continue
        if _NUMBER.fullmatch(name):
            zero = any(keys[-1] == name and value == 0 for keys, value in _outside_lists(page.root))
            yield PageNumber(name, first=0 if zero else 1, size=size), name in sent or name in echoed
        elif _OFFSET.fullmatch(name):
            yield Offset(name, size=size), name in sent or name in echoed


def _marked(page: Page, link: Element) -> Locator | None:
    """A selector that names the link as the next one, and so will not find "previous" on the last page."""
    for selector in selectors(page, link, page.root):
        found = page.root.select(selector.css)
        named = re.search(r"(?i)next|older|weiter|suivant", selector.css) and not selector.positional
        if named and link in found and all(other.attr("href") == link.attr("href") for other in found):
            return Css(selector.css, hidden=not page.shows(link))
    return None


def _same_address(one: Request, other: Request) -> bool:
    return urlsplit(one.url)[:3] == urlsplit(other.url)[:3]


def _sent(request: Request) -> list[str]:
    if JSON in request.headers:
        body = [".".join(keys) for keys, _ in _outside_lists(json.loads(request.body or b"null"))]
    else:
        body = [name for name, _ in form_of(request)]
    return [name for name, _ in parse_qsl(urlsplit(request.url).query, keep_blank_values=True)] + body


def _outside_lists(value: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict):
        for key, inner in cast("dict[str, Any]", value).items() if len(keys) < 6 else ():
            yield from _outside_lists(inner, (*keys, key))
    elif keys and not isinstance(value, list):
        yield keys, value


def _in_json(trace: Trace, first: int) -> Iterator[tuple[Next, bool]]:
    page = trace.page(first)
    leaves = [(keys, value, Path(".".join(map(member, keys)))) for keys, value in _outside_lists(page.root)]
    more = next(
        (path for keys, value, path in leaves if isinstance(value, bool) and _MORE.fullmatch(keys[-1])), None
    )
    onward = [
        leaf for leaf in leaves if _ONWARD.fullmatch(" ".join(leaf[0][-2:])) and not isinstance(leaf[1], bool)
    ]
    onward = [leaf for leaf in onward if not re.search("(?i)prev|before|start", leaf[0][-1])]
    for _, value, path in onward:
        if isinstance(value, str) and re.match(r"https?://|[/?]", value):
            yield path, True
    for keys, value, path in onward:
        if value is None and re.fullmatch(r"(?i)next(_?(page_?)?(url|link|href))?", keys[-1]):
            yield path, True
        elif value is not None and not re.match(r"https?://|[/?]", str(value)):
            for name in _cursor_names(trace, page.request, keys[-1], value):
                yield Cursor(name, path, more=more), False


def _cursor_names(trace: Trace, request: Request, key: str, value: object) -> Sequence[str]:
    """What the parameter may be called: as the agent sent it, as the request has it, or after the key."""
    seen = [
        name
        for fetch in trace.fetches
        for name in _sent(fetch.request)
        if fetch.source != "compiler" and str(value_in(fetch.request, name)) == str(value)
    ]
    waiting = [name for name in _sent(request) if _ONWARD.fullmatch(name)]
    stem = re.sub(r"(?i)\A(?:next|end)_?(.)", lambda found: found[1].lower(), key)
    return list(dict.fromkeys([*seen, *waiting, stem, "cursor", "after", key, f"_{key}"]))[:6]
