"""From new examples to a record or a list that reads them, changing no more than is needed."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ....runtime import Field, Record, Records, Row
from ....runtime.checks import Allow, Total
from ....runtime.document import Document
from ....runtime.readers import Choice, Number
from ....runtime.runner import Member
from ...ground import is_same
from ...values import scalars_of, spread
from ..fields import Case
from ..records import learn_record, learn_records, total_check, with_checks, with_exclusions
from .choice import InsufficientEvidence
from .examples import ExampleFinder, records_in
from .field_profile import column

Extractor = Record | Records

_FEW = 3
_MANY = 300


@dataclass(frozen=True, slots=True)
class Relearned:
    """The new extractor. It is proved unless there are `doubts`, each of which is a clause."""

    extractor: Extractor
    doubts: list[str]


def relearn(
    extractor: Extractor, old: Sequence[Document], new: Sequence[Document], last_good: Sequence[Row]
) -> Relearned:
    """An extractor that reads on the `new` pages what this one reads on the `old`. Raises `InsufficientEvidence`.

    Members that need no change stay the same objects.
    """
    pages = [Case(page, page.root) for page in new]
    finder = ExampleFinder(extractor, [Case(page, page.root) for page in old], last_good)
    examples = finder.examples(pages)
    samples = [replace(page, value=example) for page, example in zip(pages, examples, strict=True)]
    if isinstance(extractor, Record):
        record = Record(*extractor.exclusions, _members(extractor, samples))
        return Relearned(with_checks(record, new), finder.doubts)
    records = _records(extractor, samples)
    checks = [check for check in records.checks if not isinstance(check, Total)]
    totals = _totals(extractor, records, new[0])
    records = Records(records.locator, *checks, *totals, records.fields)
    return Relearned(with_checks(records, new, vouched=False), finder.doubts)


def _records(old: Records, samples: Sequence[Case]) -> Records:
    """A list that gives just the samples' rows: by the old locator if that will do, else by a new one."""
    rows: list[Row] = [row for sample in samples for row in sample.items]
    if cases := _paired(old, samples, rows):
        with suppress(InsufficientEvidence):
            if _gives(records := Records(old.locator, *old.checks, _members(old, cases)), samples):
                return records
    allowed = [check for check in old.checks if isinstance(check, Allow)]
    attempts = [samples]
    if len(rows) > _MANY:  # A few records nearly always teach the same rule, and much sooner.
        attempts.insert(0, [replace(sample, value=spread(sample.items, _FEW)) for sample in samples])
    for examples in attempts:
        if not (learned := learn_records(examples, _choices(old))):
            continue
        new = Records(learned.extractor.locator, *allowed, learned.extractor.fields)
        new = with_exclusions(new, [sample.page for sample in samples if not sample.is_record])
        if _gives(new, samples) and (cases := _paired(new, samples, rows)):
            return Records(new.locator, *new.checks, _members(old, cases, new))
    raise InsufficientEvidence("no rule was found that gives just the records")


def _paired(records: Records, samples: Sequence[Case], rows: list[Row]) -> list[Case] | None:
    """The list's scopes, each with its row, if it finds as many."""
    cases = records_in(records, samples)
    if len(cases) != len(rows):
        cases = [case for case in cases if records.found_in(records.rows(case.page, [case.scope])[0])]
    if len(cases) != len(rows):
        return None
    return [replace(case, value=row) for case, row in zip(cases, rows, strict=True)]


def _gives(member: Member, cases: Sequence[Case]) -> bool:
    """Whether it reads each case's value. Of a list's records, only the fields that it has are compared."""
    if isinstance(member, Field):
        pairs = zip(cases, column(member, cases), strict=True)
        return all(is_same(case.value, value, case.page) for case, value in pairs)
    for case in cases:
        found, wanted = member.column("", case.page, [case.scope])[0], case.value
        if isinstance(member, Records):
            wanted = [{name: row[name] for name in member.fields} for row in wanted]
        if len(found) != len(wanted) or not is_same(wanted, found, case.page):
            return False
    return True


def _members(old: Extractor, cases: Sequence[Case], learned: Records | None = None) -> dict[str, Member]:
    """The old members, with those relearned that do not give the cases' values. `learned` may have them already."""
    members: dict[str, Member] = {}
    for name, member in old.fields.items():
        own = [replace(case, value=case.value[name]) for case in cases]
        if _gives(member, own) and (not isinstance(member, Field) or _is_intact(member, own)):
            members[name] = member
        elif isinstance(member, Record):
            members[name] = Record(_members(member, own))
        elif isinstance(member, Records):
            members[name] = _records(member, own)
        else:
            field = learned.fields.get(name) if learned else None
            if field is None:
                examples = [replace(case, value={name: case.value}) for case in own]
                field = learn_record(examples, _choices(old)).extractor.fields.get(name)
            members[name] = _in_place_of(member, field, own) if isinstance(field, Field) else member
            if not _gives(members[name], own):
                raise InsufficientEvidence(f"no rule was found that gives {name}")
    return members


def _is_intact(field: Field, cases: Sequence[Case]) -> bool:
    """Whether every witness still finds something, or there is nothing to find."""
    return not any(case.items for case in cases) or all(
        any(locator.find(case.page, case.scope) for case in cases) for locator in field.locators
    )


def _in_place_of(old: Field, new: Field, cases: Sequence[Case]) -> Field:
    """The new field, as optional as the old one so that the schema holds, and with no locator that spells a value."""
    if isinstance(new.read, Number) and (
        signs := {*new.read.positive} - {*getattr(old.read, "positive", ())}
    ):
        raise InsufficientEvidence(f"no remembered value says what the sign {min(signs)} means")
    values = [value for case in cases for _, value in scalars_of(case.value)]
    spelled = {repr(value) for value in values if isinstance(value, str) and len(value) > 3}
    field = copy.copy(new)
    field.locators = tuple(
        locator
        for locator in new.locators
        if locator in old.locators or not any(value in repr(locator) for value in spelled)
    )
    field.optional, field.rare = old.optional, old.rare
    field.blank = tuple(dict.fromkeys([*old.blank, *new.blank]))
    return field if field.locators and column(field, cases) == column(new, cases) else old


def _choices(extractor: Extractor) -> dict[str, list[Any]]:
    """The values that each field of fixed choices may take."""
    readers = {name: field.read for name, field in extractor.fields.items() if isinstance(field, Field)}
    return {
        name: list(reader.meanings.values()) for name, reader in readers.items() if isinstance(reader, Choice)
    }


def _totals(old: Records, new: Records, page: Document) -> list[Total]:
    """The check on the list's stated total, if it had one: the old one while that still finds a figure."""
    totals = [check for check in old.checks if isinstance(check, Total)]
    if not totals or totals[0].claimed(page) is not None:
        return totals
    return [total] if (total := total_check(new, page, None)) else []
