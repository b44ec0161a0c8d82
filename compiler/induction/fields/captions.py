"""Locators for a figure that a word after it names, as in "<b>3</b> beds"."""

import re
from collections.abc import Iterator

from ....runtime.document import Document, Element, Node, name_likeness, normalise
from ....runtime.locators import Css
from ....runtime.readers import is_amount, is_price
from ...ground import TextPlace
from ..features import F
from ..ranker import Candidate
from .cases import FieldSpec
from .selectors import ancestors_in, distinct, selectors

_AFTER_A_TEXT = r"[^\W\d]{2,20}\.?"
_AFTER_A_FIGURE = r"[^\W\d]\D{1,40}"


def captioned(page: Document, scope: Node, place: TextPlace, spec: FieldSpec) -> Iterator[Candidate]:
    """The locators that read the value together with its caption, so that a cut can tell it from its like."""
    if holder := with_caption(place.element, scope):
        named = F.safe_step + F.like_name * name_likeness(spec.name, page.text(holder))
        for selector in distinct(page, scope, selectors(page, holder, scope, repeated=True), spec.name):
            if not selector.positional:
                yield Candidate(Css(selector.css), selector.features + named)


def with_caption(element: Element, scope: Node) -> Element | None:
    """What holds the element and a few words after it, as in "<b>3</b> beds", if its like stand beside it."""
    own = normalise(element.text)
    for holder in ancestors_in(element, scope)[:2]:
        if len(whole := normalise(holder.text)) > len(own):
            caption = _AFTER_A_FIGURE if is_amount(own) or is_price(element.text.strip()) else _AFTER_A_TEXT
            is_caption = whole.startswith(own) and re.fullmatch(caption, whole[len(own) :])
            return holder if is_caption and not holder.matches(":only-of-type") else None
    return None
