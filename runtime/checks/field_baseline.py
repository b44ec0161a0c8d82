"""Working out what one field was like on healthy pages."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..document import Document, Element, Node, items_of, per_page, regions_of
from ..extract import Column, Extraction, has_figure, is_exact, is_value
from ..readers import prices_in, usual_shape
from .added_parts import inner_parts_of
from .baseline import FieldBaseline, LinkHolder
from .empty_boxes import boxes_around
from .hidden_addresses import is_mail_address
from .lagging_markup import shows_figure
from .lost_links import link_holder
from .lost_signs import usual_signs
from .moved_values import kinds_of
from .own_place import area_around, way_into, way_to, words_before
from .placeholders import placeholders_among
from .second_prices import area_of, currency_of, prices_around
from .skipped_text import skipped_blocks
from .stock import is_ever_undenied
from .structure import digest, surroundings_of
from .unread import Part, captions_in, parts_shown, places_of_value, texts_read, without
from .wording import usual_wording

_MOST_VALUES = 50
_LONGEST_PRICE = 60  # characters, with its words


class _Sample(NamedTuple):
    """One record that has a column's value."""

    found: Extraction
    column: Column
    scope: Any


def field_baseline(pages: Sequence[Extraction], place: int) -> FieldBaseline:
    """The baseline of the column at this place."""
    columns = [(found.page, found.columns[place]) for found in pages]
    values = chain.from_iterable(column.values for _, column in columns)
    filled = [value for value in values if is_value(value)]
    shown = [(found.page, e) for found in pages for e in _elements(found, found.columns[place])]
    samples = _samples(pages, place)
    places = [each for sample in samples for each in _lone_places(sample)]
    words = set(map(words_before, places))
    lone = [] if pages[0].locator else [value for value in filled if usual_shape(items_of(value)) == "words"]
    known = FieldBaseline(
        kinds=kinds_of(pages[0].columns[place]._replace(values=filled)),
        places=frozenset[str]().union(*map(_places, samples)),
        captions=frozenset[str]().union(*map(_captions, samples)),
        shortest=min(map(len, map(str, filled)), default=0),
        wording=usual_wording(columns),
        states=frozenset(value for value in filled if isinstance(value, bool)),
        was_undenied=any(is_ever_undenied(found, found.columns[place]) for found in pages),
        link=_link(samples),
        inner_parts=inner_parts_of(columns),
        placeholders=placeholders_among(columns),
        signs_beside=usual_signs(columns),
        has_addresses=bool(filled) and all(map(is_mail_address, filled)),
        shape=usual_shape(filled[:_MOST_VALUES]),
        surroundings=frozenset(surroundings_of(element) for _, element in shown),
        ways=frozenset(map(way_to, places)),
        areas=frozenset(way_into(area_around(each)) for each in places),
        texts=frozenset(
            digest(str(item)) for value in lone[:_MOST_VALUES] for item in items_of(value)[:_MOST_VALUES]
        ),
        lead_in=digest(min(words)) if len(words) == 1 and min(words) else None,
        boxes=frozenset(box for _, element in shown for box in boxes_around(element)),
        regions=frozenset(region for page, element in shown for region in regions_of(page, element)),
        skipped=frozenset(
            part for found in pages for *_, part in skipped_blocks(found, found.columns[place])
        ),
    )
    return _as_a_price(known, samples)


def _as_a_price(known: FieldBaseline, samples: list[_Sample]) -> FieldBaseline:
    """The baseline with what is known of the prices around the field, if it may be one."""
    places = [_places_of_a_declared_price(sample) for sample in samples]
    if places and all(places):
        return known._replace(kinds=("price",), places=frozenset[str]().union(*places), was_shown=True)
    return _with_prices(known, samples) if known.kinds[0] in ("price", "figure") else known


def _samples(pages: Sequence[Extraction], place: int) -> list[_Sample]:
    samples: list[_Sample] = []
    for found in pages:
        column = found.columns[place]
        samples += (_Sample(found, column, scope) for scope in column.filled_scopes[:_MOST_VALUES])
    return samples[: 2 * _MOST_VALUES]


def _link(samples: list[_Sample]) -> LinkHolder | None:
    """What holds the link around a field's text, if that is alike in all records."""
    holders = {link_holder(found.page, column.field, scope) for found, column, scope in samples}
    return holders.pop() if len(holders) == 1 else None


def _places_of_a_declared_price(sample: _Sample) -> set[str]:
    """Where a lone page shows the price that a field reads from its markup alone."""
    found, column, scope = sample
    page, value = found.page, column.values[0]
    is_declared = scope is page.root and not any(each.is_shown for each in column.field.locators)
    if page.kind != "html" or not is_declared or isinstance(value, bool | list) or not is_exact(value):
        return set()
    prices = (
        part for part in _parts(page, page.root) if len(part.text) < _LONGEST_PRICE and not part.is_link
    )
    places = {part.place for part in prices if has_figure(part.text, value) and prices_in(part.text)}
    return places if places and shows_figure(page, value) else set()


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
    page, scope = sample.found.page, sample.scope
    return places_of_value(page, scope, sample.column.field, _parts(page, scope))


def _parts(page: Document, scope: Any) -> list[Part]:
    return _parts_of_node(page, scope) if isinstance(scope, Node) else parts_shown(page, scope)


@per_page
def _parts_of_node(page: Document, scope: Node) -> list[Part]:
    """Each field of a record asks for them."""
    return parts_shown(page, scope)


def _captions(sample: _Sample) -> frozenset[str]:
    """What names the other values in the line that a field is cut from."""
    found, column, scope = sample
    locator = column.field.shown or column.field.locators[0]
    if not locator.chain or column.field.many:
        return frozenset()
    whole, cuts = texts_read(found.page, scope, found.fields_beside(column))
    lines = (without(str(text), whole | cuts) for text in locator.contents(found.page, scope))
    return captions_in(" | ".join(lines))


def _elements(found: Extraction, column: Column) -> list[Element]:
    """The first element that shows a field of a lone record. Later ones may be a comment's or a basket's."""
    locator = column.field.shown
    if found.locator or locator is None or column.scopes != [found.page.root]:
        return []
    return locator.nodes(found.page, found.page.root)[:1]


def _lone_places(sample: _Sample) -> list[Element]:
    """The first element at which a lone page shows the field or its label."""
    page, locator = sample.found.page, sample.column.field.shown
    is_lone = sample.scope is page.root and page.kind == "html"
    return locator.places(page, page.root)[:1] if locator and is_lone else []
