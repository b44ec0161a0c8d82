"""What tells a record that is said to have no value from those that have one, where the learner sees nothing."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from ...runtime.document import Document, Element
from ...runtime.extract import Field
from ..ground import JsonPlace
from ..induction.fields import classes_of, is_lasting_class
from ..review import place_read
from ..trace import NoValue

_LEVELS = 6


def signs_of_no_value(name: str, field: Field, page: Document, scope: Any) -> Iterator[NoValue]:
    """Guesses, the likeliest first: a class on or around what the field reads in this scope, then its very words."""
    place = place_read(page, scope, field, field.column(name, page, [scope])[0])
    if place is not None and not isinstance(place, JsonPlace):
        lineage = [each for each in (place.element, *place.element.ancestors) if isinstance(each, Element)]
        for element in takewhile(lambda each: each not in scope.ancestors, lineage[:_LEVELS]):
            for own in classes_of(element):
                if is_lasting_class(own) and re.fullmatch(r"[A-Za-z][\w-]*", own):
                    yield NoValue(field=name, selector=f".{own}" if element == place.element else f".{own} *")
    for text in field.locators[0].find(page, scope)[:1]:
        if isinstance(text, str) and not re.search(r"\d", text):
            yield NoValue(field=name, words=text)
