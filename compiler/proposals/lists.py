"""A page's lists as proposals, each weighed by how much its columns tell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from ...runtime.document import Document, Element, Node, is_header_row, is_pager, says_total
from ..induction.fields import Case
from ..induction.records import Structure, find_structures
from ..values import spread
from .columns import proposal_of, useful_columns
from .pieces import Piece
from .proposal import Proposal
from .slots import Slot, slots_in, slots_in_json
from .values import Typed

_TRIED = 30
_SAMPLE = 24
_LONGEST_RUN = 12  # siblings
_TELLING_COLUMNS = 6
_FULL_TEXT = 60  # characters, beyond which a value counts no more
_BY_WIDTH = (0, 0.15, 0.4, 0.75, 0.9, 1)  # A menu has a text and a link; a record has more.
_UNSEEN = 0.1  # A script has many a list that no visitor sees.
_RECORD_BY_ITSELF = "table:has(th + th) tr, item, entry"
_SAME = 0.7


@dataclass(frozen=True, slots=True)
class Listed:
    """Records, which are pieces of HTML or XML or objects in JSON, and the `weight` of what they tell."""

    page: Document
    records: Sequence[Any]
    weight: float
    is_shown: bool

    @property
    def elements(self) -> set[Node]:
        pieces = (record for record in self.records if isinstance(record, Piece))
        return {node for piece in pieces for node in piece.nodes or [piece.element]}

    def proposal(self) -> Proposal:
        records = _without_strays(self.page, self.records)
        scopes = [record.element if isinstance(record, Piece) else record for record in records]
        return proposal_of(self.page, "list", scopes, _columns(self.page, records))


def lists_on(page: Document) -> list[Listed]:
    """The page's lists, the weightiest first, without those that are parts or groups of a weightier one."""
    structures = find_structures([Case(page, page.root)])
    largest = sorted(structures, key=_size, reverse=True)[:_TRIED]
    weighed = [
        _weighed(page, records, each.is_shown) for each in largest for records in _readings(page, each)
    ]
    found: list[Listed] = []
    for listed in sorted(weighed, key=lambda each: -each.weight):
        if listed.weight and not any(_overlap(listed, other) for other in found):
            found.append(listed)
    return found


def _size(structure: Structure) -> float:
    """A quick guess at how much the things tell, in which a few large blocks count for little."""
    sample = spread(structure.cases, 7)
    lengths = sorted(
        len(" ".join(c.scope.text.split()) if isinstance(c.scope, Node) else str(c.scope)) for c in sample
    )
    size = (len(structure.cases) - 0.9) * min(lengths[len(lengths) // 2], 400)
    return size if structure.is_shown else size * _UNSEEN


def _readings(page: Document, structure: Structure) -> Iterator[list[Any]]:
    """The things as records by themselves; and with the siblings up to the next one, if most have such."""
    scopes = [case.scope for case in structure.cases]
    if not isinstance(scopes[0], Element):
        yield scopes
        return
    elements = [each for each in scopes if not _is_no_record(page, each, scopes[-1])]
    if not elements or (len(elements) == 1 and not elements[0].matches(_RECORD_BY_ITSELF)):
        return
    yield [Piece(page, element) for element in elements]
    starts = set(scopes)
    runs = [Piece(page, element, _run_from(element, starts)) for element in elements]
    if page.kind == "html" and 2 * sum(len(run.parts) > 1 for run in spread(runs, _SAMPLE)) > min(
        len(runs), _SAMPLE
    ):
        yield runs


def _is_no_record(page: Document, element: Element, other: Element) -> bool:
    if element.tag == "tr":
        return is_header_row(page, element, other) or says_total(element)
    return element.tag == "select"


def _run_from(start: Element, starts: set[Element]) -> tuple[Node, ...]:
    """The element and its siblings up to the next start; or itself, if none follows soon in a long row of siblings."""
    siblings = (node for node in start.next_siblings if isinstance(node, Element))
    rest = list(
        islice(takewhile(lambda node: node not in starts and not is_pager(node), siblings), _LONGEST_RUN + 1)
    )
    return (
        (start,)
        if len(rest) > _LONGEST_RUN or start.parent is None or not _has_its_like(start, starts)
        else (start, *rest)
    )


def _has_its_like(start: Element, starts: set[Element]) -> bool:
    near = (
        *islice(start.next_siblings, 3 * _LONGEST_RUN),
        *islice(start.previous_siblings, 3 * _LONGEST_RUN),
    )
    return not starts.isdisjoint(near)


def _slots(records: Sequence[Any]) -> list[Slot]:
    return slots_in(records) if records and isinstance(records[0], Piece) else slots_in_json(records)


def _columns(page: Document, records: Sequence[Any]) -> list[Typed]:
    return useful_columns(page, _slots(records), len(records))


def _weighed(page: Document, records: list[Any], is_shown: bool) -> Listed:
    sample, count = spread(records, _SAMPLE), len(records)
    columns = [column for column in _columns(page, sample) if not column.slot.is_repeat]
    if not columns:
        return Listed(page, records, 0, is_shown)
    told = sum(sorted(map(_told, columns), reverse=True)[:_TELLING_COLUMNS]) / len(sample)
    width = sum(len(column.values) / len(sample) for column in columns if column.distinct > 1 or count == 1)
    weight = (
        told * count**0.75 * _BY_WIDTH[min(round(width), len(_BY_WIDTH) - 1)] * (count - 0.9) / (count + 1)
    )
    return Listed(page, records, weight if is_shown else weight * _UNSEEN, is_shown)


def _told(column: Typed) -> float:
    """How much a column tells: by its different values, their length, and whether they are prices or dates."""
    if column.is_price or column.kind == "date":
        return len(column.values)
    values = set(map(str, column.values.values()))
    if column.kind == "link":
        return len(values) / 3
    return sum((min(len(value), _FULL_TEXT) / _FULL_TEXT) ** 0.5 for value in values)


def _without_strays(page: Document, records: Sequence[Any]) -> list[Any]:
    """The records that have half of the columns that most have. The others are headings, notes or advertisements."""
    usual = [slot for slot in _slots(records) if len(slot.cells) > _SAME * len(records)]
    counts = Counter(number for slot in usual for number in slot.cells)
    return [record for number, record in enumerate(records) if 2 * counts[number] >= len(usual)] or [*records]


def _overlap(one: Listed, other: Listed) -> bool:
    """Whether most records of one list are, or stand in, those of the other."""
    return _is_within(one, other) or _is_within(other, one)


def _is_within(inner: Listed, outer: Listed) -> bool:
    holders = outer.elements
    sample = [record.element for record in spread(inner.records, _SAMPLE) if isinstance(record, Piece)]
    return sum(not holders.isdisjoint((each, *each.ancestors)) for each in sample) > _SAME * len(sample)
