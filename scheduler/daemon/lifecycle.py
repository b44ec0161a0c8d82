"""Starts and stops the daemon: standing by, leading, riding out a store that fails, and stopping cleanly."""

import logging
import os
import threading
import time
from pathlib import Path

from ...runtime import Usage
from ...runtime.fetch import seconds_a_request
from ..history import prune_history
from ..monitors import count
from ..store import Store, StoreError, set_heartbeat
from ..workers import BROKER, DRAIN_SECONDS, WORKERS, Pool, Workers, check_system
from .leader_lock import LeaderLock
from .loop import DaemonLoop

log = logging.getLogger("wellworn")

_PRUNE_SECONDS = 3_600
_PAUSE_SECONDS = 0.5


class Daemon:
    """Runs the monitors of a store, on a cluster if $WELLWORN_BROKER is set. It tells the logger "wellworn".

    `file` declares monitors, and is read again when it changes. `concurrency` is the limit for each host.
    """

    def __init__(
        self,
        store: Store,
        *,
        file: Path | None = None,
        workers: int = WORKERS,
        concurrency: int | None = None,
    ) -> None:
        check_system("The daemon")
        self._store, self._file, self._workers, self._concurrency = store, file, workers, concurrency
        self._leader_lock = LeaderLock(store)
        self._stop_by: float | None = None
        self._file_stamp: object = None
        self._problem = ""
        seconds_a_request()  # A wrong setting is told now, and not by every worker.

    def stop(self) -> None:
        """Let the runs under way end, then return from `run`. A second call does not wait. Safe in any thread."""
        self._stop_by = time.monotonic() + DRAIN_SECONDS if self._stop_by is None else 0

    def run_once(self) -> int | None:
        """One attempt at what is due, with its heals and alerts. Gives the runs made, or None if another leads."""
        try:
            self._read_file(strict=True)
            if not self._leader_lock.acquire():
                return None
            loop = DaemonLoop(self._store, self._start_workers(), self._concurrency, once=True)
            try:
                loop.step()
                while loop.is_busy and not self._is_over(loop) and self._leader_lock.is_held():
                    loop.step()
                loop.alert_sender.finish()
            finally:
                loop.close()
            prune_history(self._store, lambda: self._stop_by is not None)
            return loop.runs
        finally:
            self._leader_lock.release()

    def run(self) -> None:
        """Until `stop`. While another daemon leads, this one stands by."""
        # One skill that has gone must not keep a restarted daemon from running all the others.
        self._read_file(strict=not count(self._store))
        while self._stop_by is None:
            try:
                if self._leader_lock.acquire():
                    try:
                        self._lead_until_stopped()
                    finally:
                        self._leader_lock.release()
                else:
                    self._warn_once("Another daemon runs these monitors. This one stands by.")
                    time.sleep(_PAUSE_SECONDS)
            except StoreError as error:
                self._warn_once(str(error))
                time.sleep(_PAUSE_SECONDS)

    def _lead_until_stopped(self) -> None:
        loop, over = (
            DaemonLoop(self._store, self._start_workers(), self._concurrency, once=False),
            threading.Event(),
        )
        (pruner := threading.Thread(target=self._prune_hourly, args=(over,), name="pruner")).start()
        log.info("Running the monitors of %s.", self._store.name)
        self._problem, checked = "", 0.0
        try:
            while not self._is_over(loop):
                if time.monotonic() > checked + 1:
                    if not self._leader_lock.is_held():
                        log.warning("The connection that held the lead has broken.")
                        return
                    self._read_file(strict=False)
                    checked = time.monotonic()
                self._step(loop)
            try:
                loop.alert_sender.finish(0 if self._stop_by == 0 else 10)
                set_heartbeat(self._store, None)
            except StoreError as error:
                self._warn_once(str(error))
        finally:
            over.set()
            loop.close()
            pruner.join()

    def _step(self, loop: DaemonLoop) -> None:
        try:
            loop.step()
        except StoreError as error:
            self._warn_once(f"{error} No new runs start until then, and finished ones are kept in memory.")
            loop.gather(_PAUSE_SECONDS)
        else:
            if self._problem:
                log.info("The store works again.")
                self._problem = ""

    def _is_over(self, loop: DaemonLoop) -> bool:
        if self._stop_by is None:
            return False
        if not loop.is_draining:
            loop.is_draining = True
            log.info("Stopping, once the runs under way have ended.")
        return not loop.is_busy or time.monotonic() > self._stop_by

    def _start_workers(self) -> Workers:
        if url := os.environ.get(BROKER):
            from ..cluster import Cluster

            return Cluster(url)
        return Pool(self._workers, self._concurrency)

    def _read_file(self, *, strict: bool) -> None:
        if self._file is None:
            return
        from ..monitor_notes import notes
        from ..monitors.yaml_file import watch_file

        try:
            stamp = self._file.stat().st_ctime_ns
        except OSError:
            stamp = 0
        if stamp == self._file_stamp or (not strict and 0 <= time.time_ns() - stamp < 10**9):
            return  # It may still be being written.
        try:
            done = watch_file(self._store, self._file)
            counts = len(done.added), len(done.changed), len(done.paused)
            log.info("Read %s: %d added, %d changed, %d paused.", self._file, *counts)
            edited = {*done.added, *done.changed}
            for note in [
                *done.notes,
                *notes([monitor for monitor in done.monitors if monitor.name in edited]),
            ]:
                log.info("%s", note)
        except Usage as problem:
            if strict:
                raise
            if isinstance(problem, StoreError):
                return
            log.error("%s The monitors stay as they were.", problem)
        self._file_stamp = stamp

    def _prune_hourly(self, over: threading.Event) -> None:
        while not over.is_set():
            try:
                prune_history(self._store, over.is_set)
            except Usage as error:
                log.warning("Old history was not deleted: %s", error)
            over.wait(_PRUNE_SECONDS)

    def _warn_once(self, problem: str) -> None:
        if problem != self._problem:
            log.warning("%s", problem)
            self._problem = problem
