"""wellworn run"""

from pathlib import Path
from typing import Any

import click

from ..runtime import Outcome, Workflow, load_workflow
from ..runtime.batch import Params
from ..runtime.command import RunOptions, execute, run_options


@click.command("run")
@click.argument("skill", type=click.Path(path_type=Path))
@run_options
@click.option("--heal", is_flag=True, help="If the skill is stale, repair it and run it again.")
def command(skill: Path, heal: bool, **options: Any) -> int:
    """Replay a skill and print its data. Exits 0 (ok), 1 (partial) or 2 (stale)."""

    def repair(params: Params, stale: Outcome) -> Workflow | None:
        from .heal import heal_and_tell

        output: Path | None = options["output"]
        last_good = (
            output
            if output and output.suffix == ".json" and output.is_file() and not options["params"]
            else None
        )
        healed = heal_and_tell(skill, params=params, last_good=last_good, asked=False)
        return load_workflow(skill) if healed == 0 else None

    return execute(lambda: load_workflow(skill), RunOptions(**options), repair if heal else None)
