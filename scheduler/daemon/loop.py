"""The main loop of the daemon that leads. All that matters is in the store, so it can die at any step."""

import time
from collections.abc import Sequence

from sqlalchemy import ColumnElement, or_, select

from ..alerts import AlertSender
from ..logs import log
from ..monitors import Monitor, Sources
from ..store import HEARTBEAT_SECONDS, Store, StoreError, change_monitor, set_heartbeat
from ..store.tables import edits, monitors
from ..workers import Job, Result, Workers
from .backlog import Backlog
from .heal_processes import HealProcesses
from .jobs import SLACK, is_due, is_nearly_due, job_without_skill, with_skill
from .long_runs import LongRuns, long_monitors
from .recording import ROWS, Recorded, record, record_alone
from .run_log import log_run
from .timetable import Timetable

_STEP_SECONDS = 0.1  # The runs that end within one step share a transaction.
_HOUSEKEEPING_SECONDS = 0.5
_CLOCK_JUMP = 5
_BATCH = 500
_TIMES = [monitors.c[name] for name in "id name skill settings host paused anchor next_run retry_at".split()]


class DaemonLoop:
    """Sends due monitors to the workers, stores their results, and starts heals and alerts, a step at a time.

    With `once`, it takes on only what is due at its start, and a run after each heal.
    """

    def __init__(self, store: Store, workers: Workers, concurrency: int | None, *, once: bool) -> None:
        self._store, self._workers, self._once = store, workers, once
        self._sources, self._backlog = Sources(store), Backlog(concurrency)
        self._timetable = Timetable(self._backlog.add)
        self._heals, self.alert_sender = HealProcesses(store, self._sources), AlertSender(store)
        self._running: dict[str, Job] = {}
        self._finished: list[tuple[Job, Result]] = []
        self._long_runs = LongRuns(store)
        self._revision = -1
        self._housekeeping_at = self._heartbeat_at = 0.0
        self._clock = time.time() - time.monotonic()
        self.is_draining = False
        self.runs = 0

    @property
    def is_busy(self) -> bool:
        more = not self.is_draining and (self._backlog or self._heals.is_wanted)
        return bool(self._running or self._long_runs or self._finished or self._heals or more)

    def step(self) -> None:
        """Raises `StoreError`, and loses nothing by that: the next step tries again."""
        self._store_finished()
        if self._once or time.monotonic() >= self._housekeeping_at:
            self._housekeeping()
        wait = self._timetable.step()
        if not self.is_draining:
            self._dispatch()
        self.gather(
            _STEP_SECONDS
            if self._backlog or self._once
            else min(max(wait, _STEP_SECONDS), _HOUSEKEEPING_SECONDS)
        )
        self._store_finished()

    def gather(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while True:
            for result in self._workers.collect(max(until - time.monotonic(), 0)):
                if job := self._running.pop(result.ticket, None):
                    self._finished.append((job, result))
            is_hurried = self._once or self.is_draining or self._backlog.is_waiting
            if time.monotonic() >= until or (is_hurried and self._finished and not self._running):
                return

    def close(self) -> None:
        self._long_runs.close()
        self._heals.close()
        self._workers.close()
        self.alert_sender.stop()

    def _housekeeping(self) -> None:
        clock = time.time() - time.monotonic()
        if clock < self._clock - _CLOCK_JUMP and not self._once:
            log.warning("The clock has been set back, so the timetable is made anew.")
            self._revision = -1
        self._clock = clock
        self._heals.reap()
        self._follow_edits()
        if not self.is_draining:
            self._heals.start()
        if not self._once:
            self.alert_sender.start_sending()
            if time.monotonic() >= self._heartbeat_at:
                set_heartbeat(self._store, time.time())
                self._heartbeat_at = time.monotonic() + HEARTBEAT_SECONDS
        self._housekeeping_at = time.monotonic() + _HOUSEKEEPING_SECONDS

    def _follow_edits(self) -> None:
        with self._store.reading() as db:
            if (revision := db.execute(select(edits.c.revision)).scalar_one()) == self._revision:
                return
            query = select(*_TIMES).where(monitors.c.revision > self._revision).order_by(monitors.c.next_run)
            if self._once:
                query = query.where(~monitors.c.paused, self._due_once())
            rows = [dict(row) for row in db.execute(query).mappings()]
            gone = self._timetable.monitors - set(db.scalars(select(monitors.c.id)))
        now = time.time()
        for monitor in gone:
            self._timetable.drop(monitor)
        for row in rows:
            if self._once:
                self._backlog.add(row["id"], row["host"])
            elif row["paused"]:
                self._timetable.drop(row["id"])
            else:
                schedule = Monitor.of(row).schedule(row["anchor"])
                if row["next_run"] > schedule.after(soon := schedule.after(now)):  # by a clock that was ahead
                    with self._store.writing() as db:
                        change_monitor(db, row["id"], next_run=soon, retry_at=None, heal_at=None)
                    row |= {"next_run": soon, "retry_at": None}
                self._timetable.set(row["id"], row["host"], row["next_run"], schedule)
                if row["retry_at"]:
                    self._timetable.set_extra(row["id"], row["host"], row["retry_at"])
        if gone:
            self._sources.forget()
        self._revision, self._heals.is_wanted = revision, True

    def _due_once(self) -> ColumnElement[bool]:
        now, row = time.time(), monitors.c
        if self._revision >= 0:
            return (row.retry_at <= now) & row.health.in_(["stale", "ok"])
        return or_(row.next_run <= now + SLACK, row.retry_at <= now, row.next_run == row.anchor)

    def _dispatch(self) -> None:
        if not (taken := self._backlog.take(min(self._workers.room, _BATCH))):
            return
        left, has_read = set(taken), False
        try:
            with self._store.reading() as db:
                rows = [dict(row) for row in db.execute(ROWS, {"ids": taken}).mappings()]
            now = time.time()
            for row in rows:
                scheduled = is_due(row["next_run"], now) or (self._once and is_nearly_due(row, now))
                if not row["paused"] and (scheduled or is_due(row["retry_at"], now)):
                    job = job_without_skill(row, now, scheduled=scheduled)
                    if failure := with_skill(job, row, self._sources):
                        self._finished.append((job, failure))
                    else:
                        self._submit(job)
                    left.remove(job.monitor)
            has_read = True
        finally:
            for monitor in left:
                self._backlog.release(monitor, again=not has_read)

    def _submit(self, job: Job) -> None:
        self._running[job.ticket] = job
        self._workers.submit(job)

    def _store_finished(self) -> None:
        self._hand_over_long_runs()
        while batch := self._finished[:_BATCH]:
            try:
                with self._store.writing() as db:
                    recorded = {entry.job.monitor: entry for entry in record(db, batch, time.time())}
            except StoreError:
                raise
            except Exception:  # One monitor's fault must cost neither the others' runs nor the daemon.
                self._store_one_by_one(batch)
                continue
            del self._finished[:_BATCH]
            for job, _ in batch:
                self._settle(job, recorded.get(job.monitor))
        while stored := self._long_runs.take():
            self._settle(*stored)

    def _store_one_by_one(self, batch: Sequence[tuple[Job, Result]]) -> None:
        for job, result in batch:
            entry = record_alone(self._store, job, result)
            del self._finished[0]
            self._settle(job, entry)

    def _hand_over_long_runs(self) -> None:
        to_compare = [
            (job, result) for job, result in self._finished if result.has_data and not result.skipped
        ]
        if not to_compare:
            return
        with self._store.reading() as db:
            were_long = long_monitors(db, [job.monitor for job, _ in to_compare])
        long = {
            job.ticket: (job, result)
            for job, result in to_compare
            if result.packed or job.monitor in were_long
        }
        for job, result in long.values():
            self._long_runs.submit(job, result)
        self._finished = [(job, result) for job, result in self._finished if job.ticket not in long]

    def _settle(self, job: Job, entry: Recorded | None) -> None:
        if entry is None:
            self._backlog.release(job.monitor)
        elif entry.recheck:
            self._submit(entry.recheck)
        else:
            self._follow_up(entry, time.time())

    def _follow_up(self, entry: Recorded, now: float) -> None:
        state = entry.state
        is_behind = is_due(state["next_run"], now) or is_due(state["retry_at"], now)
        self._backlog.release(state["id"], again=is_behind and not self._once)
        if state["retry_at"] and not self._once:
            self._timetable.set_extra(state["id"], state["host"], state["retry_at"])
        self._heals.is_wanted |= state["health"] == "healing" or entry.wants_a_heal
        if entry.alerts:
            self._housekeeping_at = 0
        if entry.is_stored:
            self.runs += 1
            log_run(entry)
