"""Making, replacing, pausing and removing monitors. A running daemon notices each within a second."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection, delete, insert, select

from ...runtime import Usage
from ..alerts.outbox import readdress
from ..store import NoSuchMonitor, Store, change_monitor, monitor_row
from ..store.tables import Row, copies, monitors
from .schedule import Interval
from .settings import Monitor
from .validation import MonitorValidator

_STARTS_A_SECOND = 100  # Monitors that are made together are spread out, at most over their interval.

NO_FAILURES: Row = {
    "failures": 0, "failing_since": None, "alerted_at": None, "told_stale": 0, "reminders": 0,
    "heal_at": None, "heal_tries": 0,
}  # fmt: skip
_NO_BASELINE: Row = {
    "digest": None,
    "version": None,
    "pages": None,
    "marks": None,
    "records": 0,
    "known": None,
    "notes": None,
    "memory": None,
}


class NameTaken(Usage):
    """Another monitor has this `name`."""

    def __init__(self, name: str, where: str) -> None:
        super().__init__(f"There is a monitor called {name} already{where}. Use another name, or --replace.")
        self.name = name


@dataclass(slots=True)
class Watching:
    """What `watch` did.

    `monitors` are as they were stored. The rest are names; `paused` are no longer in their file. `keys` has
    what each one's records will be matched by, as far as is known before it runs. `notes` tell of the skills
    that were made for pages.
    """

    monitors: list[Monitor]
    added: list[str] = field(default_factory=list[str])
    changed: list[str] = field(default_factory=list[str])
    paused: list[str] = field(default_factory=list[str])
    keys: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    notes: list[str] = field(default_factory=list[str])


def watch(store: Store, *wanted: Monitor, replace: bool = False) -> Watching:
    """Make these monitors, or none. `replace` changes those that exist, and keeps their history."""
    validator = MonitorValidator(store)
    return save(store, validator, [validator.checked(monitor) for monitor in wanted], replace=replace)


def save(
    store: Store,
    validator: MonitorValidator,
    wanted: Sequence[Monitor],
    *,
    replace: bool,
    file: Path | None = None,
) -> Watching:
    done, now, source = Watching(list(wanted), keys=validator.keys), time.time(), file and str(file)
    if len(names := {monitor.name for monitor in wanted}) < len(wanted):
        raise Usage("Two of the monitors have the same name. Give each its own.")
    with store.editing() as (db, revision):
        query = (
            select(monitors) if file or len(names) > 1 else select(monitors).where(monitors.c.name.in_(names))
        )
        rows = {row["name"]: dict(row) for row in db.execute(query).mappings()}
        fresh: list[Row] = []
        for place, monitor in enumerate(wanted):
            own = {"skill": str(monitor.skill), "settings": monitor.stored(), "declared_in": source}
            row = rows.get(monitor.name)
            if row and own.items() <= row.items():
                continue
            own |= {"host": validator.hosts[monitor.name], "revision": revision}
            start = _start(monitor, now, place, len(wanted))
            if row is None:
                fresh.append(own | start | {"name": monitor.name, "paused": False, "health": "new"})
                done.added.append(monitor.name)
            else:
                _check_owner(row, file, replace)
                _replace(db, monitor, own, start, validator.versions[monitor.skill])
                done.changed.append(monitor.name)
        if fresh:
            db.execute(insert(monitors), fresh)
        for name, row in rows.items():
            if source and row["declared_in"] == source and name not in names:
                change_monitor(db, row["id"], paused=True, declared_in="", revision=revision)
                done.paused.append(name)
    return done


def _start(monitor: Monitor, now: float, place: int, count: int) -> Row:
    """A monitor at an interval runs at once, and one by cron at its first time."""
    if isinstance(schedule := monitor.schedule(now), Interval):
        first = now + place * min(1 / _STARTS_A_SECOND, schedule.seconds / count)
        return {"anchor": first, "next_run": first}
    return {"anchor": now, "next_run": schedule.after(now)}


def check_is_free(store: Store, name: str) -> None:
    """Raises `Usage` if a monitor has this name."""
    with suppress(NoSuchMonitor), store.reading() as db:
        _check_owner(monitor_row(db, name), None, replace=False)


def _check_owner(row: Row, file: Path | None, replace: bool) -> None:
    """A file may change its own monitors, and those that their file has dropped or whose file is gone."""
    owner = row["declared_in"]
    if replace or (file and owner is not None and (owner == str(file) or not Path(owner).is_file())):
        return
    where = f", declared in {owner}" if owner else ""
    raise NameTaken(row["name"], where)


def _replace(db: Connection, new: Monitor, values: Row, start: Row, version: str) -> None:
    row = monitor_row(db, new.name, lock=True)
    old = Monitor.of(row)
    # Other data would read as a change. A skill that has only moved keeps its baseline.
    if old.params != new.params or (old.skill != new.skill and version != row["version"]):
        values |= _NO_BASELINE | NO_FAILURES | start
        values |= {"subject": row["subject"] + 1, "health": "new", "problem": None, "retry_at": None}
    elif old.times != new.times or old.skill != new.skill:
        values |= start
    if (old.when, old.key) != (new.when, new.key):
        values["marks"] = None
        if row["notes"] and "notes" not in values:  # Its key and its noise were those of the old settings.
            values["notes"] = row["notes"] | {"key": [], "ignored": {}}
    if row["declared_in"] == "":
        values["paused"] = False
    change_monitor(db, row["id"], **values | {"heal_at": None})
    readdress(db, row, new.notify)


def follow_move(store: Store, moved: Monitor) -> None:
    """Store a monitor whose parameters have its page's new address, and make it due. It goes on from its last data."""
    moved = (validator := MonitorValidator(store)).checked(moved)
    with store.editing() as (db, revision):
        change_monitor(
            db, monitor_row(db, moved.name, lock=True)["id"], settings=moved.stored(), host=validator.hosts[moved.name],
            retry_at=time.time(), revision=revision,
        )  # fmt: skip


def pause(store: Store, *names: str) -> None:
    _change(store, names, paused=True)


def resume(store: Store, *names: str) -> None:
    """One that has missed a run meanwhile runs at once."""
    _change(store, names, paused=False)


def run_soon(store: Store, *names: str) -> None:
    """Have the daemon run these now, beside their schedule."""
    _change(store, names, retry_at=time.time())


def _change(store: Store, names: Iterable[str], **values: object) -> None:
    with store.editing() as (db, revision):
        for name in names:
            change_monitor(db, monitor_row(db, name)["id"], revision=revision, **values)


def remove(store: Store, *names: str) -> None:
    """Delete monitors with their history and unsent alerts. Their skills stay."""
    with store.editing() as (db, _):
        for name in dict.fromkeys(names):
            db.execute(delete(monitors).where(monitors.c.id == monitor_row(db, name)["id"]))
        db.execute(delete(copies).where(copies.c.skill.not_in(select(monitors.c.skill))))
