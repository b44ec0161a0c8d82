"""The records on a page, and which of them a place is in."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, get_args

from ...runtime.document import ANY_HEADING, Document, Element, children_of, per_page
from ...runtime.extract import Extraction, Field
from ...runtime.fetch import Request, Via
from ...runtime.runner import Record, Records
from ..ground import JsonPlace, Place
from ..trace import Trace

_HEADINGS = f"{ANY_HEADING}, dt, th, caption"
_SIBLINGS = 100  # in search of the parts of a record with no wrapper


class Pages:
    """A trace's pages, parsed apart from the compiler's, which may be at work on another thread."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._parsed = trace, dict[int, Document]()

    def __getitem__(self, number: int) -> Document:
        if number not in self._parsed:
            self._parsed[number] = Document(self._trace.response(number), self._trace.fetches[number].request)
        return self._parsed[number]

    def number_of(self, url: object) -> int | None:
        """The page at this address, if it has been had."""
        if not isinstance(url, str):
            return None
        numbers = (self._trace.number_of(Request(url, via=via)) for via in get_args(Via))
        return next((n for n in numbers if n is not None and self._trace.fetches[n].ok), None)

    def linked_from(self, number: int, link: Field | None, scopes: Sequence[Any]) -> list[int | None]:
        """Each record's own page, if it has been had."""
        urls = link.column("link", self[number], scopes) if link and scopes else [None] * len(scopes)
        return list(map(self.number_of, urls))


@dataclass(frozen=True, slots=True)
class Cursor:
    """What a person is looking at: page number `fetch`, or the `own_page` of its `record`, which counts from 0."""

    fetch: int
    record: int | None = None
    own_page: int | None = None

    @property
    def shown(self) -> int:
        return self.fetch if self.own_page is None else self.own_page


@per_page
def records_on(page: Document, extractor: Record | Records) -> Extraction:
    return extractor.extract(page)


def parts_of(page: Document, scope: Element) -> list[Element]:
    """The record's element; or for one that was gathered from copies of several siblings, those siblings."""
    if (anchor := page.anchors.get(scope)) is None:
        return [scope]
    near = chain(
        [anchor], islice(anchor.next_siblings, _SIBLINGS), islice(anchor.previous_siblings, _SIBLINGS)
    )
    siblings = (each for each in near if isinstance(each, Element))
    found = (next((each for each in siblings if each.equals(part)), None) for part in children_of(scope))
    return [each for each in found if each is not None] or [anchor]


def record_at(page: Document, scopes: Sequence[Any], place: Place) -> int | None:
    """The innermost of the records that holds the place."""
    if isinstance(place, JsonPlace):
        by_identity = {id(scope): index for index, scope in enumerate(scopes)}
        return next((by_identity[id(v)] for v in reversed(place.chain()[:-1]) if id(v) in by_identity), None)
    elements = ((index, scope) for index, scope in enumerate(scopes) if isinstance(scope, Element))
    by_part = {part: index for index, scope in elements for part in parts_of(page, scope)}
    lineage = (place.element, *place.element.ancestors)
    return next((by_part[each] for each in lineage if isinstance(each, Element) and each in by_part), None)


def nearest_record(page: Document, scopes: Sequence[Any], place: Place) -> int:
    """For a place outside the records: the one before or after it that is nearer in the tree.

    If both are as near, a heading goes with the record after it, and anything else with the one before.
    """
    if isinstance(place, JsonPlace) or not isinstance(scopes[0], Element):
        return 0
    starts, around = [page.place_of(scope) for scope in scopes], set(place.element.ancestors)
    after = bisect(starts, page.order[place.element], key=page.order.__getitem__)
    beside = [after, after - 1] if place.element.closest(_HEADINGS) else [after - 1, after]
    return max(
        (index for index in beside if 0 <= index < len(starts)),
        key=lambda index: len(around.intersection(starts[index].ancestors)),
    )
