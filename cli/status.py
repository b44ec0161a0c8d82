"""wellworn status"""

import shlex
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click

from ..runtime.runner.output import as_json
from ..runtime.runner.terminal import say
from .listing import gaps_of, show, show_table, write

if TYPE_CHECKING:
    from ..scheduler import Status

_NO_DAEMON = "No daemon is running. Start one with `wellworn daemon`."
_GAPS = 3  # withheld records that are shown of each monitor, and nulls


@click.command("status")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--json", is_flag=True, help="Print a JSON array.")
@click.option("--check", is_flag=True, help="Only exit 1 if no daemon runs, or an alert could not be sent.")
def command(names: tuple[str, ...], json: bool, check: bool) -> int:
    """Show each monitor's health, last change, next run and model spend."""
    from ..scheduler import Store, is_daemon_running, status, statuses

    store = Store()
    found = [status(store, name) for name in names] or statuses(store, order="name" if json else "health")
    is_running = is_daemon_running(store)
    problems = [] if is_running else [_NO_DAEMON]
    problems += [_unsent(s) for s in found if s.alert_error]
    if json:
        write([as_json(found)])
    elif check:
        show(problems)
    elif found:
        header = (
            "NAME",
            "HEALTH",
            "SCHEDULE",
            "LAST RUN",
            "LAST CHANGE",
            "NEXT RUN",
            "RECORDS",
            "TOKENS",
            "KEY",
        )
        show_table(header, map(_row, found))
        notes = list(_notes(found, is_running))
        show(["", *notes] if notes else [])
    else:
        say("There are no monitors. Make one with `wellworn watch URL --every 1h`.")
    return int(check and bool(problems))


def _row(s: "Status") -> tuple[object, ...]:
    from ..scheduler.times import format_duration

    def ago(moment: datetime | None) -> str:
        return "-" if moment is None else f"{format_duration(max(time.time() - moment.timestamp(), 0))} ago"

    ahead = s.next_run and s.next_run.timestamp() - time.time()
    upcoming = "-" if ahead is None else f"in {format_duration(ahead)}" if ahead >= 1 else "due"
    times = ago(s.last_run), ago(s.last_change), upcoming
    return s.name, s.health, s.schedule, *times, s.records, s.tokens, ", ".join(s.key) or "-"


def _notes(found: Sequence["Status"], is_running: bool) -> Iterator[str]:
    from ..scheduler.alerts import ignored_line

    for s in found:
        if s.problem:
            yield f"{s.name}: {s.problem}"
        if s.health == "waiting":
            yield f"{s.name}: to review its repair, `wellworn approve {shlex.quote(s.name)} --show`."
        for line in gaps_of(s, _GAPS):
            yield f"{s.name}: {line.removeprefix('? ')}"
        if s.ignore or s.noise:
            yield f"{s.name}: it ignores {ignored_line(s.noise, s.ignore)}."
        if s.unsent_alerts:
            yield _unsent(s)
    if not is_running and any(s.next_run for s in found):
        yield _NO_DAEMON


def _unsent(s: "Status") -> str:
    alerts = "alerts" if s.unsent_alerts > 1 else "alert"
    return f"{s.name}: {s.unsent_alerts} unsent {alerts}. {s.alert_error or ''}".strip()
