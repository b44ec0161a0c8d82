"""wellworn test"""

from pathlib import Path

import click

from ..compiler import replay_evidence
from ..runtime.terminal import say


@click.command("test")
@click.argument("skill", type=click.Path(path_type=Path))
def command(skill: Path) -> int:
    """Replay a skill's saved pages, offline, and check that they give the data that they gave before."""
    outcome = replay_evidence(skill)
    for problem in outcome.problems:
        say(f"{outcome.status}: {problem}")
    if outcome.status == "ok":
        say(f"ok: {skill} gives the same data on its saved pages.")
    else:
        say("Undo the change to the script, or learn the skill again.")
    return outcome.exit_code
