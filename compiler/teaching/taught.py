"""What has been taught so far: the examples for the compiler, and what reads them meanwhile."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ...runtime.extract import Field, Row
from ...runtime.outcome import Usage
from ...runtime.runner import Member, Record, Records
from ..induction.fields import Case
from ..induction.records import learn_record, learn_records
from ..plan import Plan
from ..proposals import Proposal, lesson_for
from ..trace import Example, NoValue, Pin
from ..values import rows_of

_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """One record on page number `fetch`. A person has `told` some of its values; the others were only read there."""

    fetch: int
    values: Row
    told: frozenset[str] = frozenset()

    def telling(self, name: str, value: Any) -> "Known":
        return Known(self.fetch, self.values | {name: value}, self.told | {name})

    def without(self, *names: str) -> "Known":
        return Known(self.fetch, _less(self.values, names), self.told - set(names))


@dataclass(frozen=True, slots=True, eq=False)
class Taught:
    """A list that begins on page number `first`, or that page's one record.

    `extractor` is None until there is a field. `details` are read on the page that each record's `link` leads to.
    `proposed` are the fields that nobody has touched, and `left_out` says why others are not among them.
    """

    first: int
    is_list: bool
    extractor: Record | Records | None = None
    known: tuple[Known, ...] = ()
    pins: Mapping[str, Pin] = field(default_factory=dict[str, Pin])
    no_values: tuple[NoValue, ...] = ()
    link: Field | None = None
    details: Record | None = None
    proposed: frozenset[str] = frozenset()
    left_out: Mapping[str, str] = field(default_factory=dict[str, str])

    @property
    def own_fields(self) -> dict[str, Field]:
        return _plain(self.extractor)

    @property
    def detail_fields(self) -> dict[str, Field]:
        return _plain(self.details)

    @property
    def fields(self) -> dict[str, Field]:
        return self.own_fields | self.detail_fields

    def field_named(self, name: str) -> Field:
        """Raises `Usage`."""
        if name not in self.fields:
            raise Usage(
                f"There is no field called {name!r:.80}. There are: {', '.join(self.fields) or 'none'}."
            )
        return self.fields[name]

    def check_free(self, name: str) -> None:
        """Raises `Usage` unless a field may get this name."""
        if (
            not name
            or name != name.strip()
            or "." in name
            or len(name) > _LONGEST_NAME
            or not name.isprintable()
        ):
            raise Usage(f"A field's name has 1 to {_LONGEST_NAME} characters, and no dot.")
        if name in self.fields:
            raise Usage(f"There is a field called {name} already.")

    def events(self) -> Iterator[Example | Pin | NoValue]:
        """What the compiler learns from. The first example's order of fields is that of the data."""
        by_page: dict[int, list[Row]] = {self.first: []}
        for known in self.known:
            if row := {name: known.values[name] for name in self.fields if name in known.values}:
                by_page.setdefault(known.fetch, []).append(row)
        for number, rows in by_page.items():
            if rows:
                rows.sort(key=len, reverse=True)
                yield Example(fetch=number, expected=rows if self.is_list else rows[0])
        yield from self.pins.values()
        yield from self.no_values

    def with_fields(self, own: Mapping[str, Member], details: Mapping[str, Member]) -> Self:
        """The same records, read by these fields."""
        extractor = None
        if own and isinstance(self.extractor, Records):
            extractor = Records(self.extractor.locator, *self.extractor.exclusions, own)
        elif own:
            extractor = Record(*(self.extractor.exclusions if self.extractor else ()), own)
        passed_over = self.details.exclusions if self.details else ()
        return replace(self, extractor=extractor, details=Record(*passed_over, details) if details else None)

    def without(self, names: Collection[str]) -> "Taught":
        """Raises `Usage`."""
        for name in names:
            self.field_named(name)
        own, details = _less(self.own_fields, names), _less(self.detail_fields, names)
        if details and not own:
            raise Usage("Keep one field of the list itself, by which its records are known.")
        if not own:
            return Taught(self.first, self.is_list)
        known = (each.without(*names) for each in self.known)
        return replace(
            self.with_fields(own, details), pins=_less(self.pins, names), proposed=self.proposed - set(names),
            no_values=tuple(sign for sign in self.no_values if sign.field not in names),
            known=tuple(each for each in known if any(each.values.get(name) is not None for name in own)),
        )  # fmt: skip

    def renamed(self, old: str, new: str) -> Self:
        """Raises `Usage`."""
        self.field_named(old)
        self.check_free(new)

        def by_new_name(by_name: Mapping[str, Any]) -> dict[str, Any]:
            return {new if name == old else name: each for name, each in by_name.items()}

        known = tuple(
            Known(each.fetch, by_new_name(each.values), frozenset(by_new_name(dict.fromkeys(each.told))))
            for each in self.known
        )
        pins = {name: pin.model_copy(update={"field": name}) for name, pin in by_new_name(self.pins).items()}
        fields = self.with_fields(by_new_name(self.own_fields), by_new_name(self.detail_fields))
        signs = (
            each.model_copy(update={"field": new}) if each.field == old else each for each in self.no_values
        )
        return replace(fields, known=known, pins=pins, no_values=tuple(signs), proposed=self.proposed - {old})


def _plain(extractor: Record | Records | None) -> dict[str, Field]:
    members = extractor.fields if extractor else {}
    return {name: member for name, member in members.items() if isinstance(member, Field)}


def _less(by_name: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: each for name, each in by_name.items() if name not in names}


def from_proposal(proposal: Proposal, number: int) -> Taught:
    """The proposal for page number `number`, without the columns that no rule reads."""
    lesson, page, is_list = lesson_for(proposal), proposal.page, proposal.subject == "list"
    cases, nothing = [Case(page, page.root, lesson.expected)], Taught(number, is_list)
    if not lesson.names:
        return nothing
    learned = learn_records(cases, {}) if is_list else learn_record(cases, {})
    if not learned or not (fields := _plain(learned.extractor)):
        return nothing
    unread = {name: "no one rule reads it" for name in lesson.names if name not in fields}
    taught = replace(
        nothing, extractor=learned.extractor, proposed=frozenset(fields), left_out=lesson.left_out | unread,
        known=tuple(Known(number, _less(row, unread)) for row in rows_of(lesson.expected)),
    )  # fmt: skip
    return taught.with_fields({name: fields[name] for name in proposal.names if name in fields}, {})


def adopted(taught: Taught, plan: Plan) -> Taught | None:
    """The same, read as the compiled plan reads it. None if that reads other pages, such as a site's API."""
    reading = plan.readings[0]
    if taught.first not in reading.seen or isinstance(reading.extractor, Records) != taught.is_list:
        return None
    follow, own = reading.follow, _plain(reading.extractor)
    details = follow.readings[0].extractor if follow else None
    if isinstance(details, Records):
        return None
    theirs = _plain(details)
    same = replace(taught, extractor=reading.extractor, details=details)
    return replace(same, link=own[follow.link] if follow else taught.link).with_fields(
        {name: own[name] for name in taught.fields if name in reading.own_names},
        {name: theirs[name] for name in taught.fields if name in theirs},
    )
