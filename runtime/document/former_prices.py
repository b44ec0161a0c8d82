"""A price that is shown for comparison, and is not what there is to pay."""

import re

from ..lexicon.prices import FORMER_PRICE, FORMER_PRICE_NAMES
from .document import Document
from .dom import Element, text_of
from .names import name_words

_LONGEST = 60  # characters of a price with its label


def is_former_price(page: Document, element: Element) -> bool:
    """Whether the element is struck out, stands in something that is, or is labelled as a former price."""
    return page.visibility.strikes(element) or former_price_label(element) is not None


def former_price_label(element: Element) -> str | None:
    """The words such as "Was" or "List price" that open the element's one amount, or stand just before it."""
    if len(element.text.strip()) > _LONGEST:
        return None
    if own := re.fullmatch(rf"(?i)\W*({FORMER_PRICE.pattern})\b\D{{0,6}}\d[\d.,' ]*\D*", text_of(element)):
        return own[1]
    before = next((node for node in element.previous_siblings if node.text.strip()), None)
    if before is None or (isinstance(before, Element) and before.tag == "h1"):
        return None
    label = FORMER_PRICE.fullmatch(before.text.strip().strip("(: "))
    return label[0] if label else None


def names_former_price(name: str) -> bool:
    """Whether a class, a key or a field's name says so, as old_price, compareAt and listprice do."""
    return any(word.removesuffix("price") in FORMER_PRICE_NAMES for word in name_words(name))
