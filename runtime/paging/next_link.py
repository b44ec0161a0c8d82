"""Finding the address of a list's next page with no knowledge of the site."""

import re
from collections.abc import Iterator
from typing import Any, cast
from urllib.parse import urldefrag

from ..addresses import counter_in, counts_on, is_same_list, page_number_of
from ..document import Document, Element, is_beside_the_list
from ..fetch import origin_of
from ..lexicon.parameters import SURELY_HAS_MORE
from .controls import controls_of, is_disabled, next_numbers, number_in, saying_next

_ARROWS = frozenset({">", "›", "→", "❯", "▶", "►", "⟩"})
DOUBLE_ARROWS = frozenset({"»", ">>"})  # These often lead to the last page.


def next_url(page: Document) -> str | None:
    """The same list's next page, from the Link header or the page's links."""
    header = header_link(page)
    if header and (page.kind != "html" or is_same_list(page.url, header)):
        return header
    if page.kind == "json":
        urls = (page.absolute(sign) for sign in signs_of_more(page).values() if isinstance(sign, str))
    else:
        urls = (url for _, url in onward_links(page))
    return next((url for url in urls if is_same_list(page.url, url)), None)


def header_link(page: Document) -> str | None:
    """The address that the Link header names as the next."""
    links = page.response.headers.get("link")
    found = links and re.search(r'<([^>]+)>[^,<]*rel="?next\b', links)
    return page.absolute(found[1]) if found else None


def onward_links(page: Document, records: int = 0, pages: int = 1) -> Iterator[tuple[Element, str]]:
    """The links that may lead to the next page, the likeliest first, each with its address.

    So many `records` and `pages` have been read, this one included.
    """
    here, seen = urldefrag(page.url).url, set[Element]()
    for link in _candidates(page, records, pages):
        if link not in seen and link.tag in ("a", "link") and (address := link.attr("href")) is not None:
            seen.add(link)
            url = urldefrag(page.absolute(address.strip())).url
            if url != here and origin_of(url) and not is_disabled(link):
                yield link, url


def _candidates(page: Document, records: int, pages: int) -> Iterator[Element]:
    """The controls that say next; that have the next number; that are arrows; and whose address counts on."""
    controls, texts = controls_of(page)
    yield from (each for each in saying_next(page) if each.text.strip() not in _ARROWS | DOUBLE_ARROWS)
    yield from next_numbers(page)
    following = str(_number_of(page.url, pages) + 1)
    if re.search(rf"{following}(?<!\d{following})[\])|·,. ]*\n", "\n".join([*texts, ""])):
        for control, text in zip(controls, texts, strict=True):
            if following in text and str(number_in(control)) == following:
                yield control
    if not _ARROWS.isdisjoint(texts):
        yield from (control for control, text in zip(controls, texts, strict=True) if text in _ARROWS)
    yield from _counting_on(page, records, pages)
    if not DOUBLE_ARROWS.isdisjoint(texts):
        yield from (control for control, text in zip(controls, texts, strict=True) if text in DOUBLE_ARROWS)


def _number_of(url: str, pages: int) -> int:
    """A page's number: by the pages that have been read, unless its address names a later one."""
    counter = counter_in(url)
    return max(1, pages) if counter and counter[0] == "offset" else max(pages, page_number_of(url))


def _counting_on(page: Document, records: int, pages: int) -> Iterator[Element]:
    """The links, whatever their words, that name the next page or record of this list by a plain word."""
    number, offset = str(page_number_of(page.url) + 1), str(records)
    selector = f'a:is([href*="{number}"], [href*="{offset}"])'
    links: list[Element] = page.root.select(selector) if page.kind != "json" else []
    addresses = [link.attr("href") or "" for link in links]
    if not counter_in("\n".join(addresses)):
        return  # Most pages are settled here.
    for link, address in zip(links, addresses, strict=True):
        if not counter_in(address):
            continue
        url = page.absolute(address)
        is_next = is_same_list(page.url, url) and counts_on(page.url, url, pages, records)
        if is_next and not is_beside_the_list(page, link):
            yield link


def links_past(page: Document, number: int) -> bool:
    """Whether the page has a link to a page of its list whose number is higher than this."""
    links: list[Element] = page.root.select("a[href]") if page.kind == "html" else []
    later = (link for link in links if (number_in(link) or 0) > number)
    return any(is_same_list(page.url, page.absolute(link.attr("href") or "")) for link in later)


def signs_of_more(page: Document) -> dict[str, object]:
    """What a JSON page has outside its records under keys such as `next` and `has_more`, unless one is false."""
    signs: dict[str, object] = {}
    pending: list[Any] = [page.root] if page.kind == "json" else []
    while pending:
        if isinstance(holder := pending.pop(), dict):
            members = cast("dict[str, Any]", holder)
            pending += members.values()
            signs |= {key: value for key, value in members.items() if SURELY_HAS_MORE.fullmatch(key)}
    if any(sign is False or sign == "false" for sign in signs.values()):
        return {}
    return {key: sign for key, sign in signs.items() if sign and isinstance(sign, str | int)}
