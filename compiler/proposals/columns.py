"""From aligned records to the columns that are worth having."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...runtime.document import (
    ANY_HEADING,
    DOCUMENT_TYPES,
    Document,
    file_type,
    is_former_price,
    name_words,
    names_former_price,
    normalise,
)
from ..ground import AttrPlace, TextPlace
from ..induction.fields import classes_of
from ..values import spread
from .naming import names_for
from .proposal import Column, Proposal, Subject
from .slots import Slot
from .values import Typed, typed

_FEWEST = 0.3  # of the records have a column with no label
_MOST_UNLABELLED = 5
_MOST_COLUMNS = 30
_LONGEST = 2_000  # characters of a value
_MOST = 0.7
_FEWEST_ALIKE, _SAMPLE = 3, 8
_SHORTEST_PART = 4  # characters
_USUAL = ("title", "url", "price", "date", "image")


def useful_columns(page: Document, slots: Sequence[Slot], count: int) -> list[Typed]:
    """The typed slots of `count` records, without fixed words, copies, and prices that are not to pay."""
    columns = [column for slot in slots if (column := typed(page, slot)).values]
    if page.kind == "html":
        columns = _with_prices_to_pay(page, columns)
    kept: list[Typed] = []
    for column in columns:
        if _tells_something(column, count) and not any(_repeats(column, other) for other in kept):
            kept = [other for other in kept if not _repeats(other, column)] + [column]
    if page.kind != "html":
        return kept
    if any(each.kind == "text" and each.distinct > 1 and not _is_of(each, "button") for each in kept):
        kept = [each for each in kept if each.kind != "text" or not _is_of(each, "button")]
    return [column for column in kept if not _is_made_of(column, kept)]


def proposal_of(page: Document, subject: Subject, scopes: Sequence[Any], found: Sequence[Typed]) -> Proposal:
    """The proposal with these columns. In a card the usual ones come first, and in a table the page's order stays."""
    named = dict(zip(names_for(page, found), found, strict=True))
    usual = [name for name in _USUAL if name in named]
    others = [name for name in named if name not in usual and _is_worth_having(named[name])]
    unlabelled = [name for name in others if not named[name].slot.label and not _is_in_a_table(named[name])]
    unlabelled.sort(key=lambda name: -len(named[name].values))
    names = [*usual, *(name for name in others if name not in unlabelled[_MOST_UNLABELLED:])]
    if 2 * sum(bool(column.slot.label) for column in found) >= len(found):
        names = [name for name in named if name in names]
    wanted = {*usual, *(_first_ending_in(word, names) for word in _USUAL if word not in usual)}
    kept = sorted(names, key=lambda name: (name not in wanted, named[name].distinct < 2))[:_MOST_COLUMNS]
    columns = [_column(name, named[name], len(scopes)) for name in names if name in kept]
    return Proposal(page, subject, scopes, columns, [name for name in names if name not in kept])


def _first_ending_in(word: str, names: Sequence[str]) -> str | None:
    """A deep key such as item_description_title, which stands in for a usual column."""
    return next((name for name in names if word in name_words(name)[-1:]), None)


def _is_in_a_table(column: Typed) -> bool:
    return column.slot.holds == "text" and [each.tag for each in column.slot.around] == ["td", "tr"]


def _is_worth_having(column: Typed) -> bool:
    """Whether it is no further link or picture, unless the page labels that or it leads to a document."""
    is_a_document = file_type(str(next(iter(column.values.values())))) in DOCUMENT_TYPES
    return column.slot.holds == "text" or bool(column.slot.label) or is_a_document


def _column(name: str, found: Typed, count: int) -> Column:
    places = [found.slot.cells[number].place if number in found.values else None for number in range(count)]
    return Column(name, found.kind, [found.values.get(number) for number in range(count)], places)


def _tells_something(column: Typed, count: int) -> bool:
    """Whether it is data, and not such as "Read more" or a badge that few records have."""
    slot = column.slot
    if 2 * sum(len(str(value)) > _LONGEST for value in column.values.values()) > len(column.values):
        return False
    if len(column.values) < _FEWEST * count and not (slot.label and slot.holds == "text"):
        return False
    if column.distinct > 1 or count == 1:
        return True
    if isinstance(next(iter(slot.cells.values())).place, AttrPlace) and column.kind != "date":
        return False
    is_a_control = any(each.tag == "a" or each.select_one("a, button") for each in slot.around[:1])
    is_a_value = column.kind in ("date", "boolean") or column.is_price
    return slot.holds == "text" and (is_a_value or (bool(slot.label) and not is_a_control))


def _repeats(column: Typed, other: Typed) -> bool:
    """Whether the other column says all that this one does. Two labelled values may be equal by chance."""
    if column.kind != other.kind or (column.slot.label and other.slot.label and column.slot.holds == "text"):
        return False
    return all(
        normalise(str(value)) == normalise(str(other.values.get(n))) for n, value in column.values.items()
    )


def _is_of(column: Typed, control: str) -> bool:
    """Whether it is the words of such a control, other than one that is the record's heading."""
    return column.slot.stands_in(control) and not column.slot.stands_in(ANY_HEADING)


def _is_made_of(column: Typed, others: Sequence[Typed]) -> bool:
    """Whether it is only other columns' values among fixed words, as a control's "Compare Copper kettle" is."""
    if column.kind != "text" or column.distinct < _FEWEST_ALIKE or not _is_of(column, "a, label"):
        return False
    rests = Counter[str]()
    for number, value in spread(list(column.values.items()), _SAMPLE):
        parts = [str(other.values.get(number, "")) for other in others if other is not column]
        rest = text = str(value)
        for part in sorted(parts, key=len, reverse=True):
            rest = rest.replace(part, "") if _SHORTEST_PART <= len(part) < len(text) else rest
        rests[rest] += rest != text
    return max(rests.values()) >= _MOST * min(len(column.values), _SAMPLE)


def _with_prices_to_pay(page: Document, columns: list[Typed]) -> list[Typed]:
    """Takes former prices out of the unlabelled price columns, and joins those that no record has two of.

    So the price of a record on sale comes to stand with the others', although its markup is another.
    """
    prices = [
        column for column in columns if column.is_price and not column.slot.label and column.kind == "number"
    ]
    for number in {number for column in prices for number in column.values}:
        own = [column for column in prices if number in column.values]
        lowest = min(column.values[number] for column in own)
        for column in own:
            if _is_former(page, column, number, is_dearer=column.values[number] > lowest):
                del column.values[number]
    for place, column in enumerate(prices):
        for other in prices[place + 1 :]:
            if column.values and column.values.keys().isdisjoint(other.values):
                column.slot.cells |= {number: other.slot.cells[number] for number in other.values}
                column.values |= other.values
                other.values = {}
    return [column for column in columns if column.values]


def _is_former(page: Document, column: Typed, number: int, *, is_dearer: bool) -> bool:
    place = column.slot.cells[number].place
    if not isinstance(place, TextPlace):
        return False
    names = [name for each in (place.element, *column.slot.around[1:2]) for name in classes_of(each)]
    return is_former_price(page, place.element) or (is_dearer and any(map(names_former_price, names)))
