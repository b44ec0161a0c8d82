"""A page's lists as proposals, each weighed by how much its columns tell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from ...runtime.document import (
    ANY_HEADING,
    Document,
    Element,
    Node,
    content_lines,
    is_beside_the_list,
    is_header_row,
    is_pager,
    normalise,
    says_total,
)
from ...runtime.readers import prices_in
from ..ground import area_of, leaves
from ..induction.fields import Case, is_in_a_menu, is_weak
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
_FEWEST_IN_TURNS = 6
_TELLING_COLUMNS = 6
_FULL_TEXT = 60  # characters, beyond which a value counts no more
_BY_WIDTH = (0, 0.15, 0.4, 0.75, 0.9, 1)  # A menu has a text and a link; a record has more.
_WIDE, _WIDEST = (
    5,
    20,
)  # columns, between which a record counts for more, as a product does beside a filter's option
_SIGNPOSTS = 0.2
_FEW_WORDS = 4
_ALL = 0.9
_LINE = 300  # characters
_DATE_IN_DIGITS = r"\b\d\d?([./-])\d\d?\1(?:19|20)\d\d\b"
_UNSEEN = 0.04  # A script has many a list that no visitor sees.
_RECORD_BY_ITSELF = "table:has(th + th) tr, item, entry"
_EMPTY_PAGE = 300  # characters
_SAME = 0.7


@dataclass(frozen=True)
class Listed:
    """Records, which are pieces of HTML or XML or objects in JSON, and the `weight` of what they tell."""

    page: Document
    records: Sequence[Any]
    weight: float
    is_shown: bool
    columns: Sequence[Typed] = ()  # of a sample of the records

    @cached_property
    def elements(self) -> set[Node]:
        pieces = (record for record in self.records if isinstance(record, Piece))
        return {node for piece in pieces for node in piece.nodes or [piece.element]}

    def proposal(self) -> Proposal:
        records = _without_strays(self.records)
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
            wider = (each for each in weighed if _takes_in(each, listed))
            found.append(max(wider, key=lambda each: each.weight, default=listed))
    return found


def _takes_in(wider: Listed, listed: Listed) -> bool:
    """Whether it has the same records and more, of other kinds, and weighs nearly as much all the same."""
    is_longer = len(wider.records) > len(listed.records) and wider.weight > _ALL * listed.weight
    return is_longer and bool(listed.elements) and listed.elements < wider.elements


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
        yield from [scopes] if structure.is_shown or _is_content(page, scopes) else []
        return
    elements = [each for each in scopes if not _is_no_record(page, each, scopes[-1])]
    if not elements or (len(elements) == 1 and not elements[0].matches(_RECORD_BY_ITSELF)):
        return
    if firsts := _firsts_of_turns(elements):
        scopes = elements = firsts
    yield [Piece(page, element) for element in elements]
    starts = set(scopes)
    sample = [_run_from(element, starts) for element in spread(elements, _SAMPLE)]
    if page.kind == "html" and 2 * sum(len(run) > 1 for run in sample) > len(sample):
        yield [Piece(page, element, _run_from(element, starts)) for element in elements]


def _firsts_of_turns(elements: list[Element]) -> list[Element]:
    """Where siblings of unlike builds take turns, as a title's row and that of its details do: the first kind."""
    if len(elements) < _FEWEST_IN_TURNS or elements[0].parent != elements[1].parent:
        return []
    builds = [{(each.tag, each.attr("class")) for each in one.select("*")} for one in elements[:_SAMPLE]]
    is_like_the_first = [2 * len(build & builds[0]) > min(len(build), len(builds[0])) for build in builds]
    for period in (2, 3):
        if all(is_like == (place % period == 0) for place, is_like in enumerate(is_like_the_first)):
            return elements[::period]
    return []


def _is_content(page: Document, objects: Sequence[Any]) -> bool:
    """Whether a script's list is the page's content: it shows some of its words, or waits for the script to."""
    if sum(map(len, content_lines(page))) < _EMPTY_PAGE:
        return True
    shown = {text for _, text in area_of(page, page.root).nodes}
    sample = spread(objects, _SAMPLE)
    texts = ({normalise(raw) for _, raw in leaves(each) if isinstance(raw, str)} for each in sample)
    return 2 * len({text for own in texts for text in own & shown if not is_weak(text)}) > len(sample)


def _is_no_record(page: Document, element: Element, other: Element) -> bool:
    if element.tag == "tr":
        return is_header_row(page, element, other) or says_total(element)
    return element.tag == "select"


def _run_from(start: Element, starts: set[Element]) -> tuple[Node, ...]:
    """The element and its siblings up to the next start. It stands alone if they are many, or no start is near."""
    near = (
        *islice(start.next_siblings, 3 * _LONGEST_RUN),
        *islice(start.previous_siblings, 3 * _LONGEST_RUN),
    )
    if starts.isdisjoint(near):
        return (start,)
    siblings = (node for node in start.next_siblings if isinstance(node, Element))
    own = takewhile(lambda node: node not in starts and not is_pager(node), siblings)
    rest = list(islice(own, _LONGEST_RUN + 1))
    return (start,) if len(rest) > _LONGEST_RUN else (start, *rest)


def _is_a_menu(page: Document, records: Sequence[Any], columns: Sequence[Typed]) -> bool:
    """Whether the records are only links of a few words, which stand in a menu or outside the page's content."""
    texts = [column for column in columns if column.slot.holds == "text"]
    if (
        page.kind != "html"
        or not isinstance(records[0], Piece)
        or any(column.kind != "text" for column in texts)
    ):
        return False
    elements = [record.element for record in records]
    links = [link for each in elements if (link := each.closest("a") or each.select_one("a"))]
    are_links = all(any(each.tag == "a" for each in column.slot.around) for column in texts) or len(texts) < 2
    return are_links and 2 * sum(is_beside_the_list(page, a) or is_in_a_menu(page, a) for a in links) > len(
        records
    )


def _slots(records: Sequence[Any]) -> list[Slot]:
    return slots_in(records) if records and isinstance(records[0], Piece) else slots_in_json(records)


def _columns(page: Document, records: Sequence[Any]) -> list[Typed]:
    return useful_columns(page, _slots(records), len(records))


def _weighed(page: Document, records: list[Any], is_shown: bool) -> Listed:
    """The list's weight grows with what a record tells, with how many values it has, and less with their number."""
    sample, count = spread(records, _SAMPLE), len(records)
    columns = [column for column in _columns(page, sample) if not column.slot.is_repeat]
    if not columns or _is_a_menu(page, sample, columns):
        return Listed(page, records, 0, is_shown)
    told = sum(sorted(map(_told, columns), reverse=True)[:_TELLING_COLUMNS]) / len(sample)
    width = sum(len(column.values) / len(sample) for column in columns if column.distinct > 1 or count == 1)
    width += any(map(_holds_a_figure, columns))
    width += (
        sum(bool(column.slot.label) and column.slot.stands_in("td") for column in columns) > 1
    )  # No menu has headers.
    by_width = (
        _BY_WIDTH[min(round(width), len(_BY_WIDTH) - 1)] * (min(max(width, _WIDE), _WIDEST) / _WIDE) ** 0.5
    )
    by_count = count**0.75 * (count - 0.9) / (count + 1)
    by_place = _UNSEEN if not is_shown else _SIGNPOSTS if _are_signposts(page, sample) else 1
    return Listed(page, records, told * by_width * by_count * by_place, is_shown, columns)


def _holds_a_figure(column: Typed) -> bool:
    """Whether it is a line with a price or a date among its words, and so more than one value."""
    texts = [
        text[:_LINE] for text in column.values.values() if column.kind == "text" and isinstance(text, str)
    ]
    return 2 * sum(bool(prices_in(text) or re.search(_DATE_IN_DIGITS, text)) for text in texts) > len(
        column.values
    )


def _are_signposts(page: Document, records: Sequence[Any]) -> bool:
    """Whether the records have no text but that of links with a few words and no figure, as an unmarked menu has."""
    if page.kind != "html" or not isinstance(records[0], Piece):
        return False
    blocks = [node for each in records for node in each.nodes or [each.element] if isinstance(node, Element)]
    links = [
        page.text(link) for block in blocks for link in filter(None, [block.closest("a"), *block.select("a")])
    ]
    short = [text for text in links if len(text.split()) <= _FEW_WORDS and not any(map(str.isdigit, text))]
    are_all = sum(len(text.split()) for text in links) >= _ALL * sum(
        len(each.text.split()) for each in records
    )
    has_pictures = any(block.select_one("img") for block in blocks)
    return are_all and len(short) > _SAME * len(links) and not has_pictures


def _told(column: Typed) -> float:
    """How much a column tells: by its different values, their length, and whether they are prices or dates."""
    if column.is_price or column.kind == "date":
        return len(column.values)
    values = set(map(str, column.values.values()))
    if column.kind == "link":
        return len(values) / 3
    return sum((min(len(value), _FULL_TEXT) / _FULL_TEXT) ** 0.5 for value in values)


def _without_strays(records: Sequence[Any]) -> list[Any]:
    """The records with the usual heading, or half of what most have. Others are such as notes or advertisements."""
    slots = _slots(records)
    usual = [slot for slot in slots if len(slot.cells) > _SAME * len(records)]
    usual = usual or [slot for slot in slots if 2 * len(slot.cells) > len(records)]
    counts = Counter(number for slot in usual for number in slot.cells)
    headed = {number for slot in usual if slot.stands_in(ANY_HEADING) for number in slot.cells}
    return [
        each for number, each in enumerate(records) if number in headed or 2 * counts[number] >= len(usual)
    ]


def _overlap(one: Listed, other: Listed) -> bool:
    """Whether most records of one list are, or stand in, those of the other."""
    return _is_within(one, other) or _is_within(other, one)


def _is_within(inner: Listed, outer: Listed) -> bool:
    holders = outer.elements
    sample = [record.element for record in spread(inner.records, _SAMPLE) if isinstance(record, Piece)]
    return sum(not holders.isdisjoint((each, *each.ancestors)) for each in sample) > _SAME * len(sample)
