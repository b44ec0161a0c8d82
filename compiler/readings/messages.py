"""What the author is told: notes on what the examples leave open, and why a field could not be learned."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise, permutations
from typing import NoReturn, cast

from ...runtime.document import Document, name_likeness
from ...runtime.extract import Field
from ...runtime.runner import Record, Records, Row
from ..ground import area_of, nearest_text, pairing
from ..induction.fields import UNKNOWN, Case, why_unread
from ..induction.records import Learned, Unread, learn_records, notes_on
from ..needs import Context, Declined
from ..slice import not_found
from ..values import shown

_ALIKE = 0.7
_PAGES_COMPARED = 8
_SEVERAL = 3
_MOST_EXPLAINED = 6  # fields
_MANY = 20  # examples


def note_gaps(context: Context, rows: Sequence[Row], given: Sequence[Row]) -> None:
    """Tell of each field that some of the rows lack, unless an example lacks it too."""
    if not rows:
        return
    for name in rows[0]:
        lacking = [row for row in rows if row[name] is None]
        if lacking and not any(row.get(name, UNKNOWN) in (None, "", []) for row in given):
            texts = (value for value in lacking[0].values() if isinstance(value, str))
            hint = next((f", such as {shown(text, 50)}" for text in texts), "")
            context.notes.append(
                f"{name} is missing in {len(lacking)} of {len(rows)} records{hint}. "
                "If the page shows one there, add that record as an example."
            )


def note_doubts(context: Context, records: Records, page: Document, given: Sequence[Row]) -> None:
    """Tell of what the examples leave open about which things are records, and which labels a field's."""
    context.notes += notes_on(records, page)
    note_mixed_names(context, records, given)
    if len(records.fields) == 1 and 2 < len(given) < _MANY:
        rows = records.unchecked(page, page.root)
        places = sorted(place for place in pairing(list(given), rows, page) if place is not None)
        if len(places) > 2 and all(end - start > 1 for start, end in pairwise(places)):
            context.notes.append(
                f"The skill also gives what stands between the examples, such as {shown(rows[places[0] + 1], 70)}. "
                "If that is no record, give the examples a second field."
            )


def note_mixed_names(context: Context, extractor: Record | Records, given: Sequence[Row]) -> None:
    """Tell of two fields that may be one name misspelled, and of a field whose place bears another's name."""
    places = {name: each.locators[0] for name, each in extractor.fields.items() if isinstance(each, Field)}

    def is_named(name: str, field: str) -> bool:
        return name_likeness(name, str(places[field]).partition("(")[2]) == 1

    for one, other in permutations(places, 2):
        if places[one] == places[other]:
            if one < other and not any(one in row and other in row for row in given):
                context.notes.append(
                    f"{one} and {other} are read from one place. If they are one field, spell it one way."
                )
        elif (
            any(other in row for row in given)
            and is_named(other, one)
            and not is_named(one, one)
            and not is_named(other, other)
        ):
            context.notes.append(
                f"{one} is read from {places[one]}, which is named like {other}. Are the two swapped?"
            )


def note_other_labels(context: Context, learned: Learned[Record]) -> None:
    """Tell of each field whose value stands under two labels, of which nothing says which is meant."""
    for name, label in learned.other_labels.items():
        own = cast("Field", learned.extractor.fields[name]).locators[0]
        command = shlex.join(["wellworn", "review", "SKILL", name, f"label:{label}"])
        context.notes.append(
            f"{name} is read from {own}, and {label!r} has the same value. If you mean that: {command}"
        )


def on_nearest_page(context: Context, field: Unread, parent: int) -> Unread:
    """The field with the page that its value may be mistyped from, if page number `parent` links to that."""
    trace = context.trace
    linked = [number for number, fetch in enumerate(trace.fetches) if fetch.parent == parent and fetch.ok]

    def likeness(page: Document) -> float:
        ratio = SequenceMatcher(
            None, str(field.value), nearest_text(area_of(page, page.root), field.value) or ""
        ).ratio()
        return ratio if _ALIKE < ratio < 1 or page is field.page else 0.0

    pages = [field.page, *map(trace.page, linked[:_PAGES_COMPARED])]
    return field if field.value is None else replace(field, page=max(pages, key=likeness))


def refuse_unread(unread: Sequence[Unread]) -> None:
    """Raises `Declined` if there are any, with a line for each."""
    lines = _none_found(unread) or [
        _why(field, is_explained=place < _MOST_EXPLAINED) for place, field in enumerate(unread)
    ]
    if lines:
        invented = any(field.value is not None for field in unread)
        raise Declined("\n".join(lines), [field.name for field in unread], invented=invented)


def _none_found(unread: Sequence[Unread]) -> list[str]:
    """One line in place of many, if the page has not one of an example's several values."""
    absent = {field.name for field in unread if field.value is not None and field.page is unread[0].page}
    if len(absent) < _SEVERAL or not all(case.others.keys() <= absent for case in unread[0].cases):
        return []
    page, first = unread[0].page, unread[0]
    title = page.root.select_one("title") if page.kind == "html" else None
    called = f", which is called {shown(page.text(title))}" if title and title.text.strip() else ""
    return [
        not_found(first.name, first.value, page),
        f"Nor is any other value of the example on that page{called}. Check the address. If a script loads the "
        "values, add --fetcher browser; if they take a login, add --login.",
    ]


def _why(field: Unread, *, is_explained: bool) -> str:
    """The line on one field. Finding the example that disagrees takes a search, which not every field gets."""
    is_own_page = any(case.page is field.page for case in field.cases)
    if field.value is not None and not (is_explained and is_own_page):
        return not_found(field.name, field.value, field.page)
    return f"{field.name}: {why_unread(field.name.rpartition('.')[2], field.cases)}"


def refuse_unplaced(page: Document, rows: Sequence[Row]) -> NoReturn:
    """Raises `Declined` for examples whose values are all on the page, and that fit no list of it."""
    if twice := next((row for place, row in enumerate(rows) if row in rows[:place]), None):
        raise Declined(
            f"The example {shown(twice)} is given twice, and {page.url} has no second such record. Take one out."
        )
    tried = rows[:_MOST_EXPLAINED]
    for place, row in enumerate(tried if len(tried) > 1 else ()):
        if learn_records([Case(page, page.root, [*tried[:place], *tried[place + 1 :]])], {}):
            raise Declined(
                f"The example {shown(row)} is on {page.url}, but is no further record of the list that the others "
                "are in. Take it out; if it is of another list, learn a skill for each."
            )
    raise Declined(
        f"The values of {shown(rows[0])} are on {page.url}, but no list has a record for each example. "
        "If the page is about one thing, give one record and no list (on the command line, no --all)."
    )
