"""A list's reading: its records, its later pages, and its checks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from ...runtime.checks import Allow
from ...runtime.identity import Identifier, identifiers
from ...runtime.paging import Page, next_url, page_number_of
from ...runtime.runner import Records, Row
from ..ground import is_same, unmatched
from ..induction.fields import UNKNOWN, Case
from ..induction.records import (
    Choices,
    Learned,
    has_same_layout,
    learn_record,
    learn_records,
    rows_on,
    total_check,
    with_checks,
)
from ..navigation import WalkedList, earlier_pages, walk, walk_alike
from ..needs import Context, Declined
from ..plan import Follow, Reading
from ..slice import is_on
from ..values import scalars_of, without_fields
from .messages import note_doubts, note_gaps, on_nearest_page, refuse_unplaced, refuse_unread
from .mixed_records import check_listed
from .questions import ask, replies

Examples = list[tuple[int, list[Row]]]  # each page's number, and some of its records

_ROWS_LOOKED_FOR = 50


@dataclass(frozen=True, slots=True)
class Draft:
    """A list's records before their links are followed and their checks are learned.

    `pages` are the numbers of all its pages today, and `earlier` of those that a skill has kept. `link` is a name for
    the records' link that is none of the user's.
    """

    learned: Learned[Records]
    walked: WalkedList
    examples: Examples
    pages: list[int]
    earlier: list[int]
    link: str

    @property
    def given(self) -> list[Row]:
        return [row for _, rows in self.examples for row in rows]


def link_name(rows: Sequence[Row]) -> str:
    """A name for the link to a record's own page that is none of the user's."""
    return next(
        name for name in ("link", "detail_link", "detail_link_") if not any(name in row for row in rows)
    )


def drafted(
    context: Context,
    examples: Examples,
    choices: Choices,
    own_pages: Sequence[int] = (),
    more: Sequence[int] = (),
) -> Draft:
    """The records on all of a list's pages, and on those of the lists of its kind that begin on the pages `more`.

    `own_pages` has each row's own page, if an agent read the rows from there.
    """
    trace, first = context.trace, examples[0][0]
    link = link_name([row for _, rows in examples for row in rows])
    learned, is_provisional = _first_guess(context, examples, choices)
    if learned is None and own_pages:  # The list has nothing but the links.
        pairs = zip(own_pages, examples[0][1], strict=True)
        examples = [(first, [{link: trace.fetches[number].url} | row for number, row in pairs])]
        learned = _learn(context, examples, [], choices)
    learned = learned or _refuse(context, examples, choices)
    walked, pages = _walked(context, [first, *more], learned.extractor)
    earlier = [
        number for number in earlier_pages(trace, first) if _count(learned.extractor, trace.page(number))
    ]
    if len(pages) > 1 or is_provisional or earlier:
        examples = _on_their_pages(context, examples, pages, learned.extractor)
        count = _count(learned.extractor, trace.page(first))
        learned = _learn(context, examples, [*pages, *earlier], choices) or _refuse(
            context, examples, choices
        )
        if (
            _count(learned.extractor, trace.page(first)) != count
        ):  # A page's size and offsets were counted wrong.
            walked, pages = _walked(context, [first, *more], learned.extractor)
    pages = list(dict.fromkeys([*pages, *(number for number, _ in examples)]))
    return Draft(learned, walked, examples, pages, earlier, link)


def _walked(context: Context, firsts: list[int], records: Records) -> tuple[WalkedList, list[int]]:
    """How lists of one kind go on, as the one that most likely does shows it; and the pages of them all."""
    trace, [lead, *others] = context.trace, firsts
    if not others:
        return (walked := walk(context, lead, records)), walked.pages
    lead = max(firsts, key=lambda n: (_count(records, page := trace.page(n)), next_url(page) is not None))
    walked = walk(context, lead, records)
    pages = walk_alike(context, firsts, records, walked.how.next)
    # A cursor that led on from one list's first page says nothing of the others.
    return replace(walked, how=replace(walked.how, second=None)), pages


def finished(context: Context, draft: Draft, follow: Follow | None) -> Reading:
    """Adds the checks, and tells the author what is left open. Raises `Declined` for a field that is not read."""
    trace, examples, pages = context.trace, draft.examples, draft.pages
    records, unread = draft.learned.extractor, draft.learned.unread
    elsewhere = {field.name for field in unread if field.value is not None}
    if follow:
        elsewhere.update(name for row in draft.given for name in row if name not in records.fields)
    for number, rows in examples:
        check_listed(trace.page(number), without_fields(rows, elsewhere - records.fields.keys()), records)
    refuse_unread([on_nearest_page(context, field, pages[0]) for field in unread])
    ask(context, records, draft.learned.ambiguities, pages)
    rows = [row for page in map(trace.page, pages) for row in rows_on(page, records)]
    note_gaps(context, rows, draft.given)
    checked = _with_checks(context, records, pages, draft.walked, examples)
    note_doubts(context, checked, trace.page(examples[0][0]), examples[0][1])
    how = draft.walked.how if trace.task.max_pages != 1 or checked.claims_a_total else None
    return Reading(checked, pages=how, follow=follow, seen=list(dict.fromkeys([*pages, *draft.earlier])))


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
    first, by_page = context.trace.page(examples[0][0]), dict[int, list[Any]]()
    for number, rows in examples:
        by_page.setdefault(number, []).extend(rows)
    for number, [reply, *_] in replies(context, examples[0][0], names, in_list=True):
        page = context.trace.page(number)
        if (
            number in by_page or number in others or has_same_layout(page, first)
        ):  # Else it is another list's.
            _add_reply(by_page.setdefault(number, []), reply, page)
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
    refuse_unplaced(*next((pair for pair in pages if pair[1]), pages[0]))


def _count(records: Records, page: Page) -> int:
    return len(rows_on(page, records))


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
    return unmatched(rows, rows_on(page, records), page, records.fields) if rows else []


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
