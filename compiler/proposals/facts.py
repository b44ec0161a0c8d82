"""The labelled values of a page that is about one thing, as in a <dl> or in lines such as "Location: Leeds"."""

from collections import Counter
from collections.abc import Container, Iterator

from ...runtime.document import Document, Element, Node, children_of, is_furniture
from ...runtime.readers import shape_of
from ..ground import TextPlace
from .pieces import Piece
from .slots import Cell, Slot

_MOST = 15
_LONGEST_LABEL = 4  # words
_LONGEST_VALUE = 100  # characters


def facts_on(page: Document, listed: Container[Node]) -> list[Slot]:
    """A slot for each short value with a label that stands once, outside the `listed` records.

    There are none if they are many, or all figures of one kind: those are a list.
    """
    found = [
        (label, text, element)
        for label, text, element in _labelled(page)
        if 0 < len(label.split()) <= _LONGEST_LABEL and 0 < len(text) <= _LONGEST_VALUE
        if page.shows(element) and not is_furniture(page, element, but=("sidebar",))
        if not _is_in_a_record(element, listed)
    ]
    counts = Counter(label for label, _, _ in found)
    own = [(label, text, element) for label, text, element in found if counts[label] == 1]
    shapes = {shape_of(text) for _, text, _ in own}
    if len(own) > _MOST or (len(own) > 2 and shapes in ({"amount"}, {"date"})):
        return []
    return [
        Slot("text", {0: Cell(text, TextPlace(element))}, label, [element]) for label, text, element in own
    ]


def _labelled(page: Document) -> Iterator[tuple[str, str, Element]]:
    for element in page.root.select("dt + dd, tr > th:first-child + td:last-child, li, p"):
        if element.tag in ("li", "p"):
            if not children_of(element)[2:] and (opening := Piece(page, element).opening_label):
                yield *opening, element
        else:
            label = next(each for each in element.previous_siblings if isinstance(each, Element))
            yield page.text(label).rstrip(":： "), page.text(element), element


def _is_in_a_record(value: Element, listed: Container[Node]) -> bool:
    """Whether it stands in a record of a list, other than a row that has only it and its label."""
    row = value.parent if value.tag in ("td", "dd") and value.parent else value
    return any(each in listed for each in row.ancestors)
