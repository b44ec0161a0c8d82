"""A record that says outside its field's element whether it is in stock, as themes do once a thing sells out."""

from collections.abc import Container, Iterator
from typing import Any

from ..document import Document, Element, Node, name_words
from ..extract import Column, Extraction
from ..lexicon.booleans import NO
from ..lexicon.field_names import AVAILABILITY
from ..locators import DISABLED, button_of
from ..readers import Boolean, common_meaning, stock_meaning
from .baseline import Baseline
from .finding import Finding, doubtful
from .structure import parts_in
from .unread import Part, new_parts, unread_parts

_OF_A_VARIANT = "select, label, [role=radio], [role=option]"


def check_sold_out(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """Each record that says that it is sold out, beside a sign such as "Add to cart" that its field still reads."""
    for column in found.top_columns:
        if not isinstance(read := column.field.read, Boolean) or not baseline.of(column.name).was_undenied:
            continue
        known = dict[str, int]() if found.locator else baseline.unread.get("no", {})
        for place in _in_stock(found.page, column):
            scope = column.scopes[place]
            denials = new_parts(_denials(found, column, scope), "no", known)
            if denials and found.locator and denials[0].text in NO:
                yield _said_by(denials[0], column, place, read)
            elif denials:
                why = f"is {not read.negated} by {column.field.shown}, and the page says {denials[0].text!r:.60}"
                yield doubtful(found.page.url, column, place, why)
            elif unknown := _unknown_states(found, column, scope, baseline):
                message = f"{column.name} is {unknown[0].text!r:.60} on {found.page.url}."
                yield Finding("absent-value", message, column.name, (place,), words=unknown[0].text)


def _unknown_states(found: Extraction, column: Column, scope: Any, baseline: Baseline) -> list[Part]:
    """The new words in a record that are about stock, by their markup or by one of them, and are not known."""
    if found.locator and parts_in([scope]) <= baseline.parts:
        return []  # Nearly every record is settled here.
    parts = unread_parts(found.page, scope, found.fields_beside(column), baseline.of(column.name).regions)
    new = new_parts(parts, "text", baseline.unread.get("text", {}))
    return [
        part
        for part in new
        if part.element and _is_about_stock(part, part.element) and _counts(found.page, part.element, part)
    ]


def _is_about_stock(part: Part, element: Element) -> bool:
    if stock_meaning(part.text) is not None or any(map(str.isdigit, part.text)):
        return False
    return any(word in AVAILABILITY for word in name_words(f"{element.attr('class') or ''} {part.text}"))


def is_ever_undenied(found: Extraction, column: Column) -> bool:
    """Whether some record that is in stock has no "Sold out". One that they all have is hidden by a style sheet."""
    return any(not _denials(found, column, column.scopes[place]) for place in _in_stock(found.page, column))


def _in_stock(page: Document, column: Column) -> Iterator[int]:
    """The places of the records that are in stock by a sign that may stay."""
    if isinstance(read := column.field.read, Boolean):
        for place, value in enumerate(column.values):
            if isinstance(value, bool) and value != read.negated and _may_stay(page, column, place):
                yield place


def moved_stock(found: Extraction, column: Column, place: int, baseline: Baseline) -> Finding | None:
    """The value of a record that lacks its field's element, if its new phrases about stock agree."""
    read, scope = column.field.read, column.scopes[place]
    if not isinstance(read, Boolean) or not isinstance(scope, Node) or not baseline.page_sizes:
        return None
    if not _is_named_for_stock(column):
        return None
    parts = _statements(found, column, scope, baseline.of(column.name).regions)
    yes, no = (new_parts(parts, kind, baseline.unread.get(kind, {})) for kind in ("yes", "no"))
    if bool(yes) == bool(no):
        return None
    said, states = _said_by((yes or no)[0], column, place, read), baseline.of(column.name).states
    is_as_before = said.value in states if yes else list(states) == [said.value]
    return None if is_as_before and not column.filled_scopes else said  # Then the layout has changed.


def _said_by(part: Part, column: Column, place: int, read: Boolean) -> Finding:
    message = f"{column.name} is told by {part.text!r:.60}."
    return Finding("moved-value", message, column.name, (place,), value=read(part.text))


def _is_named_for_stock(column: Column) -> bool:
    return any(word in AVAILABILITY for word in name_words(f"{column.name} {column.field.shown}"))


def _may_stay(page: Document, column: Column, place: int) -> bool:
    """Whether the field reads what may stay when a thing sells out: a button, or words that are only the site's."""
    shown = column.field.shown
    elements = shown.nodes(page, column.scopes[place]) if shown and page.kind == "html" else []
    if not elements:
        return False
    if common_meaning(text := page.text(elements[0])) is None:
        return _is_named_for_stock(column)
    return bool(button_of(page, elements[0]) and stock_meaning(text))


def _denials(found: Extraction, column: Column, scope: Node) -> list[Part]:
    if not any(stock_meaning(text) is False for text in scope.stripped_strings):
        return []
    return [part for part in _statements(found, column, scope) if stock_meaning(part.text) is False]


def _statements(found: Extraction, column: Column, scope: Any, regions: Container[str] = ()) -> list[Part]:
    """The unread phrases about the stock of the record itself."""
    parts = unread_parts(found.page, scope, found.fields_beside(column), regions)
    said = (part for part in parts if not part.is_link and stock_meaning(part.text) is not None)
    return [part for part in said if part.element and _counts(found.page, part.element, part)]


def _counts(page: Document, element: Element, part: Part) -> bool:
    """Whether it shows, and is neither one variant's, nor a yes on a disabled button, nor another fact."""
    if part.label and not any(word in AVAILABILITY for word in name_words(part.label)):
        return False
    is_void = stock_meaning(part.text) and element.closest(f"{DISABLED}, .disabled")
    return page.shows(element) and not is_void and not element.closest(_OF_A_VARIANT)
