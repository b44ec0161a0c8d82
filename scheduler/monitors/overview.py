"""Each monitor's status, and their totals. It reads one row a monitor, and never the runs."""

import time
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, case, func, select

from ...runtime.lexicon.time_units import DAY
from ..alerts import masked
from ..changes import Noise, Notes, Null, Withheld
from ..store import Store, monitor_row
from ..store.tables import Row, heals, monitor_tags, monitors, outbox
from ..times import moment
from .settings import Monitor

Health = Literal["stale", "waiting", "failing", "healing", "ok", "new", "paused"]
Shown = Literal[Health, "stuck", "healthy"]  # what a list is narrowed to
Order = Literal["name", "health", "last_change", "next_run"]

_WORST_FIRST = ("stale", "waiting", "failing", "healing", "ok", "new", "paused")
_NEEDING = ("stale", "waiting", "failing")
_STUCK_AFTER = 300  # seconds that an alert may wait, if sending it has not failed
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
    Its `alerts_are_stuck` if one has failed to be sent, or has waited for five minutes.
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
    alerts_are_stuck: bool
    tags: list[str]


@dataclass(frozen=True, slots=True)
class Status(StatusFields):
    """A monitor's health and latest figures. `declared_in` is its YAML file, if it has one."""

    declared_in: str | None


@dataclass(frozen=True, slots=True)
class Totals:
    """Counts over all monitors. One needs `attention` if it is stale, waiting or failing, or its alerts are `stuck`.

    One is `healthy` if it is ok, and needs none.
    """

    monitors: int
    health: dict[str, int]
    tokens: int
    tokens_today: int
    unsent_alerts: int
    stuck: int
    attention: int
    changed_today: int
    healthy: int


def _is_overdue() -> ColumnElement[bool]:
    return outbox.c.error.is_not(None) | (outbox.c.created < time.time() - _STUCK_AFTER)


def _is_stuck() -> ColumnElement[bool]:
    return monitors.c.id.in_(select(outbox.c.monitor).where(_is_overdue()))


def _needs_attention() -> ColumnElement[bool]:
    return _HEALTH.in_(_NEEDING) | _is_stuck()


def _is_shown_as(shown: Shown) -> ColumnElement[bool]:
    if shown == "healthy":
        return _HEALTH.in_(["ok"]) & ~_is_stuck()
    return _is_stuck() if shown == "stuck" else _HEALTH.in_([shown])


def _matching(health: Shown | None, search: str, skill: str | None, tag: str) -> list[ColumnElement[bool]]:
    words = search if search.isprintable() else " "
    found = [monitors.c.name.icontains(words, autoescape=True)] if search else []
    if skill is not None:
        found.append(monitors.c.skill == skill.replace("\0", ""))
    if tag:
        tagged = select(monitor_tags.c.monitor).where(monitor_tags.c.tag == tag.replace("\0", ""))
        found.append(monitors.c.id.in_(tagged))
    if health:
        found.append(_is_shown_as(health))
    return found


def statuses(
    store: Store, *, health: Shown | None = None, search: str = "", order: Order = "name",
    skill: str | None = None, tag: str = "", limit: int | None = None, offset: int = 0,
) -> list[Status]:  # fmt: skip
    first = [_needs_attention().desc()] if order == "health" else []
    query = select(*_SHOWN).where(*_matching(health, search, skill, tag))
    query = query.order_by(*first, *_ORDERS[order], monitors.c.name)
    with store.reading() as db:
        rows = [dict(row) for row in db.execute(query.limit(limit).offset(offset)).mappings()]
    return _described(store, rows)


def status(store: Store, name: str) -> Status:
    with store.reading() as db:
        row = monitor_row(db, name)
    return _described(store, [row])[0]


def count(
    store: Store, *, health: Shown | None = None, search: str = "", skill: str | None = None, tag: str = ""
) -> int:
    query = select(func.count()).select_from(monitors).where(*_matching(health, search, skill, tag))
    with store.reading() as db:
        return db.scalar(query) or 0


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
    """`tokens_today` and `changed_today` are those of the last 24 hours."""
    spent = select(func.coalesce(func.sum(heals.c.tokens), 0)).where(heals.c.monitor != "")
    states = select(_HEALTH.label("health")).subquery()
    counted = select(func.count()).select_from(monitors)
    with store.reading() as db:
        health: dict[str, int] = dict(
            db.execute(select(states, func.count()).group_by(states.c.health)).all()
        )
        return Totals(
            sum(health.values()),
            {name: health.get(name, 0) for name in _WORST_FIRST},
            int(db.scalar(spent) or 0),
            int(db.scalar(spent.where(heals.c.started > time.time() - DAY)) or 0),
            db.scalar(select(func.count()).select_from(outbox)) or 0,
            db.scalar(counted.where(_is_stuck())) or 0,
            db.scalar(counted.where(_needs_attention())) or 0,
            db.scalar(counted.where(monitors.c.last_change > time.time() - DAY)) or 0,
            db.scalar(counted.where(_is_shown_as("healthy"))) or 0,
        )


def _described(store: Store, rows: list[Row]) -> list[Status]:
    overdue = func.count(case((_is_overdue(), 1)))
    waiting = select(outbox.c.monitor, func.count(), func.max(outbox.c.error), overdue).group_by(
        outbox.c.monitor
    )
    tagged = select(monitor_tags).order_by(monitor_tags.c.tag)
    if len(ids := [row["id"] for row in rows]) <= 1_000:
        waiting, tagged = (
            waiting.where(outbox.c.monitor.in_(ids)),
            tagged.where(monitor_tags.c.monitor.in_(ids)),
        )
    tags: dict[int, list[str]] = {monitor: [] for monitor in ids}
    with store.reading() as db:
        unsent = {monitor: (number, error, late > 0) for monitor, number, error, late in db.execute(waiting)}
        for monitor, tag in db.execute(tagged):
            tags.setdefault(monitor, []).append(tag)
    return [_status(row, tags[row["id"]], *unsent.get(row["id"], (0, None, False))) for row in rows]


def _status(row: Row, tags: list[str], unsent: int, error: str | None, is_stuck: bool) -> Status:
    monitor, notes = Monitor.of(row), Notes.of(row["notes"])
    upcoming = None if row["paused"] else min(row["next_run"], row["retry_at"] or row["next_run"])
    return Status(
        monitor.name, "paused" if row["paused"] else row["health"], row["problem"], row["skill"], monitor.times,
        dict(monitor.params), list(monitor.when), [masked(url) for url in monitor.notify],
        moment(row["last_run"]), moment(row["last_ok"]), moment(row["last_change"]), moment(upcoming),
        row["runs"], row["records"], row["failures"], row["tokens"], unsent, error, list(monitor.key or notes.key),
        list(monitor.ignore), dict(notes.ignored), notes.null_count, list(notes.nulls), notes.withheld_count,
        list(notes.withheld), is_stuck, tags, row["declared_in"] or None,
    )  # fmt: skip
