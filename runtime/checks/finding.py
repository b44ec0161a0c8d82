"""What a check reports."""

import json
from typing import Any, Literal, NamedTuple

from ..document import Element, Node, text_of
from ..extract import Column, Extraction

# The page is not the one that was asked for, or not all of it.
PageKind = Literal[
    "bot-check", "rate-limited", "down", "logged-out", "gone", "cut-short", "incomplete", "consent-wall"
]
# Something stands in a record's markup, and is none. An exclusion in the script settles it.
ForeignKind = Literal["advert", "total", "header", "subheading", "notice", "copy", "link", "suggestion"]
Kind = Literal[
    PageKind,
    ForeignKind,
    "doubtful-record",  # It may be a record, or something else.
    "missed-record",  # It looks like a record, and was not read.
    "only-suggestions",
    "no-records",
    "doubtful-value",
    "absent-value",  # A record lacks it, and has nothing new that may hold it.
    "placeholder",  # Its text says that there is none.
    "moved-value",  # It stands plainly in the record, but outside its link or its usual element.
    "lost-column",  # No record on this page of a list has the field.
    "lost-field",
    "lost-values",  # A page that is built as before lacks most of its one record.
    "lost-locator",  # The field's witnesses stood in.
    "ignored-search",
]

# What one is called in a message, and what all are called in a script.
FOREIGN: dict[Kind, tuple[str, str]] = {
    "advert": ("an advertisement", "advertisements"),
    "total": ("a total", "totals"),
    "header": ("a header", "repeated headers"),
    "subheading": ("a subheading", "subheadings"),
    "notice": ("a notice", "notices"),
    "copy": ("a copy of a record", "copies"),
    "link": ("a link to another list", "links to other lists"),
    "suggestion": ("only a suggestion", "suggestions"),
}


class Finding(NamedTuple):
    """One thing that is wrong. `element` is what shows it.

    `records` are places among the values of `field`, or with no field among the page's rows. `words` stand in the
    place of an absent value, and `value` is one that has lost its link.
    """

    kind: Kind
    message: str
    field: str | None = None
    records: tuple[int, ...] = ()
    element: Element | None = None
    words: str | None = None
    value: Any = None


def doubtful(url: str, column: Column, place: int, why: str) -> Finding:
    """The finding that one value cannot be trusted. `why` completes "FIELD ..."."""
    where = f"in record {place + 1} on" if len(column.values) > 1 else "on"
    return Finding("doubtful-value", f"{column.name} {why}, {where} {url}.", column.name, (place,))


def foreign(found: Extraction, kind: ForeignKind, place: int, element: Element | None = None) -> Finding:
    """The finding that the row at this place is no record."""
    message = (
        f"{quoted(found.scopes[place])} on {found.page.url} fits {found.locator}, "
        f"and seems to be {FOREIGN[kind][0]}."
    )
    return Finding(kind, message, records=(place,), element=element)


def text_shown(record: Any) -> str:
    """The text of an element, or a JSON value as it is written."""
    return text_of(record) if isinstance(record, Node) else json.dumps(record, ensure_ascii=False)


def quoted(record: Any) -> str:
    """The start of a record's text, for a message."""
    return repr(text_shown(record)[:60])
