"""A short text whose element has gained a part, such as a label or a badge, so that either may be the value."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..document import ANY_HEADING, Document, Element
from ..extract import Column, Extraction
from ..locators import ElementLocator
from ..readers import Text
from .baseline import Baseline
from .finding import Finding, doubtful
from .structure import kind_of

# Tags that mean something within a sentence, such as <em>, <code> and <a>, are not among these.
_PARTS = f"div, {ANY_HEADING}, dt, dd, label, button, small, :is(span, strong, b, i)[class]"
_LONGEST_NAME = 150
_SENTENCE_ENDS = (".", "。", "…")


def check_added_parts(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """The values that begin or end with a part of a kind that their element never had."""
    for column in found.columns:
        if (known := baseline.of(column.name).inner_parts) is None:
            continue
        for place, element in _elements_with_parts(found.page, column, known):
            if words := _added_words(found.page, element, column.values[place], known):
                why = f"is {column.values[place]!r:.80}, of which {words!r:.40} stands in a new part"
                yield doubtful(found.page.url, column, place, why)


def inner_parts_of(columns: Sequence[tuple[Document, Column]]) -> frozenset[str] | None:
    """The kinds of part in a field's elements. None unless it is a short text: prose may gain anything."""
    field = columns[0][1].field
    texts = [value for _, column in columns for value in column.values if isinstance(value, str)]
    if field.many or field.read != Text() or not field.shown or not texts or _are_prose(texts):
        return None
    elements = [element for page, column in columns for _, element in _elements_with_parts(page, column)]
    return frozenset(kind_of(part) for element in elements for part in element.select(_PARTS))


def _are_prose(texts: list[str]) -> bool:
    sentences = sum(text.endswith(_SENTENCE_ENDS) for text in texts)
    return 2 * sentences > len(texts) or 2 * sum(len(text) > _LONGEST_NAME for text in texts) > len(texts)


def _elements_with_parts(
    page: Document, column: Column, known: Collection[str] = ()
) -> Iterator[tuple[int, Element]]:
    """Each element that shows a value and has parts, after the place of its record. None if all parts are `known`."""
    if (locator := column.field.shown) is None or _are_all_known(page, locator, column.scopes, known):
        return
    for place, scope in enumerate(column.scopes):
        if isinstance(column.values[place], str):
            yield from ((place, each) for each in locator.nodes(page, scope) if each.select_one(_PARTS))


def _are_all_known(
    page: Document, locator: ElementLocator, scopes: list[Any], known: Collection[str]
) -> bool:
    """Whether each record has one element, with no other parts than these. Nearly every column is settled here."""
    if locator.blocks or not scopes or not isinstance(scopes[0], Element):
        return False
    try:
        elements = locator.element_in_each(page, scopes)
    except ValueError:
        return False
    return all(kind_of(part) in known for element in elements for part in element.select(_PARTS))


def _added_words(page: Document, element: Element, value: str, known: Collection[str]) -> str | None:
    """The text of a new part with which the value begins or ends."""
    for part in element.select(_PARTS):
        if kind_of(part) in known or part in page.visibility.unread or not page.shows(part, element):
            continue
        words = page.text(part)
        if (
            any(map(str.isalnum, words))
            and words != value
            and words in (value[: len(words)], value[-len(words) :])
        ):
            return words
    return None
