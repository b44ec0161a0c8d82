"""A text that only says that there is none, such as a dash or "(not set)", where the learned pages had values."""

import re
from collections.abc import Iterator
from typing import Any

from ..document import Document, are_related_words, name_words
from ..extract import Column, Extraction
from ..lexicon.booleans import NEGATIONS
from ..lexicon.field_names import NOT_SET
from ..readers import Text
from .baseline import Baseline, FieldBaseline
from .empty_boxes import is_denial
from .finding import Finding
from .structure import digest
from .unread import parts_shown

_LONGEST = 30  # characters
_BRACKETS = ("()", "[]", "<>", "--")
# For texts in lower case, as these tables are. To ignore the case takes four times as long.
_OPENING = rf"\n(?:[-(\[<]|{NOT_SET.pattern}\n|{NEGATIONS.pattern} )"


def check_placeholders(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    page = found.page
    for column in found.columns:
        known = baseline.of(column.name)
        if known.placeholders is None:
            continue
        texts = _short_texts(column)
        if not re.search(_OPENING, "\n".join(["", *texts.values(), ""]).lower()):
            continue  # Nearly every column is settled here.
        for place, text in texts.items():
            if not _may_be_one(text, column.name) or digest(text) in known.placeholders:
                continue
            if is_placeholder(text) or _is_set_apart(page, column.scopes[place], text, known):
                message = f"{column.name} is {text!r} on {page.url}."
                yield Finding("placeholder", message, column.name, (place,), words=text)


def placeholders_among(columns: list[tuple[Document, Column]]) -> frozenset[str] | None:
    """The digests of those that the examples took for values. None unless the field is a text that a page shows."""
    page, first = columns[0]
    if page.kind != "html" or first.field.read != Text() or not first.field.shown:
        return None
    texts = {text for _, column in columns for text in _short_texts(column).values()}
    return frozenset(digest(text) for text in texts if _may_be_one(text, first.name))


def is_placeholder(text: str) -> bool:
    """Whether it is a dash, known words for no value, or a denial in brackets."""
    if len(text) > 2 and text[0] + text[-1] in _BRACKETS and (inner := text[1:-1].strip("- ")):
        return bool(NOT_SET.fullmatch(inner)) or is_denial(inner)
    return bool(NOT_SET.fullmatch(text))


def _short_texts(column: Column) -> dict[int, str]:
    """The short values by their places, a list of one item being that item."""
    values = column.values
    if column.field.many:
        values = [value[0] if type(value) is list and len(value) == 1 else None for value in values]
    return {place: text for place, text in enumerate(values) if type(text) is str and len(text) <= _LONGEST}


def _may_be_one(text: str, name: str) -> bool:
    """Whether it is one, or denies just what the field is named, as "No milestone" does."""
    if is_placeholder(text):
        return True
    first, _, rest = text.partition(" ")
    if not NEGATIONS.fullmatch(first) or not (words := name_words(rest)):
        return False
    return all(any(are_related_words(word, own) for own in name_words(name)) for word in words)


def _is_set_apart(page: Document, scope: Any, text: str, known: FieldBaseline) -> bool:
    """Whether it has other markup than the values had. In theirs, "No parking" is a value."""
    places = {part.place for part in parts_shown(page, scope) if part.text == text}
    return bool(places and known.places) and places.isdisjoint(known.places)
