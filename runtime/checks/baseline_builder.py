"""Working out a baseline from what was read on healthy pages."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..addresses import Turn
from ..document import Document, Element, blocks_of, per_page, regions_of
from ..extract import Column, Doubt, Extraction, has_figure, is_exact
from ..readers import prices_in, shape_of, usual_shape
from .added_parts import inner_parts_of
from .baseline import Baseline, FieldBaseline
from .checklist import foreign_records
from .emptied import box_classes, scripts_on, text_if_empty
from .hidden_addresses import is_mail_address
from .lagging_markup import shows_figure
from .lookalikes import neighbours_of
from .lost_links import link_holder
from .lost_signs import usual_signs
from .moved_values import kinds_of
from .options import Options
from .second_prices import area_of, currency_of, prices_around
from .skipped_text import skipped_blocks
from .structure import digest, kind_of, outline_of, parts_in, surroundings_of
from .unread import Part, captions_in, counts_of, parts_shown, texts_read, unread_parts, without

_MOST_VALUES = 50
_LONGEST_PRICE = 60  # characters, with its words


class _Sample(NamedTuple):
    """One record that has a column's value."""

    found: Extraction
    column: Column
    scope: Any


def baseline_from(pages: Sequence[Extraction], options: Options) -> Baseline:
    """The baseline of one record or list. An advertisement or a total on its pages is not taken for a record."""
    if not pages:
        return Baseline()
    records = [_real_records(found, options) for found in pages]
    parts = frozenset[str]().union(*map(parts_in, records))
    beside = (other for found in pages for other in neighbours_of(found)[:_MOST_VALUES])
    fields = {column.name: _field(pages, place) for place, column in enumerate(pages[0].columns)}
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


def _field(pages: Sequence[Extraction], place: int) -> FieldBaseline:
    """The baseline of the column at this place."""
    values = [value for found in pages for value in found.columns[place].values]
    filled = [value for value in values if value is not None and not isinstance(value, Doubt)]
    shown = [(found.page, e) for found in pages for e in _elements(found, found.columns[place])]
    samples = [
        _Sample(found, found.columns[place], scope)
        for found in pages
        for scope in found.columns[place].filled_scopes[:_MOST_VALUES]
    ][: 2 * _MOST_VALUES]
    links = {link_holder(each.found.page, each.column.field, each.scope) for each in samples}
    known = FieldBaseline(
        kinds=kinds_of(pages[0].columns[place]._replace(values=filled)),
        places=frozenset[str]().union(*map(_places, samples)),
        captions=frozenset[str]().union(*map(_captions, samples)),
        shortest=min(map(len, map(str, filled)), default=0),
        states=frozenset(value for value in filled if isinstance(value, bool)),
        link=links.pop() if len(links) == 1 else None,
        inner_parts=inner_parts_of([(found.page, found.columns[place]) for found in pages]),
        signs_beside=usual_signs([(found.page, found.columns[place]) for found in pages]),
        has_addresses=bool(filled) and all(map(is_mail_address, filled)),
        shape=usual_shape(filled[:_MOST_VALUES]),
        surroundings=frozenset(surroundings_of(element) for _, element in shown),
        regions=frozenset(region for page, element in shown for region in regions_of(page, element)),
        skipped=frozenset(
            part for found in pages for *_, part in skipped_blocks(found, found.columns[place])
        ),
    )
    if places := _places_of_a_declared_price(samples):
        return known._replace(kinds=("price",), places=places, was_shown=True)
    return _with_prices(known, samples) if known.kinds[0] in ("price", "figure") else known


def _places_of_a_declared_price(samples: list[_Sample]) -> frozenset[str]:
    """Where lone pages show the price that a field reads from their markup alone, if they all do."""
    places = set[str]()
    for found, column, scope in samples:
        page, value = found.page, column.values[0]
        if (
            page.kind != "html"
            or scope is not page.root
            or any(each.is_shown for each in column.field.locators)
        ):
            return frozenset()
        if isinstance(value, bool | list) or not is_exact(value) or not shows_figure(page, value):
            return frozenset()
        prices = (
            part for part in _parts_of_page(page) if len(part.text) < _LONGEST_PRICE and not part.is_link
        )
        if not (
            own := {part.place for part in prices if has_figure(part.text, value) and prices_in(part.text)}
        ):
            return frozenset()
        places |= own
    return frozenset(places)


def _with_prices(known: FieldBaseline, samples: list[_Sample]) -> FieldBaseline:
    """The baseline of a figure, with the prices around it if it is one."""
    currencies = [currency_of(found.page, column, scope) for found, column, scope in samples]
    if not currencies or not all(currencies) or (currency := max(currencies, key=currencies.count)) is None:
        return known
    most, signs = Counter[str](), list[int]()
    for found, column, scope in samples:
        prices = prices_around(found.page, column, scope, currency)
        most |= Counter(price.place for price in prices if not price.is_struck)
        area = area_of(found.page, column, scope)
        signs.append(
            min(area.text.count(currency), sum(not price.is_struck for price in prices)) if area else 0
        )
    return known._replace(
        kinds=("price",), currency=currency, signs=min(signs), prices=dict(sorted(most.items()))
    )


def _places(sample: _Sample) -> set[str]:
    """The places of the parts that show a field's value in one record."""
    whole, cuts = texts_read(sample.found.page, sample.scope, [sample.column.field])
    parts = _parts(sample.found.page, sample.scope)
    return {part.place for part in parts if part.text in whole or without(part.text, cuts) != part.text}


def _parts(page: Document, scope: Any) -> list[Part]:
    return _parts_of_page(page) if scope is page.root else parts_shown(page, scope)


@per_page
def _parts_of_page(page: Document) -> list[Part]:
    return parts_shown(page, page.root)


def _captions(sample: _Sample) -> frozenset[str]:
    """What names the other values in the line that a field is cut from."""
    found, column, scope = sample
    locator = column.field.shown or column.field.locators[0]
    if not locator.chain or column.field.many:
        return frozenset()
    whole, cuts = texts_read(found.page, scope, found.fields_beside(column))
    lines = (without(str(text), whole | cuts) for text in locator.contents(found.page, scope))
    return captions_in(" | ".join(lines))


def _unread(
    pages: Sequence[Extraction], records: list[list[Any]], fields: dict[str, FieldBaseline]
) -> dict[str, dict[str, int]]:
    """For each kind of part that could be taken for a field, the most of them that a record had in each place."""
    most = {kind: Counter[str]() for known in fields.values() for kind in known.kinds}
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
    return (
        {part.place for part in parts_shown(page, page.root, blocks_of(page))}
        if page.kind == "html"
        else set()
    )


def _names(found: Extraction) -> list[str]:
    values = [] if found.locator else found.rows[0].values()
    return [digest(value) for value in values if isinstance(value, str) and shape_of(value) == "words"]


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
