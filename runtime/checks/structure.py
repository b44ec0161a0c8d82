"""How a record is built and where an element stands, as digests that give away no text of the page."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, cast
from zlib import crc32

from ..document import Element, Node, Text

Markup = tuple[str, str | None]  # an element's tag and classes

_MOST_RECORDS = 50


def digest(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def kind_of(element: Element) -> str:
    """The digest of an element's tag and classes."""
    return _digest_of_markup(element.tag, element.attr("class"))


@lru_cache(4096)
def _digest_of_markup(tag: str, classes: str | None) -> str:
    return digest(f"{tag} {re.sub(r'[0-9]+', '', classes or '')}")  # Figures in a class are often an id.


def markup_down_to(node: Node) -> tuple[Markup, ...]:
    """The tag and classes of each element from the page's top down to the node."""
    way = [(each.tag, each.attr("class")) for each in (node, *node.ancestors) if isinstance(each, Element)]
    return tuple(reversed(way))


def surroundings_of(node: Node) -> str:
    """The digest of the way down to an element. The classes of <html> and <body> name the page, and do not count."""
    return _surroundings(markup_down_to(node))


@lru_cache(256)
def _surroundings(way: tuple[Markup, ...]) -> str:
    kinds = (_digest_of_markup(tag, classes) for tag, classes in reversed(way) if tag not in ("html", "body"))
    return digest(" ".join(kinds))


def part_of(record: Element, element: Element) -> str:
    """The digest of an element's place in a record: its kind and its parent's."""
    if element == record:
        return digest(record.tag)
    parent = element.parent
    around = kind_of(parent) if isinstance(parent, Element) and parent != record else ""
    return _part(around, kind_of(element))


@lru_cache(4096)
def _part(around: str, kind: str) -> str:
    return digest(f"{around} {kind}")


def parts_of(record: Any) -> Iterator[tuple[str, str]]:
    """Each part of a record that holds a text, a link or a picture, with that text. In JSON, each key."""
    if isinstance(record, dict):
        for key, value in cast("dict[str, Any]", record).items():
            yield digest(key), str(value)
    elif isinstance(record, Element):
        for element in record.iter_elements(include_self=True):
            text = "".join([node.data for node in element if type(node) is Text]).strip()
            if text or element.attr("href") or element.attr("src"):
                yield part_of(record, element), text


def parts_in(records: Iterable[Any]) -> frozenset[str]:
    """The parts that any of the first records has."""
    return frozenset(part for record in list(records)[:_MOST_RECORDS] for part, _ in parts_of(record))


def outline_of(element: Element) -> str:
    """The digest of an element's kind and all its parts."""
    return digest(" ".join([kind_of(element), *sorted(parts_in([element]))]))
