"""Telling the records that a locator finds from the strays: headers, notes, copies and other things."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

from ....runtime.document import Document, Element
from ....runtime.extract import Doubt
from ....runtime.readers import shape_of
from ....runtime.runner import Records, Row
from ..fields import Case
from .alignment import Matches
from .leads import lead_of
from .structure import has_same_wrapper, list_keys

# Among so many examples, the records that the user left out were left out on purpose.
MANY_EXAMPLES = 5

# Shares of the examples' fields.
_ENOUGH = 0.65  # for a record in any markup
_TOO_FEW = 0.3  # for a record even in the examples' markup
_ODD_VALUE = 0.6  # what a value in doubt, or of another kind, counts for


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """One thing that a locator finds. `score` is the share of the examples' fields that it has."""

    page: Document
    scope: Any
    row: Row
    score: float
    lacks_a_field: bool
    is_in_list: bool  # the examples' list, or one of its kind


class Classifier:
    """Judges scopes by how a draft of the fields reads them, compared with the examples."""

    def __init__(self, draft: Records, examples: Sequence[Case]) -> None:
        self._draft = draft
        self._items: dict[object, Item] = {}
        rows = [draft.rows(case.page, [case.scope])[0] for case in examples]
        kinds = {name: {_kind_of(row[name]) for row in rows} for name in draft.own_fields}
        self._required = [name for name in kinds if None not in kinds[name]]
        self._kinds = {name: kinds[name] for name in self._required} or kinds
        self._headings = [name for name in draft.fields if name not in kinds and all(r[name] for r in rows)]
        self._list_keys = {key for case in examples for key in list_keys(case.page, case.scope)}

    def items(self, page: Document, scopes: list[Any]) -> list[Item]:
        """An item for each scope. A scope is read once, and always gives the same object."""
        new = [scope for scope in scopes if _key(scope) not in self._items]
        lead = self._lead_among(page, scopes) if new else None
        for scope, row in zip(new, self._draft.rows(page, new) if new else [], strict=True):
            lacks = any(row[name] is None for name in self._required)
            if lead is not None and scope == lead:  # The draft was not made for its markup.
                item = Item(page, scope, row, 1.0, lacks_a_field=False, is_in_list=True)
            else:
                item = Item(page, scope, row, self._score(row), lacks, self._is_in_list(page, scope))
            self._items[_key(scope)] = item
        return [self._items[_key(scope)] for scope in scopes]

    def _is_in_list(self, page: Document, scope: Any) -> bool:
        return not self._list_keys.isdisjoint(list_keys(page, scope))

    def _lead_among(self, page: Document, scopes: list[Any]) -> Element | None:
        first = next((scope for scope in scopes if self._is_in_list(page, scope)), None)
        return lead_of(page, first) if isinstance(first, Element) else None

    def _score(self, row: Row) -> float:
        marks = [_mark(row[name], kinds) for name, kinds in self._kinds.items()]
        if any(row[name] is None for name in self._headings):  # It stands before the first group.
            return min(_TOO_FEW, sum(marks))
        return sum(marks) / max(1, len(marks))

    def split(self, found: Matches) -> tuple[list[Item], list[Item]]:
        """The records, and the strays."""
        page = found.sample.page
        items, examples = self.items(page, found.scopes), self.items(page, found.examples)
        model, unseen = next(iter(found.examples), None), _unseen(items)
        records = [i for i in items if i in examples or (i not in unseen and _is_record(i, model))]
        kept = set(records) - set(_passed_over(records, examples, len(found.sample.items)))
        return [item for item in items if item in kept], [item for item in items if item not in kept]


def _unseen(items: list[Item]) -> set[Item]:
    """The hidden items, but for whole records that are only folded away, and no copies for another screen."""
    hidden = {item for item in items if isinstance(item.scope, Element) and not item.page.shows(item.scope)}
    shown = {repr(item.row) for item in items if hidden and item not in hidden}
    return {item for item in hidden if item.score < 1 or repr(item.row) in shown}


def _is_record(item: Item, example: Any) -> bool:
    if _is_header_or_footer(item.page, item.scope) and not _is_header_or_footer(item.page, example):
        return False
    if item.score >= _ENOUGH:
        return True
    own, usual = item.scope, example
    if isinstance(own, Element) and isinstance(usual, Element):  # A run of siblings goes by its first.
        own, usual = item.page.place_of(own), item.page.place_of(usual)
    return item.score > _TOO_FEW and has_same_wrapper(own, usual, loosely=item.score > 0.5)


def _is_header_or_footer(page: Document, scope: Any) -> bool:
    return isinstance(scope, Element) and page.place_of(scope).closest("thead, tfoot") is not None


def _passed_over(records: list[Item], examples: list[Item], given: int) -> list[Item]:
    """The few that lack a field, if the examples are all of the others and go on past one of them."""
    if given < MANY_EXAMPLES or not examples or not 0 < len(records) - given <= given / 3:
        return []
    lacking = [item for item in records if item.lacks_a_field and isinstance(item.scope, Element)]
    if len(records) - len(lacking) != given:
        return []
    return lacking if records.index(lacking[0]) < max(map(records.index, examples)) else []


def _key(scope: Any) -> object:
    return scope if isinstance(scope, Element) else id(scope)


def _mark(value: Any, kinds: Container[object]) -> float:
    """How far a value speaks for its scope being a record."""
    if value in (None, []):
        return 0.0
    return _ODD_VALUE if isinstance(value, Doubt) or _kind_of(value) not in kinds else 1.0


def _kind_of(value: Any) -> str | None:
    if value in (None, []):
        return None
    return "words" if isinstance(value, str) and shape_of(value) == "words" else "other"
