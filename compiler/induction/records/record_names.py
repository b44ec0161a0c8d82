"""Whether a class says what a record is, or may only say what state it is in today."""

import re
from itertools import islice

from ....runtime.document import Document, Element, name_words, per_page, stem_of_word, texts_in
from ..fields import classes_of

_RECORD_TAGS = frozenset({"li", "tr", "article", "section", "a", "option"})
_RECORD_WORDS = frozenset(
    "card entry hentry hit item job listing offer post product record result row story teaser tile".split()
)
_PARTS_SEEN = 40


@per_page
def lasting_classes(page: Document, element: Element) -> frozenset[str]:
    """The element's classes that are a word for a record, or that its list or its parts are named after."""
    family = [*list(element.ancestors)[:2], *element.select("*")[:_PARTS_SEEN]]
    lists = [_words(name) for each in family[:2] if isinstance(each, Element) for name in _names(each)]
    parts = [_words(name) for each in family[2:] if isinstance(each, Element) for name in classes_of(each)]
    found: set[str] = set()
    for name in classes_of(element):
        words = _words(name)
        if not words or "--" in name:
            continue
        is_a_record_word = name_words(name)[-1] in _RECORD_WORDS
        names_its_list = any(words[-1] in other for other in lists)
        names_a_part = any(len(other) > len(words) and other[: len(words)] == words for other in parts)
        if is_a_record_word or names_its_list or names_a_part:
            found.add(name)
    # Beside `product`, `featured-product` is a state.
    return frozenset(name for name in found if not any(_narrows(name, other) for other in found))


def is_named_as_a_record(page: Document, element: Element) -> bool:
    """Whether its tag or a class says that it is one record, and not a list of them."""
    words = {word for name in classes_of(element) for word in name_words(name)[-1:]}
    return page.kind != "html" or element.tag in _RECORD_TAGS or not _RECORD_WORDS.isdisjoint(words)


def goes_by_a_state(page: Document, element: Element, css: str) -> bool:
    """Whether a selector for the element needs a class that another record may lack."""
    if re.search(r"\.[A-Za-z_-]+\d+(?![\w-])", css):  # post-12, row1
        return True
    if len(list(islice(texts_in(element), 2))) < 2:  # It is a value, and its class says which.
        return False
    own = re.findall(r"\.((?:[\w-]|\\.)+)", css.rpartition(" ")[2])
    return not lasting_classes(page, element).issuperset(own)


def _names(element: Element) -> list[str]:
    return [*classes_of(element), element.attr("id") or ""]


def _words(name: str) -> list[str]:
    return [stem_of_word(word) for word in name_words(name)]


def _narrows(name: str, other: str) -> bool:
    return set(_words(other)) < set(_words(name))
