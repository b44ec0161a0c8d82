"""A worker process: many runs at once, each in a greenlet. Its arguments are a socket and the host limit."""

import os
import select
import signal
import socket
import sys
import threading
import time

from greenlet import GreenletExit, getcurrent, greenlet

from ...runtime.fetch import Politeness
from .channel import Channel
from .job import Job, Result
from .pool import HUNG_SECONDS, timeout_message
from .replay import replay
from .shared_limits import share_host_limits
from .system import die_first

_POLL_SECONDS = 0.02
_BEAT_SECONDS = 0.5


class _Worker:
    """Runs the jobs that arrive on a channel, and cuts off those past their deadline."""

    def __init__(self, channel: Channel, concurrency: int | None) -> None:
        self._channel, self._politeness = channel, Politeness(concurrency)
        self._deadlines: dict[greenlet, float] = {}

    def serve(self) -> None:
        channel, loop, beat = self._channel, self._politeness.loop, 0.0
        while not channel.is_closed:
            if (now := time.monotonic()) >= beat:
                channel.put(None)
                beat = now + _BEAT_SECONDS
                signal.alarm(2 * HUNG_SECONDS)  # This ends a hung process whose daemon has died.
            for run in [run for run, deadline in self._deadlines.items() if deadline < now]:
                del self._deadlines[run]
                loop.wake(getcurrent())  # The run may wait for something as it cleans up.
                run.throw()
            channel.flush()
            if self._deadlines:
                loop.sleep(_POLL_SECONDS)
            else:
                waiting = select.poll()  # `select.select` takes no descriptor above 1023.
                waiting.register(channel.end, channel.events)
                waiting.poll(HUNG_SECONDS * 1000)
            for message in channel.take():
                self._start(Job(**message))

    def _start(self, job: Job) -> None:
        def run(*_: object) -> None:
            started = time.time()
            try:
                result = replay(job, self._politeness)
            except GreenletExit:
                result = Result.failed(job, started, time.time(), "partial", "limit", timeout_message(job))
            self._deadlines.pop(getcurrent(), None)
            self._channel.put(result.packed_if_long())
            self._channel.flush()

        self._deadlines[worker := greenlet(run)] = time.monotonic() + job.seconds
        self._politeness.loop.wake(worker)


def _end_with_the_daemon() -> None:
    """Nothing is ever written to stdin, which closes when the daemon lets go or dies."""
    os.read(0, 1)
    time.sleep(2)  # An idle worker has ended by then, and closed its browser.
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    # systemd tells every process, and the daemon drains them.
    signal.signal(signal.SIGTERM, lambda _number, _frame: None)
    threading.Thread(target=_end_with_the_daemon, daemon=True).start()
    die_first()
    share_host_limits()
    _Worker(Channel(socket.socket(fileno=int(sys.argv[1]))), int(sys.argv[2]) or None).serve()
