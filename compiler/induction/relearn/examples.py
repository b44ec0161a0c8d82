"""New examples for a record or a list: the values that the new pages hold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ....runtime import Field, Record, Records, Row
from ....runtime.document import (
    Element,
    Region,
    are_nested,
    is_header_row,
    items_of,
    normalise,
    objects_in,
    regions_of,
)
from ....runtime.extract import Doubt, is_value, is_whole
from ...values import spread
from ..features import NONE, Features
from ..fields import UNKNOWN, Case, are_weak
from ..ranker import rank
from ..records import find_lists, is_required
from .added_words import without_added_words
from .answers import answered_column, inner_answers, is_gone, places_of
from .assignment import Assignment
from .choice import InsufficientEvidence
from .field_profile import FieldProfile, column, key_of
from .gaps import fill_gaps
from .known_records import KnownRecords

_SAMPLE = 16
_RECOGNISED = 500


@dataclass
class _Found:
    """A row for each of some scopes, with the mean evidence for a field. The rest is as in `ExampleFinder`.

    `are_pieces`: most fields that stood in a record are read from outside these scopes.
    """

    rows: list[Row]
    are_pieces: bool = False
    features: Features = NONE
    doubts: list[str] = field(default_factory=list[str])
    located: dict[Field, Field] = field(default_factory=dict[Field, Field])


@dataclass(frozen=True)
class _List:
    """Records, each with its row as the value."""

    cases: list[Case]
    found: _Found
    is_minor: bool
    is_known: bool  # whether it has a last good record

    @property
    def features(self) -> Features:
        return self.found.features

    @cached_property
    def rows(self) -> set[str]:
        """Its rows, for comparing."""
        return {repr(list(map(key_of, case.fields.values()))) for case in self.cases}


def records_in(records: Records, samples: Sequence[Case]) -> list[Case]:
    """The scopes that a list reads in these samples."""
    return [
        Case(sample.page, scope) for sample in samples for scope in records.scopes(sample.page, sample.scope)
    ]


class ExampleFinder:
    """For one extractor, given the scopes that it used to read, the last good records and a person's answers.

    `doubts` say which of the examples that it has found are guesses. `located` has a new field for each old one
    whose values are so weak that a search for them would find other places too.
    """

    def __init__(
        self,
        extractor: Record | Records,
        old: Sequence[Case],
        last_good: Sequence[Row],
        answers: Sequence[Row],
    ) -> None:
        self._extractor = extractor
        if isinstance(extractor, Records):
            old = records_in(extractor, old)
        self._old = old
        self.doubts: list[str] = []
        self.located: dict[Field, Field] = {}
        self._answers = [own for row in answers if (own := {n: row[n] for n in row if n in extractor.fields})]
        rows = [row for row in last_good if row.keys() & extractor.fields.keys()]
        if not rows:
            read = (extractor.rows(case.page, [case.scope])[0] for case in old)
            rows = [row for row in read if not any(isinstance(value, Doubt) for value in row.values())]
        self._known = KnownRecords(rows)
        self._profiles: dict[str, FieldProfile] = {}
        self._nested: dict[str, ExampleFinder] = {}
        for name, member in extractor.fields.items():
            if isinstance(member, Field):
                self._profiles[name] = FieldProfile(name, member, old)
            else:
                inner = list(objects_in([row.get(name) for row in rows]))
                self._nested[name] = ExampleFinder(member, old, inner, inner_answers(answers, name))

    def examples(self, samples: Sequence[Case]) -> list[Any]:
        """For each sample its record, or its list of records. Raises `InsufficientEvidence`."""
        if isinstance(self._extractor, Record):
            found = self._rows(samples)
            examples: list[Any] = [
                {n: v for n, v in row.items() if not isinstance(v, Doubt)} for row in found.rows
            ]
        else:
            best = self._best_list(self._extractor, samples)
            found = best.found
            examples = [[case.value for case in best.cases if _is_in(case, sample)] for sample in samples]
        self.doubts, self.located = found.doubts, found.located
        return examples

    def _rows(self, cases: Sequence[Case], *, is_main: bool = False) -> _Found:
        """A row for each scope. A field's values are a person's answers, searched for, or a nested finder's."""
        answers = places_of(self._answers, list(self._profiles.values()), cases) if self._answers else {}
        columns: dict[str, list[Any]] = {}
        for name, profile in self._profiles.items():
            if any(name in row for row in self._answers):
                columns[name] = answered_column(profile, cases, answers)
        found = self._search(cases, columns, is_main=is_main, is_known=bool(answers))
        for name, finder in self._nested.items():
            columns[name] = finder.examples(cases)
            found.doubts += finder.doubts
            found.located |= finder.located
        found.rows = [dict.fromkeys(self._extractor.fields) for _ in cases]
        for name, values in columns.items():
            for row, value in zip(found.rows, values, strict=True):
                row[name] = value
        return found

    def _search(
        self, cases: Sequence[Case], columns: dict[str, list[Any]], *, is_main: bool, is_known: bool
    ) -> _Found:
        """Add a column for each field that has none. Gives the evidence for them, as yet with no rows."""
        searched = {name: profile for name, profile in self._profiles.items() if name not in columns}
        some: list[Case] = spread(list(cases), _SAMPLE)
        assignment = Assignment(searched, some, self._known)
        readings = assignment.readings(is_main=is_main, is_known=is_known)
        found = _Found([], doubts=list(assignment.doubts))
        moved_out = [
            name for name, each in readings.items() if each.is_outside and not searched[name].is_outside
        ]
        found.are_pieces = 2 * len(moved_out) > len(self._profiles)
        for name, reading in readings.items():
            profile = searched[name]
            # A reading's own values do not tell a doubt from an absence.
            has_all = len(some) == len(cases) and (None not in reading.values or not reading.candidates)
            columns[name] = list(reading.values) if has_all else reading.on(profile, cases)
            found.features += reading.features * (1 / len(self._profiles))
            if are_weak(columns[name]) and (located := reading.as_field(profile, some)):
                found.located[profile.field] = located
        if readings:
            found.doubts += self._complete([searched[name] for name in readings], cases, columns)
        return found

    def _complete(
        self, read: list[FieldProfile], cases: Sequence[Case], columns: dict[str, list[Any]]
    ) -> list[str]:
        """Fill the gaps in these fields' columns, and take the design's words out of them. Gives the doubts."""
        doubts: list[str] = []
        # Last good values are needed where there is a gap. For the rest, a sample tells as much as all.
        gaps = (at for values in columns.values() for at, value in enumerate(values) if not is_value(value))
        rows = {at: self._known.row_for(cases[at]) for at in {*gaps, *spread(range(len(cases)), _RECOGNISED)}}
        for profile in read:
            own = list(cases)
            for at, row in rows.items():
                own[at] = cases[at].with_value((row or {}).get(profile.name, UNKNOWN))
            doubts += fill_gaps(profile, list(self._profiles.values()), own, columns)
            _drop_other_fields_items(
                profile, [p for p in self._profiles.values() if p.name in columns], columns
            )
            values = columns[profile.name]
            columns[profile.name], doubt = without_added_words(profile, own, values)
            if doubt and values != column(profile.field, cases):
                doubts.append(doubt)
        return doubts

    def _best_list(self, records: Records, samples: Sequence[Case]) -> _List:
        found, problems = self._lists(records, samples)
        found = [one for one in found if not one.found.are_pieces] or found
        whole = [
            one for one in found if not any(one is not other and one.rows < other.rows for other in found)
        ]
        ranking = rank(sorted(whole, key=lambda one: -len(one.cases)), _is_another_list)
        assert ranking is not None
        best = ranking.best
        if ranking.rivals:
            raise InsufficientEvidence("the page has two lists that could be the records")
        try:
            self._check_none_outside(samples, best)
        except InsufficientEvidence as outside:
            # A field that has left the records says more than that their pieces are no list.
            raise _furthest([each for each in problems if each.gone and each.found] or [outside]) from None
        if best.is_minor and not best.is_known:
            raise InsufficientEvidence("the only list that could be the records is a small part of the page")
        return best

    def _lists(
        self, records: Records, samples: Sequence[Case]
    ) -> tuple[list[_List], list[InsufficientEvidence]]:
        """The lists in which every field is found, of which there is at least one, and what the others lack."""
        found: list[_List] = []
        problems: list[InsufficientEvidence] = []
        for cases, is_main, is_minor in self._options(records, samples):
            cases = _without_headers(cases)
            if not cases or any(self._adds_nothing(cases, other) for other in found):
                continue
            try:
                found.append(self._list(records, cases, is_main, is_minor))
            except InsufficientEvidence as problem:
                problems.append(problem)
                if problem.found == len(records.fields) and self._are_the_records(records, samples, cases):
                    break  # A part of them would only hide what they lack.
        if not found:
            raise _furthest([*problems, InsufficientEvidence("the page has no list")])
        return found, problems

    def _options(self, records: Records, samples: Sequence[Case]) -> list[tuple[list[Case], bool, bool]]:
        """What may be the records, the old locator's first, each with whether it is the main or a minor list."""
        proposed = find_lists(samples, self._known.rows, self._old)
        before = _regions(self._old[0]) if self._old else frozenset[Region]()
        old = [case for case in records_in(records, samples) if _regions(case) <= before]
        options = [(one.cases, one.is_main, one.is_minor) for one in proposed]
        if not old or (are_nested(_scopes(old)) and not are_nested(_scopes(self._old))):
            return options
        same = [option for option in options if _scopes(option[0]) == _scopes(old)]
        return (same[:1] or [(old, False, False)]) + [option for option in options if option not in same]

    def _are_the_records(self, records: Records, samples: Sequence[Case], cases: list[Case]) -> bool:
        """Whether one is a known record, or the old locator finds just these and the old fields read several."""
        if self._has_known(cases):
            return True
        if _scopes(cases) != _scopes(records_in(records, samples)):
            return False
        rows = (records.rows(case.page, [case.scope])[0] for case in spread(cases, _SAMPLE))
        return sum(is_whole(row.values()) for row in rows) > 2

    def _has_known(self, cases: list[Case]) -> bool:
        return any(self._known.row_for(case) for case in spread(cases, 200))

    def _adds_nothing(self, cases: list[Case], to: _List) -> bool:
        """Whether these are pieces or groups of records that were found already, or no match for a known list."""
        records = _scopes(to.cases)
        are_inside = all(records.intersection(_lineage(case)) for case in cases)
        if are_inside and len(to.cases) >= max(2, len(cases)):
            return True
        if to.is_known and not self._has_known(cases):
            return True
        if 2 * len(cases) > len(to.cases):
            return False
        around = {each for case in to.cases for each in _lineage(case)}
        return not around.isdisjoint(_scopes(cases)) or to.is_known

    def _list(self, records: Records, cases: list[Case], is_main: bool, is_minor: bool) -> _List:
        found = self._rows(cases, is_main=is_main)
        whole = _whole_records(
            records, cases, found.rows, [n for n in records.fields if is_gone(n, self._answers)]
        )
        if not whole:
            raise InsufficientEvidence("the page has no list with all of the fields")
        if len(whole) == 1 < len(self._old) and not self._has_known(whole):
            found.doubts.append("the list has become one record, which is none of the remembered ones")
        self._check_no_header(whole)
        return _List(whole, found, is_minor, bool(self._answers) or self._has_known(whole))

    def _check_no_header(self, records: list[Case]) -> None:
        """Raise if the first record has words where the others have figures, and is not a known one."""
        for name, profile in self._profiles.items():
            figures = (any(map(str.isdigit, str(case.value.get(name) or 0))) for case in records)
            if (
                profile.shape.is_figure
                and not next(figures)
                and any(figures)
                and not self._has_known(records[:1])
            ):
                raise InsufficientEvidence(
                    f"the first record may be a header, as its {name} has no figure", len(self._profiles)
                )

    def _check_none_outside(self, samples: Sequence[Case], best: _List) -> None:
        """Raise if the page shows a known record outside the list, which means that the list was split up."""
        names = set[str]()
        for name in self._known.names[:1]:
            names = {normalise(str(row.get(name))) for row in self._known.rows}
            for case in best.cases:  # Most are read in their own records, which spares a search for them.
                read = normalise(str(case.value.get(name)))
                if not isinstance(case.scope, Element) or read in normalise(case.scope.text):
                    names.discard(read)
        for sample in samples if names else ():
            outside = self._known.identities_in(sample) & names
            for case in best.cases if outside else ():
                outside -= self._known.identities_in(case)
            if outside:
                raise InsufficientEvidence(f"the record {min(outside)!r:.60} stands outside the list")


def _furthest(problems: Sequence[InsufficientEvidence]) -> InsufficientEvidence:
    """That of the attempt which found most fields. A part of the records lacks more of them altogether."""
    best = max(problems, key=lambda problem: problem.found)
    alike = (each for each in problems if each.found == best.found and bool(each.gone) == bool(best.gone))
    return min(alike, key=lambda problem: len(problem.gone))


def _drop_other_fields_items(
    profile: FieldProfile, read: list[FieldProfile], columns: dict[str, list[Any]]
) -> None:
    """Take another field's values out of a list that has come to hold them all, as tags may a post's categories."""
    for other in read:
        if (
            other is profile
            or not profile.field.many
            or any(value in profile.values for value in other.values)
        ):
            continue
        pairs = [
            (place, items_of(own), items_of(theirs))
            for place, (own, theirs) in enumerate(
                zip(columns[profile.name], columns[other.name], strict=True)
            )
            if not isinstance(own, Doubt) and not isinstance(theirs, Doubt | None)
        ]
        has_them = all(item in own for _, own, theirs in pairs for item in theirs)
        if has_them and any(len(own) > len(theirs) for _, own, theirs in pairs):
            for place, own, theirs in pairs:
                columns[profile.name][place] = [item for item in own if item not in theirs] or None


def _whole_records(records: Records, cases: list[Case], rows: list[Row], gone: list[str]) -> list[Case]:
    """The cases that have most of the fields, each with its row, in which a value that was not read is left open.

    Raises if many of them lack a field that all had, other than those that are `gone`.
    """
    required = {name for name, member in records.fields.items() if is_required(member)}.difference(gone)
    whole: list[Case] = []
    lacking = Counter[str]()
    for case, row in zip(cases, rows, strict=True):
        clear = {name: value for name, value in row.items() if not isinstance(value, Doubt | None)}
        own = clear.keys() & records.own_fields
        if own and (clear.keys() >= required or (len(own) > 1 and 2 * len(clear) >= len(row))):
            absent = [name for name, value in row.items() if value is None and name not in required]
            whole.append(case.with_value(dict.fromkeys(absent) | clear))
            lacking.update(required - clear.keys())
    for name, count in lacking.most_common(1):
        if 2 * count > len(whole):
            raise InsufficientEvidence(f"most records lack {name}", len(records.fields), [name])
    return whole


def _regions(case: Case) -> frozenset[Region]:
    return regions_of(case.page, case.scope) if isinstance(case.scope, Element) else frozenset()


def _without_headers(cases: list[Case]) -> list[Case]:
    if not cases or not isinstance(record := cases[len(cases) // 2].scope, Element):
        return cases
    return [case for case in cases if not is_header_row(case.page, case.scope, record)]


def _is_another_list(best: _List, other: _List) -> bool:
    return best.rows.isdisjoint(other.rows) and 2 * len(other.cases) > len(best.cases)


def _lineage(case: Case) -> list[object]:
    """The scope, and the elements that it stands in. A JSON object goes by its id."""
    if not isinstance(case.scope, Element):
        return [id(case.scope)]
    place = case.page.place_of(case.scope)
    return [place, *place.ancestors]


def _scopes(cases: Sequence[Case]) -> set[object]:
    return {_lineage(case)[0] for case in cases}


def _is_in(case: Case, sample: Case) -> bool:
    if case.page is not sample.page or not sample.is_record:
        return case.page is sample.page
    return _lineage(sample)[0] in _lineage(case) or any(row is case.scope for row in objects_in(sample.scope))
