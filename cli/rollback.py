"""wellworn rollback"""

from pathlib import Path

import click

from ..runtime.terminal import say
from ..scheduler import rollback
from ..scheduler.healing.diffs import script_diff


@click.command("rollback")
@click.argument("skill", type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Even if the script or SKILL.md has changed since the heal.")
def command(skill: Path, force: bool) -> int:
    """Undo a skill's last heal. Each further call goes back one more."""
    say(script_diff(*rollback(skill, force=force)))
    say(f"{skill} is as it was before its last heal.")
    return 0
