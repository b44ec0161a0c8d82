"""A list's reading: its records, its later pages, and the fields on each record's own page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

from ...runtime.checks import Allow
from ...runtime.identity import Identifier, identifiers
from ...runtime.paging import Page, page_number_of
from ...runtime.runner import Records, Row
from ..ground import is_same, unmatched
from ..induction.fields import UNKNOWN, Case
from ..induction.records import Choices, Learned, learn_record, learn_records, total_check, with_checks
from ..navigation import WalkedList, earlier_pages, walk
from ..needs import Context, Declined
from ..plan import Reading
from ..slice import is_on
from ..values import scalars_of, without_fields
from .details import link_name, with_details
from .messages import note_doubts, note_gaps, on_nearest_page, refuse_unread
from .mixed_records import check_listed
from .questions import ask, replies

Examples = list[tuple[int, list[Row]]]  # each page's number, and some of its records

_ROWS_LOOKED_FOR = 50


def list_reading(context: Context, examples: Examples, own_pages: Sequence[int], choices: Choices) -> Reading:
    """The reading of a list. `own_pages` has each row's own page, if an agent read the rows from there."""
    trace, first = context.trace, examples[0][0]
    given = [row for _, rows in examples for row in rows]
    learned, is_provisional = _first_guess(context, examples, choices)
    if learned is None and own_pages:  # The list has nothing but the links.
        pairs = zip(own_pages, examples[0][1], strict=True)
        examples = [(first, [{link_name(given): trace.fetches[number].url} | row for number, row in pairs])]
        learned = _learn(context, examples, [], choices)
    learned = learned or _refuse(context, examples, choices)
    walked = walk(context, first, learned.extractor)
    earlier = [
        number for number in earlier_pages(trace, first) if _count(learned.extractor, trace.page(number))
    ]
    if len(walked.pages) > 1 or is_provisional or earlier:
        examples = _on_their_pages(context, examples, walked.pages, learned.extractor)
        count = _count(learned.extractor, trace.page(first))
        others = [*walked.pages, *earlier]
        learned = _learn(context, examples, others, choices) or _refuse(context, examples, choices)
        if _count(learned.extractor, trace.page(first)) != count:
            walked = walk(context, first, learned.extractor)  # A page's size and offsets were counted wrong.
    reading = _finished(context, learned, walked, examples, link_name(given), bool(own_pages), choices)
    return replace(reading, seen=list(dict.fromkeys([*reading.seen, *earlier])))


def _finished(
    context: Context, learned: Learned[Records], walked: WalkedList, examples: Examples, link: str, has_details: bool,
    choices: Choices,
) -> Reading:  # fmt: skip
    """Adds the fields on the records' own pages, and the checks, and tells the author what is left open."""
    trace, given = context.trace, [row for _, rows in examples for row in rows]
    pages = list(dict.fromkeys([*walked.pages, *(number for number, _ in examples)]))
    records, detail, unread = learned.extractor, None, learned.unread
    if trace.task.max_pages != 1 or has_details:
        records, detail, unread = with_details(context, learned, pages, given, choices, link)
    elsewhere = {field.name for field in unread if field.value is not None}
    elsewhere.update(detail.readings[0].field_names if detail else ())
    for number, rows in examples:
        check_listed(trace.page(number), without_fields(rows, elsewhere), records)
    refuse_unread([on_nearest_page(context, field, pages[0]) for field in unread])
    ask(context, records, learned.ambiguities, pages)
    note_gaps(
        context, [row for page in map(trace.page, pages) for row in records.unchecked(page, page.root)], given
    )
    checked = _with_checks(context, records, pages, walked, examples)
    note_doubts(context, checked, trace.page(examples[0][0]), examples[0][1])
    is_paged = trace.task.max_pages != 1 or checked.claims_a_total
    return Reading(checked, pages=walked.how if is_paged else None, follow=detail, seen=pages)


def _first_guess(
    context: Context, examples: Examples, choices: Choices
) -> tuple[Learned[Records] | None, bool]:
    """The records before any later page is seen, and whether examples were left out that may be on one."""
    learned = _learn(context, examples, [], choices)
    if (learned and not learned.unread) or context.trace.task.max_pages == 1:
        return learned, False
    here = [(number, _most_present(context.trace.page(number), rows)) for number, rows in examples]
    return (learned, False) if here == examples else (_learn(context, here, [], choices) or learned, True)


def _most_present(page: Page, rows: list[Row]) -> list[Row]:
    """The rows with the fewest values that are not on the page."""
    absent = [sum(not is_on(page, value) for _, value in scalars_of(row)) for row in rows[:_ROWS_LOOKED_FOR]]
    return [row for row, count in zip(rows, absent, strict=False) if count == min(absent)] + rows[
        _ROWS_LOOKED_FOR:
    ]


def _learn(
    context: Context, examples: Examples, others: Sequence[int], choices: Choices
) -> Learned[Records] | None:
    """The records, from the examples, the replies and the `others` of the list's pages."""
    names = {name for _, rows in examples for row in rows for name in row}
    by_page: dict[int, list[Any]] = {}
    for number, rows in examples:
        by_page.setdefault(number, []).extend(rows)
    for number, [reply, *_] in replies(context, examples[0][0], names, in_list=True):
        _add_reply(by_page.setdefault(number, []), reply, context.trace.page(number))
    pages = {number: context.trace.page(number) for number in [*by_page, *others]}
    learned = learn_records(
        [Case(page, page.root, by_page.get(n) or UNKNOWN) for n, page in pages.items()], choices
    )
    return learned if learned and learned.extractor.fields else None


def _add_reply(rows: list[Row], reply: Row, page: Page) -> None:
    """Adds a reply to a page's examples, or its values to the example that is about the same record."""
    for place, row in enumerate(rows):
        shared = {name: value for name, value in row.items() if name in reply}
        if identifiers([shared]) and is_same(shared, reply, page):
            rows[place] = reply | row
            return
    rows.append(reply)


def _refuse(context: Context, examples: Examples, choices: Choices) -> NoReturn:
    pages = [(context.trace.page(number), rows) for number, rows in examples]
    cases = [Case(page, page.root, row) for page, rows in pages for row in rows[:20]]
    refuse_unread([unread for unread in learn_record(cases, choices).unread if unread.value is not None])
    for page, rows in pages:
        check_listed(page, rows, None)
    raise Declined(
        f"The examples are on {pages[0][0].url}, but no record was found for each of them. Check that "
        "each example's values belong together, and that no record is given twice."
    )


def _count(records: Records, page: Page) -> int:
    return len(records.unchecked(page, page.root))


def _on_their_pages(context: Context, examples: Examples, pages: list[int], records: Records) -> Examples:
    """The examples, with each that is not on the page it was given for moved to the list's page that has it."""
    placed: Examples = []
    for number, rows in examples:
        left = _absent(context.trace.page(number), records, rows)
        for other in pages:
            if left and other != number:
                still = _absent(context.trace.page(other), records, left)
                moved = _without(left, still)
                placed.append((other, moved))
                rows, left = _without(rows, moved), still
        placed.append((number, rows))
    return sorted((pair for pair in placed if pair[1] or pair[0] == pages[0]), key=lambda p: p[0] != pages[0])


def _absent(page: Page, records: Records, rows: list[Row]) -> list[Row]:
    return unmatched(rows, records.unchecked(page, page.root), page, records.fields) if rows else []


def _without(rows: list[Row], others: list[Row]) -> list[Row]:
    taken = set(map(id, others))
    return [row for row in rows if id(row) not in taken]


def _with_checks(
    context: Context, records: Records, seen: list[int], walked: WalkedList, examples: Examples
) -> Records:
    """The records with their checks. Raises `Declined` if the page claims more than can be reached."""
    trace, first = context.trace, context.trace.page(walked.pages[0])
    count = sum(_count(records, trace.page(number)) for number in walked.pages)
    total = total_check(records, first, count)
    is_whole = walked.whole and page_number_of(first.url) <= 1
    claim = total_check(records, first, None) if total is None and is_whole else None
    if claim and (claim.claimed(first) or 0) > count:
        raise Declined(
            f"{first.url} claims {claim.claimed(first)} records, and only {count} can be reached by plain "
            f"requests. To collect just those, add --max-pages {len(walked.pages)}."
        )
    given = [(trace.page(number), rows) for number, rows in examples]
    records = Records(records.locator, *filter(None, [total]), records.fields)
    records = with_checks(records, [trace.page(number) for number in seen], given)
    if any(_has_a_link_twice(rows) for _, rows in examples):
        return Records(records.locator, *dict.fromkeys([*records.checks, Allow("extras")]), records.fields)
    return records


def _has_a_link_twice(rows: list[Row]) -> bool:
    """Whether the examples have a record twice that a run would give once, by its link or id."""
    is_identified = any(kind <= Identifier.LINK for kind in identifiers(rows).values())
    return is_identified and len(set(map(repr, rows))) < len(rows)
