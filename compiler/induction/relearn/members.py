"""Rewriting an extractor's members so that they give new examples, changing no more than is needed."""

import copy
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ....runtime import Field, Record, Records, Row
from ....runtime.checks import Allow
from ....runtime.document import Element, text_of
from ....runtime.extract import Absent, Doubt, is_value
from ....runtime.locators import Either, ElementLocator
from ....runtime.runner import Member
from ...ground import is_same
from ...values import spread
from ..features import F
from ..fields import UNKNOWN, Case, Chosen, Hint, choose_field
from ..records import learn_records, with_exclusions
from .choice import InsufficientEvidence
from .examples import records_in
from .field_profile import choices_in, column, elements_of

Extractor = Record | Records

_FEW = 3
_MANY = 300
_EARLIER = 12
_SAMPLE = 40
_ROUNDS = 3


class Rewriter:
    """A case's value is what is to be read there. A row that lacks a field's name leaves that open.

    `located` has a field for each old one whose values are too weak to be searched for, and `gone` those that a
    person says have left the site. `doubts` say which new members a person should look at.
    """

    def __init__(
        self, located: Mapping[Field, Field], gone: Sequence[Field], reviewed: Records | None = None
    ) -> None:
        self._located, self._gone, self._reviewed = located, gone, reviewed
        self.doubts: list[str] = []

    def records(self, old: Records, samples: Sequence[Case], alike: Sequence[Case]) -> Records:
        """A list that gives just the samples' rows: by the old locator or a reviewed one, else by a new one."""
        rows: list[Row] = [row for sample in samples for row in sample.items]
        for known in filter(None, [old, self._reviewed]):
            if cases := _paired(known, samples, rows):
                with suppress(InsufficientEvidence):
                    members = self.members(old, cases, records_in(old, alike) if known is old else ())
                    if _gives(new := Records(known.locator, *known.checks, members), samples):
                        return new
            self.doubts.clear()
        allowed = [check for check in old.checks if isinstance(check, Allow)]
        attempts = [samples]
        if len(rows) > _MANY:  # A few records nearly always teach the same rule, and much sooner.
            attempts.insert(0, [replace(sample, value=spread(sample.items, _FEW)) for sample in samples])
        for examples in attempts:
            if not (learned := learn_records(examples, choices_of(old))):
                continue
            new = Records(learned.extractor.locator, *allowed, learned.extractor.fields)
            new = with_exclusions(new, [sample.page for sample in samples if not sample.is_record])
            if _gives(new, samples) and (cases := _paired(new, samples, rows)):
                return Records(new.locator, *new.checks, self.members(old, cases, (), new))
        raise InsufficientEvidence("no rule was found that gives just the records")

    def members(
        self, old: Extractor, cases: Sequence[Case], alike: Sequence[Case], learned: Records | None = None
    ) -> dict[str, Member]:
        """The old members, with those relearned that do not give the cases' values. `learned` may have them already.

        `alike` are scopes of saved pages in the same layout, whose values a new member should give too.
        """
        members: dict[str, Member] = {}
        for name, member in old.fields.items():
            own = [case.with_value(case.value.get(name, UNKNOWN)) for case in cases]
            if isinstance(member, Field):
                members[name] = self._field(name, member, own, alike, learned and learned.fields.get(name))
            elif _gives(member, own):
                members[name] = member
            elif isinstance(member, Record):
                members[name] = Record(self.members(member, own, alike))
            else:
                members[name] = self.records(member, own, alike)
        return members

    def _field(
        self, name: str, old: Field, cases: list[Case], alike: Sequence[Case], learned: object
    ) -> Field:
        if old in self._gone:
            field = copy.copy(old)
            field.rare = True
            return field
        if _gives(old, cases) and is_intact(old, cases):
            return old
        earlier = _read_before(old, alike)
        ready = [each for each in (self._located.get(old), learned) if isinstance(each, Field)]
        new = next((each for each in ready if _gives(each, cases)), None)
        if new is None and (chosen := _chosen(name, old, cases)):
            new = chosen.field
        field = _in_place_of(old, new, cases) if new else old
        if not _gives(field, earlier) or not _gives(field, cases):
            field = _for_both(name, old, field, cases, earlier) or field
        if not _gives(field, cases):
            raise InsufficientEvidence(f"no rule was found that gives {name}", fields=[name])
        if field is not old:
            doubts = _doubt_about_position(name, field, cases), _misread(name, field, earlier)
            self.doubts += filter(None, [*doubts, _run_together(name, old, cases)])
        return field


def _chosen(name: str, old: Field, cases: list[Case]) -> Chosen | None:
    """A new field for the cases. Of many, it is learned from some, and again with those that then come out wrong."""
    if len(cases) > _MANY:
        empty = [case for case in cases if case.value is None]
        some = spread([case for case in cases if case.items], _SAMPLE) + spread(empty, _EARLIER)
        for _ in range(_ROUNDS):
            if (chosen := choose_field(name, some, choices_in(old))) is None:
                break
            if not (wrong := _misread_cases(chosen.field, cases)):
                return chosen
            some += spread(wrong, _EARLIER)
    return choose_field(name, cases, choices_in(old))


def _read_before(field: Field, scopes: Sequence[Case]) -> list[Case]:
    """A few of these scopes, each with the value that the field clearly has there."""
    pairs = zip(scopes, column(field, scopes), strict=True)
    clear = [(case, value) for case, value in pairs if is_value(value)]
    return [case.with_value(value) for case, value in spread(clear, _EARLIER)]


def _for_both(name: str, old: Field, new: Field, cases: list[Case], earlier: list[Case]) -> Field | None:
    """A field that gives the earlier values too: the new one and the old by turns, or else one learned from both."""
    if not earlier:
        return None
    both = [*cases, *earlier]
    by_turns = copy.copy(new)
    first, second = new.locators[0], old.locators[0]
    if first != second and first.read == second.read and not second.selects_by_position:
        either = Either(replace(first, read=None), replace(second, read=None))
        by_turns.locators = (replace(either, read=first.read), *new.locators[1:])
    if new is not old and _gives(by_turns, both):
        return by_turns
    chosen = _chosen(name, old, both)
    if chosen is None or F.position in chosen.features or (new.shown and not chosen.field.shown):
        return None
    return field if _gives(field := _in_place_of(old, chosen.field, both), both) else None


def _misread(name: str, field: Field, earlier: list[Case]) -> str | None:
    """That the new field gives another value on a saved page of the same layout."""
    for case, value in zip(earlier, column(field, earlier), strict=True):
        if not isinstance(value, Doubt | None) and not is_same(case.value, value, case.page):
            return f"on a saved page, the new {name} would be {value!r:.60} where it was {case.value!r:.60}"
    return None


def _run_together(name: str, old: Field, cases: list[Case]) -> str | None:
    """That a text is the several values which the old field finds, with nothing to part them."""
    for case in cases:
        if isinstance(case.value, str) and old.shown:
            texts = list(map(str, old.shown.find(case.page, case.scope)))
            if len(texts) > 1 and "".join(case.value.split()) == "".join(" ".join(texts).split()):
                return f"{name} would be {case.value!r:.60}, which runs {len(texts)} values together"
    return None


def _doubt_about_position(name: str, field: Field, cases: list[Case]) -> str | None:
    """That the field counts its way to one of several like values, although each has words of its own beside it."""
    shown = [each for each in field.locators if isinstance(each, ElementLocator)]
    if not shown or not all(each.selects_by_position for each in shown):
        return None
    captions = {
        _caption(element, case) for case in cases[:_EARLIER] for element in elements_of(shown[0], [case])
    }
    if len(captions) == 1 and (caption := captions.pop()):
        return f"{name} goes by its position, although the words {caption!r:.60} tell it from its like"
    return None


def _caption(element: Element, case: Case) -> str:
    """The other words of the nearest part around the element that has a sibling built like it, with other words."""
    for part in (element, *element.ancestors):
        if not isinstance(part, Element) or part == case.scope or part.parent is None:
            break
        twins = [
            each
            for each in part.parent.children
            if isinstance(each, Element) and _build(each) == _build(part)
        ]
        if len(twins) > 1:
            words = _words_in(text_of(part).replace(text_of(element), ""))
            return words if sum(words in _words_in(text_of(each)) for each in twins) == 1 else ""
    return ""


def _words_in(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text))


def _build(element: Element) -> list[str]:
    return [element.tag, *(child.tag for child in element.children if isinstance(child, Element))]


def _paired(records: Records, samples: Sequence[Case], rows: list[Row]) -> list[Case] | None:
    """The list's scopes, each with its row, if it finds as many."""
    cases = records_in(records, samples)
    if len(cases) != len(rows):
        cases = [case for case in cases if records.found_in(records.rows(case.page, [case.scope])[0])]
    if len(cases) != len(rows):
        return None
    return [case.with_value(row) for case, row in zip(cases, rows, strict=True)]


def _gives(member: Member, cases: Sequence[Case]) -> bool:
    """Whether it reads each case's value. Of a record, only the fields that both have are compared."""
    cases = [case for case in cases if case.value is not UNKNOWN]
    if isinstance(member, Field):
        if len(cases) > _MANY and _misread_cases(member, spread(cases, _EARLIER)):  # A wrong one shows soon.
            return False
        return not _misread_cases(member, cases)
    if isinstance(member, Record):
        return all(
            _gives(inner, [replace(case, value=case.fields.get(name, UNKNOWN)) for case in cases])
            for name, inner in member.fields.items()
        )
    for case in cases:
        rows = member.column("", case.page, [case.scope])[0]
        if len(rows) != len(case.items):
            return False
        for row, wanted in zip(rows, case.items, strict=True):
            names = wanted.keys() & row.keys()
            read = {name: None if isinstance(row[name], Absent) else row[name] for name in names}
            if not is_same({name: wanted[name] for name in names}, read, case.page):
                return False
    return True


def _misread_cases(field: Field, cases: Sequence[Case]) -> list[Case]:
    """Those with a value that the field does not give."""
    known = [case for case in cases if case.value is not UNKNOWN]
    values = (None if isinstance(value, Absent) else value for value in column(field, known))
    return [
        case for case, value in zip(known, values, strict=True) if not is_same(case.value, value, case.page)
    ]


def is_intact(field: Field, cases: Sequence[Case]) -> bool:
    """Whether every witness still finds something, or there is nothing to find."""
    return all(case.value is None for case in cases) or all(
        any(locator.find(case.page, case.scope) for case in cases) for locator in field.locators
    )


def _in_place_of(old: Field, new: Field, cases: Sequence[Case]) -> Field:
    """The new field, as optional as the old one so that the schema holds, and with no locator that spells a value."""
    spelled = {repr(item) for case in cases for item in case.items if isinstance(item, str) and len(item) > 3}
    field = copy.copy(new)
    field.locators = tuple(
        locator
        for locator in new.locators
        if locator in old.locators or not any(map(repr(locator).__contains__, spelled))
    )
    field.optional, field.rare = old.optional, old.rare
    field.blank = tuple(dict.fromkeys([*old.blank, *new.blank]))
    if (field.locators, field.blank) == (new.locators, new.blank):
        return field
    return field if field.locators and column(field, cases) == column(new, cases) else old


def choices_of(extractor: Extractor) -> dict[str, Hint]:
    """The values that each field of fixed choices may take."""
    fields = {name: field for name, field in extractor.fields.items() if isinstance(field, Field)}
    return {name: Hint(choices) for name, field in fields.items() if (choices := choices_in(field))}
