"""wellworn approve"""

import shlex

import click

from ..runtime import Usage
from ..runtime.runner.terminal import say
from .listing import show as show_lines
from .listing import show_table


@click.command("approve")
@click.argument("name", required=False)
@click.option("--show", is_flag=True, help="Only show the repair.")
@click.option("--reject", "rejected", is_flag=True, help="Drop the repair. The skill stays as it is.")
def command(name: str | None, show: bool, rejected: bool) -> int:
    """Use the repair that waits for a monitor, if it still works. With no name, list those that wait."""
    if rejected and (show or name is None):
        raise Usage("--reject takes a monitor's name, and no --show.")
    from ..scheduler import NoProposal, Store, approve, heals, reject, script_diff

    waiting = heals(store := Store(), name, waiting=True, limit=1_000)
    if name is None:
        if waiting:
            rows = ((heal.monitor or heal.skill, heal.by, " ".join(heal.reasons)) for heal in waiting)
            show_table(("MONITOR OR SKILL", "BY", "WHY IT WAITS"), rows)
        else:
            say("No repair awaits approval.")
        return 0
    if not waiting:
        raise NoProposal(
            f"{name} has no repair that awaits approval. `wellworn approve` lists those that do."
        )
    heal = waiting[0]
    if rejected:
        reject(store, name, heal.id)
        say(f"The repair is dropped, and {name} stays as it is.")
        return 0
    show_lines(
        [script_diff(heal.old_script or "", heal.new_script or ""), heal.data_diff or "", *heal.reasons]
    )
    if not show:
        approve(store, name, heal.id)
        undo = f"`wellworn rollback {shlex.quote(heal.skill)}` undoes that."
        say(f"{heal.skill} is healed, and was verified on fresh pages. {undo}")
    return 0
