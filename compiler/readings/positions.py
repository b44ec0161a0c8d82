"""A field that is the record's place in its list, such as a rank that the page does not print."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...runtime.document import Document, name_words
from ...runtime.extract import Field
from ...runtime.lexicon.identifiers import POSITION_NAMES
from ...runtime.locators import Position
from ...runtime.readers import Number
from ...runtime.runner import Member, Records, Row
from ..ground import pairing
from ..induction.fields import Case
from ..induction.records import Choices, learn_records
from ..needs import Context, Declined
from ..plan import Reading
from ..values import position_fields, without_fields


def unprinted_positions(page: Document, rows: list[Row], choices: Choices) -> set[str]:
    """The examples' fields that are named as positions, and that their page does not print."""
    if not (names := position_fields(rows)):
        return names
    here = [row for row in rows if all(map(Case(page, page.root).area.has, (row[name] for name in names)))]
    learned = learn_records([Case(page, page.root, here[:8])], choices) if here else None
    if learned is None:
        return names
    return {name for name in names if not _is_printed(learned.extractor, name, page)}


def _is_printed(records: Records, name: str, page: Document) -> bool:
    """Whether the field is read from a place that is named so, or from a figure that counts up at a text's start.

    An id or an address may count up too, until the list is put in another order.
    """
    if not isinstance(field := records.fields.get(name), Field):
        return False
    locator, scopes = field.locators[0], records.scopes(page, page.root)
    if any(word in POSITION_NAMES for word in name_words(str(locator).partition("(")[2])):
        return True
    values = [row[name] for row in records.rows(page, scopes) if isinstance(row[name], int)]
    texts = (text for scope in scopes for text in locator.contents(page, scope))
    is_bare = locator.is_shown and all(re.match(r"\W*\w?\.? ?\d", str(text)) for text in texts)
    return is_bare and 2 * len(values) > len(scopes) and _counts_up(values)


def _counts_up(values: list[int]) -> bool:
    """Whether each is one more than the last, but for ties, as in 1, 2, 2, 4."""
    pairs = enumerate(pairwise(values), 1)
    return all(value in (last, last + 1, values[0] + place) for place, (last, value) in pairs)


def with_positions(context: Context, reading: Reading, given: list[Row], names: set[str]) -> Reading:
    """The reading of a list, learned without these fields, with them. Raises `Declined` if an example miscounts."""
    records = reading.extractor
    assert isinstance(records, Records)
    pages = [
        context.trace.page(number) for number in reading.seen if not context.trace.fetches[number].earlier
    ]
    rows = [row for page in pages for row in records.unchecked(page, page.root)]
    own = [
        {name: row[name] for name in row if name in records.fields} for row in without_fields(given, names)
    ]
    places = pairing(own, rows, pages[0])
    fields: dict[str, Member] = dict(records.fields)
    for name in sorted(names):
        start = _start(name, given, places, pages[0].url)
        fields[name] = Field(Position(start=start), read=Number())
        context.notes.append(f"The page prints no {name}, so the script counts the records, from {start}.")
    in_order = {name: fields[name] for name in given[0] if name in fields} | fields
    return replace(reading, extractor=Records(records.locator, *records.checks, in_order))


def _start(name: str, given: list[Row], places: Sequence[int | None], url: str) -> int:
    """What the first record is counted as: 1 or 0."""
    pairs = [(row, place) for row, place in zip(given, places, strict=True) if place is not None]
    start = 0 if pairs and all(row[name] == place for row, place in pairs) else 1
    for row, place in pairs:
        if row[name] != place + start:
            called = next((value for value in row.values() if isinstance(value, str)), row)
            raise Declined(
                f"{name}: {url} prints none, and {called!r:.80} is record {place + 1} of its list, not {row[name]}. "
                f"Give {name}={place + 1} to count the records in the page's order, or leave the field out.",
                [name],
            )
    return start
