"""List to detail: fields that are not in a record, but on the page that it links to."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...runtime.extract import Field
from ...runtime.fetch import Request, Via
from ...runtime.locators import Filled, OnPage
from ...runtime.outcome import failure_of_status
from ...runtime.runner import Member, Record, Records, Row
from ..ground import pairing
from ..induction.fields import UNKNOWN, Case
from ..induction.records import Choices, Learned, Unread, cases_of, learn_pages, with_checks
from ..navigation import detail_link, earlier_pages
from ..needs import Context, Declined
from ..plan import Follow, Reading
from ..values import scalars_of, spread
from .messages import note_gaps
from .questions import ask, replies

_LINKS_SEEN = 30
_PAGES_SEEN = 200


@dataclass(frozen=True, slots=True)
class _Linked:
    """`link` reads each record's address. The rest are page numbers: `known` has the examples' own pages."""

    link: Field
    known: dict[int, Row]
    unknown: list[int]
    lost: list[int]


def link_name(rows: Sequence[Row]) -> str:
    """A name for the link to a record's own page that is none of the user's."""
    return next(
        name for name in ("link", "detail_link", "detail_link_") if not any(name in row for row in rows)
    )


def with_details(
    context: Context,
    learned: Learned[Records],
    pages: list[int],
    given: list[Row],
    choices: Choices,
    link: str,
) -> tuple[Records, Follow | None, list[Unread]]:
    """The list's own fields, those that are on each record's page, and those that are on neither.

    `link` names the link to that page, if it is none of the fields.
    """
    records = learned.extractor
    names = _names_elsewhere(records, given)
    linked = _linked(context, records, pages, given, names) if names else None
    found = _learn(context, linked, choices) if linked else None
    if not linked or not found or not found.extractor.fields:
        return records, None, learned.unread
    own = {name: member for name, member in records.fields.items() if name not in found.extractor.fields}
    shown = _name_of_link(own, linked.link, cases_of(records.locator, [_page_case(context, pages[0])]))
    own.setdefault(shown or link, linked.link)
    detail = _detail(context, found, linked, shown or link, given, shown=shown not in (None, link))
    unread = [field for field in found.unread if field.name not in records.fields]
    unread += [field for field in learned.unread if field.name.partition(".")[0] not in names]
    return Records(records.locator, own), detail, unread


def _names_elsewhere(records: Records, given: list[Row]) -> list[str]:
    """The fields that the list lacks, has once for all, or has only in pieces. Each record's page may have them."""
    names: list[str] = []
    for name in dict.fromkeys(name for row in given for name in row):
        member = records.fields.get(name)
        if member is None or (isinstance(member, Field) and isinstance(member.locators[0], OnPage | Filled)):
            names.append(name)
    return names


def _learn(context: Context, linked: _Linked, choices: Choices) -> Learned[Record]:
    labelled = [_page_case(context, number, row) for number, row in linked.known.items()]
    return learn_pages(labelled, [_page_case(context, number) for number in linked.unknown], choices)


def _page_case(context: Context, number: int, value: object = UNKNOWN) -> Case:
    page = context.trace.page(number)
    return Case(page, page.root, value)


def _name_of_link(fields: dict[str, Member], link: Field, cases: list[Case]) -> str | None:
    """The field that gives the same addresses as the link, if there is one."""
    page, scopes = cases[0].page, [case.scope for case in cases]
    links = link.column("link", page, scopes)
    return next((name for name, field in fields.items() if field.column(name, page, scopes) == links), None)


def _detail(
    context: Context, found: Learned[Record], linked: _Linked, link: str, given: list[Row], *, shown: bool
) -> Follow:
    numbers = [*linked.known, *linked.unknown]
    pages = [context.trace.page(number) for number in numbers]
    record = with_checks(Record(found.extractor.fields), pages)
    ask(context, record, found.ambiguities, numbers)
    note_gaps(context, [record.rows(page, [page.root])[0] for page in pages], given)
    fetches = [context.trace.fetches[number] for number in numbers]
    redirects = any(fetch.redirects for fetch in fetches)
    return Follow(
        link,
        [Reading(record, seen=numbers)],
        [] if shown else [link],
        None,
        list(linked.known),
        linked.lost,
        redirects,
        fetches[0].via,
    )


def _linked(
    context: Context, records: Records, pages: list[int], given: list[Row], names: list[str]
) -> _Linked | None:
    """The records' own pages, with the examples' values for the fields `names`. None if no link leads to those."""
    cases: list[Case] = []
    rows: list[Row] = []
    for case in cases_of(records.locator, [_page_case(context, number) for number in pages]):
        [row] = records.rows(case.page, [case.scope])
        if records.found_in(row):
            cases.append(case)
            rows.append(row)
    own = [{name: row[name] for name in row if name not in names} for row in given]
    wanted: dict[int, Row] = {}
    for place, row in zip(pairing(own, rows, context.trace.page(pages[0])), given, strict=True):
        if place is not None:
            wanted[place] = {name: row[name] for name in names if name in row}
    if not wanted:
        return None
    lead = max(wanted, key=lambda place: len(scalars_of(wanted[place])))
    others = spread(cases[:lead] + cases[lead + 1 :], _LINKS_SEEN)
    if (found := detail_link(context, cases[lead], wanted[lead], others, pages[0])) is None:
        return None
    return _sorted_pages(
        context, found[0], _fetch_pages(context, *found, cases, list(wanted), pages[0]), wanted
    )


def _fetch_pages(
    context: Context, link: Field, via: Via, cases: list[Case], examples: list[int], parent: int
) -> dict[int, int]:
    """Fetches the own pages of the examples and of some other cases, and gives each one's number by its place."""
    requests: dict[int, Request] = {}
    for place in [*examples, *spread(range(len(cases)), _PAGES_SEEN)]:
        [url] = link.column("link", cases[place].page, [cases[place].scope])
        if isinstance(url, str):
            requests[place] = Request(url, via=via)
    context.fetched(list(requests.values()), parent)
    numbers = {place: context.trace.number_of(request) for place, request in requests.items()}
    return {place: number for place, number in numbers.items() if number is not None}


def _sorted_pages(context: Context, link: Field, numbers: dict[int, int], wanted: dict[int, Row]) -> _Linked:
    """The pages by whether their values are known, from the examples or from replies, and whether they failed."""
    linked = _Linked(link, {}, [], [])
    for place, number in numbers.items():
        if not context.trace.fetches[number].ok:
            if not linked.lost:
                _tell_of_lost(context, number, is_example=place in wanted)
            linked.lost.append(number)
        elif wanted.get(place):
            linked.known[number] = wanted[place]
    if seen := [number for number in dict.fromkeys(numbers.values()) if number not in linked.lost]:
        names = {name for row in wanted.values() for name in row}
        for number, reply in replies(context, seen[0], names, in_list=False):
            linked.known[number] = linked.known.get(number, {}) | reply
    linked.unknown.extend(number for number in seen if number not in linked.known)
    if seen:
        linked.unknown.extend(n for n in earlier_pages(context.trace, seen[0]) if _is_linked(context, n))
    return linked


def _is_linked(context: Context, number: int) -> bool:
    """Whether a record led to this page. A list's own later pages have no parent."""
    return context.trace.fetches[number].parent is not None


def _tell_of_lost(context: Context, number: int, *, is_example: bool) -> None:
    fetch = context.trace.fetches[number]
    problem = fetch.error or failure_of_status(fetch.status, fetch.url)
    if is_example:
        raise Declined(f"An example's own page could not be had: {problem}")
    context.notes.append(f"{problem} While a record's page fails, a run leaves that record out and exits 1.")
