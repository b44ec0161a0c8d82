"""From one part's examples to its reading: a record, a list, or one record that stands in a list."""

from dataclasses import replace
from typing import cast

from ...runtime.extract import is_whole
from ...runtime.identity import identifiers
from ...runtime.runner import Record, Records, Row
from ..ground import pairing
from ..induction.fields import UNKNOWN, Case
from ..induction.records import Choices, learn_record, learn_records, with_checks
from ..navigation import earlier_pages, siblings_of
from ..needs import Context, Doubt
from ..plan import Reading
from ..prompt import said_in, singles_out
from ..selection import infer_steps
from ..slice import Part, from_first_page, is_about
from ..trace import Condition, Fixed, Steps
from ..values import position_fields, rows_of, without_fields
from .links import Wanted, list_reading
from .messages import note_mixed_names, note_other_labels, refuse_unread
from .mixed_records import check_lone
from .positions import unprinted_positions, with_positions
from .questions import ask, replies


def reading_of(context: Context, part: Part, wanted: Wanted) -> Reading:
    """The reading that gives the part's examples. Raises a need, or `Declined`."""
    examples = [(number, rows_of(expected)) for number, expected in part.examples]
    first, rows = next((pair for pair in examples if pair[1]), examples[0])
    given = [row for _, own in examples for row in own]
    counted = position_fields(given) and unprinted_positions(context.trace.page(first), rows, wanted.choices)
    examples = [(number, without_fields(own, counted)) for number, own in examples]
    if part.is_list:
        reading = list_reading(context, examples, wanted, own_pages=part.details)
    elif not (
        counted
        and len(given) == 1
        and (reading := _one_of_a_list(context, first, examples[0][1][0], wanted.choices, is_picked=True))
    ):
        return replace(_record_reading(context, part, wanted.choices), key=part.key)
    return replace(with_positions(context, reading, given, counted) if counted else reading, key=part.key)


def _record_reading(context: Context, part: Part, choices: Choices) -> Reading:
    trace, (latest, record) = context.trace, part.examples[-1]
    is_alone = len({trace.fetches[number].request for number in part.pages}) == 1
    check_lone(trace.page(latest), record)
    siblings = [*siblings_of(context, part.pages), *earlier_pages(trace, part.first)]
    cases = [Case(page := trace.page(number), page.root, expected) for number, expected in part.examples]
    learned = learn_record(cases, choices)
    is_picked = len(record) > 1 and bool(learned.picks_one or learned.unread)
    may_be_ranked = trace.task.author == "agent" and (learned.picks_one or len(record) > 1)
    may_be_listed = is_alone and (is_picked or (may_be_ranked and not is_about(trace.page(latest), record)))
    if may_be_listed and (reading := _one_of_a_list(context, latest, record, choices, is_picked=is_picked)):
        return reading
    refuse_unread(learned.unread)
    if others := _other_pages(context, part.first, learned.extractor, siblings):
        more = [
            Case(page := trace.page(n), page.root, row or UNKNOWN, stranger=True) for n, row in others.items()
        ]
        learned = learn_record([*cases, *more], choices)
        refuse_unread(learned.unread)
    seen = list(dict.fromkeys([*part.pages, *others]))
    note_mixed_names(context, learned.extractor, [record])
    note_other_labels(context, learned)
    ask(context, learned.extractor, learned.ambiguities, seen)
    return Reading(with_checks(Record(learned.extractor.fields), [case.page for case in cases]), seen=seen)


def _other_pages(context: Context, first: int, record: Record, siblings: list[int]) -> dict[int, Row]:
    """More pages to learn from, with what is known of each: siblings that have most fields, and those of replies."""
    others: dict[int, Row] = {}
    for number in siblings:
        [row] = record.rows(page := context.trace.page(number), [page.root])
        if sum(value is not None for value in row.values()) >= len(row) // 2:
            others[number] = {}
    for number, reply in replies(context, first, record.fields, in_list=False):
        others[number] = others.get(number, {}) | reply
    return others


def _one_of_a_list(
    context: Context, number: int, record: Row, choices: Choices, *, is_picked: bool
) -> Reading | None:
    """The reading for a record that stands among its like: by what it is, not by where it stands today.

    Unless it `is_picked` by its position, it takes a rank to show that it is one of them.
    """
    page = context.trace.page(number)
    learned = learn_records([Case(page, page.root, [record])], choices)
    if learned is None or learned.unread or len(learned.extractor.own_fields) < len(record):
        return None
    rows = learned.extractor.unchecked(page, page.root)
    whole = sum(is_whole(row.values()) for row in rows)
    [place] = pairing([record], rows, page)
    if place is None or whole < max(2, 0.8 * len(rows)):
        return None
    named, said = _identifying(rows, place), said_in(context.trace.task)
    is_given = context.trace.task.author != "agent" or bool(context.trace.all(Fixed))
    is_given |= any(singles_out(said, str(each.value), _others(rows, place, each.field)) for each in named)
    found = None if is_given else infer_steps(rows, [place], said, lone=True)
    if not (found and found.steps.sort and not found.doubt) and not (is_picked and (found or named)):
        return None
    part = from_first_page(context.trace, Part([(number, [record])]), (number, record))
    reading = replace(list_reading(context, part.examples, Wanted(choices)), single=True)
    if found and (steps := _inferred(context, reading, record)):
        return replace(reading, steps=steps)
    if not named or not is_picked:
        return None
    _tell_of_filter(context, number, named[0], len(rows), is_given=is_given)
    return replace(reading, steps=Steps(where=named[:1]))


def _inferred(context: Context, reading: Reading, record: Row) -> Steps | None:
    """The steps that put the record first, among those on all of the list's pages."""
    trace, records = context.trace, cast("Records", reading.extractor)
    pages = [trace.page(number) for number in reading.seen if not trace.fetches[number].earlier]
    rows = [row for page in pages for row in records.unchecked(page, page.root)]
    [place] = pairing([record], rows, pages[0])
    if place is None or not (found := infer_steps(rows, [place], said_in(trace.task), lone=True)):
        return None
    context.doubts += filter(None, [found.doubt])
    if found.steps == Steps(top=1):
        text = f"The answer is the first of {len(rows)} records. Each run gives whichever is first then."
        context.doubts.append(
            Doubt("guess", text, "If this very record is meant, give fixed=true.", reading.seen[0])
        )
    return found.steps.model_copy(update={"top": None})


def _others(rows: list[Row], place: int, name: str) -> list[str]:
    return [str(row[name]) for at, row in enumerate(rows) if at != place]


def _identifying(rows: list[Row], place: int) -> list[Condition]:
    """A filter for each identifying text that the row shares with no other."""
    texts = {name: str(rows[place][name]) for name in identifiers([rows[place]])}
    return [
        Condition(field=name, operator="==", value=text)
        for name, text in texts.items()
        if any(map(str.isalpha, text)) and text not in _others(rows, place, name)
    ]


def _tell_of_filter(context: Context, number: int, by: Condition, count: int, *, is_given: bool) -> None:
    which = f"one of {count} records on the page. The skill gives the one whose {by.field} is {by.value!r}"
    if is_given:
        context.notes.append(
            f"The example is {which}; for all of them, give a list of examples (on the command line, --all)."
        )
        return
    remedy = "To pick it anew on each run, give where, sort and top. If this very record is meant, give fixed=true."
    context.doubts.append(Doubt("frozen", f"The answer is {which}.", remedy, number))
