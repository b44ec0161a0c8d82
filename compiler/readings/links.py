"""Following each record's link: which link it is, and what is read there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ...runtime.extract import Field
from ...runtime.locators import Filled, OnPage
from ...runtime.runner import Member, Record, Records, Row
from ..ground import pairing
from ..induction.fields import Hint, Pointed
from ..induction.records import Choices, Learned, Unread, learn_pages, with_checks
from ..navigation import detail_link, earlier_pages, link_beside
from ..needs import Context, Declined, Doubt
from ..plan import Follow, Reading
from ..selection import steps_beyond
from ..slice import Part, is_on
from ..trace import Steps
from ..values import is_records, rows_of, scalars_of
from .flat_examples import FLAT, are_listed, grouped
from .linked_pages import Linking, linked_pages, page_case
from .lists import Draft, Examples, drafted, finished, link_name
from .messages import note_gaps
from .questions import ask, replies


@dataclass(frozen=True, slots=True)
class Wanted:
    """What holds for a reading and all that its links lead to: the allowed values, and the steps still to come."""

    choices: Choices
    steps: Steps = field(default_factory=Steps)

    def hint(self, name: str) -> Hint:
        return self.choices.get(name, Hint())


def list_reading(
    context: Context,
    examples: Examples,
    wanted: Wanted,
    *,
    own_pages: Sequence[int] = (),
    more: Sequence[int] = (),
) -> Reading:
    """The reading of a list, and of what its examples have from the pages that its records link to.

    `own_pages` has each row's own page, if an agent read the rows from there. `more` are first pages of other lists
    of this kind.
    """
    if own_pages or not (nested := grouped(context, examples)):
        return _list_reading(context, examples, wanted, own_pages, more, into=context)
    try:
        return _list_reading(context.apart(), nested, wanted, own_pages, more, into=context)
    except Declined:
        with suppress(Declined):  # The rows may be records that only look the same in the list.
            return _list_reading(context, examples, wanted, own_pages, more, into=context)
        raise


def _list_reading(
    context: Context, examples: Examples, wanted: Wanted, own_pages: Sequence[int], more: Sequence[int],
    into: Context,
) -> Reading:  # fmt: skip
    draft = drafted(context, examples, wanted.choices, own_pages, more)
    follow = None
    if context.trace.task.max_pages != 1 or own_pages:
        draft, follow = _with_follow(context, draft, wanted)
        if follow is None and (linked := _with_a_link(context, draft)):
            wider = replace(drafted(context, linked, wanted.choices, own_pages, more), link=draft.link)
            wider, follow = _with_follow(context, wider, wanted)
            draft = wider if follow else draft
    reading = finished(context, draft, follow)
    into.take_in(context)
    return reading


def _with_follow(context: Context, draft: Draft, wanted: Wanted) -> tuple[Draft, Follow | None]:
    """The draft with only the list's own fields and a link, if the others are on the pages that it leads to."""
    learned, records = draft.learned, draft.learned.extractor
    names = _names_elsewhere(records, draft.given, _pointed_elsewhere(context, draft, wanted.choices))
    if not names:
        return draft, None
    linking = Linking.of(context, records, draft.pages)
    given = _given_by_place(context, draft, linking, names)
    values = {place: {name: row[name] for name in names if name in row} for place, row in given.items()}
    if not values or not (found := _follow(context, records, linking, values, wanted, draft.link)):
        return draft, None
    fields, follow, unread = found
    unread = [each for each in unread if each.name not in records.fields]
    unread += [each for each in learned.unread if each.name.partition(".")[0] not in names]
    return replace(
        draft, learned=replace(learned, extractor=Records(records.locator, fields), unread=unread)
    ), follow


def _given_by_place(context: Context, draft: Draft, linking: Linking, elsewhere: list[str]) -> dict[int, Row]:
    own = [{name: row[name] for name in row if name not in elsewhere} for row in draft.given]
    places = pairing(own, linking.rows, context.trace.page(linking.first))
    return {place: row for place, row in zip(places, draft.given, strict=True) if place is not None}


def _with_a_link(context: Context, draft: Draft) -> Examples | None:
    """The examples with one record's link, if that lies outside what they show. It teaches the whole card."""
    records = draft.learned.extractor
    if not (names := _names_elsewhere(records, draft.given, set())):
        return None
    linking = Linking.of(context, records, draft.pages)
    for place, lead in _given_by_place(context, draft, linking, names).items():
        if values := {name: lead[name] for name in names if scalars_of(lead.get(name))}:
            link = link_beside(
                context, linking.cases[place], values, linking.others_than(place), linking.first
            )
            if link is None:
                return None
            return [
                (n, [row | {draft.link: link} if row is lead else row for row in rows])
                for n, rows in draft.examples
            ]
    return None


def _pointed_elsewhere(context: Context, draft: Draft, choices: Choices) -> set[str]:
    """The fields that a reviewer has pointed at on a linked page. The list may have their values by chance."""
    trace, own = context.trace, set(draft.pages)
    linked = {
        trace.page(n)
        for n, fetch in enumerate(trace.fetches)
        if fetch.parent in own and fetch.ok and n not in own
    }
    pins = ((name, hint.pinned) for name, hint in choices.items())
    return {name for name, pinned in pins if isinstance(pinned, Pointed) and pinned.page in linked}


def _names_elsewhere(records: Records, given: list[Row], pointed: set[str]) -> list[str]:
    """The fields that the list lacks, has once for all, or has only in pieces. Each record's page may have them."""
    names: list[str] = []
    for name in dict.fromkeys(name for row in given for name in row):
        member = records.fields.get(name)
        is_shared = isinstance(member, Field) and isinstance(member.locators[0], OnPage | Filled)
        if member is None or is_shared or name in pointed:
            names.append(name)
    return names


def _follow(
    context: Context,
    extractor: Record | Records,
    linking: Linking,
    values: dict[int, Row],
    wanted: Wanted,
    name: str,
) -> tuple[dict[str, Member], Follow, list[Unread]] | None:
    """The extractor's own fields with the link, the follow, and the fields that are nowhere.

    `values` has what some of the records' pages show, by the record's place. `name` is for a link that is no field.
    """
    lead = max(values, key=lambda place: len(scalars_of(values[place])))
    others, hint = linking.others_than(lead), wanted.hint(name)
    found = detail_link(context, linking.cases[lead], values[lead], others, linking.first, hint)
    if found is None:
        return None
    link, elsewhere = found[0], {name for row in values.values() for name in row}
    here = [name for name in extractor.fields if name not in elsewhere]
    pages = linked_pages(context, linking, *found, list(values), wanted.steps, here)
    known = {pages.numbers[place]: row for place, row in values.items() if row and place in pages.numbers}
    beyond = replace(wanted, steps=steps_beyond(wanted.steps, here))
    readings, unread = linked_readings(context, parts_of(known), list(pages.numbers.values()), beyond)
    if not readings:
        return None
    theirs = {name for each in readings for name in ([each.key] if each.key else each.field_names)} | {FLAT}
    fields = {name: member for name, member in extractor.fields.items() if name not in theirs}
    shown = _name_of_link(fields, link, linking)
    fields.setdefault(shown or name, link)
    follow = pages.follow(context, shown or name, readings, list(known))
    follow.hidden = [name] if shown in (None, name) else []
    return fields, follow, unread


def parts_of(known: Mapping[int, Row]) -> list[Part]:
    """A part for the pages' plain fields, and one for each of their lists."""
    keys = dict.fromkeys(name for row in known.values() for name, value in row.items() if is_records(value))
    plain = [(number, {n: v for n, v in row.items() if n not in keys}) for number, row in known.items()]
    parts = [Part(examples)] if (examples := [pair for pair in plain if pair[1]]) else []
    for key in keys:
        lists = [(number, row[key]) for number, row in known.items() if is_records(row.get(key))]
        parts.append(Part(lists, key=None if key == FLAT else key))
    return parts


def _name_of_link(fields: dict[str, Member], link: Field, linking: Linking) -> str | None:
    """The field that gives the same addresses as the link, if there is one."""
    page = linking.cases[0].page
    scopes = [case.scope for case in linking.cases if case.page is page]
    links = link.column("link", page, scopes)
    return next((name for name, field in fields.items() if field.column(name, page, scopes) == links), None)


def linked_readings(
    context: Context, parts: Sequence[Part], pages: Sequence[int], wanted: Wanted
) -> tuple[list[Reading], list[Unread]]:
    """A reading for each part, which is also learned on the other linked `pages`; and the fields that are on none."""
    readings, unread = list[Reading](), list[Unread]()
    for part in parts:
        if part.is_list:
            readings.append(_linked_list(context, part, pages, wanted))
            continue
        reading, missing = _linked_record(context, part, pages, wanted, may_be_a_list=len(parts) == 1)
        readings += [reading] if reading else []
        unread += missing
    return readings, unread


def _linked_list(context: Context, part: Part, pages: Sequence[int], wanted: Wanted) -> Reading:
    examples = [(number, rows_of(rows)) for number, rows in part.examples]
    own = replace(wanted, steps=steps_beyond(wanted.steps, (), key=part.key))
    reading = list_reading(context, examples, own, more=[number for number in pages if number != part.first])
    return replace(reading, key=part.key)


def _linked_record(
    context: Context, part: Part, pages: Sequence[int], wanted: Wanted, *, may_be_a_list: bool
) -> tuple[Reading | None, list[Unread]]:
    trace, known = context.trace, dict(part.examples)
    for number, reply in replies(
        context, part.first, {name for row in part.rows for name in row}, in_list=False
    ):
        known[number] = known.get(number, {}) | reply
    earlier = [n for n in earlier_pages(trace, part.first) if trace.fetches[n].parent is not None]
    unknown = [number for number in dict.fromkeys([*pages, *earlier]) if number not in known]
    labelled = [page_case(context, number, row) for number, row in known.items()]
    learned = learn_pages(labelled, [page_case(context, number) for number in unknown], wanted.choices)
    if may_be_a_list and (learned.picks_one or learned.unread) and _is_a_sample(context, part):
        return _linked_list(context, part, pages, wanted), []
    seen, fields, unread, follow = [*known, *unknown], learned.extractor.fields, learned.unread, None
    if found := _onward_from(context, learned, known, unknown, wanted):
        fields, follow, unread = found
    if not fields:
        return None, unread
    record = with_checks(Record(fields), list(map(trace.page, seen)))
    ask(context, record, learned.ambiguities, seen)
    note_gaps(context, [record.rows(page, [page.root])[0] for page in map(trace.page, seen)], part.rows)
    return Reading(record, follow=follow, seen=seen), unread


def _is_a_sample(context: Context, part: Part) -> bool:
    """Whether each page's example stands for a list there. Only an agent that gave examples is taken to mean that."""
    if not (count := are_listed(context, part)):
        return False
    trace, url = context.trace, context.trace.fetches[part.first].url
    is_sample = trace.task.author == "agent" and bool(trace.all(Steps))
    gives = "all of them" if is_sample else "one from each linked page"
    remedy = (
        "For the first only, nest them in a list and give its top."
        if is_sample
        else "For all, give two from one page."
    )
    context.doubts.append(
        Doubt(
            "guess",
            f"An example is one of {count} records on {url}. The skill gives {gives}.",
            remedy,
            part.first,
        )
    )
    return is_sample


def _onward_from(
    context: Context,
    learned: Learned[Record],
    known: Mapping[int, Row],
    others: Sequence[int],
    wanted: Wanted,
) -> tuple[dict[str, Member], Follow, list[Unread]] | None:
    """For a record whose other fields are on a page that the agent went on to: as `_follow`."""
    names = {each.name.partition(".")[0] for each in learned.unread} - learned.extractor.fields.keys()
    # What a page shows is not looked for beyond it, or pages that link to each other would be followed for ever.
    names -= {name for number, row in known.items() for name in row if _shows(context, number, row[name])}
    went_on = any(
        fetch.parent in known and fetch.ok for fetch in context.trace.fetches if fetch.source == "link"
    )
    if not names or not (went_on or context.trace.task.author == "agent"):
        return None
    linking = Linking.of(context, learned.extractor, [*known, *others])
    values = {place: {n: v for n, v in row.items() if n in names} for place, row in enumerate(known.values())}
    return _follow(context, learned.extractor, linking, values, wanted, link_name(list(known.values())))


def _shows(context: Context, number: int, value: Any) -> bool:
    return any(is_on(context.trace.page(number), scalar) for _, scalar in scalars_of(value))
