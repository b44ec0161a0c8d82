"""The records whose links may be followed, and which of their pages are fetched to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...runtime.checks import error_from_body, error_from_title
from ...runtime.extract import Field
from ...runtime.fetch import Request, Via
from ...runtime.outcome import failure_of_status
from ...runtime.runner import Record, Records, Row
from ..induction.fields import UNKNOWN, Case
from ..induction.records import cases_of
from ..needs import Context, Declined
from ..plan import Follow, Reading
from ..selection import kept_by
from ..trace import Steps
from ..values import spread

_LINKS_SEEN = 30
_PAGES_SEEN = 200
_RUNNERS_UP = 3  # pages beyond a rank's, to learn from


@dataclass(slots=True)
class Linking:
    """Records whose links may be followed: each one's scope and its row, on pages from number `first` on."""

    first: int
    cases: list[Case]
    rows: list[Row]

    @classmethod
    def of(cls, context: Context, extractor: Record | Records, pages: Sequence[int]) -> "Linking":
        linking, cases = cls(pages[0], [], []), [page_case(context, number) for number in pages]
        for case in cases_of(extractor.locator, cases) if isinstance(extractor, Records) else cases:
            [row] = extractor.rows(case.page, [case.scope])
            if isinstance(extractor, Record) or extractor.found_in(row):
                linking.cases.append(case)
                linking.rows.append(row)
        return linking

    def others_than(self, place: int) -> list[Case]:
        return spread(self.cases[:place] + self.cases[place + 1 :], _LINKS_SEEN)


@dataclass(frozen=True, slots=True)
class LinkedPages:
    """The number of each linked page that was had, by its record's place; and those that are `unread`."""

    numbers: dict[int, int]
    unread: list[int]
    via: Via

    def follow(self, context: Context, link: str, readings: list[Reading], examples: Sequence[int]) -> Follow:
        redirects = any(context.trace.fetches[number].redirects for number in self.numbers.values())
        return Follow(
            link, readings, examples=list(examples), unread=self.unread, redirects=redirects, via=self.via
        )


def linked_pages(
    context: Context, linking: Linking, link: Field, via: Via, examples: Sequence[int], steps: Steps,
    names: Sequence[str],
) -> LinkedPages:  # fmt: skip
    """Fetches the pages of the `examples`, and of the records that the steps on the fields `names` leave."""
    trace, urls = context.trace, [link.column("link", case.page, [case.scope])[0] for case in linking.cases]
    requests = {place: Request(url, via=via) for place, url in enumerate(urls) if isinstance(url, str)}
    kept = kept_by(steps, linking.rows, names, beyond_top=_RUNNERS_UP)
    if len(kept) > _PAGES_SEEN:
        context.notes.append(
            f"The data shown has {_PAGES_SEEN} of the {len(kept):,} linked pages. A run reads all."
        )
    places = [place for place in dict.fromkeys([*examples, *spread(kept, _PAGES_SEEN)]) if place in requests]
    context.fetched([requests[place] for place in places], linking.first)
    had = {place: n for place, request in requests.items() if (n := trace.number_of(request)) is not None}
    problems = {
        place: _problem_of(context, had[place], is_example=place in examples)
        for place in places
        if place in had
    }
    lost = [place for place, problem in problems.items() if problem]
    if lost:
        _tell_of_lost(context, problems[lost[0]], is_example=lost[0] in examples)
    numbers = {place: had[place] for place in places if place in had and place not in lost}
    passed_over = set(had.values()) - {had.get(place) for place in [*kept, *places]}
    return LinkedPages(numbers, [*(had[place] for place in lost), *sorted(passed_over)], via)


def _problem_of(context: Context, number: int, *, is_example: bool) -> str | None:
    """Why a page could not be had. One may say that it is gone and still have the status 200."""
    fetch = context.trace.fetches[number]
    if not fetch.ok:
        return str(fetch.error or failure_of_status(fetch.status, fetch.url))
    page = context.trace.page(number)
    error = None if is_example or page.kind != "html" else error_from_title(page) or error_from_body(page)
    return error.message if error and error.kind == "gone" else None


def _tell_of_lost(context: Context, problem: str | None, *, is_example: bool) -> None:
    if is_example:
        raise Declined(f"An example's own page could not be had: {problem}")
    context.notes.append(f"{problem} While a record's page fails, a run leaves that record out and exits 1.")


def page_case(context: Context, number: int, value: Any = UNKNOWN) -> Case:
    page = context.trace.page(number)
    return Case(page, page.root, value)
