"""Where a field is read in each record, as the numbers of the elements to mark."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...runtime.document import Document, Element, children_of, per_page
from ...runtime.extract import Doubt, Field
from ..ground import JsonPlace, Place, TextPlace
from ..review import place_read, places_of
from .numbering import numbering_of
from .records import parts_of

_ITEMS = 30  # of a field with many values


def marks_of(page: Document, field: Field, scopes: Sequence[Any], values: Sequence[Any]) -> list[list[int]]:
    """For each record, the numbers of what the page shows of its value."""
    if (known := _known(page).get(field)) and known[0] == scopes:
        return known[1]
    numbering, marks = numbering_of(page), list[list[int]]()
    for scope, value in zip(scopes, values, strict=True):
        places = (_on_the_page(page, scope, place) for place in _places(page, field, scope, value))
        marks.append([number for place in places if (number := numbering.number(place)) is not None])
    _known(page)[field] = scopes, marks
    return marks


@per_page
def _known(page: Document) -> dict[Field, tuple[Sequence[Any], list[list[int]]]]:
    """A change leaves the other fields as they are, and a long list's marks take a while to find."""
    return {}


def _places(page: Document, field: Field, scope: Any, value: Any) -> Iterator[Place]:
    if value in (None, []):
        return
    if field.shown and (field.many or isinstance(value, Doubt)):
        yield from map(TextPlace, field.shown.nodes(page, scope)[:_ITEMS])
    elif place := _only_element(page, field, scope):
        yield place
    elif (read := place_read(page, scope, field, value)) and _is_shown(page, read):
        yield read
    elif not isinstance(value, bool):  # It is read from markup or a script, and the page shows it too.
        yield from [place for place in places_of(page, scope, value) if _is_shown(page, place)][:1]


def _only_element(page: Document, field: Field, scope: Any) -> Place | None:
    """The quick way, for a field that reads a text from the one element which its locator finds."""
    if field.shown is not field.locators[0] or not field.shown or field.shown.attr:
        return None
    found = field.shown.nodes(page, scope)
    return TextPlace(found[0]) if len(found) == 1 else None


def _is_shown(page: Document, place: Place) -> bool:
    if page.kind != "html":
        return True
    return not isinstance(place, JsonPlace) and place.element.closest("head, script, meta") is None


def _on_the_page(page: Document, scope: Any, place: Place) -> Place:
    """The place itself, or its original if the record was gathered from copies."""
    if isinstance(place, JsonPlace) or not isinstance(scope, Element) or scope not in page.anchors:
        return place
    for copied, original in zip(children_of(scope), parts_of(page, scope), strict=False):
        for inner, theirs in zip(*([each, *each.select("*")] for each in (copied, original)), strict=False):
            if inner == place.element:
                return replace(place, element=theirs)
    return place
