"""Deletes what need not be kept: runs past their `keep`, old heals, traces, private evidence and lock files."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import delete, func, select, union, update

from ...runtime.files import home
from ...runtime.lexicon.time_units import DAY, HOUR
from ...runtime.runner import prune_private_evidence
from ..alerts.outbox import collapse_overflow
from ..store import Store, snapshots
from ..store.tables import heals, monitors, past_alerts, runs
from ..times import seconds_in
from .runs import WAS_COMPARED

TRACE_DAYS = 30
_TRACES_KEPT = 20  # however old they are
_AT_ONCE = 5_000  # Runs are deleted in small transactions, so that new ones need not wait.


def prune_history(store: Store, stopped: Callable[[], bool] = lambda: False) -> None:
    now, keep = time.time(), monitors.c.settings["keep"].as_string()
    with store.reading() as db:
        limited = db.execute(select(monitors.c.id, keep).where(keep.is_not(None))).all()
    for monitor, duration in limited:
        while not stopped() and _prune(store, monitor, now - seconds_in(duration)):
            pass
    with store.writing() as db:
        collapse_overflow(db)
        idle = heals.c.status.in_(["declined", "not-stale"]), heals.c.tokens == 0
        unfinished = heals.c.status == "running", heals.c.new_script.is_(None)  # A repair may be in place.
        cut_off = update(heals).where(*unfinished, heals.c.started < now - HOUR)
        db.execute(cut_off.values(status="declined", reasons=["The heal was cut off."]))
        db.execute(delete(heals).where(*idle, heals.c.started < now - 7 * DAY))
    prune_private_evidence()
    with suppress(OSError):
        for trace in sorted(home("traces").iterdir())[:-_TRACES_KEPT]:
            if trace.stat().st_mtime < now - TRACE_DAYS * DAY:
                shutil.rmtree(trace, ignore_errors=True)
        for file in home("hosts").iterdir():
            if file.stat().st_mtime < now - TRACE_DAYS * DAY:
                file.unlink()


def _prune(store: Store, monitor: int, before: float) -> bool:
    """Gives whether there may be more. The newest run, the last good one and the last with data always stay."""
    own = runs.c.monitor == monitor
    with store.reading() as db:
        oldest = select(runs.c.number, runs.c.started).where(own).order_by(runs.c.number)
        if not any(started < before for _, started in db.execute(oldest.limit(1))):
            return False
        good = db.scalar(
            select(runs.c.number).where(own, runs.c.status == "ok").order_by(runs.c.number.desc()).limit(1)
        )
        newest = db.scalar(select(func.max(runs.c.number)).where(own))
        compared = db.scalar(
            select(runs.c.number).where(own, WAS_COMPARED).order_by(runs.c.number.desc()).limit(1)
        )
        found = db.execute(oldest.limit(_AT_ONCE)).all()
    if not (
        old := [
            number for number, started in found if started < before and number not in (good, newest, compared)
        ]
    ):
        return False
    is_last = len(old) < _AT_ONCE - 2
    with store.writing() as db:
        db.execute(select(monitors.c.id).where(monitors.c.id == monitor).with_for_update())
        db.execute(delete(runs).where(own, runs.c.number.in_(old)))
        if is_last:
            named = union(*(select(runs.c[name]).where(own) for name in ("digest", "known", "notes")))
            snapshots.keep_only(db, monitor, set(db.scalars(named)))
            is_left = past_alerts.c.run.not_in(select(runs.c.number).where(own))
            db.execute(delete(past_alerts).where(past_alerts.c.monitor == monitor, is_left))
    return not is_last
