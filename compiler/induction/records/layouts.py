"""Comparing whole pages by how they are built."""

import re
from collections.abc import Iterable
from typing import TypeVar

from ....runtime.document import NO_TEXT, Document, Element, Node, blocks_of, per_page
from ...ground import area_of
from ..fields import tag_and_class

AnyPage = TypeVar("AnyPage", bound=Document)

_SHARED = 0.45


def has_same_layout(page: Document, other: Document) -> bool:
    """Whether each page has about half of the other's parts, or more. Menus and other regions do not count."""
    own, theirs = _parts(page), _parts(other)
    return page.kind == other.kind and len(own & theirs) >= _SHARED * max(len(own), len(theirs), 1)


def with_new_markup(pages: Iterable[AnyPage], known: Iterable[Document]) -> list[AnyPage]:
    """Those of the pages that have a part which no known page has, nor a page before them."""
    if not (pages := list(pages)):
        return []
    seen = set[str]().union(*map(_parts, known))
    found: list[AnyPage] = []
    for page in pages:
        if not _parts(page) <= seen:
            found.append(page)
            seen |= _parts(page)
    return found


@per_page
def _parts(page: Document) -> set[str]:
    """The kinds of elements in a page's content, or the keys in its JSON."""
    if page.kind == "json":
        leaves = area_of(page, page.root).json_leaves()
        ways = {tuple([0 if type(key) is int else key for key in keys]) for _, keys, _ in leaves}
        return {re.sub(r"\d+", "", repr(keys)) for keys in ways}
    parts: set[str] = set()
    regions = set(blocks_of(page)) if page.kind == "html" else set[Element]()
    pending: list[Node] = [page.root.select_one("body") or page.root]
    while pending:
        parent = pending.pop()
        # The class of <body> names the page.
        above = tag_and_class(parent) if isinstance(parent, Element) and parent.tag != "body" else ""
        for child in parent.children:
            if isinstance(child, Element) and child.tag not in NO_TEXT and child not in regions:
                parts.add(tag_and_class(child) if child.attr("class") else f"{above} > {child.tag}")
                pending.append(child)
    return parts
