"""From one part's examples to its reading: the record or the list, its later pages and its detail pages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from ...runtime.checks.witnesses import Doubt
from ...runtime.fetch import Request
from ...runtime.field import Field
from ...runtime.locators import OnPage
from ...runtime.next_link import page_number_of
from ...runtime.records import Record, Records, Row
from ..choose import UNKNOWN, Case
from ..choose.checks import list_checks, page_checks, total_check
from ..compare import pairing
from ..ground import nearest_text
from ..needs import Context, Declined, Question
from ..plan import Detail, Reading
from ..slice import Part, not_found
from ..trace import Condition, Example, Steps
from .details import linked_fields
from .learned import Ambiguity, Learned, Unread
from .paging import walk
from .records import Choices, learn_record, learn_records
from .siblings import sibling_of
from .steps import inferred


def reading_of(context: Context, part: Part, choices: Choices) -> Reading:
    if any(isinstance(expected, list) for _, expected in part.examples):
        examples = [
            (number, cast("list[Row]", e if isinstance(e, list) else [e])) for number, e in part.examples
        ]
        return replace(_list(context, examples, part.details, choices), key=part.key)
    return replace(_one(context, part, choices), key=part.key)


def _replies(context: Context, in_list: bool, names: set[str]) -> list[tuple[int, Any]]:
    found = [(reply.fetch, reply.expected) for reply in context.trace.all(Example) if reply.reply]
    return [
        (n, e)
        for n, e in found
        if isinstance(e, list) == in_list and set(e[0] if isinstance(e, list) else e) <= names
    ]


def _one(context: Context, part: Part, choices: Choices) -> Reading:
    trace, record = context.trace, part.examples[0][1]
    examples = part.examples + _replies(context, False, set(record))
    cases = [Case(page := trace.page(number), page.root, expected) for number, expected in examples]
    sibling = None
    if len(examples) == 1 and trace.task.max_pages != 1 and (url := sibling_of(cases[0].page)):
        [sibling] = context.fetched([Request(url)], part.first)
    learned = learn_record(cases, choices)
    if len(examples) == 1 and len(record) > 1 and (learned.picks_one or learned.unread):
        if reading := _one_of_a_list(context, part.first, record, choices):
            return reading
    _refuse_unread(learned.unread)
    if sibling is not None:
        stranger = Case(page := trace.page(sibling), page.root, stranger=True)
        row = learned.extractor.rows(page, [page.root])[0]
        if 2 * sum(value is not None for value in row.values()) > len(row):
            learned = learn_record([*cases, stranger], choices)
            _ask(context, learned.extractor, learned.ambiguities, [sibling])
    return Reading(Record(*page_checks([case.page for case in cases]), learned.extractor.fields))


def _one_of_a_list(context: Context, number: int, record: Row, choices: Choices) -> Reading | None:
    """A record that stands among its like is found by what it is, not by where it stands today."""
    page = context.trace.page(number)
    learned = learn_records([Case(page, page.root, [record])], choices)
    if learned is None or learned.unread or len(learned.extractor.own_fields) < len(record):
        return None
    rows = learned.extractor.unchecked(page, page.root)
    whole = [
        row for row in rows if not any(value is None or isinstance(value, Doubt) for value in row.values())
    ]
    [place] = pairing([record], rows, page)
    if place is None or len(whole) < max(2, 0.8 * len(rows)):
        return None
    steps = inferred(rows, [place], context.trace.task.prompt) if len(whole) == len(rows) else None
    if steps is None or steps == Steps():
        unique = [
            n for n, v in rows[place].items() if isinstance(v, str) and sum(row[n] == v for row in rows) == 1
        ]
        if not (names := [name for name in unique if any(c.isalpha() for c in rows[place][name])]):
            return None
        steps = Steps(where=[Condition(field=names[0], operator="==", value=rows[place][names[0]])])
        context.notes.append(
            f"The example is one of {len(rows)} records on the page. The skill gives the one whose {names[0]} is "
            f"{rows[place][names[0]]!r}; for all of them, give a list of examples (on the command line, --all)."
        )
    return replace(
        _list(context, [(number, [record])], [], choices),
        steps=steps.model_copy(update={"top": None}),
        single=True,
    )


def _list(
    context: Context, examples: list[tuple[int, list[Row]]], homes: Sequence[int], choices: Choices
) -> Reading:
    trace, first = context.trace, examples[0][0]
    names = list(dict.fromkeys(name for _, rows in examples for row in rows for name in row))
    link = next(name for name in ("link", "detail_link", "detail_link_") if name not in names)
    learned = _records(context, examples, [], choices)
    if homes and (learned is None or not learned.extractor.fields):  # The list has nothing but the links.
        linked = [
            {link: trace.fetches[home].url} | row for home, row in zip(homes, examples[0][1], strict=True)
        ]
        learned = _records(context, examples := [(first, linked)], [], choices)
    if learned is None or not learned.extractor.fields:
        cases = [
            Case(page := trace.page(number), page.root, row) for number, rows in examples for row in rows[:20]
        ]
        _refuse_unread([unread for unread in learn_record(cases, choices).unread if unread.value is not None])
        raise Declined(
            f"The examples are on {trace.page(first).url}, but no record was found for each of them. Check that "
            "each example's values belong together, and that no record is given twice."
        )
    went = walk(context, first, learned.extractor)
    if len(went.pages) > 1:
        examples = _on_their_pages(context, examples, went.pages, learned.extractor)
        learned = _records(context, examples, went.pages, choices) or learned
    records, pages = (
        learned.extractor,
        list(dict.fromkeys([*went.pages, *(number for number, _ in examples)])),
    )
    # A value that stands once on the list page, and for each record on its own page, is the latter.
    shared = [
        name
        for name, f in records.fields.items()
        if isinstance(f, Field) and isinstance(f.locators[0], OnPage)
    ]
    detail, unread = None, learned.unread
    elsewhere = [name for name in names if name not in records.fields or name in shared]
    if elsewhere and (trace.task.max_pages != 1 or homes):
        if (
            found := linked_fields(context, records, pages, examples, elsewhere, choices)
        ) and found.learned.extractor.fields:
            moved = found.learned.extractor.fields
            unread = [u for u in found.learned.unread if u.name not in shared] + [
                u for u in unread if u.name.partition(".")[0] not in elsewhere
            ]
            records = Records(
                records.locator, {name: f for name, f in records.fields.items() if name not in moved}
            )
            same = (
                n
                for n, f in records.fields.items()
                if isinstance(f, Field) and _same_links(context, first, records, f, found.link)
            )
            link = next(same, link)
            records.fields.setdefault(link, found.link)
            detail = Detail(
                Record(*page_checks([trace.page(n) for n in found.pages]), moved), link, link in names
            )
            _ask(context, detail.record, found.learned.ambiguities, found.pages)
    _refuse_unread(unread)
    _ask(context, records, learned.ambiguities, pages)
    _note_gaps(context, records, pages, examples)
    checked = _with_checks(context, records, pages, went.pages, went.whole)
    return Reading(
        checked, paged=trace.task.max_pages != 1 or checked.claims_a_total, next=went.next, detail=detail
    )


def _records(
    context: Context, examples: list[tuple[int, list[Row]]], others: Sequence[int], choices: Choices
) -> Learned[Records] | None:
    by_page: dict[int, Any] = {}
    names = {name for _, rows in examples for row in rows for name in row}
    for number, rows in examples + _replies(context, True, names):
        by_page[number] = by_page.get(number, []) + rows
    by_page = {number: rows or UNKNOWN for number, rows in by_page.items()} | {
        n: UNKNOWN for n in others if n not in by_page
    }
    samples = [Case(page := context.trace.page(number), page.root, rows) for number, rows in by_page.items()]
    return learn_records(samples, choices)


def _on_their_pages(
    context: Context, examples: list[tuple[int, list[Row]]], pages: list[int], records: Records
) -> list[tuple[int, list[Row]]]:
    """An example that is not on the page it was given for may be on a later page of the list."""
    placed: list[tuple[int, list[Row]]] = []
    for number, rows in examples:
        for at in dict.fromkeys([number, *pages]):
            page = context.trace.page(at)
            own = [{name: value for name, value in row.items() if name in records.fields} for row in rows]
            places = pairing(own, records.unchecked(page, page.root), page) if rows else []
            placed.append((at, [row for row, place in zip(rows, places, strict=True) if place is not None]))
            if not (rows := [row for row, place in zip(rows, places, strict=True) if place is None]):
                break
        placed.append((number, rows))
    return placed


def _same_links(context: Context, number: int, records: Records, one: Field, other: Field) -> bool:
    page = context.trace.page(number)
    scopes = records.locator.nodes(page, page.root)
    return one.column("", page, scopes) == other.column("", page, scopes)


def _with_checks(
    context: Context, records: Records, seen: list[int], walked: list[int], whole: bool
) -> Records:
    trace = context.trace
    pages, first = [trace.page(number) for number in seen], trace.page(walked[0])
    count = sum(len(records.unchecked(page := trace.page(number), page.root)) for number in walked)
    total = total_check(records, first, count)
    if (
        total is None
        and whole
        and page_number_of(first.url) <= 1
        and (claim := total_check(records, first, None))
    ):
        raise Declined(
            f"{first.url} claims {claim.claimed(first)} records, and only {count} can be reached by plain "
            f"requests. To collect just those, add --max-pages {len(walked)}."
        )
    return Records(records.locator, *list_checks(records, pages), *filter(None, [total]), records.fields)


def _refuse_unread(unread: Sequence[Unread]) -> None:
    lines = [
        f"{field.name}: no one rule gives all of its examples, or none of them has a value."
        if field.value is None
        else not_found(field.name, field.value, field.page.url, nearest_text(field.page, field.value))
        for field in unread
    ]
    if lines:
        raise Declined(
            "\n".join(lines),
            [field.name for field in unread],
            invented=any(u.value is not None for u in unread),
        )


def _ask(
    context: Context, extractor: Record | Records, ambiguities: Sequence[Ambiguity], numbers: Sequence[int]
) -> None:
    for found in ambiguities:
        number = next((number for number in numbers if context.trace.page(number) is found.page), None)
        if number is not None and found.name in extractor.fields:
            row = extractor.rows(found.page, [found.scope])[0]
            doubted = {other.name for other in ambiguities if other.scope is found.scope}
            record = {n: v for n, v in row.items() if n not in doubted and isinstance(v, str | int | float)}
            options = tuple(list(cast("Any", o)) if isinstance(o, tuple) else o for o in found.options)
            context.questions.append(
                Question(found.name, number, found.page.url, record, isinstance(extractor, Records), options)
            )


def _note_gaps(
    context: Context, records: Records, pages: Sequence[int], examples: list[tuple[int, list[Row]]]
) -> None:
    rows = [row for page in map(context.trace.page, pages) for row in records.unchecked(page, page.root)]
    for name in records.fields:
        lacking = [row for row in rows if row[name] is None]
        if lacking and not any(
            row.get(name, UNKNOWN) in (None, "", []) for _, some in examples for row in some
        ):
            hint = next(
                (f", such as {value!r:.50}" for value in lacking[0].values() if isinstance(value, str)), ""
            )
            context.notes.append(
                f"{len(lacking)} of {len(rows)} records have no {name}{hint}. If they should, add one as an example."
            )
