"""wellworn run"""

from pathlib import Path
from typing import Any

import click

from ..runtime import Missing, Outcome, Usage, Workflow, load_workflow
from ..runtime.fetch.paid_pages import sharing_paid_pages
from ..runtime.installation import needing_full_install
from ..runtime.runner import Params
from ..runtime.runner.command import RunOptions, execute, run_options
from ..runtime.runner.terminal import say
from .skill_type import SKILL


@click.command("run")
@click.argument("skill", type=SKILL)
@run_options
@click.option(
    "--heal", is_flag=True, help="If the skill is stale or withholds records, repair it and run it again."
)
def command(skill: Path, heal: bool, **options: Any) -> int:
    """Replay a skill and print its data. Exits 0 (ok), 1 (partial) or 2 (stale)."""

    checked = RunOptions(**options)

    def repair(params: Params, found: Outcome) -> Workflow | None:
        from .heal import heal_and_tell, read_last_good

        output: Path | None = None if options["params"] or checked.merges else options["output"]
        try:
            last_good = read_last_good(output) if output and output.is_file() else None
        except Usage:  # It is CSV, or not this skill's data.
            last_good = None
        try:
            with needing_full_install():
                healing = heal_and_tell(skill, params=params, last_good=last_good, asked=False, found=found)
        except (Usage, Missing) as failure:  # The run stays as it is, whatever kept it from being healed.
            say(f"It could not be healed: {failure}")
            return None
        return load_workflow(skill) if healing.status in ("healed", "not-stale") else None

    if not heal:
        return execute(lambda: load_workflow(skill), checked)
    with sharing_paid_pages():
        return execute(lambda: load_workflow(skill), checked, repair)
