"""wellworn diff"""

import click

from ..runtime import Usage
from ..runtime.runner.output import as_json
from ..runtime.runner.terminal import say
from .listing import gaps_of, show, write


@click.command("diff")
@click.argument("name")
@click.argument("runs", nargs=-1, type=int, metavar="[[OLD] NEW]")
@click.option("--json", is_flag=True, help="Print a JSON array of changes.")
def command(name: str, runs: tuple[int, ...], json: bool) -> int:
    """Show a monitor's last change; or what the run NEW changed; or all that differs from the run OLD."""
    if len(runs) > 2:
        raise Usage("Give the numbers of two runs at most. `wellworn history` lists them.")
    from ..scheduler import Store, diff
    from ..scheduler.alerts import ignored_line, lines, tally

    found = diff(Store(), name, *reversed(runs))
    if found.old is None:
        say(f"Run {found.new.number} is the first good one, so there is nothing to compare it with.")
    else:
        say(f"From run {found.old.number} to run {found.new.number}: {tally(found.changes)}.")
    if found.ignored:
        say(f"Ignored: {ignored_line(found.ignored)}.")
    if json:
        write([as_json(found.changes)])
    else:
        show(lines(found.changes))
    for line in gaps_of(found.new, len(found.new.nulls) + len(found.new.withheld)):
        say(f"In run {found.new.number}, {line.removeprefix('? ')}")
    return 0
