"""Stores the runs of long lists beside the main loop: on a thread, and the longest in a process of their own.

So the daemon never parses data that could fill its memory, and outlives a comparison that does.
"""

import signal
import subprocess
import threading
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection, bindparam, select

from ..bulk import LONG
from ..store import Store, StoreError
from ..store.snapshots import BULK
from ..store.tables import monitors, snapshots
from ..workers import Job, NoAnswer, Result, call_in, spawn_isolated
from .comparing import is_as_before
from .recording import ROWS, Recorded, out_of_memory, record_alone, record_failure

_HEAVY = 4_000_000  # of bulk: some 8,000 records of five fields
_TRIES = 2  # The process may have been killed for another's sake.
_LEAST_SECONDS = 600
_PAUSE_SECONDS = 5  # before a store that has failed is tried again

_KNOWN = (snapshots.c.monitor == monitors.c.id) & (snapshots.c.digest == monitors.c.known)
_LONG_ONES = (
    select(monitors.c.id, BULK)
    .join(snapshots, _KNOWN)
    .where(monitors.c.id.in_(bindparam("ids", expanding=True)), BULK > LONG)
)


def long_monitors(db: Connection, among: Collection[int]) -> dict[int, int]:
    """The monitors whose last data is long, each with the bulk of that."""
    return dict(db.execute(_LONG_ONES, {"ids": list(among)}).all())


class LongRuns:
    """Compares and stores one run at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "long-runs")
        self._under_way: dict[Future[Recorded | None], tuple[Job, Result]] = {}
        self._child: subprocess.Popen[bytes] | None = None
        self._closing, self._spawning = threading.Event(), threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._under_way)

    def submit(self, job: Job, result: Result, pause: float = 0) -> None:
        self._under_way[self._thread.submit(self._record, job, result, pause)] = job, result

    def take(self) -> tuple[Job, Recorded | None] | None:
        """A run that has been stored, if there is one. After a `StoreError`, the run is tried again."""
        if (done := next((future for future in self._under_way if future.done()), None)) is None:
            return None
        job, result = self._under_way.pop(done)
        try:
            return job, done.result()
        except StoreError:
            self.submit(job, result, _PAUSE_SECONDS)
            raise

    def close(self) -> None:
        with self._spawning:
            self._closing.set()
            if self._child:
                self._child.kill()
        self._thread.shutdown(cancel_futures=True)

    def _record(self, job: Job, result: Result, pause: float) -> Recorded | None:
        if self._closing.wait(pause):
            return None
        with self._store.reading() as db:
            state = db.execute(ROWS, {"ids": [job.monitor]}).mappings().first()
            is_same = state is None or (not result.packed and is_as_before(dict(state), result))
            known = 0 if is_same else long_monitors(db, [job.monitor]).get(job.monitor, 0)
        if max(result.bulk, known) <= _HEAVY:
            return record_alone(self._store, job, result)
        for _ in range(_TRIES):
            if (child := self._spawn()) is None:
                return None
            with suppress(NoAnswer):
                return call_in(child, _record_briefly, job, result, seconds=max(job.seconds, _LEAST_SECONDS))
        if self._closing.is_set():
            return None
        return record_failure(self._store, job, out_of_memory(job, result))

    def _spawn(self) -> subprocess.Popen[bytes] | None:
        with self._spawning:
            if self._closing.is_set():
                return None
            self._child = spawn_isolated(self._store)
            return self._child


def _record_briefly(store: Store, job: Job, result: Result) -> Recorded | None:
    """For the other process. It gives back none of the data."""
    signal.signal(signal.SIGTERM, lambda _number, _frame: None)  # The daemon decides how long it may go on.
    if entry := record_alone(store, job, result):
        entry.result = replace(entry.result, data=None, nulls=[], withheld=[])
        entry.state.pop("marks", None)
    return entry
