"""Compiling a list from its examples, on a view of the trace, so that an attempt leaves nothing there but pages."""

from collections.abc import Sequence
from typing import Any

from ...compiler import Answer, Example, Skill, Steps, Task, Through, Trace
from ...compiler.emit import enums_of
from ...runtime.fetch import Request
from ..examples import with_browser_fallback
from .context import ToolContext

AnswerEvent = Answer | Example | Steps | Through


def view_of(trace: Trace, task: Task, events: Sequence[AnswerEvent]) -> Trace:
    """The same pages, with these events in place of any earlier answer."""
    view = trace.seen_as(task)
    view.events = [*(event for event in trace.events if not isinstance(event, AnswerEvent)), *events]
    return view


def rendered_again(context: ToolContext, number: int) -> int:
    """The number of the same page as a browser shows it. From now on, that is the page at its address."""
    fetch = context.trace.fetches[number]
    again = context.recorder.open(Request(fetch.url, via="browser"), source=fetch.source, parent=fetch.parent)
    context.seen |= {url: again for url, seen in context.seen.items() if seen == number}
    return again


def learned(
    context: ToolContext, number: int, records: list[Any], steps: Steps, through: Through
) -> tuple[Skill, int]:
    """The skill for just this list, and the page it was learned on. Raises `Declined`.

    As `learn` does, it looks in a browser if scripts may load more. Of the user's schema, only allowed values count.
    """
    trace, via = context.trace, context.trace.fetches[number].via
    choices = {name: {"enum": allowed} for name, allowed in enums_of(trace.task.json_schema)}
    own: dict[str, Any] = {
        "params": {},
        "json_schema": {"anyOf": [{"properties": choices}, {}]} if choices else None,
    }
    if via == "firecrawl":  # The list is wanted now, even if no skill may go this way.
        own["fetcher"] = via
    task, pages = trace.task.model_copy(update=own), dict[int, int]()

    def draft(page: int) -> Trace:
        return view_of(trace, task, [Example(fetch=page, expected=records), steps, through])

    def compiled(page: int) -> Skill:
        pages[id(skill := context.recorder.compile(of=draft(page)))] = page
        return skill

    if via != "http":
        return compiled(number), number
    skill = with_browser_fallback(
        lambda: compiled(number),
        lambda: compiled(rendered_again(context, number)),
        draft(number),
        context.tell,
    )
    return skill, pages[id(skill)]
