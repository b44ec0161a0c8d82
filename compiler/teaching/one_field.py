"""Learning one field again from what a person has told of one record, while the records stay as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from ...runtime.document import Document
from ...runtime.extract import Absent, Doubt, Field, Row
from ...runtime.outcome import Usage
from ..ground import Place, address_of, is_same, pairing
from ..induction.fields import UNKNOWN, Case, Hint, Pointed, choose_field, choose_pinned
from ..induction.records import varied_records
from ..needs import Declined
from ..review import places_of, with_no_value
from ..trace import Pin
from ..values import spread
from .no_value import signs_of_no_value
from .records import Cursor, Pages, records_on
from .taught import Known, Taught

_SEEN = 200  # records of a list, of which a few varied ones are tried
_OWN_PAGES_SEEN = 8
_KEPT = 2  # other records whose values a correction must leave as they are


@dataclass(frozen=True, slots=True)
class Told:
    """The field `name` has this `value`, which stands at the `place`, if that was clicked."""

    name: str
    value: Any
    place: Place | None = None

    def noted(self, taught: Taught, page: Document, number: int) -> Taught:
        """With the place as a pin, and the field as no longer a mere proposal."""
        pins = dict(taught.pins)
        if self.place:
            pins[self.name] = Pin(field=self.name, fetch=number, address=address_of(page, self.place))
        return replace(taught, pins=pins, proposed=taught.proposed - {self.name})


@dataclass(frozen=True, slots=True)
class _Cell:
    """Where the field is looked for in one record, which is `known` if it is an example, and what is read there."""

    fetch: int
    record: int
    page: Document
    scope: Any
    known: Known | None
    value: Any


def with_value(taught: Taught, pages: Pages, cursor: Cursor, told: Told) -> Taught:
    """Corrects one value, or moves the whole field if the other records have another value in the same place."""
    name = told.name
    is_detail = name in taught.detail_fields if name in taught.fields else cursor.own_page is not None
    cells = list(_cells(taught, pages, cursor, name, is_detail))
    own = next((cell for cell in cells if (cell.fetch, cell.record) == (cursor.fetch, cursor.record)), None)
    if own is None:
        raise Usage("That record, or its own page, is not there. Choose it again.")
    others = [cell for cell in cells if cell is not own]
    taught = told.noted(taught, own.page, cursor.shown)

    def learned(of: Taught, kept: dict[int, Any]) -> Field | None:
        return _learned(of, pages, name, own, told.value, others, kept)

    afresh = replace(taught, no_values=tuple(sign for sign in taught.no_values if sign.field != name))
    alone = learned(afresh, {}) if told.value is not None else None
    kept = {
        index: cell.known.values[name]
        for index, cell in enumerate(others)
        if _is_told(cell, name) and cell.known
    }
    if alone and (name not in taught.fields or _differs_in_most(alone, name, others)):
        if kept and (field := learned(taught, kept)):
            return _with_field(taught, pages, told, field, is_detail, own, others, kept)
        return _with_field(afresh, pages, told, alone, is_detail, own, others, {})
    kept, tries = _as_read(others, name) | kept, [taught, afresh]
    if told.value is None:
        signs = signs_of_no_value(name, taught.fields[name], own.page, own.scope)
        tries[1:] = (replace(taught, no_values=(*taught.no_values, sign)) for sign in signs)
    for each in tries:
        if field := learned(each, kept):
            return _with_field(each, pages, told, field, is_detail, own, others, kept)
    raise Declined(_why_not(told, own, alone, has_others=bool(kept)))


def known_as(taught: Taught, pages: Pages, fetch: int, record: int) -> Known:
    """The example that is about this record; or a new one, with the values that are read there."""
    if not taught.extractor:
        return Known(fetch, {})
    row = records_on(pages[fetch], taught.extractor).rows[record]
    return _known_on(taught, pages, fetch).get(record) or Known(fetch, _clear(row))


def hint_for(taught: Taught, pages: Pages, name: str) -> Hint:
    pin = taught.pins.get(name)
    hint = (
        Hint(pinned=Pointed(pages[pin.fetch], pin.address))
        if pin and pin.fetch is not None and pin.address
        else Hint()
    )
    return reduce(with_no_value, (sign for sign in taught.no_values if sign.field == name), hint)


def _clear(row: Row) -> Row:
    return {name: value for name, value in row.items() if _is_clear(value)}


def _is_clear(value: Any) -> bool:
    return value not in (None, []) and not isinstance(value, Doubt)


def _is_told(cell: _Cell, name: str) -> bool:
    return cell.known is not None and name in cell.known.told


def _known_on(taught: Taught, pages: Pages, fetch: int) -> dict[int, Known]:
    """The examples on a page, by the place of their records."""
    here = [known for known in taught.known if known.fetch == fetch]
    if not taught.is_list or not taught.extractor:
        return dict(enumerate(here))
    own = [{n: value for n, value in known.values.items() if n in taught.own_fields} for known in here]
    places = pairing(own, records_on(pages[fetch], taught.extractor).rows, pages[fetch])
    return {place: known for place, known in zip(places, here, strict=True) if place is not None}


def _cells(taught: Taught, pages: Pages, cursor: Cursor, name: str, is_detail: bool) -> Iterator[_Cell]:
    """The examples' cells, the cursor's, and those of other records on the cursor's page."""
    field = taught.fields.get(name)
    for fetch in dict.fromkeys([cursor.fetch, taught.first, *(known.fetch for known in taught.known)]):
        page, known = pages[fetch], _known_on(taught, pages, fetch)
        scopes = records_on(page, taught.extractor).scopes if taught.extractor else [page.root]
        numbers = pages.linked_from(fetch, taught.link, scopes) if is_detail else [fetch] * len(scopes)
        present = {record: number for record, number in enumerate(numbers) if number is not None}
        seen = spread(list(present), _OWN_PAGES_SEEN if is_detail else _SEEN)
        for record in sorted({*known, *seen, cursor.record or 0} & present.keys()):
            own = pages[present[record]]
            scope = own.root if is_detail else scopes[record]
            value = field.column(name, own, [scope])[0] if field else None
            yield _Cell(fetch, record, own, scope, known.get(record), value)


def _as_read(others: Sequence[_Cell], name: str) -> dict[int, Any]:
    """The values that stay as they are: those of the examples, and at least a few."""
    filled = [index for index, cell in enumerate(others) if _is_clear(cell.value)]
    examples = [index for index in filled if (known := others[index].known) and name in known.values]
    return {index: others[index].value for index in [*examples, *filled[: max(0, _KEPT - len(examples))]]}


def _learned(
    taught: Taught,
    pages: Pages,
    name: str,
    own: _Cell,
    value: Any,
    others: Sequence[_Cell],
    kept: dict[int, Any],
) -> Field | None:
    """The field that gives this value in the `own` cell, and the `kept` ones in some of the `others`."""

    def case(cell: _Cell, given: Any) -> Case:
        beside = cell.known.without(name).values if cell.known and given is not UNKNOWN else {}
        return Case(cell.page, cell.scope, given, others=beside)

    cases = [case(own, value), *(case(others[index], given) for index, given in kept.items())]
    if not any(each.items for each in cases):
        return None
    rest = [case(cell, UNKNOWN) for index, cell in enumerate(others) if index not in kept]
    cases += {
        id(each): each for each in (varied_records(rest) if rest and rest[0].is_record else rest)
    }.values()
    hint = hint_for(taught, pages, name)
    told = [each for each in cases if each.value is not None or not hint.explains_nulls]
    if not (chosen := choose_pinned(name, told, hint) or choose_field(name, told)):
        return None
    field = hint.applied(chosen.field)
    labelled = (each for each in cases if each.value is not UNKNOWN and hint.explains_nulls)
    return field if all(_gives(field, name, each) for each in labelled) else None


def _gives(field: Field, name: str, case: Case) -> bool:
    [read] = field.column(name, case.page, [case.scope])
    return is_same(case.value, None if isinstance(read, Absent) else read, case.page)


def _differs_in_most(field: Field, name: str, others: Sequence[_Cell]) -> bool:
    filled = spread([cell for cell in others if _is_clear(cell.value)], 20)
    pairs = ((cell, field.column(name, cell.page, [cell.scope])[0]) for cell in filled)
    return 2 * sum(_is_clear(new) and not is_same(cell.value, new, cell.page) for cell, new in pairs) > len(
        filled
    )


def _with_field(
    taught: Taught, pages: Pages, told: Told, field: Field, is_detail: bool, own: _Cell, others: Sequence[_Cell],
    kept: dict[int, Any],
) -> Taught:  # fmt: skip
    """Puts the field in, and makes the examples agree with it."""
    name, known = told.name, list[Known]()
    for index, cell in [*enumerate(others), (None, own)]:
        if cell is not own and cell.known is None and index not in kept:
            continue
        example = cell.known or known_as(taught, pages, cell.fetch, cell.record)
        read = field.column(name, cell.page, [cell.scope])[0]
        if cell is own:
            example = example.telling(name, told.value)
        elif not (index in kept and name in example.told):
            example = example.without(name)
            example = replace(example, values=example.values | _clear({name: read}))
        known.append(example)
    seen = {cell.known for cell in (own, *others)}
    known += (
        each.without(name) for each in taught.known if each not in seen
    )  # Their own pages are not there.
    if is_detail:
        taught = taught.with_fields(taught.own_fields, taught.detail_fields | {name: field})
    else:
        taught = taught.with_fields(taught.own_fields | {name: field}, taught.detail_fields)
    return replace(taught, known=tuple(known))


def _why_not(told: Told, own: _Cell, alone: Field | None, *, has_others: bool) -> str:
    if told.value is None and not has_others:
        return f"No other record has a value for {told.name}. Remove the field instead."
    if told.value is None:
        return f"No rule was found that tells this record's {told.name} from those of the others."
    if not told.place and not isinstance(told.value, bool) and not places_of(own.page, own.scope, told.value):
        return f"{told.value!r:.80} is not in this record. Give it as the page shows it."
    rest = " and the other records' values too" if alone else " there"
    return f"No rule was found that reads {told.value!r:.80}{rest}."
