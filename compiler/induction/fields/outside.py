"""Locators for a value that is not inside its record."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ....runtime.document import Document, Element, Node, children_of, per_page, text_of
from ....runtime.locators import (
    DAY_IN_FIGURES,
    GROUP_HEADINGS,
    Above,
    Below,
    Column,
    Dated,
    Either,
    OnPage,
    Outer,
    Path,
    days_in,
    enclosing,
    years_in,
)
from ...ground import AttrPlace, JsonPlace, Place, Target, TextPlace, area_of, language_of
from ..features import F
from ..ranker import Candidate, ranked
from .atoms import Selector, tag_and_class
from .cases import Case, FieldSpec
from .generator import ONLY_TAGS, candidates_at, likeliest
from .selectors import selectors
from .text_options import options_for, same_text, with_options


def candidates_outside(case: Case, target: Target, spec: FieldSpec) -> Iterator[Candidate]:
    """The locators for a value that stands near its record or once on the page, such as a group's heading."""
    page, spec = case.page, replace(spec, many=False)
    places = area_of(page, page.root).places(target)
    if isinstance(case.scope, Element):
        for place in _nearest(case, places):
            yield from candidates_above(case, place, spec, str(target.value))
        if target.kind == "date" and not case.area.places(target):
            yield from _days_under_a_heading(case, target, spec)
    elif page.kind == "json":
        yield from _in_its_group(case, target, spec)
    yield from _once_on_the_page(case, places, target, spec)


def _nearest(case: Case, places: list[Place]) -> list[TextPlace | AttrPlace]:
    """The places just before the record; and the first after it, unless the record has the value itself."""
    order = case.page.order
    here = order.get(case.page.place_of(case.scope), 0)
    before = [p for p in places if not isinstance(p, JsonPlace) and order.get(p.element, here) < here]
    after = [p for p in places if isinstance(p, TextPlace) and order.get(p.element, here) > here]
    if any(case.area.has(item) for item in case.items[:1]):
        after = []
    return [*sorted(before, key=lambda place: -order[place.element])[:3], *after[:1]]


def candidates_above(
    case: Case, place: TextPlace | AttrPlace, spec: FieldSpec, value: str = ""
) -> Iterator[Candidate]:
    """The locators for a place before or after the case's record, and for its like in the page's other groups."""
    page = case.page
    is_around = place.element in page.place_of(case.scope).ancestors
    if is_around and isinstance(place, TextPlace):  # Its text is that of all the groups.
        yield Candidate(Above(), F.outside_record + F.section_heading, place)
        return
    follows = page.order.get(place.element, 0) > page.order.get(page.place_of(case.scope), 0)
    for element in same_text(page, place, page.root):
        options = options_for(page, page.root, place, element)
        is_heading = element.matches(GROUP_HEADINGS) or element.select_one(GROUP_HEADINGS)
        is_a_dated_heading = spec.kind == "date" and is_heading
        for selector in _heading_selectors(page, element, value):
            features = selector.features + F.outside_record
            features += F.outside_record.when(is_around or _is_in_records(case, selector.css))
            if follows and not _ends_groups(case, element, selector.css):
                continue
            is_boxed = _is_boxed(case, element, selector.css)
            features += F.incidental.when(follows and not is_boxed)
            locator = (Below if follows else Above)(selector.css, own_group=is_boxed)
            for candidate in with_options(Candidate(locator, features, place), options):
                yield candidate
                if isinstance(above := candidate.locator, Above) and is_a_dated_heading and not above.attr:
                    yield replace(candidate.plus(F.ready), locator=replace(above, any_date=True))


def _ends_groups(case: Case, element: Element, css: str) -> bool:
    """Whether what follows the record is in no record itself, and there are fewer of it than of records.

    Else it is the record's own, or was copied from the next one by mistake.
    """
    page = case.page
    records = _records_like(page, page.place_of(case.scope))
    is_in_a_record = not records.isdisjoint((element, *element.ancestors))
    return not is_in_a_record and 3 * len(page.root.select(css)) <= 2 * len(records)


@per_page
def _records_like(page: Document, record: Element) -> set[Element]:
    """The elements of the record's kind whose parent is of its parent's kind."""
    around = record.parent
    alike = (each for each in page.root.iter_elements(record.tag) if _are_alike(each, record))
    return {each for each in alike if _are_alike(each.parent, around)}


def _is_boxed(case: Case, heading: Element, css: str) -> bool:
    """Whether the record is in a box with this heading alone, and each heading of the page has such a box."""
    around = set(case.page.place_of(case.scope).ancestors)
    box = next((each for each in heading.ancestors if each in around), None)
    if not isinstance(box, Element) or box.parent is None or box.tag in ("body", "main"):
        return False
    return all(len(each.select(css)) == 1 for each in children_of(box.parent) if _are_alike(each, box))


def _are_alike(one: Node | None, other: Node | None) -> bool:
    return (
        isinstance(one, Element) and isinstance(other, Element) and tag_and_class(one) == tag_and_class(other)
    )


def _once_on_the_page(
    case: Case, places: list[Place], target: Target, spec: FieldSpec
) -> Iterator[Candidate]:
    page = case.page
    # What stands among the records is one record's or one group's, although the examples share it.
    among = page.place_of(case.scope).parent if isinstance(case.scope, Element) else None
    apart = [p for p in places if isinstance(p, JsonPlace) or among not in (p.element, *p.element.ancestors)]
    for place in likeliest(page, apart, target, spec.name)[:4]:
        for candidate in candidates_at(Case(page, page.root), place, spec, str(target.value)):
            locator = candidate.locator
            is_named = not candidate.positional and candidate.features < F.plain_tag
            if (
                is_named
                and not isinstance(locator, Column | Either)
                and len(locator.nodes(page, page.root)) == 1
            ):
                yield replace(candidate.plus(F.outside_record + F.incidental), locator=OnPage(locator))


def _days_under_a_heading(case: Case, target: Target, spec: FieldSpec) -> Iterator[Candidate]:
    """For a date whose year stands in a heading, and only its day in the record."""
    page, language = case.page, language_of(case.page) or "en"
    year, _, day = str(target.value)[:10].split("-")
    here = page.order[page.place_of(case.scope)]
    titles = page.root.select(f"h1, th[colspan], td[colspan], {GROUP_HEADINGS}")
    if not (titles := [each for each in titles if page.order[each] < here and years_in(each.text) == [year]]):
        return
    headings = ranked(_heading_selectors(page, titles[-1], year))[:6]
    for place in _places_of_a_day(case, day, language)[:3]:
        for own, heading in product(ranked(candidates_at(case, place, spec))[:6], headings):
            dated = Dated(own.locator, Above(heading.css), language)
            yield replace(own.plus(F.outside_record + heading.features), locator=dated)


def _places_of_a_day(case: Case, day: str, language: str) -> list[TextPlace]:
    parents = dict.fromkeys(node.parent for node, _ in case.area.nodes if day.lstrip("0") in node.data)
    holders = [e for parent in parents if parent for e in (parent, parent.parent) if isinstance(e, Element)]
    return [
        TextPlace(holder)
        for holder in holders
        if days_in(text := text_of(holder), language) or re.fullmatch(DAY_IN_FIGURES, text)
    ]


def _in_its_group(case: Case, target: Target, spec: FieldSpec) -> Iterator[Candidate]:
    """For a key of one of the JSON objects around the record."""
    for up, scope in enumerate(list(enclosing(case.page, case.scope))[:-1], 1):
        group = Case(case.page, scope)
        for place in group.area.places(target):
            if isinstance(place, JsonPlace) and all(isinstance(key, str) for key in place.keys):
                for candidate in candidates_at(group, place, spec):
                    if isinstance(path := candidate.locator, Path):
                        outer = Outer(path.expression, up, chain=path.chain)
                        yield replace(candidate.plus(F.outside_record), locator=outer)


def _is_in_records(case: Case, css: str) -> bool:
    """Whether the selector finds a part of the record too, so that it would give the previous record's."""
    is_run = case.scope in case.page.anchors  # The last of a group holds the next group's heading.
    return not is_run and not css.endswith("[rowspan]") and case.scope.select_one(css) is not None


def _heading_selectors(page: Document, element: Element, value: str) -> Iterator[Selector]:
    """Selectors for the element and its like in the page's other groups."""
    found = [s for s in selectors(page, element, page.root, avoid=value, repeated=True) if not s.positional]
    column = sum(isinstance(sibling, Element) for sibling in element.previous_siblings) + 1
    if element.attr("rowspan"):
        yield Selector(f"{element.tag}[rowspan]", F.readable_class)
    for selector in found[:30]:
        features = selector.features + F.incidental.when(ONLY_TAGS.fullmatch(selector.css))
        yield Selector(selector.css, features)
        if element.tag in ("th", "td"):
            yield Selector(f"{selector.css}:nth-child({column})", features + F.counted)
