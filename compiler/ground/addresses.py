"""A place's address, by which a trace, a browser and the compiler can all find it on a saved page."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

from ...runtime.document import Document, Element, Node, children_of, entries_of
from .area import area_of
from .fragments import fragments_of
from .json_keys import ENTRIES, Keys, maps_in
from .places import AttrPlace, JsonPlace, JsonSource, Place, TextPlace


@dataclass(frozen=True, slots=True)
class Address:
    """`element` has the number of the child, from 0, at each level below the root. On a JSON page the first
    number is that of a piece of HTML in its strings.

    The place is the element's text, its attribute `attr`, or the value at `keys` in the JSON that either holds.
    """

    element: tuple[int, ...] = ()
    attr: str | None = None
    keys: Keys | None = None

    @property
    def css(self) -> str:
        """A selector for the element, on an HTML page."""
        return " > ".join([":root", *(f":nth-child({index + 1})" for index in self.element[1:])])

    def holds(self, other: "Address") -> bool:
        """Whether the other is this place, or a text inside it."""
        if self.attr or self.keys is not None or other.attr or other.keys is not None:
            return self == other
        return other.element[: len(self.element)] == self.element


def address_of(page: Document, place: Place) -> Address:
    if not isinstance(place, JsonPlace):
        element = _path_to(page, place.element)
        return Address(element, place.name if isinstance(place, AttrPlace) else None)
    place = _from_the_top(page, place)
    holder = place.source.element
    return Address(_path_to(page, holder) if holder else (), place.source.attr, place.keys)


def place_at(page: Document, address: Address) -> Place | None:
    """The place with this address, if the page has one."""
    element: Any = page.root
    for index in address.element:
        children = children_of(element) if isinstance(element, Node) else _trees(page)
        if not 0 <= index < len(children):
            return None
        element = children[index]
    if (keys := address.keys) is not None:
        if ENTRIES in keys:
            with suppress(LookupError, TypeError):
                (place := JsonPlace(JsonSource(page.root), keys)).chain()
                return place
        for source, own, _ in area_of(page, page.root).json_leaves():
            if own[: len(keys)] == keys and source.element == (element if address.element else None):
                return JsonPlace(source, keys)
        return None
    if not isinstance(element, Element):
        return None
    return AttrPlace(element, address.attr) if address.attr else TextPlace(element)


def whole(scope: Any) -> Place:
    """A record as a place."""
    return TextPlace(scope) if isinstance(scope, Element) else JsonPlace(JsonSource(scope), ())


def on_the_page(page: Document, element: Element) -> Element:
    """The element itself. For a part of a record that was gathered from copies, its original."""
    top = [element, *element.ancestors][-1]
    if top == page.root or top in _trees(page):
        return element
    if page.kind == "json":
        return page.anchors.get(cast("Element", top), _trees(page)[0])
    anchor = page.anchors.get(top) if isinstance(top, Element) else None
    start = page.order.get(anchor, 0) if anchor else 0
    if element != top:
        for other in page.root.iter_elements(element.tag):
            if page.order[other] >= start and other.html == element.html:
                return other
    holders = (node.parent for node, _ in area_of(page, page.root).nodes if element.text.strip() in node.data)
    return anchor or next((each for each in holders if isinstance(each, Element)), children_of(page.root)[0])


def _path_to(page: Document, element: Element) -> tuple[int, ...]:
    own = on_the_page(page, element)
    lineage = [each for each in (own, *own.ancestors) if isinstance(each, Element) and each != page.root]
    path = [
        sum(isinstance(sibling, Element) for sibling in each.previous_siblings) for each in reversed(lineage)
    ]
    return (_trees(page).index(lineage[-1]), *path[1:]) if page.kind == "json" else tuple(path)


def _trees(page: Document) -> list[Element]:
    return [fragment.tree for fragment in fragments_of(page)]


def _from_the_top(page: Document, place: JsonPlace) -> JsonPlace:
    """The same place, with its keys from the top of its JSON and not from a record in it."""
    record = place.source.data
    if place.source.element or record is page.root:
        return place
    for keys, members in maps_in(page.root) if page.kind == "json" else ():
        if record in (entries := entries_of(members) or []):
            return JsonPlace(JsonSource(page.root), (*keys, ENTRIES, entries.index(record), *place.keys))
    for source, keys, _ in area_of(page, page.root).json_leaves():
        for depth, value in enumerate(JsonPlace(source, keys).chain()):
            # JSON in a script is parsed anew for each use.
            if value is record or (source.element and value == record):
                return replace(place, source=source, keys=keys[:depth] + place.keys)
    return place
