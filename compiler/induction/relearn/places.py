"""The places on a new page that may hold a field, by its profile, and the generator's locators for them."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from ....runtime.document import Document, Element, Node, items_of, lines_of, per_page, text_of
from ....runtime.locators import Column, Label, Locator
from ....runtime.readers import spelled_count, word_overlap
from ...ground import AttrPlace, JsonPlace, Place, Target, TextPlace, area_of
from ...values import spread
from ..fields import Case, candidates_above, candidates_at, candidates_for, candidates_outside, place_name
from ..ranker import Candidate, ranked
from .field_profile import FieldProfile, reliability
from .names import HEADING, likeness, name_of
from .value_shape import is_address

_SAMPLES = 4
_MOST_PLACES = 40
_MOST_ON_A_PAGE = 20
_HEADINGS = 8
_LEVELS = 3  # from a text up to the element that names it
_LONGEST_LABEL = 40
_ALIKE = 0.4
# Attributes that may give a file's name, but never its address.
_DESCRIPTIONS = ("title", "alt", "aria-label", "download")
_EACH_KIND = 3  # locators of one place


def candidates(
    profile: FieldProfile, cases: Sequence[Case], taken: Container[Place] = ()
) -> Iterator[Candidate]:
    """Locators for the places that may hold the field, other than those `taken` by other fields.

    Each case's value is its last good one, or UNKNOWN.
    """
    known = [case for case in cases if case.items]
    for case in known[:2]:
        yield from _of_the_last_value(profile, case)
    if profile.still_works(cases):
        return
    seen: set[object] = set()
    for case in spread(cases, _SAMPLES):
        places = _in_record(profile, case) if case.is_record else _on_page(profile, case)
        places = [place for place in places if place not in taken]
        positions = {place: _position(place, case) for place in places}
        yield from candidates_of(profile, case, (place for place in places if positions[place] not in seen))
        seen.update(positions.values())
    if profile.is_outside or profile.kind == "date":
        for case in _first_of_groups(cases):
            yield from _before(profile, case)


def remembered_places(profile: FieldProfile, case: Case) -> set[Place]:
    """The places in a record that have the field's last good value, and no other word or figure."""
    if not case.is_record or len(case.items) != 1 or profile.kind == "boolean":
        return set()
    target = Target(case.items[0], profile.kind)

    def is_all_of(text: str) -> bool:
        rests = (text[:start] + text[end:] for start, end in target.spans(text, case.page))
        return any(not any(map(str.isalnum, rest)) for rest in rests)

    return {place for place in case.area.places(target) if is_all_of(place.text)}


def _first_of_groups(cases: Sequence[Case]) -> list[Case]:
    """The records before which a heading may stand: the first, and the first sibling of the middle one."""
    if not cases[0].is_record or not isinstance(cases[0].scope, Element):
        return []
    parent = cases[len(cases) // 2].scope.parent
    return [cases[0], next(case for case in cases if case.scope.parent == parent)]


def _position(place: Place, case: Case) -> object:
    """What a place shares with the same place in another record: the way down to it."""
    if isinstance(place, JsonPlace):
        return place.keys
    way: list[object] = [getattr(place, "name", None)]
    for node in takewhile(lambda node: node != case.scope, (place.element, *place.element.ancestors)):
        if isinstance(node, Element):
            way += (
                node.tag,
                node.attr("class"),
                sum(isinstance(each, Element) for each in node.previous_siblings),
            )
    return tuple(way)


def _of_the_last_value(profile: FieldProfile, case: Case) -> Iterator[Candidate]:
    target = Target(case.items[0], profile.kind)
    found = list(candidates_for(case, target, profile.spec))
    if profile.is_outside and case.is_record:
        found += candidates_outside(case, target, profile.spec)
    for place in dict.fromkeys(candidate.place for candidate in found):
        yield from _few(profile, case, (candidate for candidate in found if candidate.place == place))


def _before(profile: FieldProfile, case: Case) -> Iterator[Candidate]:
    """Locators for the last few texts before a record."""
    page = case.page
    here = page.order[page.place_of(case.scope)]
    holders = dict.fromkeys(node.parent for node, _ in area_of(page, page.root).nodes)
    before = [holder for holder in holders if isinstance(holder, Element) and page.order[holder] < here]
    for holder in before[-_HEADINGS:]:
        above = candidates_above(case, TextPlace(holder), profile.spec)
        yield from _few(profile, case, (each for each in above if not _is_in_record(each, case)))


def candidates_of(profile: FieldProfile, case: Case, places: Iterable[Place]) -> Iterator[Candidate]:
    for place in islice(dict.fromkeys(places), _MOST_PLACES):
        yield from _few(profile, case, candidates_at(case, place, profile.spec))


def _few(profile: FieldProfile, case: Case, found: Iterable[Candidate]) -> list[Candidate]:
    """Of one place's locators: the best named, the labels, and the cheapest with and without a position."""

    def is_precise(candidate: Candidate) -> bool:
        if isinstance(case.scope, Node):
            count = _count_texts(case.page, case.scope, candidate.locator)
        else:
            count = len(set(candidate.locator.find(case.page, case.scope)))
        return count > 0 if profile.field.many else count == 1

    def naming(candidate: Candidate) -> float:
        alike = likeness(name_of(candidate.locator), profile.names)
        return alike and alike * reliability(candidate)

    cheapest = ranked(candidate for candidate in found if not getattr(candidate.locator, "hidden", False))
    kinds = (
        sorted(filter(naming, cheapest), key=naming, reverse=True),
        [candidate for candidate in cheapest if isinstance(candidate.locator, Label | Column)],
        [candidate for candidate in cheapest if not candidate.positional],
        [candidate for candidate in cheapest if candidate.positional and case.is_record],
    )
    return [candidate for kind in kinds for candidate in islice(filter(is_precise, kind[:20]), _EACH_KIND)]


@per_page
def _count_texts(page: Document, scope: Node, locator: Locator) -> int:
    """How many different texts the locator finds. Each field of a record asks this of the same locators."""
    return len(set(locator.find(page, scope)))


def _is_in_record(heading: Candidate, case: Case) -> bool:
    """Whether the selector also finds a part of the record, and so would give the previous record's."""
    selector = getattr(heading.locator, "selector", None)
    return not selector or case.scope.select_one(selector) is not None


def _may_hold(profile: FieldProfile, place: Place, text: str) -> bool:
    if profile.kind == "link":
        if isinstance(place, AttrPlace) and place.name in _DESCRIPTIONS:
            return False
        return is_address(text) and (not isinstance(place, TextPlace) or profile.shown is not None)
    if isinstance(place, AttrPlace) and (place.name in ("class", "id") or is_address(text)):
        return False
    if _is_whole_text(profile) and not isinstance(place, TextPlace):
        return profile.shape.allows([text])
    if profile.noun and spelled_count(text.strip()):
        return True
    return profile.kind not in ("number", "date") or bool(re.search(r"\d", text))


def _is_whole_text(profile: FieldProfile) -> bool:
    """Whether the field is one text with nothing cut from it, so that a place's text can be judged as it stands."""
    return profile.kind == "text" and profile.chains == [()] and not profile.field.many


def _in_record(profile: FieldProfile, case: Case) -> list[Place]:
    """Every place that may hold the field's kind of value, and the elements around its texts."""
    found = [(place, text) for place, text in case.area.texts() if _may_hold(profile, place, text)]
    own = [(place, text) for place, text in found if isinstance(place, TextPlace)]
    parents = [place.element.parent for place, _ in own if place.element != case.scope]
    around = [(TextPlace(parent), "") for parent in parents if isinstance(parent, Element)]
    texts = [place for place, text in (*own, *around) if _may_show(profile, place.element, text)]
    return [*texts, *(place for place, _ in found if not isinstance(place, TextPlace))]


def _may_show(profile: FieldProfile, element: Element, own: str) -> bool:
    """Whether a value could be the element's text, its own text, one of its lines, or what follows a label."""
    if not _is_whole_text(profile):
        return True
    texts = [own, text_of(element), *lines_of(element)]
    texts += [re.split("[:：]", text, maxsplit=1)[-1] for text in texts]
    return any(profile.shape.allows([text.strip()]) for text in texts if text)


def _on_page(profile: FieldProfile, case: Case) -> list[Place]:
    """The places that are named or labelled like the field, the most alike first, and figures spelled like it."""
    found: dict[Place, float] = {}
    for place, alike in (*_by_name(profile, case), *_by_text(profile, case)):
        is_elsewhere = isinstance(place, TextPlace | AttrPlace) and profile.is_elsewhere(case, place.element)
        if not is_elsewhere:
            found[place] = max(alike, found.get(place, 0.0))
    return sorted(found, key=lambda place: -found[place])[:_MOST_ON_A_PAGE]


def _by_name(profile: FieldProfile, case: Case) -> Iterator[tuple[Place, float]]:
    """The places with a class or key like the field's names; and each such element, with the first text in it."""
    seen: set[Element] = set()
    for place, text in case.area.texts():
        if not _may_hold(profile, place, text):
            continue
        if (alike := likeness(place_name(case.page, place), profile.names)) >= _ALIKE:
            yield place, alike
        if not isinstance(place, TextPlace | AttrPlace) or _likeness_as_label(profile, text):
            continue
        for element in (place.element, *islice(place.element.ancestors, _LEVELS)):
            if isinstance(element, Element) and element not in seen:
                seen.add(element)
                name = HEADING if element.tag == "h1" else place_name(case.page, TextPlace(element))
                if (alike := likeness(name, profile.names)) >= _ALIKE:
                    yield from ((place, alike), (TextPlace(element), alike))


def _by_text(profile: FieldProfile, case: Case) -> Iterator[tuple[Place, float]]:
    """The texts after a label like the field's names, and those that are spelled like its values."""
    label_before = 0.0
    for node, _ in case.area.nodes:
        if not isinstance(element := node.parent, Element):
            continue
        text = node.data.strip()
        label = _likeness_as_label(profile, text)
        if (alike := max(label_before, label if re.search("[:：].", text) else 0.0)) >= _ALIKE:
            yield TextPlace(element), alike
        label_before = label
        for holder in (element, element.parent):
            if not isinstance(holder, Element) or len(holder.text) > 5 * _LONGEST_LABEL:
                break
            if profile.shape.spells(text_of(holder)) or profile.is_counted_in(text_of(holder)):
                yield TextPlace(holder), _ALIKE
                break


def _likeness_as_label(profile: FieldProfile, text: str) -> float:
    words = re.split("[:：]", text)[0]
    return likeness(words, profile.names) if len(words) < _LONGEST_LABEL else 0.0


def shown_like(value: Any, case: Case) -> list[Place]:
    """The visible texts with the most words of this value, or of its longest item."""
    wanted = max(map(str, items_of(value)), key=len)
    holders: dict[Element, None] = {}
    for place, text in case.area.texts():
        if isinstance(place, TextPlace) and word_overlap(text, wanted):
            around = (place.element, *islice(place.element.ancestors, _LEVELS - 1))
            holders |= {
                each: None for each in around if isinstance(each, Element) and not each.closest("head")
            }
    small = [each for each in holders if len(each.text) < 20 * len(wanted) + 500 and case.page.shows(each)]
    overlaps = {each: word_overlap(case.page.text(each), wanted) for each in small}
    best = sorted(small, key=lambda each: -overlaps[each])[:_SAMPLES]
    return [TextPlace(each) for each in best if overlaps[each] > _ALIKE]
