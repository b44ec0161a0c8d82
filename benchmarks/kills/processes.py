"""Starts daemons cheaply, and finds and waits for the processes below them."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

_PR_SET_CHILD_SUBREAPER = 36

# Imports once, then forks a daemon for each line that it reads, which makes many starts affordable.
_FORKER = """
import gc, os, signal, sys
import apprise
from wellworn.scheduler import Daemon, Store
apprise.Apprise.instantiate("json://127.0.0.1")
gc.freeze()
for _ in sys.stdin:
    if pid := os.fork():
        print(pid, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    else:
        daemon = Daemon(Store())
        signal.signal(signal.SIGTERM, lambda *_: daemon.stop())
        daemon.run()
        os._exit(0)
"""


class Daemons:
    """One daemon at a time, whose process is `pid`."""

    def __enter__(self) -> Self:
        command = [sys.executable, "-c", _FORKER]
        self._forker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._forker:
            self._end(signal.SIGTERM)

    def kill_and_restart(self) -> int:
        """Gives the status with which the old one ended."""
        status = self._end(signal.SIGKILL)
        self._start()
        return status

    def _start(self) -> None:
        print(file=self._forker.stdin, flush=True)
        self.pid = self._answer()

    def _end(self, how: signal.Signals) -> int:
        with suppress(ProcessLookupError):
            os.kill(self.pid, how)
        return self._answer()

    def _answer(self) -> int:
        return int(next(iter(self._forker.stdout or ())))


def children(pid: int, words: str) -> list[int]:
    """This process's living children that have these words in their command."""
    found: list[int] = []
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                below = map(int, (task / "children").read_text().split())
                found += [child for child in below if words in Path(f"/proc/{child}/cmdline").read_text()]
    return found


def adopt_orphans() -> None:
    """What a killed process leaves becomes this one's child, so that its end and its CPU time are seen."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def have_all_ended() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return True
    return False


def within(seconds: float, condition: Callable[[], object], pause: float = 0.005) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
    return True
