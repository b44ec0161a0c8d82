"""The notes shown when monitors are made: what they may spend, and what the daemon will need."""

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..runtime import Workflow, load_workflow
from ..runtime.fetch import proxy_variable
from ..runtime.lexicon.time_units import DAY
from .alerts import parse, unset_variables
from .healing import budget
from .monitors import Interval, Monitor, came_from_agent


def notes(monitors: Sequence[Monitor]) -> Iterator[str]:
    """What these monitors may spend, what the daemon needs for them, and where their alerts go."""
    workflows = {skill: load_workflow(skill) for skill in {monitor.skill for monitor in monitors}}
    yield from _cost_notes(monitors, workflows)
    if needed := _variables_needed(monitors, workflows):
        yield f"The daemon will need {', '.join(f'${name}' for name in sorted(needed))} in its environment."
    tests = (test for monitor in monitors for text in monitor.when for test in parse(text).tests())
    if any(test.verb in ("<", "<=", ">", ">=", "=", "!=", "contains") for test in tests):
        yield "A condition alerts on becoming true, and so not for what meets it in the first run."
    if silent := [monitor for monitor in monitors if not monitor.notify]:
        yield f"With no notify URL, the alerts of {_named(silent)} go only to the daemon's log."


def _cost_notes(monitors: Sequence[Monitor], workflows: Mapping[Path, Workflow]) -> Iterator[str]:
    by_agent = set(filter(came_from_agent, workflows))
    if paid := [m for m in monitors if m.heal and m.agent and (m.model or m.skill in by_agent)]:
        yield (
            f"If {_named(paid)} goes stale and relearning fails, the agent is asked: at most once a day, with "
            f"{budget.TOKENS_AN_ATTEMPT:,} tokens an attempt and {budget.TOKENS_A_DAY:,} a day for all monitors. "
            "--no-agent turns that off."
        )
    if paid := [monitor for monitor in monitors if workflows[monitor.skill].via == "firecrawl"]:
        runs = sum(map(_runs_a_day, paid))
        yield f"Firecrawl charges a credit for each page of {_named(paid)}, in about {runs:,.0f} runs a day."


def _variables_needed(monitors: Sequence[Monitor], workflows: Mapping[Path, Workflow]) -> set[str]:
    secrets = {name for workflow in workflows.values() for name in workflow.secrets}
    proxies = (monitor.proxy or workflows[monitor.skill].proxy for monitor in monitors)
    secrets.update(filter(None, map(proxy_variable, proxies)))
    return secrets | {name for monitor in monitors for url in monitor.notify for name in unset_variables(url)}


def _named(monitors: Sequence[Monitor]) -> str:
    if len(monitors) > 3:
        return f"{len(monitors):,} monitors"
    return ", ".join(monitor.name for monitor in monitors)


def _runs_a_day(monitor: Monitor) -> float:
    if isinstance(schedule := monitor.schedule(0), Interval):
        return DAY / schedule.seconds
    moment, runs = time.time(), 0
    end = moment + 7 * DAY
    while (moment := schedule.after(moment)) < end:
        runs += 1
    return max(runs / 7, 1)
