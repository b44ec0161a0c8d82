"""Adding examples to a skill that exists."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote_plus

from ...compiler import Declined, Drop, Example, Fetch, Skill, Steps, Trace, load_evidence
from ...compiler.induction.records import has_same_layout
from ...compiler.slice import holds_all, is_on
from ...compiler.trace import Confirm, LoggedIn, check_no_key, check_no_key_among
from ...compiler.values import rows_of, scalars_of
from ...compiler.verify import is_edited
from ...runtime import Page, Record, Records, Row, load_workflow
from ...runtime.fetch import Request, origin_of
from ...runtime.fetch.secrets import check_no_secret_in
from ..recording import Ask, Recorder, Tell, new_trace, public_names
from .fetching import Open, opener
from .given import Given
from .kept_values import Former, with_kept_values
from .learn import check_dropped, compiled


def learn_more(
    skill: Path,
    examples: Sequence[Given],
    *,
    drop: Sequence[str] = (),
    public: Sequence[str] = (),
    confirm: Callable[[str], bool] | None = None,
    ask: Ask | None = None,
    tell: Tell | None = None,
) -> Skill:
    """Compile a skill again, from the examples that it has and these. Its saved pages keep its examples true."""
    evidence = load_evidence(skill)
    old = evidence.trace
    check_dropped(drop, [example.expected for example in (*old.all(Example), *examples)])
    urls = list(dict.fromkeys([*old.task.urls, *(example.url for example in examples)]))
    names = list(dict.fromkeys([*old.task.public, *public_names(public)]))
    task = old.task.model_copy(update={"urls": urls, "public": names, "arguments": {}})
    check_no_secret_in(task.secrets, repr(examples))
    check_no_key(task, [example.url for example in examples], known=unquote_plus(" ".join(old.task.urls)))
    stored = unquote_plus(" ".join(f"{fetch.url} {fetch.request_body}" for fetch in old.fetches))
    sent = [(name, value) for example in examples for name, value in example.sent if str(value) not in stored]
    check_no_key_among(task, sent, "the request")
    recorder = Recorder(trace := new_trace(task), tell=tell, confirm=confirm)
    for event in old.all(LoggedIn):
        recorder.note_login(event.login)
    with closing(recorder):
        away, page_of = _not_on_their_page(old), opener(recorder)
        is_list = _carry_over(old, trace, page_of, [value for _, value in away], examples)
        former = Former(_extractors(skill), len(old.fetches), len(trace.all(Example)))
        for given in examples:
            number = page_of(_as_before(old, given.request), given.submit)
            in_list = is_list.get(origin_of(given.url), False)
            trace.append(_example(trace, number, given.expected, away, in_list=in_list))
        try:
            learned = with_kept_values(recorder, compiled(recorder, drop, ask), former)
        except Declined as declined:
            if declined.invented or not (view := _for_a_new_layout(trace, former)):
                raise
            learned = recorder.compile(ask, of=view)
            learned.notes.append(
                "The page has another layout, so the earlier examples and pages are dropped."
            )
    if len(learned.plan.sources) > len(is_list):
        learned.notes.append(
            "An example is on another site, so the skill gives one list for all of its sites."
        )
    elif old.task.author == "agent" and _outline(evidence.output) - _outline(learned.data) - set(drop):
        raise Declined("Examples alone cannot rebuild what the agent found for this skill. Explore it again.")
    return learned


def _example(
    trace: Trace, number: int, expected: Any, away: list[tuple[str, Any]], *, in_list: bool
) -> Example:
    """The example for a page. One record given for a skill that has a list is from the list, or from its own page."""
    if isinstance(expected, list) or not in_list:
        return Example(fetch=number, expected=expected)
    linked = {name.partition(".")[0] for name, _ in away}
    own = {name: value for name, value in expected.items() if name in linked}
    lists = [trace.page(each.fetch) for each in trace.all(Example) if isinstance(each.expected, list)]
    if own == expected or (own and not any(has_same_layout(trace.page(number), page) for page in lists)):
        return Example(fetch=number, expected=own, reply=True)
    return Example(fetch=number, expected=[expected])


def _extractors(skill: Path) -> list[Record | Records]:
    """What the script reads by. Of one that was edited, nothing is to last."""
    return [] if is_edited(skill) else list(load_workflow(skill).extractors.values())


def _for_a_new_layout(trace: Trace, former: Former) -> Trace | None:
    """The trace without its former examples, if the added ones show all the same fields in a changed page."""
    before = [example for example in trace.all(Example)[: former.examples] if example.expected]
    added = [example for example in trace.all(Example)[former.examples :] if not example.reply]
    if not before or not added or trace.task.author == "agent" or not _names(before) <= _names(added):
        return None
    now = trace.page(added[0].fetch)
    if len({origin_of(trace.page(example.fetch).url) for example in before + added}) > 1:
        return None
    first = trace.fetches[before[0].fetch]
    if first.request != now.request or any(has_same_layout(now, trace.page(e.fetch)) for e in before):
        return None
    view = trace.seen_as(trace.task)
    view.events = [event for event in trace.events if not isinstance(event, Example) or event in added]
    return view


def _names(examples: list[Example]) -> set[str]:
    return {name for example in examples for row in rows_of(example.expected) for name in row}


def _as_before(old: Trace, request: Request) -> Request:
    """A page of a site that needed a browser is opened in one, and acted on as the first was."""
    if request.method != "GET":
        return request
    for example in old.all(Example):
        known = old.fetches[example.fetch].request
        if origin_of(known.url) == origin_of(request.url) and known.via != "http":
            return replace(known, url=request.url)
    return request


def _not_on_their_page(trace: Trace) -> list[tuple[str, Any]]:
    """The examples' fields and values that were found by following a link."""
    return [
        (name, value)
        for example in trace.all(Example)
        for name, value in scalars_of(example.expected)
        if not isinstance(value, bool) and not is_on(trace.page(example.fetch), value)
    ]


def _carry_over(
    old: Trace, trace: Trace, page_of: Open, away: list[Any], added: Sequence[Given]
) -> dict[object, bool]:
    """Copy the examples, the steps and the pages, under their numbers. For each site: whether it has a list."""
    examples = old.all(Example)
    trace.bodies |= old.bodies
    for number, fetch in enumerate(old.fetches):
        is_earlier = _is_earlier(old, number, away)
        trace.append(
            fetch.model_copy(update={"earlier": True, "source": "compiler"}) if is_earlier else fetch
        )
    is_list: dict[object, bool] = {}
    for example in examples:
        site = origin_of(old.fetches[example.fetch].url)
        if site not in is_list and not example.reply:
            is_list[site] = isinstance(example.expected, list)
            if is_list[site]:
                trace.append(Example(fetch=_afresh(old, page_of, example.fetch), expected=[]))
        if example.expected:
            trace.append(_brought_up_to_date(old, example, added))
    for event in [*old.all(Steps), *old.all(Drop), *old.all(Confirm)]:
        trace.append(event)
    return is_list


def _brought_up_to_date(old: Trace, example: Example, added: Sequence[Given]) -> Example:
    """A list's example, with the values that are given anew for a record's own page, which replaces the saved one."""
    if not isinstance(example.expected, list):
        return example
    page, rows = old.page(example.fetch), rows_of(example.expected)
    for given in added:
        if isinstance(given.expected, dict) and (number := old.number_of(given.request)) is not None:
            own = old.page(number)
            rows = [_with_new_values(row, page, own, given.expected) for row in rows]
    return example.model_copy(update={"expected": rows})


def _with_new_values(row: Row, page: Page, own: Page, values: Row) -> Row:
    """The row with these values, if `own` is its own page: the one that has what the list's page lacks."""
    away = {name: value for name, value in row.items() if not holds_all(page, value)}
    if not away or not holds_all(own, away):
        return row
    return row | {name: value for name, value in values.items() if name in away}


def _is_earlier(old: Trace, number: int, away: list[Any]) -> bool:
    """Whether a saved page is only to be learned from, so that what is at its address today is fetched again."""
    fetch = old.fetches[number]
    own = [example.expected for example in old.all(Example) if example.fetch == number]
    if own and all(isinstance(expected, list) for expected in own):
        first = next(
            e for e in old.all(Example) if origin_of(old.fetches[e.fetch].url) == origin_of(fetch.url)
        )
        return fetch.source in ("user", "compiler") and (number != first.fetch or _is_refetched(old, number))
    if own or fetch.source != "compiler":
        return False
    return fetch.earlier or not (fetch.ok and any(is_on(old.page(number), value) for value in away))


def _is_refetched(trace: Trace, number: int) -> bool:
    return _start(trace, number).source == "user"


def _start(trace: Trace, number: int) -> Fetch:
    """The fetch itself, or that of the form which it is the answer to."""
    fetch = trace.fetches[number]
    return trace.fetches[fetch.parent] if fetch.submitted is not None and fetch.parent is not None else fetch


def _afresh(trace: Trace, page_of: Open, number: int) -> int:
    """A list's first page as it is today, to go with the later ones, unless only an agent knew the way there."""
    if not _is_refetched(trace, number):
        return number
    return page_of(_start(trace, number).request, trace.fetches[number].submitted)


def _outline(data: Any) -> set[str]:
    return {type(data).__name__, *(cast("dict[str, Any]", data) if isinstance(data, dict) else ())}
