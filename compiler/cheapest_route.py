"""The routes to try for what a browser showed, the cheapest first."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .navigation import (
    BrowserList,
    Unconfirmed,
    as_shown,
    can_go_on,
    check_covers,
    check_lasting,
    join_turned_pages,
    needs_a_browser,
    note_size,
    open_page,
    plain_parts,
    sample_list,
    typed_text,
    whole_list,
    without_browser,
)
from .needs import Context, CutShort, Declined
from .plan import Plan, Reading, Shape, Source
from .skill import Skill
from .slice import Part, slice_trace
from .trace import Pin, Route, RuledOut, Task, Trace
from .values import rows_of

_SEARCHED = "query"  # the parameter that a search's text becomes


@dataclass(frozen=True, slots=True)
class Attempt:
    """One way to compile. `lists` has, for each part that is a list, what the browser showed of it."""

    route: Route
    context: Context
    parts: list[Part]
    lists: list[BrowserList | None]

    def check(self, plan: Plan, parts: list[Part], results: list[Any]) -> None:
        """Raises `Declined` unless a plan that takes this route will go on giving what the browser showed."""
        plan.route = self.route
        for source in plan.sources:
            self._check_source(source)
        for part, shown in zip(self.parts, self.lists, strict=True):
            if shown and part in parts:
                place = parts.index(part)
                self._check_list(plan.readings[place], results[place], part.first, shown)

    def _check_source(self, source: Source) -> None:
        trace = self.context.trace
        if self.route != "browser":
            check_lasting(trace, source)
            if trace.fetches[source.hops[-1].fetch].traffic in ("xhr", "frame"):
                self.context.notes.append(
                    f"The page gets its data from {source.url}. The skill asks there, with no browser, so "
                    "--url takes such an address."
                )
        if trace.task.fetcher != "firecrawl" and any("via" in hop.keywords for hop in source.hops):
            raise Declined(
                "A page on the way came from Firecrawl. To replay through it, add --fetcher firecrawl."
            )

    def _check_list(self, reading: Reading, rows: list[Any], first: int, shown: BrowserList) -> None:
        trace = self.context.trace
        check_covers(trace, shown, rows, first)
        if shown.will_scroll and not can_go_on(reading):
            raise Declined("The page loads more by scrolling, which plain requests would miss.")
        if trace.fetches[first].traffic == "xhr":
            note_size(reading, trace.fetches[first].request, len(rows))


Compile = Callable[[Context, Shape, list[Part], Attempt | None], Skill]


def by_the_cheapest_route(trace: Trace, final: bool, compiled: Compile) -> Skill:
    """The skill of the first attempt that is not declined. Else it raises the last refusal."""
    seen = Context(as_shown(trace), final)
    shape, parts = join_turned_pages(trace, *slice_trace(seen.trace))
    if not needs_a_browser(trace, parts):
        return compiled(seen, shape, parts, None)
    lists = [sample_list(seen, part) if _is_rendered_list(trace, part) else None for part in parts]
    refusals: list[Declined] = []
    for attempts in _routes(trace, seen, parts, lists):
        with _noting(refusals):
            for attempt in attempts():
                with _noting(refusals):
                    skill = compiled(attempt.context, shape, attempt.parts, attempt)
                    skill.plan.will_scroll = any(shown and shown.will_scroll for shown in lists)
                    return skill
    if any(shown and shown.goes_on for shown in lists):
        raise CutShort(str(refusals[-1]), refusals[-1].fields)
    raise refusals[-1]


@contextmanager
def _noting(refusals: list[Declined]) -> Generator[None]:
    try:
        yield
    except Unconfirmed:
        raise
    except Declined as declined:
        refusals.append(declined)


def _is_rendered_list(trace: Trace, part: Part) -> bool:
    return part.is_list and trace.fetches[part.first].via != "http"


def _routes(
    trace: Trace, seen: Context, parts: list[Part], lists: list[BrowserList | None]
) -> Iterator[Callable[[], list[Attempt]]]:
    """Functions that each give some attempts, or raise `Declined`. The last is the one to tell the user of."""
    task, ruled_out = trace.task, {event.route for event in trace.all(RuledOut)}
    are_read = all(
        shown or not _is_rendered_list(trace, part) for part, shown in zip(parts, lists, strict=True)
    )
    may_be_plain = are_read and task.fetcher in ("auto", "http") and ruled_out != {"http", "primed"}
    tasks, text = [task], typed_text(trace, parts)
    if text and text not in task.params.values() and _SEARCHED not in task.params:
        tasks.insert(0, task.model_copy(update={"params": task.params | {_SEARCHED: text}}))
    for each in tasks:
        if may_be_plain:
            yield partial(
                _plain, Context(trace, seen.final), each, parts, lists, "primed" if ruled_out else "http"
            )
        yield partial(_in_a_browser, seen, each, parts, lists)


def _plain(
    context: Context, task: Task, parts: list[Part], lists: list[BrowserList | None], route: Route
) -> list[Attempt]:
    ways = [plain_parts(context, *pair) for pair in zip(parts, lists, strict=True)]
    view = without_browser(context.trace, primed=route == "primed").seen_as(task)
    # A place on a page that a browser made says nothing of those that plain requests give.
    gone = [pin for pin in view.all(Pin) if pin.fetch is not None and not view.fetches[pin.fetch].ok]
    view.events = [event for event in view.events if event not in gone]
    return [
        Attempt(route, Context(view, context.final), [own[min(place, len(own) - 1)] for own in ways], lists)
        for place in range(max(map(len, ways)))
    ]


def _in_a_browser(
    seen: Context, task: Task, parts: list[Part], lists: list[BrowserList | None]
) -> list[Attempt]:
    if task.fetcher == "http":
        raise Declined("The data needs a browser, and --fetcher http rules that out.")
    context = Context(seen.trace.seen_as(task, list(seen.trace.fetches)), seen.final)
    whole = [_as_run(context, *pair) for pair in zip(parts, lists, strict=True)]
    return [Attempt("browser", context, whole, [None] * len(parts))]


def _as_run(context: Context, part: Part, shown: BrowserList | None) -> Part:
    """The part, beginning on the page that a run is to read."""
    trace, first = context.trace, context.trace.fetches[part.first]
    if (number := _page_to_read(context, part, shown)) != part.first:
        origin = {"source": first.source, "parent": first.parent}
        trace.fetches[number] = trace.fetches[number].model_copy(update=origin)
    if shown is None:
        return replace(part, examples=[(number if at == part.first else at, e) for at, e in part.examples])
    if shown.next or (trace.task.max_pages and (shown.more or shown.scrolls) and not shown.link):
        context.paging[number] = shown.next
    return replace(part, examples=[(number, []), *((at, rows_of(rows)) for at, rows in part.examples)])


def _page_to_read(context: Context, part: Part, shown: BrowserList | None) -> int:
    """The page with all of a list. It is from a local browser, unless the user has picked Firecrawl."""
    task, request = context.trace.task, context.trace.fetches[part.first].request
    is_local = request.via == "firecrawl" and task.fetcher != "firecrawl"
    if is_local:
        request = replace(request, via="browser")
    if shown:
        request = whole_list(replace(shown, start=replace(shown.start, via=request.via)), task.max_pages)
    try:
        number = open_page(context, request, part.first)
        if number is None and (is_local or (shown and shown.goes_on)):
            raise Declined("The trace does not have the whole page. Learn or explore it again.")
    except Declined as declined:
        if not is_local or isinstance(declined, Unconfirmed):
            raise
        raise Declined(
            f"{declined} To replay through Firecrawl, which costs credits, add --fetcher firecrawl."
        ) from None
    return part.first if number is None else number
