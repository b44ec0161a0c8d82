"""Which proposal comes first: the page's own subject, or its main list."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, cast

from ...runtime.document import Document, Element, is_sentence, main_paragraphs
from ..ground import leaves
from .columns import proposal_of, useful_columns
from .lists import Listed, lists_on
from .proposal import Proposal
from .slots import slots_in_json
from .subjects import subject_of
from .values import Typed

_MOST_LISTS = 5
_LIGHTEST = 0.05  # of the weightiest list
_CHARACTERS = 150  # of an article weigh as much as one of a list's weight
_BESIDE = 8  # times less for a list that stands outside a dated article
_INTRODUCTION = 3_000  # characters of an undated text that only introduce a list of facts
_SLIGHT = 0.5  # A list that weighs less may be the lines of a product's box.
_LINKED_HEADING = ":is(h1, h2, h3, h4):has(a[href]:not([href^='#'])), a:has(h1, h2, h3, h4)"
# Of the text in sections, and of that in single paragraphs with what stands beside them.
_MOSTLY, _ALL = 0.6, 0.9
_WRAPPED = 0.6  # of the values in JSON are in its list, where the rest only wraps that


def proposals_for(page: Document) -> Iterator[Proposal]:
    """What the page may be about, the likeliest first. Each is worked out when it is asked for."""
    lists = [listed for listed in lists_on(page) if not _is_the_text(listed)]
    lists = [listed for listed in lists[:_MOST_LISTS] if listed.weight > _LIGHTEST * lists[0].weight]
    subject = _subject(page, lists)
    is_first = subject is not None and (not lists or _goes_before(subject, lists[0]))
    listed = (proposal for each in lists if (proposal := each.proposal()).columns)
    yield from islice(listed, 0 if is_first else 1)
    yield from [subject] if subject else []
    yield from listed


def _is_the_text(listed: Listed) -> bool:
    """Whether the records are only the paragraphs or sections of a running text. Posts have linked headings,
    and reviews or notices have dates or figures of their own.
    """
    if any(_is_a_fact(column, listed) for column in listed.columns):
        return False
    blocks = [each for each in listed.elements if isinstance(each, Element)]
    if listed.page.kind != "html" or 2 * len(_found_in(blocks, _LINKED_HEADING)) > len(listed.records):
        return False
    paragraphs = [each.text for each in _found_in(blocks, "p")]
    share = _MOSTLY if len(paragraphs) > 1.5 * len(listed.records) else _ALL
    are_sentences = 2 * sum(map(is_sentence, paragraphs)) > len(paragraphs)
    return are_sentences and _length(paragraphs) > share * _length(each.text for each in blocks)


def _is_a_fact(column: Typed, listed: Listed) -> bool:
    """Whether most records have a date, a price or a table's cell under a header in it."""
    most = max(len(each.values) for each in listed.columns)
    is_a_cell = bool(column.slot.label) and column.slot.stands_in("td")
    is_usual = len(column.values) > max(1, _MOSTLY * most)
    return is_usual and (column.kind == "date" or column.is_price or is_a_cell)


def _found_in(blocks: list[Element], selector: str) -> list[Element]:
    return [
        found
        for block in blocks
        for found in ([block] if block.matches(selector) else block.select(selector))
    ]


def _length(texts: Iterable[str]) -> int:
    return sum(len(word) for text in texts for word in text.split())


def _subject(page: Document, lists: list[Listed]) -> Proposal | None:
    if page.kind == "html":
        return subject_of(
            page, {element for listed in lists if listed.weight > _SLIGHT for element in listed.elements}
        )
    if page.kind != "json" or not isinstance(page.root, dict):
        return None
    record = _unwrapped(cast("Any", page).root)
    columns = useful_columns(page, slots_in_json([record]), 1)
    return proposal_of(page, "record", [record], columns) if columns else None


def _unwrapped(record: Any) -> Any:
    """The object itself, or the one object that is all it has."""
    inner = next(iter(record.values()), None)
    return _unwrapped(inner) if len(record) == 1 and isinstance(inner, dict) else record


def _goes_before(subject: Proposal, listed: Listed) -> bool:
    """Whether the page is about its subject, and the list only goes with that."""
    if subject.page.kind == "json":
        is_wrapper = _count(listed.records) >= _WRAPPED * _count(subject.scopes)
        own = [value for value in subject.scopes[0].values() if not isinstance(value, dict | list)]
        return not is_wrapper and len(own) > 1 and len(subject.columns) > len(listed.proposal().columns)
    if subject.subject == "record":
        return len(subject.columns) > listed.weight
    if subject.subject != "article" or not listed.is_shown:
        return True
    [row], first = subject.rows, listed.records[0].element
    story = main_paragraphs(subject.page)[0].closest("article") or main_paragraphs(subject.page)[0].parent
    is_beside = "date" in row and story not in first.ancestors
    length = sum(map(len, row["text"]))
    if (
        "date" not in row
        and length < _INTRODUCTION
        and any(_is_a_fact(each, listed) for each in listed.columns)
    ):
        return False
    return length > listed.weight * _CHARACTERS / (_BESIDE if is_beside else 1)


def _count(values: Any) -> int:
    return sum(1 for value in values for _ in leaves(value))
