"""Working out a baseline from what was read on healthy pages."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from ..addresses import Turn
from ..document import Element, regions_of
from ..extract import Column, Doubt, Extraction
from ..readers import usual_shape
from .baseline import Baseline, FieldBaseline
from .checklist import foreign_records
from .lookalikes import neighbours_of
from .options import Options
from .structure import kind_of, outline_of, parts_in, surroundings_of

_MOST_VALUES = 50


def baseline_from(pages: Sequence[Extraction], options: Options) -> Baseline:
    """The baseline of one record or list. An advertisement or a total on its pages is not taken for a record."""
    if not pages:
        return Baseline()
    records = [_real_records(found, options) for found in pages]
    parts = frozenset[str]().union(*map(parts_in, records))
    beside = (other for found in pages for other in neighbours_of(found)[:_MOST_VALUES])
    return Baseline(
        fields={column.name: _field(pages, place) for place, column in enumerate(pages[0].columns)},
        kinds=frozenset(kind_of(record) for record in chain(*records) if isinstance(record, Element)),
        parts=parts,
        regions=frozenset[str]().union(*map(_regions, pages, records)),
        neighbours=frozenset(outline_of(other) for other in beside if not parts_in([other]) <= parts),
        exclusions=options.exclusions,
        page_sizes=tuple(len(found.rows) for found in pages),
        second_page=_second_page(pages),
    )


def _regions(found: Extraction, records: list[Any]) -> set[str]:
    """The regions that a page's records stand in, going by one record under each parent."""
    groups = {record.parent: record for record in records if isinstance(record, Element)}
    return {
        region for record in list(groups.values())[:_MOST_VALUES] for region in regions_of(found.page, record)
    }


def _real_records(found: Extraction, options: Options) -> list[Any]:
    if found.locator is None:
        return []
    foreign = {place for finding in foreign_records(found, options, Baseline()) for place in finding.records}
    return [scope for place, scope in enumerate(found.scopes) if place not in foreign]


def _field(pages: Sequence[Extraction], place: int) -> FieldBaseline:
    """The baseline of the column at this place."""
    values = [value for found in pages for value in found.columns[place].values]
    filled = [value for value in values if value is not None and not isinstance(value, Doubt)]
    shown = [(found.page, e) for found in pages for e in _elements(found, found.columns[place])]
    return FieldBaseline(
        shape=usual_shape(filled[:_MOST_VALUES]),
        filled=round(len(filled) / max(1, len(values)), 2),
        surroundings=frozenset(surroundings_of(element) for _, element in shown),
        regions=frozenset(region for page, element in shown for region in regions_of(page, element)),
    )


def _elements(found: Extraction, column: Column) -> list[Element]:
    """The first element that shows a field of a lone record. Later ones may be a comment's or a basket's."""
    locator = column.field.shown
    if found.locator or locator is None or column.scopes != [found.page.root]:
        return []
    return locator.nodes(found.page, found.page.root)[:1]


def _second_page(pages: Sequence[Extraction]) -> str | None:
    """The turn from a list's first page to its second, if it only counts."""
    turns = (Turn.between(pages[0].page.url, found.page.url) for found in pages[1:] if found.locator)
    counting = [turn for turn in turns if turn.only_counts]
    return str(min(counting, key=lambda turn: (not turn.names_a_place, turn.number))) if counting else None
