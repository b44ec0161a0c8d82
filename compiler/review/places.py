"""Finding the place that a field is read from, and describing places."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from ...runtime.clipping import clipped
from ...runtime.document import Document, Element, Node, header_of, label_of, regions_of, text_of
from ...runtime.extract import Field
from ...runtime.locators import Either, ElementLocator, Label, Locator, Meta, Nth, OnPage
from ...runtime.readers import Raw
from .. import ground
from ..ground import (
    Address,
    AttrPlace,
    JsonPlace,
    Target,
    TextPlace,
    address_of,
    area_of,
    on_the_page,
    place_at,
)
from ..trace import Trace
from .review import Place

_TEXT, _BESIDE, _MARKUP = 160, 40, 1_500  # characters


def places_of(page: Document, scope: Any, value: Any) -> list[ground.Place]:
    """Where a value, or a list's first item, stands in the scope."""
    area = area_of(page, scope)
    for item in cast("Sequence[Any]", value)[:1] if isinstance(value, tuple | list) else [value]:
        if isinstance(item, str | int | float):
            return area.places(Target(item, area.kind_of(item)))
    return []


def place_read(page: Document, scope: Any, field: Field, value: Any) -> ground.Place | None:
    """Where the field reads its value in the scope."""
    locator = next((each for each in field.locators if each.find(page, scope)), field.locators[0])
    while isinstance(locator, Either | OnPage):
        if isinstance(locator, OnPage):
            locator, scope = locator.locator, page.root
        else:
            locator = locator.first if locator.first.find(page, scope) else locator.second
    element = _element_read(page, scope, locator, value) if isinstance(locator, ElementLocator) else None
    if element and isinstance(locator, ElementLocator) and not _is_cut_out(page, element):
        return AttrPlace(element, locator.attr) if locator.attr else TextPlace(element)
    found, texts = (
        places_of(page, scope, value) or places_of(page, page.root, value),
        locator.contents(page, scope),
    )
    return max(found, key=lambda place: _likeness(place, locator, texts), default=None)


def _is_cut_out(page: Document, element: Element) -> bool:
    """Whether a locator has made it from a part of a line, such as the words after a label."""
    return element.parent is None and element not in page.anchors


def _element_read(page: Document, scope: Any, locator: ElementLocator, value: Any) -> Element | None:
    nodes = [node for node in locator.nodes(page, scope) if locator.attr or page.text(node)]
    if len(nodes) > 1 and locator.chain and isinstance(step := locator.chain[0], Nth):
        with suppress(IndexError):
            return nodes[step.index]
    holders = set[Node]()
    for place in places_of(page, scope, value) if len(nodes) > 1 else ():
        if not isinstance(place, JsonPlace):
            holders.update([place.element, *place.element.ancestors])
    return next((node for node in nodes if node in holders), next(iter(nodes), None))


def _likeness(place: ground.Place, locator: Locator, texts: list[Raw]) -> tuple[int, bool]:
    """How well a place fits a locator that names no element, and that found these texts."""
    words, has_the_text = str(locator), place.text.strip() in map(str, texts)
    if isinstance(locator, ElementLocator):
        parent = place.element.parent if isinstance(place, TextPlace) else None
        label = locator.text if isinstance(locator, Label) else ""
        return (1 + (label in place.text) + (label in parent.text) if parent else 0), has_the_text
    if isinstance(locator, Meta):
        return isinstance(place, AttrPlace) and locator.name in place.element.html, has_the_text
    if not isinstance(place, JsonPlace):
        return 0, has_the_text
    types = [cast("dict[str, Any]", each).get("@type") for each in place.chain() if isinstance(each, dict)]
    return 1 + sum(
        len(name) for name in [*place.keys, *types] if isinstance(name, str) and name in words
    ), has_the_text


class Places:
    """Numbers the places of one review, from 1."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._known = trace, dict[tuple[int, Address], Place]()

    @property
    def all(self) -> list[Place]:
        return list(self._known.values())

    def add(self, fetch: int, place: ground.Place, scope: Any = None) -> Place:
        """With the `scope` of a field's place, it gets its label and its surroundings."""
        page = self._trace.page(fetch)
        address = address_of(page, place)
        if (fetch, address) not in self._known:
            element = place.element if isinstance(place, TextPlace) and scope is not None else None
            self._known[fetch, address] = Place(
                len(self._known) + 1, fetch, page.url, address, clipped(text_at(page, place), _TEXT),
                header_of(page, element) or label_of(element, scope) if element and scope is not None else "",
                _around(page, on_the_page(page, element)) if element else "",
                ", ".join(_whereabouts(page, place, address)),
            )  # fmt: skip
        return self._known[fetch, address]


def text_at(page: Document, place: ground.Place) -> str:
    if isinstance(place, TextPlace):
        return page.text(place.element) or text_of(place.element)
    if isinstance(place, JsonPlace) and not isinstance(value := place.chain()[-1], str):
        return json.dumps(value, ensure_ascii=False)
    return place.text


def _around(page: Document, element: Element) -> str:
    """The words before and after it, with "_" in its place."""
    before, after = list[str](), list[str]()
    for holder in [element, *element.ancestors][:4]:
        for words, siblings in ((before, holder.previous_siblings), (after, holder.next_siblings)):
            for sibling in siblings:
                if sum(map(len, words)) >= _BESIDE:
                    break
                if not isinstance(sibling, Element):
                    words += filter(None, [" ".join(sibling.text.split())])
                elif page.shows(sibling) and sibling.tag not in ("script", "style", "head"):
                    words += filter(None, [page.text(sibling)])
        if before or after:
            break
    left, right = " ".join(reversed(before)), " ".join(after)
    if len(left) > _BESIDE:
        left = re.sub(r"^\S* ", "", left[-_BESIDE - 1 :])
    if len(right) > _BESIDE:
        right = re.sub(r" \S*$", "", right[: _BESIDE + 1])
    return f"{left} _ {right}".strip() if before or after else ""


def _whereabouts(page: Document, place: ground.Place, address: Address) -> Iterator[str]:
    if isinstance(place, JsonPlace):
        yield "JSON " + "".join(
            f"[{k}]" if isinstance(k, int) else f".{k}" for k in address.keys or ()
        ).lstrip(".")
    elif isinstance(place, AttrPlace):
        yield f"{place.name} of <{place.element.tag}>"
    elif page.kind != "html" or place.element.tag == "title":
        yield f"<{place.element.tag}>"
    else:
        yield from sorted(regions_of(page, place.element))
        if not page.shows(place.element):
            yield "hidden or struck out"


def markup_around(trace: Trace, place: Place) -> str:
    """The markup or JSON of the largest part around a place that is short enough to show."""
    found = place_at(trace.page(place.fetch), place.address)
    if found is None:
        return ""
    if isinstance(found, JsonPlace):
        parts = (json.dumps(value, ensure_ascii=False) for value in reversed(found.chain()))
    else:
        lineage = (each for each in (found.element, *found.element.ancestors) if isinstance(each, Element))
        parts = (_lean(each.html) for each in lineage)
    shown = next(parts)
    for wider in parts:
        if len(wider) > _MARKUP:
            return clipped(shown, _MARKUP) if len(shown) > _MARKUP // 3 else _window(wider, shown)
        shown = wider
    return clipped(shown, _MARKUP)


def _window(whole: str, part: str) -> str:
    start = max(0, whole.find(part) - (_MARKUP - len(part)) // 2)
    return f"…{whole[start : start + _MARKUP]}…"


def _lean(html: str) -> str:
    return " ".join(
        re.sub(r'(?s)<(svg|style)\b.*?</\1>|<!--.*?-->| (?:style|srcset)="[^"]*"', "", html).split()
    )
