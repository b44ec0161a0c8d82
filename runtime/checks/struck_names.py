"""A title or a link that is struck out, as a closed ticket's is. It still names its record."""

from dataclasses import replace
from typing import Any

from ..document import Document, Element
from ..extract import Doubt, Field
from ..locators import ElementLocator
from ..readers import Link, Text, shape_of

_NAMES = "a[href], h1, h2, h3, h4"


def struck_name(page: Document, field: Field, scope: Any) -> str | None:
    """The field's value, if all that it finds is one link or heading whose words are struck out."""
    locator = field.locators[0]
    if field.many or not isinstance(field.read, Text | Link) or not isinstance(locator, ElementLocator):
        return None
    if page.kind != "html" or not page.visibility.struck:
        return None
    unhidden = replace(locator, hidden=True)
    elements = unhidden.nodes(page, scope)
    if len(elements) != 1 or not _is_a_struck_name(page, elements[0]):
        return None
    values = [value for value in field.readings(unhidden, page, [scope])[0] if not isinstance(value, Doubt)]
    is_a_name = len(values) == 1 and (isinstance(field.read, Link) or shape_of(values[0]) == "words")
    return values[0] if is_a_name else None


def _is_a_struck_name(page: Document, element: Element) -> bool:
    around = [each for each in (element, *element.ancestors) if isinstance(each, Element)]
    unseen = page.visibility.hidden_roots.intersection([*around, *element.iter_elements()])
    is_a_name = element.closest(_NAMES) or element.select_one(_NAMES)
    return bool(unseen and is_a_name) and unseen <= page.visibility.struck
