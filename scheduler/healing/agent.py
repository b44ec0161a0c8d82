"""Asking the agent for a new skill, within the budget."""

import json
import os
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from ...compiler import Drop, Evidence, Skill, Steps, Trace
from ...compiler.selection import parameter_for, parse_value
from ...compiler.skill import MANUAL
from ...compiler.trace import LoggedIn
from ...explorer.recording import Tell
from ...runtime import Missing, Outcome, Usage, Workflow
from ...runtime.days import dated
from ...runtime.requests import filled
from ...runtime.runner import is_url_parameter
from ...runtime.runner.env_file import read_dotenv
from .budget import Budget
from .errors import NoRepair
from .keys import public_names_of
from .result import Ask

_PROMPT = "Collect the data that the schema describes, as the skill in the briefing did."


def ask_agent(
    skill: Path, workflow: Workflow, arguments: Mapping[str, object], evidence: Evidence, stale: Outcome,
    ask: Ask, budget: Budget,
) -> Skill:  # fmt: skip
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
            max_pages=task.max_pages, ignore_robots=task.ignore_robots, briefing=briefing, rate=workflow.rate,
            public=[*public_names_of(old, workflow), *ask.public],
            book=lambda _: None,  # The budget is told the most first, so that a crash hides nothing.
            drop=_dropped_fields(old),
        )  # fmt: skip
    except (Missing, Usage):
        budget.settle(0)
        raise
    used = result.usage.total_tokens
    budget.settle(used or (tokens if result.usage.steps else 0))
    tell(f"The agent used {used:,} tokens.")
    return _skill_or_refusal(result.skill, result.problem, tell)


def _skill_or_refusal(skill: Skill | None, problem: str | None, tell: Tell) -> Skill:
    if skill is None:
        raise NoRepair((problem or "it found nothing").rstrip("."))
    for note in skill.notes:
        tell(f"note: {note}")
    return skill


def _login_headers(trace: Trace) -> dict[str, str]:
    return {name: value for login in trace.all(LoggedIn) for name, value in login.headers.items()}


def _urls_and_params(arguments: Mapping[str, object]) -> tuple[list[str], dict[str, str]]:
    """The addresses among the arguments, filled in, and the other arguments."""
    params = {name: str(value) for name, value in arguments.items() if not is_url_parameter(name)}
    values = dated(arguments, date.today())
    urls = [filled(str(value), values) for name, value in arguments.items() if is_url_parameter(name)]
    return urls, params


def _briefing(skill: Path, stale: Outcome) -> str:
    """What the agent is told of the old skill: its SKILL.md and the report of the stale run."""
    path = skill / MANUAL
    manual = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    manual = manual.partition("## Exit codes")[0]  # The rest is about commands that the agent does not have.
    return (
        f"This skill did the task until the site changed.\n\n{manual}\n"
        f"The report of its last run, which quotes the site:\n{json.dumps(stale.report(), ensure_ascii=False)}"
    )


def _dropped_fields(trace: Trace) -> list[str]:
    return [name for drop in trace.all(Drop) for name in drop.fields]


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
