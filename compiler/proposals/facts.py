"""The labelled values of a page that is about one thing, as in a <dl> or in lines such as "Location: Leeds"."""

from collections import Counter
from collections.abc import Container, Sequence

from ...runtime.document import Document, Element, Node, is_furniture
from ...runtime.readers import shape_of
from ..ground import TextPlace
from .pieces import Piece
from .slots import Cell, Slot

_VALUES = "dt + dd, th:is(:first-child, td + th) + td:is(:last-child, :has(+ th)), li, p"
_MOST = 15
_LONGEST_LABEL = 4  # words
_LONGEST_VALUE = 100  # characters


def facts_among(page: Document, near: Sequence[Element], listed: Container[Node]) -> list[Slot]:
    """A slot for each short value that holds one of the `near` elements, and has a label that stands once.

    Those in the `listed` records do not count. There are none if they are many, or all figures: those are a list.
    """
    holders = dict.fromkeys(filter(None, (element.closest(_VALUES) for element in near)))
    found = [
        (*labelled, holder)
        for holder in holders
        if (labelled := _labelled(page, holder)) and not _is_in_a_record(holder, listed)
        if not is_furniture(page, holder, but=("sidebar",)) and not _is_of_a_form(holder)
    ]
    counts = Counter(label for label, _, _ in found)
    own = [(label, text, element) for label, text, element in found if counts[label] == 1]
    shapes = {shape_of(text) for _, text, _ in own}
    own = [fact for fact in own if shape_of(fact[0]) != "date"]  # A date before a text is a record's.
    if len(own) > _MOST or (len(own) > 2 and shapes in ({"amount"}, {"date"})):
        return []
    return [
        Slot("text", {0: Cell(text, TextPlace(element))}, label, [element]) for label, text, element in own
    ]


def _labelled(page: Document, holder: Element) -> tuple[str, str] | None:
    """Its label and its value, if both are short."""
    if holder.tag in ("li", "p"):
        label, text = Piece(page, holder).opening_label or ("", "")
        text = "" if holder.select_one("br, li") else text
    else:
        before = next(each for each in holder.previous_siblings if isinstance(each, Element))
        label, text = page.text(before).rstrip(":： "), page.text(holder)
    return (
        (label, text)
        if 0 < len(label.split()) <= _LONGEST_LABEL and 0 < len(text) <= _LONGEST_VALUE
        else None
    )


def _is_of_a_form(holder: Element) -> bool:
    """Whether it is a control with its label or its hint, which are for the visitor to fill in."""
    return holder.select_one("label, input, select, textarea") is not None


def _is_in_a_record(value: Element, listed: Container[Node]) -> bool:
    """Whether it stands in a record of a list, other than a row that has only it and its label."""
    row = value.parent if value.tag in ("td", "dd") and value.parent else value
    return any(each in listed for each in row.ancestors)
