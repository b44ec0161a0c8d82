"""Finding a page's lists with no examples: from its repeated structures, and from records that were seen before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from ....runtime.document import (
    NO_TEXT,
    Document,
    Element,
    Node,
    Region,
    children_of,
    entries_of,
    is_furniture,
    regions_of,
    text_of,
)
from ....runtime.identity import identifying_fields
from ....runtime.runner import Row
from ...ground import ENTRIES, JsonPlace, fragments_of, is_a_table, maps_in
from ...values import spread
from ..features import NONE, F, Features
from ..fields import Case, classes_of
from ..ranker import ranked
from .learn import learn_records
from .seeds import Seed, cases_of, holders_in

_LIKELIEST = 7
_LARGEST = 3
_SAMPLE = 12
_OVERSIZE = 50
_KNOWN_TRIED = 20
_ENOUGH_KNOWN = 3
_NO_RECORDS = frozenset("td th option b i em strong br html head body thead".split())


@dataclass(frozen=True, slots=True)
class RecordList:
    """What may be a list of records. Header rows and other strays may be among its cases."""

    cases: list[Case]
    features: Features
    is_main: bool  # whether it holds most of what the page lists
    is_minor: bool  # whether it is few and small beside the main list, as a menu or a box of news is


@dataclass(slots=True)
class Structure:
    """Things of one kind. Those in a page's script are not shown."""

    is_shown: bool
    cases: list[Case]
    features: Features = NONE


def find_lists(
    samples: Sequence[Case], known: Sequence[Row] = (), old: Sequence[Case] = ()
) -> list[RecordList]:
    """The lists in the samples, the likeliest first.

    `known` are records that may still be there, and `old` the scopes of records on earlier pages.
    """
    rows = _still_there(samples[0], known)
    seeds = [Seed(samples[0], row) for row in rows]
    usual = max(_usual_size(old), len(known[0]) if known else 1)

    def features(cases: list[Case]) -> Features:
        size = _usual_size(cases)
        enough = 2 * len(old or known) + 3
        fit = (min(size, usual) / max(size, usual)) ** 2 * (min(len(cases), enough) / enough) ** 0.5
        return F.known_records * min(_held(cases, seeds), _ENOUGH_KNOWN) + F.unlike_old_list * (1 - fit)

    possible = [each for each in find_structures(samples, old) if not (old and _is_layout(each.cases, usual))]
    structures = ranked([replace(each, features=features(each.cases)) for each in possible])
    largest = sorted(structures[_LIKELIEST:], key=lambda each: -_bulk(each.cases, 3 * usual))
    lists = [each.cases for each in structures[:_LIKELIEST] + largest[:_LARGEST]]
    if len(seeds) > 1 and not any(_held(cases, seeds) > 1 for cases in lists[:1]):
        learned = learn_records([replace(samples[0], value=rows[:4])], {})  # They may have no wrapper.
        cases = cases_of(learned.extractor.locator, samples) if learned else []
        lists += [cases] if cases and not _is_in_another_region(cases[0], old) else []
    main = max((each.cases for each in structures if each.is_shown), key=_bulk, default=list[Case]())
    found: list[RecordList] = []
    for cases in lists:
        is_minor = len(cases) < len(main) and 4 * sum(map(_size, cases)) < _bulk(main)
        found.append(RecordList(cases, features(cases), _bulk(cases) > 0.6 * _bulk(main), is_minor))
    return ranked(found)


def _is_layout(cases: list[Case], usual: float) -> bool:
    """Whether these are a few blocks of the page, of which one holds its content or is far larger than a record."""
    if len(cases) > _SAMPLE or not isinstance(cases[0].scope, Node):
        return False
    holding = sum(case.scope.select_one("main, [role=main]") is not None for case in cases)
    return holding == 1 or any(_size(case) > _OVERSIZE * usual for case in cases)


def _still_there(sample: Case, known: Sequence[Row]) -> list[Row]:
    """Some known records that the sample has, each with those of its plain values that are there."""
    names = identifying_fields(known)
    rows: list[Row] = []
    for row in spread(known, _KNOWN_TRIED):
        plain = {name: value for name, value in row.items() if _is_plain(value)}
        if len(rows) < _SAMPLE and any(name in plain and sample.area.has(plain[name]) for name in names):
            rows.append({name: value for name, value in plain.items() if sample.area.has(value)})
    return rows


def _is_plain(value: object) -> bool:
    """Whether it is a text or a number, and no address: those change with a design, and are slow to look for."""
    return (
        isinstance(value, str | int | float)
        and value != ""
        and not str(value).startswith(("http://", "https://"))
    )


def _held(cases: list[Case], seeds: list[Seed]) -> int:
    """How many of the cases hold most values of just one seed."""
    if not seeds:
        return 0
    owners = {holder: place for place, c in enumerate(cases) for holder in holders_in(c.page, c.scope)}
    holding: list[int] = []
    for seed in seeds:
        hits = [i for holders in seed.holders.values() for i in {owners[h] for h in holders & owners.keys()}]
        best = max(hits, key=hits.count, default=None)
        if best is not None and 2 * hits.count(best) > len(seed.holders):
            holding.append(best)
    return sum(holding.count(place) == 1 for place in holding)


def find_structures(samples: Sequence[Case], old: Sequence[Case] = ()) -> list[Structure]:
    """Everything that the samples have of one kind, outside their menus, in no order."""
    regions = _possible_regions(old)
    found: dict[object, Structure] = {}
    for sample in samples:
        for kind, scope, is_shown in [*_elements(sample, regions), *_objects(sample), *_entries(sample)]:
            found.setdefault(kind, Structure(is_shown, [])).cases.append(Case(sample.page, scope))
    distinct = {tuple(id(case.scope) for case in each.cases): each for each in found.values()}
    # A script has many a short list that no visitor sees.
    return [each for each in distinct.values() if len(each.cases) > 2 or each.is_shown]


def _possible_regions(old: Sequence[Case]) -> set[Region]:
    """Those that the old records stood in, and those whose words also name what is around a list."""
    regions: set[Region] = {"carousel", "pager", "filters"}
    if old and isinstance(old[0].scope, Node):
        regions |= regions_of(old[0].page, old[0].scope)
    return regions


def _is_in_another_region(case: Case, old: Sequence[Case]) -> bool:
    return isinstance(case.scope, Node) and is_furniture(case.page, case.scope, but=_possible_regions(old))


def _elements(sample: Case, regions: set[Region]) -> Iterator[tuple[object, Element, bool]]:
    """Each visible element with its kinds: the tags down to it with its parent's class, and its own look.

    Menus and other regions are passed over, but for these `regions`.
    """
    pending: list[tuple[Node, tuple[str, ...]]] = []
    if isinstance(sample.scope, Node):
        pending.append((sample.scope, ()))
    elif sample.scope is sample.page.root:
        pending += [
            (each.tree, (each.expression,)) for each in fragments_of(sample.page) if not each.is_spread
        ]
    while pending:
        parent, path = pending.pop()
        children = _content_children(sample.page, parent, regions)
        mark = classes_of(parent)[:1] if isinstance(parent, Element) else []
        for child in children:
            if child.tag not in _NO_RECORDS and child.text.strip() and not child.matches("tr:not(:has(td))"):
                yield (path, *mark, child.tag), child, True
                if look := _look(child):
                    yield look, child, True
        pending += [(child, (*path, child.tag)) for child in reversed(children)]


def _content_children(page: Document, parent: Node, regions: set[Region]) -> list[Element]:
    children = (child for child in parent.children if isinstance(child, Element) and child.tag not in NO_TEXT)
    return [child for child in children if page.shows(child) and not is_furniture(page, child, but=regions)]


def _look(element: Element) -> object:
    """What makes things one kind wherever they stand: a card's class, or a row's width and headers."""
    width = len(children_of(element))
    if element.tag != "tr":
        return (element.tag, element.attr("class")) if element.attr("class") and width > 1 else None
    table = element.closest("table")
    header = table.select_one("tr:has(> th + th)") if table else None
    return text_of(header) if header else table, width


def _objects(sample: Case) -> Iterator[tuple[object, Any, bool]]:
    """Each object in an array of the JSON, with the keys down to it as its kind, and whether it is in no script."""
    seen: set[object] = set()
    for source, keys, _ in sample.area.json_leaves():
        for depth, key in enumerate(keys[:-1], 1):
            if isinstance(key, int) and isinstance(keys[depth], str) and (source, keys[:depth]) not in seen:
                seen.add((source, keys[:depth]))
                place = JsonPlace(source, keys)
                names = tuple(key for key in keys[:depth] if isinstance(key, str))
                yield (source.marker, names), place.chain()[depth], source.element is None


def _entries(sample: Case) -> Iterator[tuple[object, Any, bool]]:
    """Each entry of an object in a JSON page that has a record under each key."""
    for keys, members in maps_in(sample.scope) if sample.page.kind == "json" else ():
        if is_a_table(members):
            yield from (((*keys, ENTRIES), entry, True) for entry in entries_of(members) or ())


def _size(case: Case) -> int:
    """How many texts or JSON values a scope has."""
    return len(case.area.nodes) if isinstance(case.scope, Node) else len(list(case.area.json_leaves()))


def _usual_size(cases: Sequence[Case]) -> float:
    return median(map(_size, spread(cases, _SAMPLE))) if cases else 0


def _bulk(cases: list[Case], largest: float = float("inf")) -> float:
    """About how many texts the cases hold, if they are a list, counting none as larger than `largest`."""
    size = min(_usual_size(cases), largest)
    return size * len(cases) if len(cases) > 2 and size > 1 else 0
