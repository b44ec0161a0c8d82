"""JSON that a page carries in a script or an attribute."""

import re
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..document import FLIGHT, Document, Node, flight_lines, items_of, json_in, objects_in, per_page
from .locator import Locator
from .path import searcher


@dataclass(frozen=True)
class Embedded(Locator):
    """A JMESPath expression on the JSON in the elements that match `selector`, or in their attribute `attr`.

    `marker` is the code that the JSON follows, as in "window.STATE =". With `anywhere`, the expression
    may begin at any depth.
    """

    selector: str
    expression: str
    _: KW_ONLY
    attr: str | None = None
    marker: str | None = None
    anywhere: bool = False

    def values(self, page: Document, scope: Any) -> list[Any]:
        if not isinstance(scope, Node):
            return []
        if self.marker == FLIGHT:  # Most of a stream, such as the site's translations, need not be parsed.
            key = _first_key(self.expression)
            lines = [line for line in _lines(page, scope, self.selector, self.attr) if key in line]
            starts = [start for line in lines for start in _starts_in_line(page, line, self.anywhere)]
        else:
            starts = _starts(page, scope, self.selector, self.attr, self.marker, self.anywhere)
        return list(map(searcher(self.expression), starts))

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        return [item for value in self.values(page, scope) for item in items_of(value)]


@per_page
def _starts(
    page: Document, scope: Node, selector: str, attr: str | None, marker: str | None, anywhere: bool
) -> list[Any]:
    """The JSON values at which an expression may begin."""
    return _starts_among(json_in(_texts(scope, selector, attr), marker), anywhere)


@per_page
def _lines(_: Document, scope: Node, selector: str, attr: str | None) -> list[str]:
    return flight_lines(_texts(scope, selector, attr))


@per_page
def _starts_in_line(_: Document, line: str, anywhere: bool) -> list[Any]:
    return _starts_among(json_in([line]), anywhere)


def _starts_among(values: list[Any], anywhere: bool) -> list[Any]:
    return list(objects_in(values)) if anywhere else values


def _texts(scope: Node, selector: str, attr: str | None) -> list[str]:
    elements: list[Any] = [scope] if selector == ":scope" else scope.select(selector)
    return [(element.attr(attr) or "") if attr else element.text for element in elements]


def _first_key(expression: str) -> str:
    """The key that a plain path begins with, as JSON spells it; or "" if there is no telling."""
    path = re.fullmatch(r"(?a)(\w+)(?:[.\[][\w.\[\]*]+)?", expression)
    return f'"{path[1]}"' if path else ""
