"""JSON that a page carries in a script or an attribute."""

from dataclasses import KW_ONLY
from typing import Any

from ..document import Document, Node, items_of, json_in, objects_in, per_page
from ..frozen import frozen
from .locator import Locator
from .path import searcher


@frozen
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
        starts = _starts(page, scope, self.selector, self.attr, self.marker, self.anywhere)
        return list(map(searcher(self.expression), starts))

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        return [item for value in self.values(page, scope) for item in items_of(value)]


@per_page
def _starts(
    page: Document, scope: Node, selector: str, attr: str | None, marker: str | None, anywhere: bool
) -> list[Any]:
    """The JSON values at which an expression may begin."""
    elements: list[Any] = [scope] if selector == ":scope" else scope.select(selector)
    found = json_in([(element.attr(attr) or "") if attr else element.text for element in elements], marker)
    return list(objects_in(found)) if anywhere else found
