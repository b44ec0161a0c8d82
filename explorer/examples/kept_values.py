"""Holding a skill that is learned again to the values that it gave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...compiler import Declined, Example, Skill, Trace
from ...compiler.ground import is_same
from ...compiler.induction.records import has_same_layout
from ...compiler.values import rows_of, spread
from ...compiler.verify import Change, changed_records
from ...runtime import Page, Record, Records
from ..recording import Recorder

_ROUNDS = 4
_HELD = 6  # records in each round


@dataclass(frozen=True, slots=True)
class Former:
    """A skill before it is added to. Its pages are the new trace's first, and its examples too: so many of each."""

    extractors: Sequence[Record | Records]
    pages: int
    examples: int


@dataclass(frozen=True, slots=True)
class _Found:
    change: Change
    page: int
    in_list: bool


def with_kept_values(recorder: Recorder, skill: Skill, former: Former, reviewed: str | None = None) -> Skill:
    """The skill, learned again until it changes no field but those that an added example corrects, or the `reviewed`.

    Raises `Declined` if no script gives both the former values and the examples.
    """
    trace = recorder.trace
    added = [row for example in trace.all(Example)[former.examples :] for row in rows_of(example.expected)]
    found = list(_changes(trace, skill, former))
    corrected = {name for each in found for name in _corrected(each, added, trace)}
    corrected.update([reviewed.partition(".")[0]] if reviewed else ())
    for _ in range(_ROUNDS):
        spoiled = [each for each in found if not corrected.issuperset(each.change.fields)]
        if not spoiled:
            skill.notes.extend(_notes(trace, found, added))
            return skill
        for each in spread(spoiled, _HELD):
            row = {name: value for name, value in each.change.before.items() if name not in corrected}
            trace.append(
                Example(fetch=each.page, expected=[row] if each.in_list else row, kept=True, reply=True)
            )
        try:
            skill = recorder.compile()
        except Declined:
            raise _refusal(trace, spoiled[0]) from None
        found = list(_changes(trace, skill, former))
    raise _refusal(trace, found[0])


def _changes(trace: Trace, skill: Skill, former: Former) -> Iterator[_Found]:
    """The changes on each page that the skill was learned on, if the former skill knew its layout."""
    known = [trace.page(number) for number in range(former.pages) if trace.fetches[number].ok]
    for new, numbers in skill.plan.extractors:
        pages = {n: trace.page(n) for n in numbers if any(has_same_layout(trace.page(n), k) for k in known)}
        if (old := _predecessor(new, former, list(pages.values()))) is None:
            continue
        for number, page in pages.items():
            for change in changed_records(old, new, page):
                # What the former skill never saw may be an advertisement, which this one leaves out.
                if change.after is not None or number < former.pages:
                    yield _Found(change, number, isinstance(new, Records))


def _predecessor(new: Record | Records, former: Former, pages: list[Page]) -> Record | Records | None:
    """Of the former extractors of this kind, the one that reads most of the same fields on these pages."""
    alike = [old for old in former.extractors if type(old) is type(new) and old.fields.keys() & new.fields]
    return max(alike, key=lambda old: _values_read(old, new, pages[:2]), default=None)


def _values_read(old: Record | Records, new: Record | Records, pages: list[Page]) -> int:
    rows = [row for page in pages for row in old.extract(page).rows]
    return sum(row.get(name) is not None for row in rows for name in new.fields)


def _corrected(found: _Found, added: list[dict[str, object]], trace: Trace) -> list[str]:
    """The changed fields that an added example for this very record asks for."""
    if (after := found.change.after) is None:
        return []
    asked: set[str] = set()
    for example in added:
        own = {name: value for name, value in example.items() if name in after}
        if is_same(own, after, trace.page(found.page)):
            asked.update(own)
    return [name for name in found.change.fields if name in asked]


def _notes(trace: Trace, found: list[_Found], added: list[dict[str, object]]) -> list[str]:
    others = [each for each in found if not _corrected(each, added, trace)]
    return [f"Your correction also changes {_in_words(trace, each)}." for each in others[:3]]


def _refusal(trace: Trace, found: _Found) -> Declined:
    return Declined(
        f"The skill is left as it was, as the example would change {_in_words(trace, found)}. "
        "If the skill had that record wrong, add it as an example too."
    )


def _in_words(trace: Trace, found: _Found) -> str:
    before, after, url = found.change.before, found.change.after, trace.page(found.page).url
    if after is None:
        return f"the list on {url}, which would lose {before!r:.120}"
    name = found.change.fields[0]
    return f"{name} from {before[name]!r:.60} to {after[name]!r:.60} in {before!r:.120} on {url}"
