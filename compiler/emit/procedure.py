"""The plan in words, with every fixed address and constant."""

import json
import re
from collections.abc import Iterator
from typing import cast

from ...runtime.fetch.actions import Action, Click, Fill, Scroll, Select, Wait
from ...runtime.paging import Cursor, NextButton, NextClick, Offset, PageNumber
from ...runtime.runner import Record
from ..plan import Follow, Hop, Pages, Param, Plan, Reading, Source
from ..selection import parameter_for
from ..trace import Steps, Task

_OPERATORS = {
    "==": "is", "!=": "is not", "<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least",
    "contains": "contains",
}  # fmt: skip


def procedure(plan: Plan, task: Task) -> list[str]:
    """What a run does, a sentence a step. Each is one line of Markdown."""
    return list(_procedure(plan, task))


def quoted(value: object) -> str:
    """Any text as one line of inline code, which can neither end the span nor a table's cell."""
    text = json.dumps(value, ensure_ascii=False, default=lambda named: f"{{{named.name}}}")
    return "`" + re.sub(r"[`|<>\x7f-\x9f\u2028\u2029]", lambda mark: f"\\u{ord(mark[0]):04x}", text) + "`"


def _action(action: Action) -> str:
    match action:
        case Click():
            return f"Click {quoted(action.text or action.selector)}{', again and again' if action.repeat else ''}."
        case Fill() | Select():
            value = cast("object", action.value)
            what = f"the parameter `{value.name}`" if isinstance(value, Param) else quoted(value)
            return f"{'Type' if isinstance(action, Fill) else 'Pick'} {what} in {quoted(action.selector)}."
        case Scroll():
            return f"Scroll down, up to {action.times} times." if action.times else "Scroll to the end."
        case Wait():
            return f"Wait for {quoted(action.text)}." if action.text else "Wait a moment."


def _field(name: str) -> str:
    return f"`{name}`" if re.fullmatch(r"\w+(?:[ .-]\w+)*", name) else quoted(name)


def _procedure(plan: Plan, task: Task) -> Iterator[str]:
    for login in plan.logins:
        if login.headers:
            yield f"Send {quoted(', '.join(dict(login.headers)))} with every request to {quoted(login.url)}."
        else:
            yield f"Log in at {quoted(login.url)}, unless the last run's session still holds."
    for source in plan.sources:
        for hop in source.hops:
            yield _request(source, hop)
            yield from (_action(action) for action in hop.arguments if isinstance(action, Action))
        for reading in source.readings:
            yield from _reading(reading, task)
    if len(plan.sources) > 1:
        yield "Join the results. If one site cannot be had, the others' data is printed, and the run is partial."
    yield from _steps(plan.steps, task)
    yield from (f"Leave out {_field(name)}." for name in plan.unshown)
    for what in plan.writes:
        yield f"The author has allowed every run to {quoted(what)}, which may change something."
    if plan.rate:
        yield f"Keep to a rate of {plan.rate}: the requests to each site, of all runs together."
    if task.proxy:
        yield f"Send every request through the proxy {quoted(task.proxy)}."
    if task.ignore_robots:
        yield "robots.txt is not consulted, as the author chose."


def _request(source: Source, hop: Hop) -> str:
    words = hop.words.replace(
        "the start address", f"`{source.url_parameter}`, by default {quoted(source.url)}"
    )
    if hop.arguments and isinstance(address := hop.arguments[0], str):
        words = words.replace("the next address", quoted(address))
    sent = hop.arguments[1] if hop.verb == "submit" else hop.keywords.get("form") or hop.keywords.get("json")
    return f"{words} The values are {quoted(sent)}." if sent else words


def _reading(reading: Reading, task: Task, page: str = "the page") -> Iterator[str]:
    follow = reading.follow
    names = [
        name
        for name in reading.extractor.fields
        if name in reading.own_names or (follow and name != follow.link)
    ]
    own = ", ".join(map(_field, names)) or "the link"
    if isinstance(reading.extractor, Record):
        yield f"Read {own} from {page}."
    else:
        where = "" if page == "the page" else f" on {page}"
        into = f", into {_field(reading.key)}" if reading.key else ""
        yield f"Read {own} from each record{where}, in page order{into}."
    if reading.pages and task.max_pages != 1:
        until = f"for up to {task.max_pages} pages" if task.max_pages else "until the list ends"
        yield f"{_onward(reading.pages)}, {until}."
    yield from _steps(reading.steps, task)
    if follow:
        yield from _follow(follow, task)
    if reading.single:
        yield "Give the first record that is left."


def _follow(follow: Follow, task: Task) -> Iterator[str]:
    if all(isinstance(inner.extractor, Record) for inner in follow.readings):
        names = (name for inner in follow.readings for name in inner.field_names)
        yield f"Follow each record's link, and read {', '.join(map(_field, names))} there."
    else:
        yield "Follow each record's link."
        for inner in follow.readings:
            yield from _reading(inner, task, "the linked page")
        yield (
            "Join the linked pages' records into one list."
            if follow.flattened
            else "Give a record for each link."
        )
    yield from _steps(follow.after, task)


def _onward(pages: Pages) -> str:
    match pages.next:
        case PageNumber(name=name):
            return f"Count the page number {_field(name)} up"
        case Offset(name=name):
            return f"Move the offset {_field(name)} on"
        case Cursor(name=name):
            return f"Send each page's cursor as {_field(name)}"
        case NextButton() | NextClick():
            return "Press the button for the next page"
        case _:
            return "Follow the link to the next page" + ("" if pages.size else ", if there is one")


def _steps(steps: Steps | None, task: Task) -> Iterator[str]:
    if steps is None:
        return
    for condition in steps.where:
        name = parameter_for(condition, task.params)
        value = f"the parameter `{name}`" if name else quoted(condition.value)
        empty = ", or has no value" if condition.operator == "!=" else ""
        yield f"Keep the records where {_field(condition.field)} {_OPERATORS[condition.operator]} {value}{empty}."
    if steps.sort:
        yield f"Sort those that have {_field(steps.sort)} by it, {'highest' if steps.descending else 'lowest'} first."
    if steps.top:
        yield f"Keep the first {steps.top}."
    if steps.aggregate:
        yield f"Give the {steps.aggregate} of {_field(steps.of) if steps.of else 'the records'}."
