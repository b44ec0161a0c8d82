"""What a script says to leave out."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Any

from ..document import Document, Element, Node, fold, text_of

_LONGEST_INTRODUCTION = 200  # characters


@dataclass(frozen=True)
class LeaveOut:
    """Leaves out the records that meet every condition given. `what` names them for the reader.

    `selector`: the record matches it. `saying`: the record has just this text, or a part of it that matches
    `selector` has. `under`: the record is in a block that follows a heading or a line with these words.
    """

    what: str
    selector: str | None = None
    _: KW_ONLY
    saying: str | None = None
    under: str | None = None

    def __post_init__(self) -> None:
        if not (self.selector or self.saying or self.under):
            raise ValueError(f"leave_out({self.what!r}) needs a selector, saying= or under=")

    def among(self, page: Document, records: Sequence[Any]) -> set[Element]:
        """Those of the records that it leaves out."""
        elements = [record for record in records if isinstance(record, Element)]
        found = [record for record in elements if self._fits(page, record)]
        if self.under is None:
            return set(found)
        words, above = fold(self.under), introductions(page, elements)
        return {record for record in found if any(words in fold(text) for text in above[record])}

    def _fits(self, page: Document, record: Element) -> bool:
        is_selected = self.selector is None or page.place_of(record).matches(self.selector)
        if self.saying is None:
            return is_selected
        parts = record.select(self.selector) if self.selector else []
        if is_selected:
            parts.append(record)
        return any(fold(text_of(part)) == fold(self.saying) for part in parts)


def introductions(page: Document, records: Sequence[Element]) -> dict[Element, list[str]]:
    """For each record, the short texts just before its list and before the blocks around that, the nearest first."""
    places = {record: page.place_of(record) for record in records}
    holders = {holder for place in places.values() for holder in (place, *place.ancestors)}
    by_parent: dict[Node | None, list[str]] = {}
    for place in places.values():
        if place.parent not in by_parent:
            blocks = (place, *place.ancestors)
            by_parent[place.parent] = [text for block in blocks for text in _texts_before(block, holders)]
    return {record: by_parent[place.parent] for record, place in places.items()}


def _texts_before(block: Node, holders: Container[Node]) -> Iterator[str]:
    """The texts of the two elements before a block, as a heading may have a line under it. Menus have none."""
    for before in islice((node for node in block.previous_siblings if isinstance(node, Element)), 2):
        if before in holders:
            return
        if not before.select_one("a[href]") and len(text := text_of(before)) < _LONGEST_INTRODUCTION:
            yield text
