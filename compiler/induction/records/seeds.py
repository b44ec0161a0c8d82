"""Where a known record's values stand, and which elements and JSON objects hold them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, cast

from ....runtime.document import Document, Element
from ....runtime.locators import Locator
from ...ground import MOST_PLACES, JsonPlace, Place, Target, TextPlace, area_of
from ...values import scalars_of
from ..fields import Case

_ROWS_SEARCHED = 100


class Seed:
    """An example, or a remembered record, in one sample. All is by field name, for the values that are there."""

    def __init__(self, sample: Case, row: dict[str, Any]) -> None:
        self.targets: dict[str, Target] = {}
        self.places: dict[str, list[Place]] = {}
        self.holders: dict[str, set[object]] = {}
        firsts = dict(reversed(scalars_of(row)))  # Of a list, the first item will do.
        for name, value in reversed(firsts.items()):
            target = Target(value, sample.area.kind_of(value))
            if target.kind != "boolean" and (places := sample.area.places(target)):
                self.targets[name], self.places[name] = target, places
        self._look_beside_the_rarest(sample.page)
        for name, places in self.places.items():
            self.holders[name] = {holder for place in places for holder in _holders(place)}

    def _look_beside_the_rarest(self, page: Document) -> None:
        """Of a value that is common in a long table only the first places are known. Adds those in the record's row."""
        if common := [name for name, places in self.places.items() if len(places) >= MOST_PLACES]:
            rarest = min(self.places.values(), key=len)
            rows = (
                place.element.closest("tr")
                for place in rarest[:_ROWS_SEARCHED]
                if isinstance(place, TextPlace)
            )
            areas = [area_of(page, row) for row in dict.fromkeys(rows) if row]
            for name in common:
                more = (place for area in areas for place in area.places(self.targets[name]))
                self.places[name] = list(dict.fromkeys([*self.places[name], *more]))

    def is_within(self, holder: object) -> bool:
        """Whether an element, or an object's key, holds all of the values."""
        return bool(self.holders) and all(holder in holders for holders in self.holders.values())


def cases_of(locator: Locator, samples: Iterable[Case]) -> list[Case]:
    """An unlabelled case for each scope that the locator finds in the samples."""
    return [Case(s.page, scope) for s in samples for scope in locator.nodes(s.page, s.scope)]


def holders_in(page: Document, scope: Any) -> list[object]:
    """What a scope is made of, in the terms of `Seed.holders`: itself, or the siblings that it was gathered from."""
    if not isinstance(scope, Element):
        return [_json_key(scope)]
    if scope not in page.anchors:
        return [scope]
    start = page.anchors[scope]
    return [start, *islice(start.next_siblings, len(scope.children) - 1)]


def identity(page: Document, scope: Any) -> object:
    """A key that is equal for the same scope, whichever locator found it."""
    if not isinstance(scope, Element):
        return repr(scope)[:500]
    return (page.anchors[scope], scope.text) if scope in page.anchors else scope


def _holders(place: Place) -> list[object]:
    if not isinstance(place, JsonPlace):
        return [place.element, *place.element.ancestors]
    element = place.source.element
    around: list[object] = [element, *element.ancestors] if element is not None else []
    chain = place.chain()
    steps = zip(place.keys, chain[1:], strict=True) if element is None else ()
    entries = [{"key": key, "value": value} for key, value in steps if isinstance(key, str)]
    is_an_item = not place.keys or isinstance(place.keys[-1], int)  # A bare value may be a record itself.
    return [*map(_json_key, (chain if is_an_item else chain[:-1]) + entries), *around]


def _json_key(value: Any, depth: int = 0) -> object:
    """A key for an object by its content, since each locator parses embedded JSON for itself."""
    if not isinstance(value, dict | list):
        return value
    items = list(islice(cast("Iterable[Any]", value.values() if isinstance(value, dict) else value), 40))
    plain = tuple(item for item in items if not isinstance(item, dict | list))
    inner = tuple(_json_key(item, depth + 1) for item in items[:4]) if len(plain) < 3 and depth < 2 else ()
    return len(cast("Any", value)), plain, inner
