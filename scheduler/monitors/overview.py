"""Each monitor's status, and their totals. It reads one row a monitor, and never the runs."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, case, func, select

from ...runtime.lexicon.time_units import DAY
from ..alerts import masked
from ..changes import Noise, Notes, Null, Withheld
from ..store import Store, monitor_row
from ..store.tables import Row, heals, monitors, outbox
from ..times import moment
from .settings import Monitor

Health = Literal["stale", "waiting", "failing", "healing", "ok", "new", "paused"]
Order = Literal["name", "health", "last_change", "next_run"]

_WORST_FIRST = ("stale", "waiting", "failing", "healing", "ok", "new", "paused")
_HEALTH = case((monitors.c.paused, "paused"), else_=monitors.c.health)
_SHOWN = [column for column in monitors.c if column.name not in ("pages", "marks", "memory")]
_ORDERS: dict[str, list[ColumnElement[Any]]] = {
    "name": [],
    "health": [case({health: rank for rank, health in enumerate(_WORST_FIRST)}, value=_HEALTH)],
    "last_change": [monitors.c.last_change.desc().nulls_last()],
    "next_run": [monitors.c.paused, monitors.c.next_run],
}


@dataclass(frozen=True, slots=True)
class StatusFields:
    """The part of a monitor's status that the server's callers get too.

    `waiting` is a stale monitor whose heal awaits approval. `notify` shows no more than each scheme. `key`
    is what records are matched by, given or inferred. `ignore` has the fields that the user left out, and `noise` what
    the monitor has ignored in others. The nulls and withheld records are those of the last run with data.
    """

    name: str
    health: Health
    problem: str | None
    skill: str
    schedule: str
    params: dict[str, str]
    when: list[str]
    notify: list[str]
    last_run: datetime | None
    last_ok: datetime | None
    last_change: datetime | None
    next_run: datetime | None
    runs: int
    records: int
    failures: int
    tokens: int
    unsent_alerts: int
    alert_error: str | None
    key: list[str]
    ignore: list[str]
    noise: dict[str, Noise]
    null_count: int
    nulls: list[Null]
    withheld_count: int
    withheld: list[Withheld]


@dataclass(frozen=True, slots=True)
class Status(StatusFields):
    """A monitor's health and latest figures. `declared_in` is its YAML file, if it has one."""

    declared_in: str | None


@dataclass(frozen=True, slots=True)
class Totals:
    """Counts over all monitors."""

    monitors: int
    health: dict[str, int]
    tokens: int
    tokens_today: int
    unsent_alerts: int


def _matching(health: Health | None, search: str, skill: str | None) -> list[ColumnElement[bool]]:
    words = search if search.isprintable() else " "
    named = [monitors.c.name.icontains(words, autoescape=True)] if search else []
    alike = [] if skill is None else [monitors.c.skill == skill.replace("\0", "")]
    return [*named, *alike, *([_HEALTH.in_([health])] if health else [])]


def statuses(
    store: Store, *, health: Health | None = None, search: str = "", order: Order = "name",
    skill: str | None = None, limit: int | None = None, offset: int = 0,
) -> list[Status]:  # fmt: skip
    query = (
        select(*_SHOWN).where(*_matching(health, search, skill)).order_by(*_ORDERS[order], monitors.c.name)
    )
    with store.reading() as db:
        rows = [dict(row) for row in db.execute(query.limit(limit).offset(offset)).mappings()]
    return _described(store, rows)


def status(store: Store, name: str) -> Status:
    with store.reading() as db:
        row = monitor_row(db, name)
    return _described(store, [row])[0]


def count(store: Store, *, health: Health | None = None, search: str = "", skill: str | None = None) -> int:
    with store.reading() as db:
        return (
            db.scalar(select(func.count()).select_from(monitors).where(*_matching(health, search, skill)))
            or 0
        )


def watched_skills(store: Store) -> dict[str, int]:
    """Each skill's folder, with the number of its monitors."""
    with store.reading() as db:
        return dict(db.execute(select(monitors.c.skill, func.count()).group_by(monitors.c.skill)).all())


def skills_in_trouble(store: Store) -> dict[str, Literal["stale", "waiting"]]:
    """The folders of the skills that a monitor has found stale, or whose repair awaits approval."""
    stale = select(monitors.c.skill).where(_HEALTH.in_(["stale", "waiting", "healing"])).distinct()
    with store.reading() as db:
        found: dict[str, Literal["stale", "waiting"]] = dict.fromkeys(db.scalars(stale), "stale")
        for skill in db.scalars(select(heals.c.skill).where(heals.c.status == "proposed")):
            found[skill] = "waiting"
    return found


def settings_of(store: Store, name: str) -> Monitor:
    """To change and give to `watch(replace=True)`. Its notify URLs are whole: do not show them."""
    with store.reading() as db:
        return Monitor.of(monitor_row(db, name))


def totals(store: Store) -> Totals:
    """`tokens_today` are those of the last 24 hours."""
    spent = select(func.coalesce(func.sum(heals.c.tokens), 0)).where(heals.c.monitor != "")
    states = select(_HEALTH.label("health")).subquery()
    with store.reading() as db:
        health: dict[str, int] = dict(
            db.execute(select(states, func.count()).group_by(states.c.health)).all()
        )
        return Totals(
            sum(health.values()),
            {name: health.get(name, 0) for name in _WORST_FIRST},
            int(db.scalar(spent) or 0),
            int(db.scalar(spent.where(heals.c.started > datetime.now(UTC).timestamp() - DAY)) or 0),
            db.scalar(select(func.count()).select_from(outbox)) or 0,
        )


def _described(store: Store, rows: list[Row]) -> list[Status]:
    query = select(outbox.c.monitor, func.count(), func.max(outbox.c.error)).group_by(outbox.c.monitor)
    if len(rows) <= 1_000:
        query = query.where(outbox.c.monitor.in_([row["id"] for row in rows]))
    with store.reading() as db:
        unsent = {monitor: (number, error) for monitor, number, error in db.execute(query)}
    return [_status(row, *unsent.get(row["id"], (0, None))) for row in rows]


def _status(row: Row, unsent: int, error: str | None) -> Status:
    monitor, notes = Monitor.of(row), Notes.of(row["notes"])
    upcoming = None if row["paused"] else min(row["next_run"], row["retry_at"] or row["next_run"])
    return Status(
        monitor.name, "paused" if row["paused"] else row["health"], row["problem"], row["skill"], monitor.times,
        dict(monitor.params), list(monitor.when), [masked(url) for url in monitor.notify],
        moment(row["last_run"]), moment(row["last_ok"]), moment(row["last_change"]), moment(upcoming),
        row["runs"], row["records"], row["failures"], row["tokens"], unsent, error, list(monitor.key or notes.key),
        list(monitor.ignore), dict(notes.ignored), notes.null_count, list(notes.nulls), notes.withheld_count,
        list(notes.withheld), row["declared_in"] or None,
    )  # fmt: skip
