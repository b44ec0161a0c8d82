"""The items of an RSS or Atom feed."""

import re
from collections.abc import Collection

from ..checks import error_from_body, error_from_title, failure_of
from ..document import Document, Element, children_of, lines_of, parse_fragment, text_of
from ..extract import Row
from ..outcome import Partial

_FEED = re.compile(rb"(?:[^<]|<[?!][^>]*>)*+<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]|\s*\{[^{]*jsonfeed\.org")
# The elements that may hold each field, the best first.
_ELEMENTS = {
    "id": ("guid", "id"),
    "date": ("pubdate", "published", "date", "updated"),
    "text": ("encoded", "content", "description", "summary"),
}


def is_feed(body: bytes) -> bool:
    """Whether a response is RSS, Atom or JSON Feed."""
    return _FEED.match(body[:2048]) is not None


class FeedItems:
    """Each item's id, title, url, date and text, as the feed spells them. It leaves out the fields of `without`."""

    def __init__(self, without: Collection[str] = ()) -> None:
        self.without = without

    def on(self, page: Document) -> list[Row]:
        """Raises a `Failure` if the page is no feed."""
        if page.kind != "xml" or not is_feed(page.response.body):
            error = error_from_title(page) or error_from_body(page)
            raise (
                failure_of(error)
                if error
                else Partial(f"{page.url} is no feed now. Try again later.", "down")
            )
        holders = [each for top in children_of(page.root) for each in (top, *children_of(top))]
        items = [
            each for holder in holders for each in children_of(holder) if _name(each) in ("item", "entry")
        ]
        rows = (_row(page, item) for item in items)
        return [{name: value for name, value in row.items() if name not in self.without} for row in rows]


def _row(page: Document, item: Element) -> Row:
    def first(*names: str) -> Element | None:
        parts = [part for part in children_of(item) if part.text.strip()]
        return next((part for name in names for part in parts if _name(part) == name), None)

    title, (own, date, text) = first("title"), (first(*names) for names in _ELEMENTS.values())
    return {
        "id": None if own is None else text_of(own),
        "title": None if title is None else text_of(title),
        "url": _link(page, item),
        "date": None if date is None else text_of(date),
        "text": None if text is None else "".join(f"{line}\n" for line in _lines(text)),
    }


def _name(element: Element) -> str:
    return element.tag.rpartition(":")[2].lower()


def _link(page: Document, item: Element) -> str | None:
    for part in children_of(item):
        is_its_own = _name(part) == "link" and part.attr("rel") in (None, "alternate")
        if is_its_own and (link := (part.attr("href") or part.text).strip()):
            return page.absolute(link)
    return None


def _lines(text: Element) -> list[str]:
    """Atom says whether a text is markup. In RSS it always may be."""
    is_as_it_stands = children_of(text) or text.attr("type") == "text"
    return lines_of(text if is_as_it_stands else parse_fragment(text.text))
