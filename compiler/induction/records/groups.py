"""Telling a record from a group of records, such as a table or the entries under one heading."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from ....runtime.document import Element
from ....runtime.extract import is_outside
from ....runtime.locators import Parts, Runs, enclosing
from ....runtime.runner import Member
from ..features import F
from ..fields import Case
from .record_names import is_named_as_a_record
from .scoring import Scored
from .seeds import holders_in

_SAMPLE = 500
_WRAPPERS = {"tr", "li", "article", "div", "p", "dd"}


def is_group(outer: Scored, inner: Scored, fields: Collection[Member], *, picks_one: bool) -> bool:
    """Whether the outer's scopes are groups of the inner's records, which give all of the fields too.

    `fields` are the inner's. `picks_one` says that a field of the outer takes one of several things that look alike.
    """
    if inner.alignment is outer.alignment or F.record_parts in inner.features:
        return False
    share = inner.alignment.inside / max(outer.alignment.inside, 0.01)
    if outer.count == inner.count == 1:
        return share >= 1 and _is_a_list_of_one(outer, inner)
    if share >= 1 and inner.whole >= outer.whole and _are_only_items(inner, outer):
        return True
    if inner.whole <= outer.count or max(_held(outer, inner).values(), default=0) < 2:
        return False
    are_lines = isinstance(inner.locator, Parts | Runs) or _tags(inner) == {"tr"}
    if len(outer.alignment.examples) == 1 and (picks_one or isinstance(inner.locator, Parts)):
        return share > 0.5 or are_lines or outer.count == 1
    if 2 * sum(map(is_outside, fields)) > len(fields):  # It has some of the values only by chance.
        return False
    # That a few records have a second link does not make each link a record.
    return 0.5 < share < 1 and not (_tags(inner) == {"a"} and 2 * inner.count < 3 * outer.count)


def _is_a_list_of_one(outer: Scored, inner: Scored) -> bool:
    """Whether the outer's one scope may be the list itself, which has one record today."""
    around, own = (option.alignment.examples[0] for option in (outer, inner))
    if isinstance(inner.locator, Runs):
        return _may_be_a_list(around, own.scope)
    return _tags(inner) <= _WRAPPERS and around.scope in own.scope.ancestors


def is_part(inner: Scored, outer: Scored, *, picks_one: bool) -> bool:
    """Whether the inner's scopes are several parts of the outer's records, with the other values left outside.

    That is so if each example has an outer record to itself, which has several such parts and tells them apart.
    """
    found = outer.alignment.matches[0]
    if len(found.examples) < 2 or inner.alignment.inside >= outer.alignment.inside:
        return False
    held = _held(outer, inner)
    has_several = all(held[found.scopes.index(scope)] > 1 for scope in found.examples)
    return has_several and (not picks_one or (_tags(outer) == {"tr"} and _are_cells(inner)))


def _are_only_items(inner: Scored, outer: Scored) -> bool:
    """Whether each example is the only item of a list in its outer scope. Such a list may come to have more."""
    for own, around in zip(inner.alignment.examples, outer.alignment.examples, strict=True):
        if not isinstance(around.scope, Element) or around.scope.select("li") != [own.scope]:
            return False
    return True


def _are_cells(option: Scored) -> bool:
    """Whether no two of its scopes are in one cell of a table."""
    found = option.alignment.matches[0]
    elements = [found.sample.page.place_of(scope) for scope in found.scopes if isinstance(scope, Element)]
    return len({element.closest("td, th") for element in elements} - {None}) == len(found.scopes)


def _may_be_a_list(wrapper: Case, run: Element) -> bool:
    """Whether the only record's wrapper may come to hold more such runs. If not, each run will have its own."""
    page, scope = wrapper.page, wrapper.scope
    if not isinstance(scope, Element) or scope in page.anchors or is_named_as_a_record(page, scope):
        return False
    return scope in page.place_of(run).ancestors


def _tags(option: Scored) -> set[str | None]:
    return {getattr(scope, "tag", None) for scope in option.alignment.matches[0].scopes}


def _held(outer: Scored, inner: Scored) -> Counter[int]:
    """How many of the inner's records each of the outer's holds, by its place."""
    found = outer.alignment.matches[0]
    page = found.sample.page
    owners = {holder: place for place, scope in enumerate(found.scopes) for holder in holders_in(page, scope)}
    held: Counter[int] = Counter()
    for record in inner.locator.nodes(page, found.sample.scope)[:_SAMPLE]:
        around: list[Any]
        if isinstance(record, Element):
            around = [page.place_of(record), *page.place_of(record).ancestors]
        else:
            around = [holder for above in enclosing(page, record) for holder in holders_in(page, above)]
        held.update([owners[holder] for holder in around if holder in owners][:1])
    return held
