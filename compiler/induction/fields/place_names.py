"""Whether a page calls a place by a field's name: in its markup, its label or its own words."""

import re
from collections.abc import Iterator

from ....runtime.document import Document, Element, Node, header_of, label_of, name_words, per_page, words_in
from ....runtime.lexicon.field_names import (
    AVAILABILITY,
    EMPTY_NAME_WORDS,
    MARKUP_WORDS,
    RELATED_NAMES,
    REMARKS,
    STATUS,
)
from ....runtime.lexicon.prices import FREE
from ....runtime.readers import prices_in, stock_meaning
from ...ground import AttrPlace, JsonPlace, Place, TextPlace
from .atoms import classes_of
from .cases import Case, FieldSpec
from .names import fits_name, is_about
from .selectors import ancestors_in

_NAMING_ATTRIBUTES = ("id", "itemprop", "name", "property", "title", "aria-label", "alt", "rel", "for")
_VALUE_ATTRIBUTES = "content value data-value data-count class title alt aria-label aria-checked href".split()
_SAYING_NOTHING = EMPTY_NAME_WORDS | MARKUP_WORDS | REMARKS | STATUS
_LONGEST_CAPTION = 3  # words
_LONGEST_LINE = 12  # words
_MOST_PARTS = 6


def is_named(case: Case, place: Place, spec: FieldSpec) -> bool:
    """Whether the place's names, or its own words, fit the field's name."""
    if any(_fits(spec, name) for name in names_of(case, place)):
        return True
    text = place.text.strip()
    if len(text.split()) > _LONGEST_LINE:
        return False
    if isinstance(place, AttrPlace) and not _carries_a_value(place):
        return False
    unit = re.fullmatch(r"[\d.,]+ ?([a-z]+)\.?", text) if spec.kind == "number" else None
    if unit and any(word.startswith(unit[1]) for word in name_words(spec.name)):  # as "4 h" is of hours
        return True
    if spec.kind != "boolean":
        is_price = prices_in(text) or text in FREE
        return fits_name(spec.name, f"{text.replace('#', ' number ')} {'price' if is_price else ''}")
    if isinstance(place, TextPlace) and (":" in text or len(text.split()) < 2):
        labels = labels_of(case.page, case.scope, place.element)
        if labels and not any(is_about(STATUS, label) for label in labels):  # as in "Gift wrap: available"
            return False
    return _fits(spec, text) or (is_about(AVAILABILITY, spec.name) and stock_meaning(text) is not None)


def is_named_only(case: Case, place: Place, spec: FieldSpec) -> bool:
    """Whether a name of the place fits the field's and says no more, as "Stock level" does and "Stock code" not."""
    for name in names_of(case, place):
        words = [word for word in name_words(name) if word not in _SAYING_NOTHING]
        if _fits(spec, name) and all(_fits(spec, word) for word in words):
            return True
    return False


def _fits(spec: FieldSpec, name: str) -> bool:
    """Whether the name fits the field's. How many there are is not whether there are any."""
    return fits_name(spec.name, name, (AVAILABILITY,) if spec.kind == "boolean" else RELATED_NAMES)


def _carries_a_value(place: AttrPlace) -> bool:
    """Whether the attribute holds what its element is about, as `content` does and `aria-hidden` does not."""
    return place.name in _VALUE_ATTRIBUTES


def names_of(case: Case, place: Place) -> list[str]:
    """What the page calls the place: its keys, or its labels, its markup and the caption beside it."""
    if isinstance(place, JsonPlace):
        return _json_names(place)
    if isinstance(place, AttrPlace) and not _carries_a_value(place):
        return [place.name]
    page, element = case.page, place.element
    if isinstance(place, AttrPlace) and place.name == "class" and element == case.scope:
        return list(classes_of(element))  # What a whole record holds does not name its class.
    return [*labels_of(page, case.scope, element), *_names_around(page, case.scope, element)]


def _json_names(place: JsonPlace) -> list[str]:
    """Its last two keys, and the name in an object such as {"name": "Weight", "value": 3}."""
    names = [key for key in place.keys if isinstance(key, str)][-2:]
    match place.chain()[-2:]:
        case [
            {"name": str(name), "value": _}
            | {"key": str(name), "value": _}
            | {"label": str(name), "value": _},
            _,
        ]:
            names.append(name)
        case _:
            pass
    return names


def labels_of(page: Document, scope: Node, element: Element) -> list[str]:
    """The element's column header and its label."""
    return [words for words in (header_of(page, element), label_of(element, scope)) if words]


@per_page
def _names_around(page: Document, scope: Node, element: Element) -> list[str]:
    """The markup of the element and of what closely holds it, and the few words that this adds."""
    names, own = list(_markup_names(element)), words_in(page.text(element))
    for holder in ancestors_in(element, scope)[:3]:
        caption = [word for word in words_in(page.text(holder)) if word not in own]
        if len(caption) > _LONGEST_CAPTION or any(map(str.isdigit, caption)):
            break
        names += [*_markup_names(holder), " ".join(caption)]
    return names


def _markup_names(element: Element) -> Iterator[str]:
    """The tag, classes and naming attributes of the element and of its icons, and the end of a link's address."""
    icons = [part for part in element.select("*")[:_MOST_PARTS] if not part.text.strip()]
    for each in (element, *icons):
        yield each.tag
        yield from classes_of(each)
        for name in each.attrs:
            if name in _NAMING_ATTRIBUTES or name.startswith("data-"):
                yield (each.attr(name) or "")[:60]
        yield (each.attr("href") or "").rstrip("/").rpartition("/")[2]
