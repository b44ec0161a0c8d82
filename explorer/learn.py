"""Learning a skill from example values, with no model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..compiler import Declined, Drop, Example, Skill, Steps, Task, check_parameter_name
from ..compiler.generalise.learned import scalars_of
from ..compiler.generalise.routes import form_with
from ..compiler.slice import without
from ..runtime import Page, Partial, Stale, Usage
from ..runtime.checks.error_page import announced
from ..runtime.fetch import Request
from ..runtime.requests import default_button, submission
from .examples import Given
from .home import new_trace
from .recorder import Ask, Recorder, Tell

Open = Callable[[Request, dict[str, str] | None], int]


def learn(
    examples: Sequence[Given],
    *,
    params: Mapping[str, str] | None = None,
    steps: Steps | None = None,
    drop: Sequence[str] = (),
    max_pages: int | None = None,
    ignore_robots: bool = False,
    ask: Ask | None = None,
    tell: Tell | None = None,
) -> Skill:
    """Fetch the examples' pages and compile them. Raises `Declined`, or `Usage` for bad input."""
    for name in params or ():
        check_parameter_name(name)
    check_dropped(drop, [example.expected for example in examples])
    urls = list(dict.fromkeys(example.url for example in examples))
    trace = new_trace(
        Task(urls=urls, params=dict(params or {}), max_pages=max_pages, ignore_robots=ignore_robots)
    )
    page_of = opener(recorder := Recorder(trace, tell=tell))
    for example in examples:
        trace.append(Example(fetch=page_of(example.request, example.submit), expected=example.expected))
    if steps:
        trace.append(steps)
    return compiled(recorder, drop, ask)


def check_dropped(names: Sequence[str], examples: list[Any]) -> None:
    for name in names:
        if without(examples, {name}) == examples:
            fields = ", ".join(dict.fromkeys(field for field, _ in scalars_of(examples)))
            raise Usage(f"--drop {name} names no field. The examples have: {fields}.")


def compiled(recorder: Recorder, drop: Sequence[str], ask: Ask | None) -> Skill:
    trace = recorder.trace
    if drop:
        trace.append(Drop(fields=list(drop)))
    try:
        return recorder.compile(ask)
    except Declined as declined:
        # What a page says about itself explains more than a list of values that are not on it.
        notices = (announced(trace.page(example.fetch)) for example in trace.all(Example))
        if declined.invented and (notice := next(filter(None, notices), None)):
            raise Declined(str(notice)) from None
        raise


def opener(recorder: Recorder) -> Open:
    """Fetches an example's page, once: what a request gives, or what its form leads to with these values in it."""
    opened: dict[str, int] = {}

    def page_of(request: Request, submit: dict[str, str] | None) -> int:
        if (key := repr((request, submit))) not in opened:
            opened[key] = _opened(recorder, request, submit)
        return opened[key]

    return page_of


def _opened(recorder: Recorder, request: Request, submit: dict[str, str] | None) -> int:
    try:
        number = recorder.open(request, source="user")
        if submit is None:
            return number
        filled_in = _submission(recorder.trace.page(number), submit)
        return recorder.open(filled_in, source="user", parent=number, submitted=submit)
    except (Partial, Stale) as failure:
        advice = "" if failure.status == "partial" else " Check the address in a browser."
        raise Declined(f"{failure}{advice}") from None


def _submission(page: Page, values: dict[str, str]) -> Request:
    if (form := form_with(page, set(values))) is None:
        raise Declined(f"{page.url} has no form with the fields {', '.join(values)}. Check their names.")
    if form.select_one("input[type=password]"):
        raise Usage(
            "That form takes a password, which would be stored in the skill. Logins are not supported."
        )
    button = default_button(form)
    return submission(page, form, values, button)
