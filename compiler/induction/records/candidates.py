"""The generator: from where one record stands to the locators that may find it and its like."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any, cast

from ....runtime.document import JSON_LD_SCRIPTS, Document, Element, Node, per_page, types_of
from ....runtime.locators import Css, JsonLd, Parts, Runs, Transposed
from ...ground import ENTRIES, FUNCTIONS, JsonPlace, TextPlace, is_data_key, member
from ..features import F
from ..fields import Case, Selector, ancestors_in, atoms, identifier, json_candidate, selectors, under_heading
from ..ranker import Candidate, ranked
from .columns import has_labels, parallel_lists, stands_in_a_column
from .file_tables import is_a_files_row, rows_like
from .record_names import goes_by_a_state
from .seeds import Seed

_JSON_PLACES = 5
_ELEMENT_PLACES = 10
_LEVELS = 12  # from a value up to its record
_NAMED_SELECTORS = 70
_POSITIONAL_SELECTORS = 12
_RUN_REACH = 12  # siblings between a run's start and a value in it


def candidates_around(sample: Case, seed: Seed, others: Sequence[Seed]) -> Iterator[Candidate]:
    """The candidates for everything around the seed's rarest values. `others` are other known records."""
    yield from parallel_lists(sample.page, seed)
    for place in islice(_keys_among(seed), _JSON_PLACES):
        yield from _json_lists(sample.page, place, len(place.keys) - 2)
    elements: list[Element] = []
    for name in _rarest_fields(seed, others):
        places = seed.places[name]
        for place in [place for place in places if isinstance(place, JsonPlace)][:_JSON_PLACES]:
            yield from _in_json(sample.page, place)
        for place in [place for place in places if not isinstance(place, JsonPlace)][:_ELEMENT_PLACES]:
            if place.element != sample.scope:
                elements += [place.element, *ancestors_in(place.element, sample.scope)][:_LEVELS]
    different = [other for other in others if other.targets != seed.targets]
    for element in dict.fromkeys(elements):
        yield from _candidates_at(sample, element, seed, different)


def _keys_among(seed: Seed) -> Iterator[JsonPlace]:
    """The places where a value is an object's key."""
    places = (place for own in seed.places.values() for place in own)
    return (place for place in places if isinstance(place, JsonPlace) and ENTRIES in place.keys)


def _rarest_fields(seed: Seed, others: Sequence[Seed]) -> list[str]:
    def commonness(name: str) -> tuple[int, int]:
        shared = sum(other.targets.get(name) == seed.targets[name] for other in others)
        return shared, len(seed.places[name])

    return sorted(seed.places, key=commonness)[:2]


def _candidates_at(sample: Case, element: Element, seed: Seed, others: list[Seed]) -> Iterator[Candidate]:
    """The element as the holder of lines, as a record, and as a part of a run."""
    if any(TextPlace(element) in places for places in seed.places.values()):
        yield from _parts_of(sample.page, element, sample.scope)
    if stands_in_a_column(sample.page, element, seed):
        labels = has_labels(sample.page, element)
        for selector in _record_selectors(sample.page, element, sample.scope):
            yield Candidate(Transposed(selector.css, labels=labels), selector.features)
    # An element that holds all of another record too is a list.
    if element.tag in ("body", "head") or any(other.is_within(element) for other in others):
        return
    if sample.scope is sample.page.root and is_a_files_row(sample.page, element, seed):
        yield from rows_like(sample.page, element, seed, others)
        return
    yield from _elements_like(sample.page, element, sample.scope)
    for start in _run_starts(element, seed):
        yield from _runs_from(sample.page, start, sample.scope)


def _elements_like(page: Document, element: Element, scope: Node) -> Iterator[Candidate]:
    """The candidates for records of which this element is one."""
    hidden = not page.shows(element, scope)
    others_hidden = None if hidden else page.visibility.hidden
    for selector in _record_selectors(page, element, scope):
        yield Candidate(Css(selector.css, hidden=hidden), selector.features)
        if others_hidden and not others_hidden.isdisjoint(scope.select(selector.css)):
            yield Candidate(Css(selector.css, hidden=True), selector.features + F.hidden)
    for found in under_heading(page, element, scope, ""):
        yield Candidate(replace(found.locator, hidden=hidden), found.features + F.position)


@per_page
def _record_selectors(page: Document, element: Element, scope: Node) -> list[Selector]:
    found = selectors(page, element, scope, repeated=True)
    named = [selector for selector in found if not selector.positional][:_NAMED_SELECTORS]
    counted = [selector for selector in found if selector.positional][:_POSITIONAL_SELECTORS]
    chosen: list[Selector] = []
    for selector in named + counted:
        features = F.position.when(selector.positional) + F.no_context.when(" " not in selector.css)
        chosen.append(
            selector.plus(features + F.one_state.when(goes_by_a_state(page, element, selector.css)))
        )
    return chosen


def _run_starts(element: Element, seed: Seed) -> list[Element]:
    """The element and siblings just before it, if the record's other values stand beside it. Else nothing."""
    before, after = _nearest(element.previous_siblings), _nearest(element.next_siblings)
    starts: list[Element] = []
    is_beside = False
    for name, holders in seed.holders.items():
        if element not in holders:
            starts += [sibling for sibling in before if sibling in holders][:1]
            is_bare = any(getattr(place, "element", None) == element.parent for place in seed.places[name])
            is_beside = is_beside or is_bare or not holders.isdisjoint(before + after)
    return list(dict.fromkeys([element, *starts, *before[:1]])) if is_beside else []


def _nearest(siblings: Iterable[Node]) -> list[Element]:
    return list(islice((node for node in siblings if isinstance(node, Element)), _RUN_REACH))


def _runs_from(page: Document, start: Element, scope: Node) -> Iterator[Candidate]:
    """The candidates for records that have no wrapper, and of which one begins at this element."""
    hidden = not page.shows(start, scope)
    found = _record_selectors(page, start, scope)
    following = next(
        (node for node in start.next_siblings if isinstance(node, Element) or node.text.strip()), None
    )
    for selector in found:
        if not (
            isinstance(following, Element) and following.matches(selector.css)
        ):  # Else the run is just its start.
            yield Candidate(Runs(selector.css, hidden=hidden), selector.features + F.no_wrapper)
    # Where all the siblings look alike, as a table's rows do, a run begins at one that holds something.
    inner = ranked([atom for element in start.select("*")[:12] for atom in atoms(page, element)[:2]])
    marks = list(dict.fromkeys(atom.css for atom in inner))[:5]
    by_tag = [selector for selector in found if selector.css.endswith(f" > {start.tag}")]
    for selector in found[:8] + by_tag[:3]:
        for place, mark in enumerate(marks):
            features = selector.features + F.no_wrapper + F.condition + F.longer * place
            yield Candidate(Runs(f"{selector.css}:has({mark})", hidden=hidden), features)
    for selector in _after_a_spacer(page, start, found, marks):
        yield Candidate(Runs(selector.css, hidden=hidden), selector.features + F.no_wrapper + F.condition)


def _after_a_spacer(
    page: Document, start: Element, found: list[Selector], marks: list[str]
) -> Iterator[Selector]:
    """Selectors for runs that each come after a rule or an empty row, or that all but the first do."""
    spacer = next(iter(_nearest(start.previous_siblings)), None)
    if spacer is None or spacer.text.strip():
        return
    gaps = [atom.css for atom in atoms(page, spacer)[:2]]
    gaps += [f"{identifier(spacer.tag)}:not(:has({mark}))" for mark in marks]
    for selector, gap in product([selector for selector in found if " " in selector.css][:3], gaps):
        context, _, own = selector.css.rpartition(" ")
        yield Selector(f"{context} {gap} + {own}", selector.features)
        yield Selector(f"{context} {gap} + {own}, {selector.css}:first-child", selector.features)


def _parts_of(page: Document, holder: Element, scope: Node) -> Iterator[Candidate]:
    """The candidates for records that are bare text, or partly so, with a rule or a line break after each."""
    separators = [tag for tag in ("hr", "br") if holder.select_one(f":scope > {tag}")]
    if re.search(r"<br>\s*<br>", holder.html):
        separators.append("br br")
    if holder.tag == "pre":
        separators.append("\n")
    if not separators or holder == scope:
        return
    found = selectors(page, holder, scope)
    unique = islice((selector for selector in found if scope.select(selector.css) == [holder]), 1)
    for selector in [*unique, *[selector for selector in found if not selector.positional][:3]]:
        for separator in separators:
            # A line that has lost its link is a record too, unless the page has lines that are none.
            for narrowness, bare in enumerate((r"\S", r"\d", None)):
                features = selector.features + F.no_wrapper + F.condition * narrowness
                yield Candidate(Parts(selector.css, separator, bare=bare), features)


def _in_json(page: Document, place: JsonPlace) -> Iterator[Candidate]:
    """The candidates for each array, or object of records, on the way down to the place."""
    source, chain = place.source, place.chain()
    is_declared = source.element is not None and source.element.matches(JSON_LD_SCRIPTS)
    for depth, key in enumerate(place.keys[:-1]):
        if key in FUNCTIONS:
            continue
        if isinstance(key, int) or is_data_key(key) or _is_table(chain[depth], key):
            for candidate in _json_lists(page, place, depth):
                yield candidate.plus(F.partial_list.when(is_declared))
            owner = chain[depth - 1] if depth and is_declared else None
            if isinstance(owner, dict) and (types := types_of(cast("Any", owner))):
                yield Candidate(JsonLd(types[0], str(place.keys[depth - 1])), F.declared + F.partial_list)
    arrays = [depth for depth, key in enumerate(place.keys) if isinstance(key, int)]
    if page.kind == "json" and arrays == [len(place.keys) - 1]:  # Bare values, such as an API's ids.
        yield from (candidate.plus(F.condition) for candidate in _json_lists(page, place, arrays[0]))


def _json_lists(page: Document, place: JsonPlace, depth: int) -> Iterator[Candidate]:
    """The candidates for the list that `place.keys[depth]` picks an item from."""
    *way, key = place.keys[: depth + 1]
    items = "" if isinstance(key, int) else ".*"
    keyed = F.condition.when(isinstance(key, str))
    positions = F.counted * sum(isinstance(step, int) for step in way)
    yield json_candidate(page, place.source, _expression(way, items, merged=False), keyed + positions)
    if isinstance(place.chain()[depth + 1], dict):
        yield json_candidate(page, place.source, _expression(way, items, merged=True), keyed)


def _expression(way: Sequence[str | int], items: str, *, merged: bool) -> str:
    """A JMESPath expression. If `merged`, it goes through all the items of each list on the way, not just one."""
    path = ""
    for key in way:
        if isinstance(key, int):
            path += "[]" if merged else f"[{key}]"
        else:
            path += ".*" if merged and is_data_key(key) else f".{member(key)}"
    path = (path + items).removeprefix(".") or "@"
    is_nested = "[]" in path or ".*" in path[:-2]
    return f"{path}[]" if is_nested else path


def _is_table(holder: dict[str, Any], key: str) -> bool:
    """Whether an object is a table of records under their names."""
    values = list(holder.values())
    are_objects = len(values) > 1 and all(isinstance(value, dict) for value in values)
    return are_objects and all(value.keys() & holder[key].keys() for value in values)
