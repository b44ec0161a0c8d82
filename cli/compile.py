"""wellworn compile"""

from pathlib import Path

import click

from ..compiler import Declined, Drop, Skill, check_destination, compile_trace, load_trace
from ..compiler.trace import Confirm, Fixed
from .authoring import FOLDER, tell_declined, tell_written, write_skill


@click.command("compile")
@click.argument("trace", type=click.Path(path_type=Path))
@click.option("--out", type=FOLDER, metavar="DIR", required=True, help="The skill's folder.")
@click.option("--force", is_flag=True, help="Replace the skill that is there.")
@click.option("--drop", multiple=True, metavar="FIELD", help="Leave out a field that cannot be compiled.")
@click.option("--yes", is_flag=True, help="Let every run repeat a click or POST that may change something.")
@click.option(
    "--fixed", is_flag=True, help="The addresses and records that were picked from lists are meant for good."
)
def command(trace: Path, out: Path, force: bool, drop: tuple[str, ...], yes: bool, fixed: bool) -> int:
    """Compile a trace into a skill, offline. `learn` and `explore` keep theirs in $WELLWORN_HOME/traces."""
    check_destination(out, replace=force)
    loaded = load_trace(trace)
    if drop:
        loaded.append(Drop(fields=list(drop)))
    if yes:
        loaded.append(Confirm())
    if fixed:
        loaded.append(Fixed())
    try:
        skill = compile_trace(loaded)
    except Declined as declined:
        return tell_declined(declined)
    assert isinstance(skill, Skill)
    write_skill(skill, out, replace=force)
    tell_written(skill, out)
    return 0
