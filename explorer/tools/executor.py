"""One thread for an exploration's fetcher, on which the tools of all its workers take turns."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from ...runtime.fetch import current_loop
from ...runtime.fetch.threads import run_into_future

T = TypeVar("T")
_Task = tuple[Callable[[], Any], Future[Any]]

_WORKERS = 16
_POLL = 0.01  # seconds
_CLOSING = 10  # seconds


class _Cancelled(BaseException):
    """Raised where a task waits, once nobody waits for its result. No `except Exception` holds it up."""


class ToolExecutor:
    """Runs tasks on the tools' thread, each in a greenlet, so one that waits for a page lets the others go on."""

    def __init__(self) -> None:
        self._arriving: SimpleQueue[_Task | Future[Any] | None] = SimpleQueue()  # A result alone cancels.
        self._backlog: deque[_Task] = deque()
        self._idle: list[greenlet] = []
        self._running: dict[Future[Any], greenlet] = {}
        self._open = 0
        self._last: Callable[[], object] = lambda: None
        self._thread = Thread(
            target=copy_context().run, args=(self._serve,), daemon=True, name="wellworn-tools"
        )
        self._thread.start()

    async def run(self, task: Callable[[], T]) -> T:
        """The task's result. If the caller is cancelled, the task ends at its next wait, with its transfers."""
        self._arriving.put((task, result := Future[T]()))
        try:
            return await asyncio.wrap_future(result)
        except asyncio.CancelledError:
            result.cancel()
            self._arriving.put(result)
            raise

    def close(self, last: Callable[[], object] | None = None) -> None:
        """Break off what is under way, with its transfers, and then run `last` on the thread."""
        self._last = last or self._last
        self._arriving.put(None)
        self._thread.join(_CLOSING)

    def _serve(self) -> None:
        jobs = [self._dispatch, *[self._worker] * _WORKERS]
        with closing(current_loop().overlap(lambda job: job(), jobs, len(jobs))) as ended:
            next(ended)
        self._last()

    def _dispatch(self) -> None:
        loop = current_loop()
        while True:
            while self._open and self._arriving.empty():
                loop.sleep(_POLL)
            if (task := self._arriving.get()) is None:
                return
            if isinstance(task, Future):
                self._cancel(task)
                continue
            self._open += 1
            self._backlog.append(task)
            if self._idle:
                loop.wake(self._idle.pop())

    def _cancel(self, result: Future[Any]) -> None:
        if worker := self._running.get(result):
            # The worker goes back to the event loop, and not to this greenlet.
            current_loop().wake(getcurrent())
            worker.throw(_Cancelled)

    def _worker(self) -> None:
        while True:
            while not self._backlog:
                if getcurrent() not in self._idle:
                    self._idle.append(getcurrent())
                current_loop().pause()
            if getcurrent() in self._idle:
                self._idle.remove(getcurrent())
            task, result = self._backlog.popleft()
            self._running[result] = getcurrent()
            with suppress(_Cancelled):
                run_into_future(task, result)
            del self._running[result]
            self._open -= 1
