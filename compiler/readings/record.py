"""From one part's examples to its reading: a record, a list, or one record that stands in a list."""

from dataclasses import replace

from ...runtime.identity import identifiers
from ...runtime.runner import Record, Row
from ..ground import pairing
from ..induction.fields import UNKNOWN, Case
from ..induction.records import Choices, is_whole, learn_record, learn_records, with_checks
from ..navigation import earlier_pages, siblings_of
from ..needs import Context
from ..plan import Reading
from ..selection import infer_steps
from ..slice import Part
from ..trace import Condition, Steps
from ..values import position_fields, rows_of, without_fields
from .lists import list_reading
from .messages import refuse_unread
from .mixed_records import check_lone
from .positions import unprinted_positions, with_positions
from .questions import ask, replies


def reading_of(context: Context, part: Part, choices: Choices) -> Reading:
    """The reading that gives the part's examples. Raises a need, or `Declined`."""
    examples = [(number, rows_of(expected)) for number, expected in part.examples]
    first, rows = next((pair for pair in examples if pair[1]), examples[0])
    given = [row for _, own in examples for row in own]
    counted = position_fields(given) and unprinted_positions(context.trace.page(first), rows, choices)
    examples = [(number, without_fields(own, counted)) for number, own in examples]
    if part.is_list:
        reading = list_reading(context, examples, part.details, choices)
    elif not (
        counted
        and len(given) == 1
        and (reading := _one_of_a_list(context, first, examples[0][1][0], choices))
    ):
        return replace(_record_reading(context, part, choices), key=part.key)
    return replace(with_positions(context, reading, given, counted) if counted else reading, key=part.key)


def _record_reading(context: Context, part: Part, choices: Choices) -> Reading:
    trace, (latest, record) = context.trace, part.examples[-1]
    is_alone = len({trace.fetches[number].request for number in part.pages}) == 1
    check_lone(trace.page(latest), record)
    siblings = [*siblings_of(context, part.pages), *earlier_pages(trace, part.first)]
    cases = [Case(page := trace.page(number), page.root, expected) for number, expected in part.examples]
    learned = learn_record(cases, choices)
    may_be_listed = is_alone and len(record) > 1 and (learned.picks_one or learned.unread)
    if may_be_listed and (reading := _one_of_a_list(context, latest, record, choices)):
        return reading
    refuse_unread(learned.unread)
    if others := _other_pages(context, part.first, learned.extractor, siblings):
        more = [
            Case(page := trace.page(n), page.root, row or UNKNOWN, stranger=True) for n, row in others.items()
        ]
        learned = learn_record([*cases, *more], choices)
        refuse_unread(learned.unread)
    seen = list(dict.fromkeys([*part.pages, *others]))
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


def _one_of_a_list(context: Context, number: int, record: Row, choices: Choices) -> Reading | None:
    """The reading for a record that stands among its like: by what it is, not by where it stands today."""
    page = context.trace.page(number)
    learned = learn_records([Case(page, page.root, [record])], choices)
    if learned is None or learned.unread or len(learned.extractor.own_fields) < len(record):
        return None
    rows = learned.extractor.unchecked(page, page.root)
    whole = sum(map(is_whole, rows))
    [place] = pairing([record], rows, page)
    if place is None or whole < max(2, 0.8 * len(rows)):
        return None
    steps = infer_steps(rows, [place], context.trace.task.prompt) if whole == len(rows) else None
    if steps is None or steps == Steps():
        steps = _filter_for(context, rows, rows[place])
    if steps is None:
        return None
    reading = list_reading(context, [(number, [record])], [], choices)
    return replace(reading, steps=steps.model_copy(update={"top": None}), single=True)


def _filter_for(context: Context, rows: list[Row], wanted: Row) -> Steps | None:
    """A filter by the first identifying text that the row shares with no other."""
    for name in identifiers([wanted]):
        value = wanted[name]
        if any(map(str.isalpha, str(value))) and sum(row[name] == value for row in rows) == 1:
            context.notes.append(
                f"The example is one of {len(rows)} records on the page. The skill gives the one whose {name} is "
                f"{value!r}; for all of them, give a list of examples (on the command line, --all)."
            )
            return Steps(where=[Condition(field=name, operator="==", value=value)])
    return None
