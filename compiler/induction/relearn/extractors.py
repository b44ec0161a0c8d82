"""Relearning a record or a list: from the values that the new pages hold to the extractor that reads them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from ....runtime import Field, Record, Records, Row
from ....runtime.checks import Total, lost_sign
from ....runtime.document import Document, items_of
from ....runtime.extract import Doubt
from ....runtime.readers import Number
from ..fields import Case
from ..records import learn_records, total_check, with_checks
from .answers import inner_answers, is_gone
from .choice import InsufficientEvidence
from .examples import ExampleFinder, records_in
from .field_profile import FieldProfile, column
from .members import Extractor, Rewriter, choices_of, is_intact


@dataclass(frozen=True, slots=True)
class Pages:
    """The extractor read the `old` pages, and is to read the `new`. `alike` are saved ones in the new ones' layout."""

    old: Sequence[Document]
    new: Sequence[Document]
    alike: Sequence[Document] = ()


@dataclass(frozen=True, slots=True)
class Relearned:
    """The new extractor. It is proved unless there are `doubts`, each of which is a clause."""

    extractor: Extractor
    doubts: list[str]


@dataclass(frozen=True, slots=True)
class Reviewed:
    """A reviewed `extractor`, all that it reads on each new page, and the fields that are `gone` from there."""

    extractor: Extractor | None
    examples: Sequence[Any]
    gone: Collection[str] = ()


def relearn(
    extractor: Extractor, pages: Pages, last_good: Sequence[Row], answers: Sequence[Row] = ()
) -> Relearned:
    """An extractor that reads on the new pages what this one reads on the old. Raises `InsufficientEvidence`.

    `answers` are a person's word on some records of the new pages. Members that need no change stay the same objects.
    """
    if isinstance(extractor, Records) and extractor.positions:
        return _counted_as(extractor, relearn(_uncounted(extractor), pages, last_good, answers))
    samples = _whole(pages.new)
    finder = ExampleFinder(extractor, _whole(pages.old), last_good, answers)
    try:
        examples = finder.examples(samples)
    except InsufficientEvidence:
        if gone := _confirmed_gone(extractor, pages, last_good, answers):
            return relearn(extractor, pages, last_good, [*answers, dict.fromkeys(gone)])
        if not (examples := _list_with(extractor, samples, answers)):
            raise
    gone = _gone_fields(extractor, answers)
    relearned = _reading(extractor, pages, examples, Rewriter(finder.located, gone))
    if not answers:
        _refuse_new_signs(extractor, relearned.extractor, pages)
    return Relearned(relearned.extractor, finder.doubts + relearned.doubts)


def _confirmed_gone(
    extractor: Extractor, pages: Pages, last_good: Sequence[Row], answers: Sequence[Row]
) -> list[str]:
    """The fields that are answered with null for one record, and of which no record has a trace."""
    nulls = {name for row in answers for name in row if row[name] is None and not is_gone(name, answers)}
    if not nulls:
        return []
    others = [{name: value for name, value in row.items() if name not in nulls} for row in answers]
    try:
        ExampleFinder(extractor, _whole(pages.old), last_good, others).examples(_whole(pages.new))
    except InsufficientEvidence as without:
        return [name for name in without.gone if name in nulls]
    return []


def _uncounted(records: Records) -> Records:
    """The list without the fields that count its records, which no change of the page can break."""
    read = {name: member for name, member in records.fields.items() if name not in records.positions}
    return Records(records.locator, *records.checks, read)


def _counted_as(old: Records, relearned: Relearned) -> Relearned:
    new = cast("Records", relearned.extractor)
    return replace(relearned, extractor=Records(new.locator, *new.checks, old.fields | new.fields))


def _refuse_new_signs(old: Extractor, new: Extractor, pages: Pages) -> None:
    """Raises `InsufficientEvidence` if a figure is read as if it had not gained a sign or a scale."""

    def signs(extractor: Extractor, name: str, on: Sequence[Document]) -> set[str]:
        field = extractor.fields.get(name)
        if not isinstance(field, Field) or not isinstance(field.read, Number):
            return set()
        lost = (lost_sign(case.page, field, case.scope) for case in _scopes(extractor, on))
        return {*field.read.positive, *filter(None, lost)}

    for name in new.fields:
        if (found := signs(new, name, pages.new)) and (gained := found - signs(old, name, pages.old)):
            raise InsufficientEvidence(f"no remembered value says what {min(gained)!r} does to {name}")


def relearn_from(
    extractor: Extractor, pages: Pages, reviewed: Reviewed, broken: Collection[str]
) -> Relearned:
    """The same, given all that each new page holds. A field that works keeps its values, unless it is `broken`."""
    if isinstance(extractor, Records) and extractor.positions:
        return _counted_as(extractor, relearn_from(_uncounted(extractor), pages, reviewed, broken))
    is_list, examples, nulls = isinstance(extractor, Records), reviewed.examples, dict.fromkeys(reviewed.gone)
    rows = [[row | nulls for row in cast("list[Row]", items_of(example))] for example in examples]
    are_of_its_kind = {isinstance(example, list) for example in examples} == {is_list}
    if not (are_of_its_kind and all(row.keys() >= extractor.fields.keys() for some in rows for row in some)):
        raise InsufficientEvidence("the values that were given are for other fields")
    rows = [[{name: row[name] for name in extractor.fields} for row in some] for some in rows]
    old, new = _scopes(extractor, pages.old), _scopes(extractor, pages.new)
    flat = [row for some in rows for row in some]
    for name, field in extractor.fields.items():
        if (
            isinstance(field, Field)
            and name not in broken
            and len(new) == len(flat)
            and _works(name, field, old, new)
        ):
            for row, value in zip(flat, column(field, new), strict=True):
                row[name] = value
    theirs = reviewed.extractor.fields if reviewed.extractor else {}
    pairs = ((own, theirs.get(name)) for name, own in extractor.fields.items())
    located = {own: new for own, new in pairs if isinstance(own, Field) and isinstance(new, Field)}
    the_list = reviewed.extractor if isinstance(reviewed.extractor, Records) else None
    rewriter = Rewriter(located, _gone_fields(extractor, [nulls]), the_list)
    return _reading(extractor, pages, rows if is_list else [some[0] for some in rows], rewriter)


def _works(name: str, field: Field, old: list[Case], new: list[Case]) -> bool:
    """Whether the field reads clear values in the new scopes, which are like those in the old ones."""
    if not is_intact(field, new) or any(isinstance(value, Doubt) for value in column(field, new)):
        return False
    return FieldProfile(name, field, old).still_works(new)


def _whole(pages: Sequence[Document]) -> list[Case]:
    return [Case(page, page.root) for page in pages]


def _scopes(extractor: Extractor, pages: Sequence[Document]) -> list[Case]:
    return records_in(extractor, _whole(pages)) if isinstance(extractor, Records) else _whole(pages)


def _gone_fields(extractor: Extractor, answers: Sequence[Row]) -> list[Field]:
    gone: list[Field] = []
    for name, member in extractor.fields.items():
        if not isinstance(member, Field):
            gone += _gone_fields(member, inner_answers(answers, name))
        elif is_gone(name, answers):
            gone.append(member)
    return gone


def _list_with(extractor: Extractor, samples: list[Case], answers: Sequence[Row]) -> list[Any]:
    """Each page's records as `learn` finds them, if the answers have all fields; else nothing."""
    whole = [
        {name: row[name] for name in extractor.fields}
        for row in answers
        if row.keys() >= extractor.fields.keys()
    ]
    if not isinstance(extractor, Records) or not whole:
        return []
    first = max(
        samples, key=lambda sample: sum(sample.area.has(value) for value in whole[0].values() if value)
    )
    examples = [replace(each, value=whole) if each is first else each for each in samples]
    learned = learn_records(examples, choices_of(extractor))
    if learned is None or learned.unread:
        return []
    return [learned.extractor.unchecked(sample.page, sample.scope) for sample in samples]


def _reading(extractor: Extractor, pages: Pages, examples: Sequence[Any], rewriter: Rewriter) -> Relearned:
    """The extractor that gives each new page's example, with the checks that go with it."""
    samples = [
        replace(page, value=example) for page, example in zip(_whole(pages.new), examples, strict=True)
    ]
    if isinstance(extractor, Record):
        record = Record(*extractor.exclusions, rewriter.members(extractor, samples, _whole(pages.alike)))
        return Relearned(with_checks(record, pages.new), rewriter.doubts)
    records = rewriter.records(extractor, samples, _whole(pages.alike))
    checks = [check for check in records.checks if not isinstance(check, Total)]
    records = Records(records.locator, *checks, *_totals(extractor, records, pages.new[0]), records.fields)
    return Relearned(with_checks(records, pages.new, vouched=False), rewriter.doubts)


def _totals(old: Records, new: Records, page: Document) -> list[Total]:
    """The check on the list's stated total, if it had one: the old one while that still finds a figure."""
    totals = [check for check in old.checks if isinstance(check, Total)]
    if not totals or totals[0].claimed(page) is not None:
        return totals
    return [total] if (total := total_check(new, page, None)) else []
