"""wellworn history"""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..runtime import Usage
from ..runtime.runner.output import format_of
from ..runtime.runner.terminal import say
from .listing import show_table, write

if TYPE_CHECKING:
    from ..scheduler import Run

_SHOWN = 20


@click.command("history")
@click.argument("name")
@click.option("--json", is_flag=True, help="Print a JSON array of all runs, oldest first.")
@click.option("--format", "form", type=click.Choice(["json", "jsonl", "csv"]), help="Default: by --output.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Export to this file.")
@click.option("--data", is_flag=True, help="Export each run's data too. In CSV, a row for each record.")
@click.option("--changes", is_flag=True, help="Only the runs that found a change.")
@click.option("--since", metavar="7d", help="Only the runs of this last stretch of time.")
@click.option("--last", type=click.IntRange(1), metavar="N", help=f"Only the last N. A table has {_SHOWN}.")
def command(
    *, name: str, json: bool, form: Any, output: Path | None, data: bool, changes: bool, since: str | None,
    last: int | None,
) -> int:  # fmt: skip
    """List a monitor's runs, or export them."""
    from ..scheduler import Store, all_runs, exported
    from ..scheduler.times import seconds_in

    if json and form not in (None, "json"):
        raise Usage(f"Give --json or --format {form}, not both.")
    form = "json" if json else form
    if output and (form := format_of(output, form)) in ("sqlite", "xlsx"):
        raise Usage(f"History is exported as .json, .jsonl or .csv, not as {output.suffix}.")
    form = form or ("json" if output or data else None)
    start = time.time() - seconds_in(since, "--since") if since else 0
    last = last or (None if form or since else _SHOWN)
    history = all_runs(Store(), name, last=last, since=start, changes_only=changes, with_data=data)
    if form:
        write(exported(history, form, with_data=data), output)
    elif rows := [_row(run) for run, _ in history]:
        show_table(("RUN", "STARTED", "STATUS", "SECONDS", "RECORDS", "NOTE"), rows)
    else:
        say(
            f"{name} has no such runs."
            if changes or since
            else f"{name} has not run yet. Start `wellworn daemon`."
        )
    return 0


def _row(run: "Run") -> tuple[object, ...]:
    counts = {kind: getattr(run, kind) for kind in ("added", "removed", "changed")}
    counts |= {"withheld": run.withheld_count, "null": run.null_count}
    parts = [", ".join(f"{count} {kind}" for kind, count in counts.items() if count)]
    if run.problems and not (run.reason == "odd-records" and run.records):
        parts.append(" ".join(run.problems[0].split()))
    note = "; ".join(filter(None, parts))
    started = run.started.astimezone().strftime("%Y-%m-%d %H:%M:%S")
    return run.number, started, run.status, f"{run.seconds:.2f}", run.records, note
