"""A number for each thing on a page that can be clicked, by which a browser and the compiler both know it."""

import copy
import json
from collections.abc import Iterator
from html import escape
from typing import Any, cast

from ...runtime.document import Document, Element, Node, children_of, parse_html, per_page
from ...runtime.outcome import Usage
from ..ground import AttrPlace, JsonPlace, JsonSource, Keys, Place, TextPlace

NUMBER = "data-wellworn"  # the attribute that holds it


class Numbering:
    """Numbers an HTML page's elements, an XML page's elements and attributes, or the values in JSON."""

    def __init__(self, page: Document) -> None:
        self._page, self._places = page, list[Place]()
        self._numbers: dict[object, int] = {}
        if page.kind == "json":
            self._outline = "".join(self._from_json(JsonSource(page.root), page.root, ()))
        elif page.kind == "xml":
            self._outline = "".join(part for top in children_of(page.root) for part in self._from_xml(top))
        else:
            self._places += map(TextPlace, page.root.iter_elements())

    def place(self, number: int) -> Place:
        """Raises `Usage`."""
        if not 0 <= number < len(self._places):
            raise Usage(f"{self._page.url} has no element number {number}.")
        return self._places[number]

    def number(self, place: Place) -> int | None:
        """None for a place that is not shown, such as one in a script's data."""
        if self._page.kind != "html":
            return self._numbers.get(_key(place))
        return None if isinstance(place, JsonPlace) else self._page.order.get(place.element)

    def tree(self) -> Node:
        """A new HTML tree that shows the page, with the numbers in it. JSON and XML are shown as an outline."""
        if self._page.kind != "html":
            markup = f"<!doctype html><body>{self._outline}"
            return parse_html(markup.encode(errors="replace"), "utf-8")
        tree = copy.deepcopy(self._page.root)
        for number, element in enumerate(tree.iter_elements()):
            element.attrs[NUMBER] = str(number)
        return tree

    def _value(self, place: Place, text: str) -> str:
        self._numbers[_key(place)] = len(self._places)
        self._places.append(place)
        return f'<span {NUMBER}="{len(self._places) - 1}">{escape(text)}</span>'

    def _from_json(self, source: JsonSource, value: Any, keys: Keys) -> Iterator[str]:
        if not isinstance(value, dict | list):
            text = value if isinstance(value, str) else json.dumps(value)
            yield self._value(JsonPlace(source, keys), text) if keys else escape(text)
            return
        pairs = cast("dict[str, Any]", value).items() if isinstance(value, dict) else None
        for key, inner in enumerate(cast("list[Any]", value)) if pairs is None else pairs:
            yield f"<dl><dt>{escape(str(key))}<dd>"
            yield from self._from_json(source, inner, (*keys, key))
            yield "</dl>"

    def _from_xml(self, element: Element) -> Iterator[str]:
        yield f"<dl><dt>{escape(element.tag)}<dd>"
        for name in (name for name in element.attrs if not name.startswith("xmlns")):
            place = AttrPlace(element, name)
            yield f"<dl><dt>@{escape(name)}<dd>{self._value(place, place.text)}</dl>"
        if not (children := children_of(element)):
            yield self._value(TextPlace(element), element.text)
        for child in children:
            yield from self._from_xml(child)
        yield "</dl>"


@per_page
def numbering_of(page: Document) -> Numbering:
    return Numbering(page)


def _key(place: Place) -> object:
    """The same for a JSON value whether its keys begin at the top or at a record."""
    if not isinstance(place, JsonPlace):
        return place
    return (id(place.chain()[-2]), place.keys[-1]) if place.keys else None
