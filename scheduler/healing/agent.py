"""Asking the agent for a reviewed skill or a diagnosis, within the budget."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from ...compiler import Evidence, Skill, Steps, Trace
from ...compiler.review import as_lines, review_of_folder
from ...compiler.selection import parameter_for, parse_value
from ...compiler.trace import LoggedIn
from ...runtime import Missing, Page, Record, Usage, Workflow
from ...runtime.clipping import clipped
from ...runtime.days import dated
from ...runtime.extract import is_value
from ...runtime.requests import filled
from ...runtime.runner import is_url_parameter, null_notes
from ...runtime.runner.env_file import read_dotenv
from .budget import Budget
from .errors import NoRepair
from .keys import public_names_of
from .observed_run import ObservedRun
from .result import Ask

if TYPE_CHECKING:
    from ...explorer.agent import Result

_PROMPT = "Collect the data that the schema describes, as the skill in the briefing did."
_STILL_READ = "These fields still read something, unchecked. Keep each value that the page bears out:"
_LONGEST_VALUE = 300


@dataclass(frozen=True, slots=True)
class AgentFinding:
    """The agent's skill, which lacks the fields that are `gone`. `doubts` say why a person must look at its repair."""

    skill: Skill
    gone: list[str]
    doubts: list[str]


class NothingBroken(NoRepair):
    """The agent says that the script is right, and why it gives no data."""


def ask_agent(
    skill: Path, workflow: Workflow, arguments: Mapping[str, object], evidence: Evidence, stale: ObservedRun,
    ask: Ask, budget: Budget,
) -> AgentFinding:  # fmt: skip
    """A new skill for the old task. Raises `NoRepair`, or `Missing` when there is no model or key."""
    budget.check()
    from ...explorer import Event, create_agent
    from ...explorer.agent import MAX_CREDITS, chat_model, in_a_line, model_name

    def on_event(event: Event) -> None:
        if line := in_a_line(event):
            tell(line)

    old, tell, allowed = evidence.trace, ask.tell, ask.allowed
    task = old.task
    read_dotenv()
    chat_model(model := model_name(ask.model or os.environ.get("WELLWORN_MODEL") or task.model))
    agent = create_agent(
        model, secrets=task.secrets, fetcher=task.fetcher, restricted=allowed is not None, allow=allowed or (),
        max_credits=MAX_CREDITS if task.fetcher == "firecrawl" else 0, headers=_login_headers(old),
    )  # fmt: skip
    urls, params = _urls_and_params(arguments)
    briefing = _briefing(skill, stale)
    tokens = budget.reserve()
    tell(f"Asking the agent, with at most {tokens:,} tokens.")
    try:
        result = agent.run(
            task.prompt or _PROMPT, on_event, urls=urls, params=params, schema=workflow.schema,
            max_tokens=tokens, steps=_steps(evidence, params),
            max_pages=task.max_pages, ignore_robots=task.ignore_robots, briefing=briefing, is_repair=True,
            rate=workflow.rate, proxy=workflow.proxy,
            public=[*public_names_of(old, workflow), *ask.public],
            book=lambda _: None,  # The budget is told the most first, so that a crash hides nothing.
            drop=old.dropped,
        )  # fmt: skip
    except (Missing, Usage):
        budget.settle(0)
        raise
    used = result.usage.total_tokens
    budget.settle(used or (tokens if result.usage.steps else 0))
    tell(f"The agent used {used:,} tokens.")
    gone = [name for name in result.trace.dropped if name not in old.dropped]
    for note in result.skill.notes if result.skill else ():
        tell(f"note: {note}")
    return _finding(result, gone)


def _finding(result: "Result", gone: list[str]) -> AgentFinding:
    """Raises `NoRepair` if the agent made no skill."""
    why = (result.diagnosis or "").rstrip(".")
    if result.skill is None and gone:
        raise NoRepair(f"it found no {' or '.join(gone)} on the site: {why}", gone, gone)
    if result.skill is None:
        raise NothingBroken(why) if why else NoRepair((result.problem or "it found nothing").rstrip("."))
    doubts = [f"The agent found no {' or '.join(gone)} on the site: {why}."] if gone else []
    if not result.is_reviewed:
        doubts.append("The agent stopped before it had reviewed the repair.")
    return AgentFinding(result.skill, gone, doubts)


def _login_headers(trace: Trace) -> dict[str, str]:
    return {name: value for login in trace.all(LoggedIn) for name, value in login.headers.items()}


def _urls_and_params(arguments: Mapping[str, object]) -> tuple[list[str], dict[str, str]]:
    """The addresses among the arguments, filled in, and the other arguments."""
    params = {name: str(value) for name, value in arguments.items() if not is_url_parameter(name)}
    values = dated(arguments, date.today())
    urls = [filled(str(value), values) for name, value in arguments.items() if is_url_parameter(name)]
    return urls, params


def _briefing(skill: Path, run: ObservedRun) -> str:
    """What the agent is told of the old skill: its review on the saved pages, and what its last run found."""
    from ...explorer.tools import as_untrusted

    stale = run.outcome
    found = [*stale.problems[:3], *null_notes(stale)[:3]]
    review = review_of_folder(skill)[0]
    review = replace(review, fields=[replace(field, rivals=[]) for field in review.fields], pages=[])
    return "\n".join([
        "This script did the task until now. Each field must keep its meaning. On the pages of that time:",
        as_untrusted("\n".join(as_lines(review))),
        f"Its last run was {stale.status}:",
        as_untrusted("\n".join(found)),
        *([_STILL_READ, as_untrusted("\n".join(still))] if (still := _still_read(run)) else []),
    ])  # fmt: skip


def _still_read(run: ObservedRun) -> list[str]:
    """What the fields of a page of one record give now. The agent would else choose anew among fair readings."""
    for read in run.failed[:1]:
        if isinstance(record := run.extractors[read.name], Record):
            page = Page(read.page.response, read.page.request)
            [row] = record.rows(page, [page.root])
            values = {name: value for name, value in row.items() if is_value(value) and value != []}
            texts = {name: json.dumps(v, ensure_ascii=False, default=str) for name, v in values.items()}
            return [f"{name}: {clipped(text, _LONGEST_VALUE)}" for name, text in texts.items()]
    return []


def _steps(evidence: Evidence, params: Mapping[str, str]) -> Steps | None:
    """What the skill does to its list, with the parameters' present values. For a whole list, that is nothing."""
    steps = next(reversed(evidence.trace.all(Steps)), Steps())
    if steps == Steps():
        return steps if isinstance(evidence.output, list) else None
    where = list(steps.where)
    for place, condition in enumerate(where):
        if (name := parameter_for(condition, evidence.trace.task.params)) and name in params:
            value = params[name] if isinstance(condition.value, str) else parse_value(params[name])
            where[place] = condition.model_copy(update={"value": value})
    return steps.model_copy(update={"where": where})
