"""Working out a baseline from what was read on healthy pages."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from ..addresses import Turn
from ..document import Element, blocks_of, is_label, label_of, regions_of
from ..extract import Extraction
from ..readers import shape_of
from .baseline import Baseline, FieldBaseline
from .checklist import foreign_records
from .emptied import box_classes, scripts_on, text_if_empty
from .field_baseline import field_baseline
from .lookalikes import neighbours_of
from .options import Options
from .redirects import title_at
from .structure import digest, kind_of, outline_of, parts_in
from .unread import PartKind, counts_of, label_digest, parts_shown, unread_parts

_MOST_VALUES = 50


def baseline_from(pages: Sequence[Extraction], options: Options) -> Baseline:
    """The baseline of one record or list. An advertisement or a total on its pages is not taken for a record."""
    if not pages:
        return Baseline()
    records = [_real_records(found, options) for found in pages]
    parts = frozenset[str]().union(*map(parts_in, records))
    beside = (other for found in pages for other in neighbours_of(found)[:_MOST_VALUES])
    fields = {column.name: field_baseline(pages, place) for place, column in enumerate(pages[0].columns)}
    listed = [found for found in pages if found.records and found.page.kind == "html"]
    return Baseline(
        fields=fields,
        kinds=frozenset(kind_of(record) for record in chain(*records) if isinstance(record, Element)),
        parts=parts if pages[0].locator else frozenset[str]().union(*map(_content, pages)),
        unread=_unread(pages, records, fields),
        boxes=frozenset[str]().union(*map(box_classes, listed)),
        scripts=max(map(scripts_on, listed), default=0),
        text_if_empty=max(map(text_if_empty, listed), default=0),
        names=frozenset(name for found in pages for name in _names(found)),
        labels=frozenset(label for found in pages for label in _labels(found)),
        titles=frozenset(filter(None, (title_at(found.page.request.url, found.page) for found in pages))),
        regions=frozenset[str]().union(*map(_regions, pages, records)),
        neighbours=frozenset(outline_of(other) for other in beside if not parts_in([other]) <= parts),
        encodings=frozenset(found.page.encoding for found in pages),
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


def _unread(
    pages: Sequence[Extraction], records: list[list[Any]], fields: dict[str, FieldBaseline]
) -> dict[str, dict[str, int]]:
    """For each kind of part that could be taken for a field, the most of them that a record had in each place."""
    most: dict[PartKind, Counter[str]] = {
        kind: Counter() for known in fields.values() for kind in known.kinds
    }
    regions = frozenset[str]().union(*(known.regions for known in fields.values()))
    for found, real in zip(pages, records, strict=True):
        for column in {id(column.scopes): column for column in found.columns}.values():
            scopes = real if found.locator and column.scopes is found.scopes else column.scopes
            for scope in scopes[:_MOST_VALUES]:
                parts = unread_parts(found.page, scope, found.fields_beside(column), regions)
                for kind, counts in most.items():
                    counts.update(counts_of(parts, kind) - counts)
    return {kind: dict(sorted(counts.items())) for kind, counts in most.items()}


def _content(found: Extraction) -> set[str]:
    """The places of a lone page's parts, outside its furniture."""
    page = found.page
    if page.kind != "html":
        return set()
    return {part.place for part in parts_shown(page, page.root, blocks_of(page))}


def _names(found: Extraction) -> list[str]:
    if found.locator:
        return []
    values = found.rows[0].values()
    return [digest(value) for value in values if isinstance(value, str) and shape_of(value) == "words"]


def _labels(found: Extraction) -> list[str]:
    """The digests of a lone page's labels, other than those of its fields' values."""
    page = found.page
    if found.locator or page.kind != "html":
        return []
    shown = (column.field.shown for column in found.columns)
    own = {label_of(each, page.root) for one in shown if one for each in one.nodes(page, page.root)[:1]}
    texts = [part.text for part in parts_shown(page, page.root) if part.element and is_label(part.element)]
    return list(set(map(label_digest, texts)) - set(map(label_digest, own)))


def _second_page(pages: Sequence[Extraction]) -> str | None:
    """The turn from a list's first page to its second, if it only counts."""
    turns = (Turn.between(pages[0].page.url, found.page.url) for found in pages[1:] if found.locator)
    counting = [turn for turn in turns if turn.only_counts]
    return str(min(counting, key=lambda turn: (not turn.names_a_place, turn.number))) if counting else None
