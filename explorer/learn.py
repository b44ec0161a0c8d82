"""Learning a skill from example values, with no model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..compiler import Declined, Drop, Example, Skill, Steps, Task, Trace, check_parameter_name, load_evidence
from ..compiler.generalise.routes import form_with
from ..runtime import Failure, Usage
from ..runtime.checks.error_page import announced
from ..runtime.fetch import origin_of
from ..runtime.requests import submission
from .examples import Given
from .home import new_trace
from .recorder import Ask, Recorder, Tell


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
    urls = list(dict.fromkeys(example.url for example in examples))
    trace = new_trace(
        Task(urls=urls, params=dict(params or {}), max_pages=max_pages, ignore_robots=ignore_robots)
    )
    return _learned(trace, examples, steps, drop, ask, tell)


def learn_more(
    skill: Path,
    examples: Sequence[Given],
    *,
    drop: Sequence[str] = (),
    ask: Ask | None = None,
    tell: Tell | None = None,
) -> Skill:
    """Compile a skill again, from the examples that it has and these."""
    old = load_evidence(skill).trace
    known = {origin_of(fetch.url) for fetch in old.fetches}
    trace = new_trace(old.task.model_copy(update={"urls": [*old.task.urls, *(e.url for e in examples)]}))
    trace.bodies |= old.bodies
    # The saved pages keep their examples true. The rest of a list is fetched anew.
    for event in old.events[1:]:
        trace.append(event)
    listed = any(isinstance(example.expected, list) for example in old.all(Example) if not example.reply)
    if listed:
        examples = [
            Given(
                e.url, e.expected if isinstance(e.expected, list) else [e.expected], e.form, e.json, e.submit
            )
            for e in examples
        ]
    if (
        len({origin_of(old.fetches[example.fetch].url) for example in old.all(Example)}) == 1
        and any(origin_of(e.url) not in known for e in examples)
        and tell
    ):
        tell("The example is on another site, so the skill will give a list with the records of both.")
    return _learned(trace, examples, None, drop, ask, tell)


def _learned(
    trace: Trace,
    examples: Sequence[Given],
    steps: Steps | None,
    drop: Sequence[str],
    ask: Ask | None,
    tell: Tell | None,
) -> Skill:
    recorder, opened = Recorder(trace, tell=tell), dict[str, int]()
    for example in examples:
        if (key := repr((example.request, example.submit))) not in opened:
            opened[key] = _opened(recorder, example)
        trace.append(Example(fetch=opened[key], expected=example.expected))
    if steps:
        trace.append(steps)
    if drop:
        trace.append(Drop(fields=list(drop)))
    try:
        return recorder.compile(ask)
    except Declined as declined:
        # What a page says about itself explains more than a list of values that are not on it.
        notice = next(filter(None, (announced(trace.page(number)) for number in opened.values())), None)
        if notice and declined.invented:
            raise Declined(str(notice)) from None
        raise


def _opened(recorder: Recorder, example: Given) -> int:
    try:
        number = recorder.open(example.request, source="user")
        if example.submit is None:
            return number
        page = recorder.trace.page(number)
        if (form := form_with(page, set(example.submit))) is None:
            raise Declined(
                f"{page.url} has no form with the fields {', '.join(example.submit)}. Check their names."
            )
        if form.select_one("input[type=password]"):
            raise Usage(
                "That form takes a password, which would be stored in the skill. Logins are not supported."
            )
        button = form.select_one("button:not([type=button], [type=reset]), input[type=submit]")
        request = submission(page, form, example.submit, button)
        return recorder.open(request, source="user", parent=number, submitted=example.submit)
    except Usage:
        raise
    except Failure as failure:
        advice = "" if failure.status == "partial" else " Check the address in a browser."
        raise Declined(f"{failure}{advice}") from None
