"""Whether a list really ends on its first page. A lost next link must not pass for a short list."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any, cast
from urllib.parse import urldefrag

from ..addresses import page_number_of
from ..document import NO_TEXT, Document, Element, text_of
from ..fetch import origin_of
from ..lexicon.paging import FIRST_OF_SEVERAL, PAGE, RANGE_OF_A_TOTAL
from ..lexicon.parameters import MAY_HAVE_MORE
from ..outcome import Stale
from .controls import is_disabled, onward_controls
from .neighbourhood import is_at_the_list, is_in_a_record
from .next_link import signs_of_more
from .page import Page

Keys = tuple[str, ...]

_PAGE_WORDS = tuple(PAGE.words)
_PAGE_COUNT = rb'(?i)"(?:(?:total|nb|num)_?pages|last_?page|page_?count|pages)"\s*:\s*(\d{1,9})\b'
_NO_MORE = rf'(?i)"{MAY_HAVE_MORE.pattern}"\s*:\s*(?:null|false|"")'.encode()


def sign_of_more(page: Document, counts: Callable[[Element], bool] = lambda _: True) -> str | None:
    """In words, what on the page says that its list goes on. Of its elements, only one that `counts` does."""
    if signs := signs_of_more(page):
        return f"its {min(signs)}"
    if page.kind == "json" and len(stated := re.findall(_PAGE_COUNT, page.body)) == 1:
        # In a record, such as a book, the same key means something else.
        outside = int(stated[0]) in (value for _, value in outside_lists(page.root))
        if outside and int(stated[0]) > page_number_of(page.request.url):
            return "its count of pages"
    for control in onward_controls(page):
        is_live = not is_disabled(control) and (control.tag != "a" or control.attr("href") is not None)
        if is_live and counts(control):
            return f"its {text_of(control) or control.attr('value') or 'next'!r} control"
    if page.kind == "html" and (said := _first_of_several(page, counts)):
        return f"its words {said!r}"
    return None


def _first_of_several(page: Document, counts: Callable[[Element], bool]) -> str | None:
    """Words such as "Page 1 of 31"."""
    if not any(before.endswith(_PAGE_WORDS) for before in page.index.captions.split(" 1")[:-1]):
        return None
    for node in page.text_nodes(page.root, " 1"):
        said, holder = FIRST_OF_SEVERAL.search(" ".join(node.data.split())), node.parent
        if not said or not isinstance(holder, Element) or holder.tag in (*NO_TEXT, "title"):
            continue
        if page.shows(holder) and counts(holder):
            return said[0]
    return None


def outside_lists(value: Any, deepest: float = math.inf, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """The plain values of a JSON object that stand in no list, each with its keys, of which `deepest` at most."""
    if not isinstance(value, dict):
        if keys and not isinstance(value, list):
            yield keys, value
    elif len(keys) < deepest:
        for key, inner in cast("dict[str, Any]", value).items():
            yield from outside_lists(inner, deepest, (*keys, key))


def check_only_page(page: Page, size: int | None, *, decoys: bool, links_tried: bool) -> None:
    """Raises `Stale` if a first page with no way on has a sign of more, or is full data that lost its cursor.

    With `links_tried`, a link to another page of the site is known not to lead on.
    """
    listing = page.listing
    if listing.claimed is not None or not listing.records:  # A total is checked when the run ends.
        return

    def counts(element: Element) -> bool:
        address = urldefrag(page.absolute(element.attr("href") or "#")).url
        is_tried = links_tried and address != page.url and origin_of(address) == origin_of(page.url)
        return not is_tried and is_at_the_list(page, element) and not is_in_a_record(page, element)

    if not decoys and (sign := sign_of_more(page, counts)):
        raise Stale(f"{page.url} goes on, by {sign}, and the next page was not found.")
    listing.claimed = _total_after_range(page, listing.records)
    if listing.claimed is None and size and listing.records >= size and not says_it_ends(page):
        message = f"{page.url} is a full page of {listing.records} records, and its next page was not found."
        if page.kind != "html":
            raise Stale(message)
        page.drift[f"{message} The list is taken to end there."] = None


def _total_after_range(page: Document, records: int) -> int | None:
    """The total in a text such as "1-20 of 134", if the range is that of the page's records."""
    if f"{records} " not in page.index.captions:
        return None
    for node in page.text_nodes(page.root, f"{records} "):
        span = RANGE_OF_A_TOTAL.search(node.data)
        if span and int(span[1]) == records and node.parent not in page.visibility.hidden:
            return int(span[2].replace(",", ""))
    return None


def says_it_ends(page: Document) -> bool:
    """Whether the page has a disabled control for the next one, or an empty cursor."""
    if page.kind == "json":
        return bool(re.search(_NO_MORE, page.body))
    return any(map(is_disabled, onward_controls(page)))
