"""Other pages of an example's kind, which show what is the site's, and states that the example is not in."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, unquote, urldefrag, urlsplit

from ...runtime.document import (
    BREADCRUMBS,
    SITE_FRAME,
    Element,
    content_lines,
    is_harmless,
    regions_of,
    text_of,
)
from ...runtime.fetch import Request, origin_of
from ...runtime.paging import Page
from ..induction.records import has_same_layout
from ..needs import Context
from ..trace import Trace
from .writes import says_write

_SIBLINGS = 3
_MOST_TRIED = 8
_MOST_OF_A_PAGE = 4
_MOST_PARENTS = 2
# What marks a link that does something, or that leads to the same thing in another language.
_NO_SIBLING = (
    "[rel~=nofollow], [download], [role=button], [data-method], [data-turbo-method], [data-confirm], "
    "[data-turbo-confirm], [onclick*=confirm], [hreflang]"
)
_NEIGHBOUR = "[rel~=prev], [rel~=next]"


def siblings_of(context: Context, numbers: Sequence[int]) -> list[int]:
    """Pages like the first of these, so that it has up to three others. Raises `NeedPages`.

    They are fetched by plain GET, from links on the page itself or on a list above it.
    """
    trace, page = context.trace, context.trace.page(numbers[0])
    fetch, found = trace.fetches[numbers[0]], list[int]()
    tried = [trace.fetches[number].url for number in numbers]
    wanted, most = _SIBLINGS + 1 - len(set(tried)), len(tried) + _MOST_TRIED
    is_plain = page.kind == "html" and fetch.method == "GET" and fetch.submitted is None
    if trace.task.max_pages == 1 or wanted < 1 or not is_plain or not _segments(page.url):
        return []
    for source in _pages_with_links(context, numbers[0]):
        urls = [url for url in _addresses_like(page.url, trace.page(source)) if url not in tried][
            :_MOST_OF_A_PAGE
        ]
        while urls and (room := min(wanted - len(found), most - len(tried))):
            some, urls = urls[:room], urls[room:]
            tried += some
            for number in context.fetched([Request(url) for url in some], source):
                if number is not None and _is_sibling(trace.page(number), page, [*numbers, *found], trace):
                    found.append(number)
        if len(found) == wanted or len(tried) == most:
            break
    return found


def earlier_pages(trace: Trace, number: int) -> list[int]:
    """The pages that a skill has kept from before, of this one's site and layout. The latest comes first."""
    page = trace.page(number)
    kept = [place for place, fetch in enumerate(trace.fetches) if fetch.earlier and fetch.ok]
    own = [place for place in kept if origin_of(trace.page(place).url) == origin_of(page.url)]
    return [place for place in reversed(own) if has_same_layout(page, trace.page(place))]


def _is_sibling(other: Page, page: Page, known: list[int], trace: Trace) -> bool:
    """Whether a page is of the example's kind, and about something that no known page is about."""
    if _distance(page.url, other.url) is None or not has_same_layout(page, other):
        return False
    return not any(_is_same_thing(other, trace.page(number)) for number in known)


def _is_same_thing(page: Page, other: Page) -> bool:
    return _own_address(page) == _own_address(other) or content_lines(page) == content_lines(other)


def _own_address(page: Page) -> str:
    """The canonical address, unless that is another kind of page's, as when all of a site name its home page."""
    link = page.root.select_one("link[rel=canonical][href]")
    url = page.absolute(link.attr("href")) if link else page.url
    return url if origin_of(url) and _segments(url) else page.url


def _pages_with_links(context: Context, number: int) -> Iterator[int]:
    """The page, the one that led to it, and then those above it, each fetched only when its turn comes."""
    trace = context.trace
    yield number
    if (parent := trace.fetches[number].parent) is not None:
        yield parent
    for url in _addresses_above(trace.page(number))[:_MOST_PARENTS]:
        if (above := context.fetched([Request(url)], number)[0]) is not None:
            yield above


def _addresses_above(page: Page) -> list[str]:
    """The links of a breadcrumb from its end, and then those to a folder of the page's address, the nearest first."""
    links, own = followable_links(page), _segments(page.url)
    crumbs = [url for link, url in reversed(links) if link.closest(f"{BREADCRUMBS}, [rel~=up]")]
    folders = [url for _, url in links if not urlsplit(url).query and _is_folder_of(url, own)]
    folders.sort(key=lambda url: -len(_segments(url)))
    return [url for url in dict.fromkeys(crumbs + folders) if url != page.url]


def _is_folder_of(url: str, segments: list[str]) -> bool:
    folders = [name for name in _segments(url) if not name.startswith("index.")]
    return len(folders) < len(segments) and segments[: len(folders)] == folders


def _addresses_like(url: str, source: Page) -> list[str]:
    """The addresses on the source that are built like this one, the most alike first."""
    ranks: dict[str, tuple[bool, int]] = {}
    for link, other in followable_links(source):
        if (distance := _distance(url, other)) is None:
            continue
        is_in_a_menu = not regions_of(source, link).isdisjoint(SITE_FRAME)
        # /help is built like /copper-kettle, and so is all else in the menu.
        if not is_in_a_menu or _segments(url)[:-1] == _segments(other)[:-1] != [] or link.matches(_NEIGHBOUR):
            ranks.setdefault(other, (is_in_a_menu, distance))
    return sorted(ranks, key=ranks.__getitem__)


def followable_links(page: Page) -> list[tuple[Element, str]]:
    """The page's links to its own site that may be followed unasked, each with its address."""
    if page.kind != "html":
        return []
    links: list[tuple[Element, str]] = []
    for link in page.root.select(f"a[href]:not({_NO_SIBLING})"):
        url = urldefrag(page.absolute(link.attr("href").strip())).url
        if origin_of(url) == origin_of(page.url) and is_harmless(url) and not _says_write(link, url):
            links.append((link, url))
    return links


def _says_write(link: Element, url: str) -> bool:
    return says_write(text_of(link)[:200]) or says_write(" ".join(_segments(url)))


def _distance(url: str, other: str) -> int | None:
    """How far an address is from being this one with another id or name in it. None if it is built otherwise."""
    path = url.partition("?")[0]
    if "?" not in other and re.search(r"[\d-]", "".join(_segments(path)[-1:])):
        url = path  # The path names the thing, and the query only says how it was reached.
    own, theirs = _segments(url), _segments(other)
    if len(own) != len(theirs) or _frame(url) != _frame(other):
        return None
    changed = [pair for pair in zip(own, theirs, strict=True) if pair[0] != pair[1]]
    if not changed or any(name.isdecimal() != instead.isdecimal() for name, instead in changed):
        return None
    words = [name for name, _ in changed if not re.search(r"\d", name)]
    if len(words) == len(own) > 1 or _names_another_view(own, changed):
        return None
    return len(words) + sum(_form(name) != _form(instead) for name, instead in changed)


def _names_another_view(segments: list[str], changed: list[tuple[str, str]]) -> bool:
    """Whether a plain word beside an id is replaced, as from /items/12/photos to /items/12/like or /users/7/photos."""
    words = [name for name, instead in changed if name.isalpha() or instead.isalpha()]
    ids = [name for name in segments if name.isdecimal()]
    has_another_id = any(name in ids for name, _ in changed)
    return bool(ids and words) and (not has_another_id or segments[0] in words)


def _segments(url: str) -> list[str]:
    """The names in an address's path, and then the values in its query."""
    parts = urlsplit(url)
    names = [unquote(name) for name in parts.path.split("/") if name]
    return names + [value for _, value in sorted(parse_qsl(parts.query))]


def _frame(url: str) -> object:
    """What the addresses of one kind share: their site, the query's keys, and the script that takes those."""
    parts = urlsplit(url)
    keys = sorted(key for key, _ in parse_qsl(parts.query))
    return origin_of(url), keys, parts.path if keys and not re.search(r"[\d-]", parts.path) else None


def _form(name: str) -> str:
    """A name with one sign for each run of words, and one for each run of figures."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+(?:-[^\W\d]+)*", "a", name))
