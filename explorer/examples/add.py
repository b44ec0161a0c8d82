"""Adding examples to a skill that exists."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote_plus

from ...compiler import Declined, Example, Skill, Task, Trace, load_evidence
from ...compiler.induction.records import has_same_layout
from ...compiler.page_text import reader_of
from ...compiler.review import ReviewAnswer, check_taken, events_for, extractors_in
from ...compiler.trace import LoggedIn, check_no_key, check_no_key_among
from ...compiler.values import rows_of
from ...compiler.verify import is_edited
from ...runtime import Record, Records, Row, Usage, load_workflow
from ...runtime.fetch import Request, origin_of
from ...runtime.fetch.secrets import check_no_secret_in
from ..recording import Ask, Recorder, Tell, new_trace, public_names
from .carry_over import carry_over, not_on_their_page
from .fetching import opener
from .given import Given
from .kept_values import Former, with_kept_values
from .learn import check_dropped, compiled
from .spreadsheet_dates import with_the_pages_dates


def learn_more(
    skill: Path,
    examples: Sequence[Given],
    *,
    answer: ReviewAnswer | None = None,
    drop: Sequence[str] = (),
    public: Sequence[str] = (),
    confirm: Callable[[str], bool] | None = None,
    ask: Ask | None = None,
    tell: Tell | None = None,
) -> Skill:
    """Compile a skill again, from the examples that it has and these. Its saved pages keep its examples true.

    `answer` is one to its review, about a saved page.
    """
    if any(example.through for example in examples):
        raise Usage("--add keeps the lists that the skill goes through. To change them, learn it anew.")
    evidence = load_evidence(skill)
    if reader_of(load_workflow(skill)):
        raise Usage(f"{skill} reads a whole page, and takes no examples. Learn a new skill, without --add.")
    old = evidence.trace
    check_dropped(drop, [example.expected for example in (*old.all(Example), *examples)])
    said = events_for(old, extractors_in(skill, old)[0], answer) if answer else []
    task = _task_with(old, examples, public)
    recorder = Recorder(trace := new_trace(task), tell=tell, confirm=confirm)
    for event in old.all(LoggedIn):
        recorder.note_login(event.login)
    with closing(recorder):
        away, page_of = not_on_their_page(old), opener(recorder)
        is_list = carry_over(old, trace, page_of, [value for _, value in away], examples)
        former = Former(_extractors(skill), len(old.fetches), len(trace.all(Example)))
        for given in examples:
            number = page_of(_as_before(old, given.request), given.submit)
            in_list = is_list.get(origin_of(given.url), False)
            expected = with_the_pages_dates(given.expected, trace.page(number))
            inner = _for_one_level(trace, number, expected, former.extractors)
            for example in inner or [_example(trace, number, expected, away, in_list=in_list)]:
                trace.append(example)
        for event in said:
            trace.append(event)
        try:
            learned = with_kept_values(
                recorder, compiled(recorder, drop, ask), former, answer and answer.field
            )
        except Declined as declined:
            if declined.invented or not (view := _for_a_new_layout(trace, former)):
                raise
            learned = recorder.compile(ask, of=view)
            learned.notes.append(
                "The page has another layout, so the earlier examples and pages are dropped."
            )
    if answer:
        check_taken(trace, learned.plan.extractors, answer)
    if len(learned.plan.sources) > len(is_list):
        learned.notes.append(
            "An example is on another site, so the skill gives one list for all of its sites."
        )
    elif old.task.author == "agent" and _outline(evidence.output) - _outline(learned.data) - set(drop):
        raise Declined("Examples alone cannot rebuild what the agent found for this skill. Explore it again.")
    return learned


def _task_with(old: Trace, examples: Sequence[Given], public: Sequence[str]) -> Task:
    """The task with the examples' addresses. Raises `Usage` if an example would store a secret or a key."""
    urls = list(dict.fromkeys([*old.task.urls, *(example.url for example in examples)]))
    names = list(dict.fromkeys([*old.task.public, *public_names(public)]))
    task = old.task.model_copy(update={"urls": urls, "public": names})
    check_no_secret_in(task.secrets, repr(examples))
    check_no_key(task, [example.url for example in examples], known=unquote_plus(" ".join(old.task.urls)))
    stored = unquote_plus(" ".join(f"{fetch.url} {fetch.request_body}" for fetch in old.fetches))
    sent = [(name, value) for example in examples for name, value in example.sent if str(value) not in stored]
    check_no_key_among(task, sent, "the request")
    return task


def _example(
    trace: Trace, number: int, expected: Row | list[Row], away: list[tuple[str, Any]], *, in_list: bool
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


def _for_one_level(
    trace: Trace, number: int, expected: Row | list[Row], extractors: Sequence[Record | Records]
) -> list[Example]:
    """Replies for the extractor of a skill with linked lists that has these fields, and reads this page."""
    page, rows = trace.page(number), rows_of(expected)
    for extractor in extractors if trace.through else extractors[1:]:
        if {name for row in rows for name in row} <= extractor.fields.keys():
            if isinstance(extractor, Records) and extractor.scopes(page, page.root):
                return [Example(fetch=number, expected=[row], reply=True) for row in rows]
            if isinstance(extractor, Record) and trace.through:
                return [Example(fetch=number, expected=rows[0], reply=True)]
    return []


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


def _outline(data: Any) -> set[str]:
    return {type(data).__name__, *(cast("dict[str, Any]", data) if isinstance(data, dict) else ())}
