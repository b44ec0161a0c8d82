"""Examples whose values are all on the page, and do not belong together."""

import re
from collections.abc import Iterator
from typing import Any, cast

from ....runtime.document import (
    Document,
    Element,
    children_of,
    text_of,
)
from ....runtime.identity import Identifier, identifiers
from ....runtime.readers import shape_of
from ....runtime.runner import Row
from ...ground import JsonPlace, Place, Target, area_of
from ..fields import link_list_of, tag_and_class

_MOST_PLACES = 20
_ENOUGH_RECORDS = 3

# The way down from one element to another: at each step a tag, and which of the children with that tag.
Way = list[tuple[str, int]]


def of_other_records(page: Document, row: Row) -> tuple[str, list[str]] | None:
    """The field that names the example, and those whose values stand only in other records than that name does."""
    places = {name: found for name, value in row.items() if (found := _places(page, value))}
    kinds = identifiers([{name: row[name] for name in places}])
    names = [name for name in kinds if kinds[name] <= Identifier.NAME]
    if not names:
        return None
    own = min(names, key=lambda name: (kinds[name] != Identifier.NAME, len(places[name])))
    others = [name for name in places if all(_is_apart(place, places[own]) for place in places[name])]
    return (own, others) if others else None


def is_only_in_a_menu(page: Document, value: Any) -> bool:
    """Whether a text stands nowhere but among links to other pages, and nothing sets it apart from them."""
    places = [place for place in _places(page, value) if not isinstance(place, JsonPlace)]
    links = [place.element.closest("a[href], option") for place in places]
    return bool(links) and all(link and link_list_of(page, link) is not None for link in links)


def _places(page: Document, value: Any) -> list[Place]:
    """Where a value stands. The data in a page's scripts is a copy, and is left out, as is what holds a place."""
    if not isinstance(value, str | int | float) or value == "" or isinstance(value, bool):
        return []
    area = area_of(page, page.root)
    places = area.places(Target(value, area.kind_of(value)))
    if page.kind != "json":
        own = [place for place in places if not isinstance(place, JsonPlace)]
        holders = {above for place in own for above in place.element.ancestors}
        places = [place for place in own if place.element not in holders]
    return list(places) if len(places) <= _MOST_PLACES else []


def _is_apart(place: Place, names: list[Place]) -> bool:
    """Whether a place is in another record than each of the name's places that are nearest to it."""
    nearness = [_shared_depth(place, name) for name in names]
    nearest = [name for name, depth in zip(names, nearness, strict=True) if depth == max(nearness)]
    if isinstance(place, JsonPlace):
        return all(_in_two_objects(cast("JsonPlace", name), place) for name in nearest)
    return all(_in_two_records(cast("Any", name).element, place.element) for name in nearest)


def _lineage(place: Place) -> list[object]:
    return list(place.keys) if isinstance(place, JsonPlace) else list(_from_the_top(place.element))


def _from_the_top(element: Element) -> list[Element]:
    return [each for each in (element, *element.ancestors) if isinstance(each, Element)][::-1]


def _shared_depth(one: Place, other: Place) -> int:
    return _common_length(_lineage(one), _lineage(other))


def _common_length(one: list[Any], other: list[Any]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((depth for depth, (a, b) in pairs if a != b), min(len(one), len(other)))


def _in_two_objects(name: JsonPlace, value: JsonPlace) -> bool:
    """Whether they are under different keys of two objects that have the same keys."""
    depth = _shared_depth(name, value) + 1
    if min(len(name.keys), len(value.keys)) <= depth or name.keys[depth:] == value.keys[depth:]:
        return False
    one, other = name.chain()[depth], value.chain()[depth]
    if isinstance(one, dict) and isinstance(other, dict):
        return cast("Row", one).keys() == cast("Row", other).keys()
    return isinstance(one, list) and isinstance(other, list) and isinstance(name.keys[depth - 1], int)


def _in_two_records(name: Element, value: Element) -> bool:
    above_name, above_value = _from_the_top(name), _from_the_top(value)
    depth = _common_length(above_name, above_value)
    if not 0 < depth < min(len(above_name), len(above_value)):
        return False
    one, other = above_name[depth], above_value[depth]
    name_way, value_way = _way(above_name[depth:]), _way(above_value[depth:])
    siblings = children_of(above_name[depth - 1])
    names = [
        each
        for each in siblings
        if tag_and_class(each) == tag_and_class(one) and _has_like(each, name_way, name)
    ]
    values = [
        each
        for each in siblings
        if tag_and_class(each) == tag_and_class(other) and _has_like(each, value_way, value)
    ]
    if tag_and_class(one) != tag_and_class(other):
        return _are_in_two_runs(siblings, one, other, names, values)
    # One line with a name and a figure is like another. A table of facts has each value in the same place.
    is_one_place = _common_length(name_way, value_way) == min(len(name_way), len(value_way))
    are_two_parts = not is_one_place or (_form(name) == _form(value) and "9" in _form(name))
    whole = [each for each in names if each in values]
    return (
        are_two_parts
        and one in whole
        and other in whole
        and len(whole) >= min(_ENOUGH_RECORDS, len(siblings))
    )


def _are_in_two_runs(
    siblings: list[Element], one: Element, other: Element, names: list[Element], values: list[Element]
) -> bool:
    """For records with no wrapper, whose `names` and `values` take turns: whether these two are not a pair."""
    turns = [each in names for each in siblings if each in names or each in values]
    takes_turns = len(names) == len(values) >= _ENOUGH_RECORDS and turns == turns[:2] * len(names)
    return takes_turns and turns[0] != turns[1] and names.index(one) != values.index(other)


def _way(lineage: list[Element]) -> Way:
    return [(each.tag, sum(1 for _ in _earlier_of_its_tag(each))) for each in lineage[1:]]


def _earlier_of_its_tag(element: Element) -> Iterator[Element]:
    return (
        each for each in element.previous_siblings if isinstance(each, Element) and each.tag == element.tag
    )


def _has_like(start: Element, way: Way, model: Element) -> bool:
    """Whether the way leads from this element to a text of the model's sort."""
    for tag, place in way:
        alike = [child for child in children_of(start) if child.tag == tag]
        if place >= len(alike):
            return False
        start = alike[place]
    text, own = text_of(start), text_of(model)
    if (
        tag_and_class(start) != tag_and_class(model)
        or bool(text) != bool(own)
        or shape_of(text) != shape_of(own)
    ):
        return False
    return shape_of(own) != "amount" or _form(start) == _form(model)


def _form(element: Element) -> str:
    """Its text with one sign for each run of words, and one for each figure."""
    text = re.sub(r"\d(?:[\d.,]*\d)?", "9", text_of(element))
    return re.sub(r"[^\W\d]+(?:[ '’-][^\W\d]+)*", "a", text)
