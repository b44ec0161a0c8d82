"""The box in which a lone page showed a value, when it says that there is none, as in "No milestone"."""

from collections.abc import Iterator
from itertools import islice

from ..document import Document, Element, are_related_words, name_words
from ..lexicon.booleans import NEGATIONS
from .structure import digest, surroundings_of

_LEVELS = 3  # from a value up to its box
_LONGEST_DENIAL = 40  # characters


def boxes_around(element: Element) -> Iterator[str]:
    """The digests of an element and the nearest around it, of those that their caption tells from their like."""
    for box, section in _captioned(element):
        way = surroundings_of(box)
        alike = (each for each in section.iter_elements() if each.tag == box.tag)
        if not any(each != box and surroundings_of(each) == way for each in alike):
            yield _digest_of(box, section)


def denial_in(page: Document, boxes: frozenset[str], name: str) -> str | None:
    """The words of one of these boxes, if they only deny that there is what its caption or the field is named."""
    for node in page.text_nodes(page.root, "") if page.kind != "json" else ():
        text, holder = " ".join(node.data.split()), node.parent
        if not text or not is_denial(text) or not isinstance(holder, Element) or not page.shows(holder):
            continue
        for box, section in _captioned(holder):
            is_own = page.text(box) == text and _digest_of(box, section) in boxes
            if is_own and _is_about(text, f"{name} {_first_text(section)}"):
                return text
    return None


def is_denial(text: str) -> bool:
    """Whether a text is a few words with a negation and no figure."""
    return len(text) <= _LONGEST_DENIAL and not any(map(str.isdigit, text)) and bool(NEGATIONS.search(text))


def _is_about(denial: str, names: str) -> bool:
    """Whether it is a bare "None" or has one of the names' words. "Never Let Me Go" is a title."""
    words = [word for word in name_words(denial) if not NEGATIONS.fullmatch(word)]
    return not words or any(are_related_words(word, other) for word in words for other in name_words(names))


def _captioned(element: Element) -> Iterator[tuple[Element, Element]]:
    """The element and the nearest around it, each with the nearest around that which begins with another text."""
    lineage = [each for each in (element, *element.ancestors) if isinstance(each, Element)]
    for place, box in enumerate(lineage[:_LEVELS], 1):
        own = _first_text(box)
        sections = (each for each in lineage[place:] if _first_text(each) != own)
        yield from ((box, section) for section in islice(sections, 1))


def _digest_of(box: Element, section: Element) -> str:
    return digest(f"{surroundings_of(box)} {_first_text(section)}")


def _first_text(element: Element) -> str:
    return next(element.stripped_strings, "")
