"""wellworn test"""

from pathlib import Path

import click

from ..runtime import Failure, Outcome
from ..runtime.outcome import EXIT_CODES, worst
from ..runtime.runner.skill_folders import skills_named
from ..runtime.runner.terminal import say
from .skill_type import SKILL


@click.command("test")
@click.argument("paths", metavar="SKILL...", nargs=-1, required=True, type=SKILL)
@click.option("--accept", is_flag=True, help="Keep what an edited script gives there as the data to expect.")
def command(paths: tuple[Path, ...], accept: bool) -> int:
    """Replay a skill's saved pages, offline, and check that they give the data that they gave before.

    A folder of skills tests each of them, and exits with the worst code.
    """
    skills = skills_named(paths)
    outcomes = [_tested(skill, accept) for skill in skills]
    if len(skills) > 1:
        say(f"{sum(outcome.status == 'ok' for outcome in outcomes)} of {len(skills)} skills passed.")
    if any(outcome.status in ("stale", "partial") for outcome in outcomes):
        say(
            "Undo the change to the script, or learn the skill again. If you meant the data to differ, add --accept."
        )
    return EXIT_CODES[worst(outcome.status for outcome in outcomes)]


def _tested(skill: Path, accept: bool) -> Outcome:
    from ..compiler import accept_output, replay_evidence

    try:
        if accept and (change := accept_output(skill)):
            say(f"accepted: {skill}: {change}.")
        outcome = replay_evidence(skill)
    except Failure as failure:
        outcome = Outcome(failure.status, failure.reason, problems=[str(failure)])
    for problem in outcome.problems:
        say(f"{outcome.status}: {skill}: {problem}")
    if outcome.status == "ok":
        say(f"ok: {skill} gives the same data on its saved pages.")
    return outcome
