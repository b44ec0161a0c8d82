"""What a record shows and no field reads. If there is more of it than there used to be, a value may have moved."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, cast

from ..document import NO_TEXT, OTHER_THINGS, Document, Element, Node, Region, Text, blocks_of, label_of
from ..extract import Field
from ..locators import Either, ElementLocator, Label, Locator
from ..readers import common_meaning, is_amount, prices_in, stock_meaning
from .structure import digest, part_of

# What a part may be taken for. A price is a figure too, and a figure is a text.
PartKind = Literal["text", "prose", "figure", "price", "link", "yes", "no"]

LONGEST_TEXT = 100  # characters, above which a text is prose
_LONGEST_BARE_ANSWER = 4  # "Yes" and "Nein" may answer any question.


class Part(NamedTuple):
    """A text, an address or a JSON value. `place` is the digest of its element and label, or of its keys."""

    place: str
    text: str
    element: Element | None = None
    is_link: bool = False
    label: str = ""


def parts_shown(page: Document, scope: Any, skipped: Iterable[Element] = ()) -> list[Part]:
    """A record's parts, outside the `skipped` elements and what is struck out."""
    if not isinstance(scope, Node):
        return list(_json_parts(scope, ""))
    top = scope if isinstance(scope, Element) else scope.select_one("*")
    if top is None:
        return []
    left_out = {*skipped, *page.visibility.struck}
    parts: list[Part] = []
    pending = [top]
    while pending:
        element = pending.pop()
        if element in left_out and element != top:
            continue
        if element.tag not in NO_TEXT:
            parts += _own_parts(top, element)
            pending += reversed([child for child in element.children if isinstance(child, Element)])
    return parts


def unread_parts(
    page: Document, scope: Any, fields: Iterable[Field], regions: Container[str] = ()
) -> list[Part]:
    """The parts less what the fields read. A page's other things are skipped, unless in one of these `regions`."""
    others: list[Region] = [region for region in ("navigation", *OTHER_THINGS) if region not in regions]
    skipped = blocks_of(page, *others) if scope is page.root and page.kind == "html" and others else []
    skipped += page.root.select("head") if scope is page.root and page.kind == "html" else []
    whole, cuts = texts_read(page, scope, fields)
    unread = (part for part in parts_shown(page, scope, skipped) if part.text not in whole)
    return [part._replace(text=without(part.text, cuts)) if cuts else part for part in unread]


def texts_read(page: Document, scope: Any, fields: Iterable[Field]) -> tuple[set[str], set[str]]:
    """What the fields read in a scope: whole texts, and pieces that they cut out of one."""
    whole, cuts = set[str](), set[str]()
    for field in fields:
        for locator in (each for own in field.locators for each in alternatives(own)):
            found = set(map(str, locator.find(page, scope)))
            if not isinstance(locator, ElementLocator) or locator.attr:
                whole |= (
                    found if isinstance(locator, ElementLocator) or not isinstance(scope, Node) else set()
                )
            elif locator.chain and not field.many:
                cuts |= found
            else:
                elements = locator.nodes(page, scope)
                whole.update(" ".join(text.split()) for each in elements for text in each.stripped_strings)
                cuts |= found if isinstance(locator, Label) else set()
    return whole, cuts


def places_of_value(page: Document, scope: Any, field: Field, parts: Iterable[Part]) -> set[str]:
    """The places of those of a record's parts that show a field's value."""
    whole, cuts = texts_read(page, scope, [field])
    return {part.place for part in parts if part.text in whole or without(part.text, cuts) != part.text}


def alternatives(locator: Locator) -> list[Locator]:
    """The locators that an `either` tries, each with its steps; or the locator itself."""
    if not isinstance(locator, Either):
        return [locator]
    return [
        each.then(*locator.chain) for own in (locator.first, locator.second) for each in alternatives(own)
    ]


def without(text: str, pieces: Iterable[str]) -> str:
    """The text less each piece, where that is no part of a longer word or figure."""
    for piece in sorted(pieces, key=lambda piece: (-len(piece), piece)):
        if piece in text:
            text = re.sub(rf"(?<![0-9A-Za-z]){re.escape(piece)}(?![0-9])", "", text, count=1)
    return text.strip()


def is_of_kind(part: Part, kind: PartKind) -> bool:
    """Whether a part may be taken for a value of this kind."""
    text = part.text
    if kind == "link" or part.is_link:
        return kind == "link" and part.is_link
    if kind in ("yes", "no"):
        meaning = common_meaning if len(text) > _LONGEST_BARE_ANSWER else stock_meaning
        return len(text) <= LONGEST_TEXT and meaning(text) is (kind == "yes")
    if kind in ("text", "prose"):
        return any(map(str.isalnum, text)) and (kind == "prose" or len(text) <= LONGEST_TEXT)
    has_a_figure = re.search(r"\d", text) is not None
    return has_a_figure and (kind == "figure" or is_amount(text) or bool(prices_in(text[:1_000])))


def counts_of(parts: Iterable[Part], kind: PartKind) -> Counter[str]:
    """How many parts of this kind stand in each place."""
    return Counter(part.place for part in parts if is_of_kind(part, kind))


def new_parts(parts: list[Part], kind: PartKind, known: Mapping[str, int]) -> list[Part]:
    """The parts of this kind in the places that have more of them than are `known`."""
    grown = {place for place, count in counts_of(parts, kind).items() if count > known.get(place, 0)}
    return [part for part in parts if part.place in grown and is_of_kind(part, kind)]


def captions_in(text: str) -> frozenset[str]:
    """The digests of what names the values in a line: the word after each figure, and that before each colon."""
    named = re.findall(r"\d[\d.,]*\s*([^\d\s.,]{0,3})|(\w+)\s*[:：]", text.casefold())
    return frozenset(digest(unit or label) for unit, label in named)


def label_digest(text: str) -> str:
    return digest(text.rstrip(":： "))


def _own_parts(record: Element, element: Element) -> Iterator[Part]:
    for node in element.children:
        if isinstance(node, Text) and (text := " ".join(node.data.split())):
            label = label_of(node, record)
            place = part_of(record, element)
            yield Part(digest(place + label) if label else place, text, element, label=label)
    if address := element.attr("href") or element.attr("src") or element.attr("data-src"):
        yield Part(part_of(record, element), address.strip(), element, is_link=True)


def _json_parts(value: Any, path: str) -> Iterator[Part]:
    if isinstance(value, dict):
        for key, inner in cast("dict[str, Any]", value).items():
            yield from _json_parts(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for item in cast("list[Any]", value):
            yield from _json_parts(item, path)
    elif value is not None:
        text = str(value)
        yield Part(digest(path), text)
        if text.startswith(("http", "/")):
            yield Part(digest(path), text, is_link=True)
