"""Finds the HTML that a JSON page's strings hold."""

import re
from typing import NamedTuple

from ...runtime.document import Document, Element, per_page
from ...runtime.locators import markup_at
from .json_keys import member
from .scripts import leaves

_MOST = 8
_CLOSING_TAG = re.compile(r"</[a-z]\w*>", re.IGNORECASE)


class Fragment(NamedTuple):
    """The tree of what `expression` gives. It `is_spread` if each of several objects has a part of it."""

    expression: str
    tree: Element
    is_spread: bool


@per_page
def fragments_of(page: Document) -> list[Fragment]:
    """The largest first."""
    found: dict[str, list[tuple[int, bool]]] = {}
    for keys, raw in leaves(page.root) if page.kind == "json" else ():
        if isinstance(raw, str) and _CLOSING_TAG.search(raw):
            way = "".join("[]" if isinstance(key, int) else f".{member(key)}" for key in keys)
            is_a_member = bool(keys) and isinstance(keys[-1], str)
            found.setdefault(way.removeprefix(".") or "@", []).append((len(raw), is_a_member))
    largest = sorted(found, key=lambda way: -sum(size for size, _ in found[way]))[:_MOST]
    return [
        Fragment(way, markup_at(page, page.root, way), len(found[way]) > 1 and found[way][0][1])
        for way in largest
    ]
