"""A few long-lived worker processes.

Runs share a process until it dies or blocks. Then each of its runs is made again in a process of its own, which
shows whose fault it was. That monitor stays alone until it behaves.
"""

import os
import select
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress

from .channel import Channel
from .job import Job, Result

WORKERS = 4
RUNS_A_WORKER = 64
BLOCKED_SECONDS = 5  # A shared process that gives no sign for so long is killed.
HUNG_SECONDS = 60  # and one with a single run

_ISOLATED_PROCESSES = 8  # processes; known offenders get half of them
_IDLE_SECONDS = 300
_LIFETIME = 24 * 3_600  # What a process caches of hosts ends with it.
_SLOW_START = 60
DRAIN_SECONDS = 30  # for the runs under way to end, when a daemon or worker stops


def timeout_message(job: Job) -> str:
    return f"The run was cut off after {job.seconds:.3g} seconds. If it needs longer, raise its --timeout."


class _Process:
    """One worker process, its jobs and its timers."""

    def __init__(self, concurrency: int | None, isolated: bool) -> None:
        ours, theirs = socket.socketpair()
        words = "-P", "-m", f"{__package__}.process", str(theirs.fileno()), str(concurrency or 0)
        with theirs:
            self.child = subprocess.Popen(
                [sys.executable, *words], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()], start_new_session=True,
            )  # fmt: skip
        self.channel, self.isolated = Channel(ours), isolated
        self.jobs: dict[str, tuple[Job, float]] = {}
        self.is_up = self.has_blocked = False
        self.age = self.silence = self.idle = 0.0

    def disconnect(self) -> None:
        self.channel.end.close()
        if self.child.stdin:
            self.child.stdin.close()

    def kill(self) -> None:
        if self.child.returncode is None:
            with suppress(OSError):
                os.killpg(self.child.pid, signal.SIGKILL)
        self.disconnect()
        self.child.wait()


class Pool:
    """`Workers` on this machine."""

    def __init__(self, workers: int = WORKERS, concurrency: int | None = None) -> None:
        self._workers, self._concurrency = workers, concurrency
        self._processes: list[_Process] = []
        self._leaving: list[_Process] = []
        self._waiting: deque[Job] = deque()
        self._suspects: deque[Job] = deque()
        self._offenders: dict[int, str] = {}  # the monitor, and its skill's version
        self._looked = time.monotonic()

    @property
    def room(self) -> int:
        shared = sum(len(process.jobs) for process in self._processes if not process.isolated)
        return self._workers * RUNS_A_WORKER - shared - len(self._waiting)

    def submit(self, job: Job) -> None:
        (self._suspects if self._offenders.get(job.monitor) == job.version else self._waiting).append(job)

    def collect(self, seconds: float) -> list[Result]:
        self._assign_shared()
        self._assign_isolated()
        poll = select.poll()
        for process in self._processes:
            process.channel.flush()
            poll.register(process.channel.end, process.channel.events)
        poll.poll(seconds * 1_000)
        # While this process was busy or asleep, it would not have heard the others.
        now = time.monotonic()
        passed, self._looked = min(now - self._looked, 1.0), now
        self._leaving = [process for process in self._leaving if process.child.poll() is None]
        return [result for process in list(self._processes) for result in self._supervise(process, passed)]

    def close(self) -> None:
        for process in self._processes:
            if process.jobs:
                process.kill()
            else:
                process.disconnect()
        for process in (*self._processes, *self._leaving):
            with suppress(subprocess.TimeoutExpired):
                process.child.wait(3)
            process.kill()
        self._processes, self._leaving = [], []

    def _assign_shared(self) -> None:
        """Give the waiting jobs to shared processes that have room."""
        while self._waiting:
            young = [p for p in self._processes if not p.isolated and p.age < _LIFETIME]
            able = [p for p in young if len(p.jobs) < RUNS_A_WORKER and not (p.is_up and p.silence > 1)]
            if not able and len(young) >= self._workers:
                break
            self._give(able[0] if able else self._spawn(isolated=False), self._waiting.popleft())

    def _assign_isolated(self) -> None:
        """Give each job that may have killed or blocked a process one of its own."""
        for _ in range(len(self._suspects)):
            job, isolated = self._suspects.popleft(), [p for p in self._processes if p.isolated]
            if sum(bool(p.jobs) for p in isolated) < (
                _ISOLATED_PROCESSES // 2 if job.monitor in self._offenders else _ISOLATED_PROCESSES
            ):
                self._give(next((p for p in isolated if not p.jobs), None) or self._spawn(isolated=True), job)
            else:
                self._suspects.append(job)

    def _spawn(self, isolated: bool) -> _Process:
        self._processes.append(process := _Process(self._concurrency, isolated))
        return process

    def _give(self, process: _Process, job: Job) -> None:
        process.jobs[job.ticket] = job, time.time()
        process.channel.put(job)

    def _read_results(self, process: _Process, passed: float) -> list[Result]:
        """The results that a process has sent. It also counts the `passed` seconds towards its timers."""
        messages = process.channel.take()
        results = [Result(**message) for message in messages if message]
        for result in results:
            job, _ = process.jobs.pop(result.ticket)
            if process.has_blocked:
                self._offenders[job.monitor], process.has_blocked = job.version, False
            else:
                self._offenders.pop(job.monitor, None)
        process.is_up |= bool(messages)
        process.age += passed
        process.silence = 0 if messages or not process.jobs else process.silence + passed
        process.idle = 0 if process.jobs else process.idle + passed
        return results

    def _supervise(self, process: _Process, passed: float) -> list[Result]:
        """A process's results. If it has died, hung or long been idle, it is ended."""
        results = self._read_results(process, passed)
        if process.channel.is_closed or (not process.is_up and process.silence > _SLOW_START):
            return results + self._kill_and_report(process, hung=False)
        if process.is_up and process.jobs:
            if process.silence > BLOCKED_SECONDS and len(process.jobs) == 1:
                process.isolated = process.has_blocked = True
            patience = min(HUNG_SECONDS, *(job.seconds + 1 for job, _ in process.jobs.values()))
            if process.silence > (patience if process.isolated else BLOCKED_SECONDS):
                return results + self._kill_and_report(process, hung=True)
        elif not process.jobs and (process.idle > _IDLE_SECONDS or process.age > _LIFETIME):
            process.disconnect()
            self._processes.remove(process)
            self._leaving.append(process)
        return results

    def _kill_and_report(self, process: _Process, hung: bool) -> list[Result]:
        process.kill()
        self._processes.remove(process)
        results: list[Result] = []
        for job, started in process.jobs.values():
            if not process.isolated and not job.writes:
                self._suspects.append(job)
                continue
            self._offenders[job.monitor] = job.version
            if hung:
                problem = f"The workflow hung, and was cut off after {process.silence:.0f} seconds."
            else:
                problem = f"The workflow's process died, with status {process.child.returncode}."
            problem += f" Try it with `wellworn run {shlex.quote(job.skill)}`."
            status, reason = ("partial", "limit") if hung else ("bug", "bug")
            results.append(Result.failed(job, started, time.time(), status, reason, problem))
        return results
