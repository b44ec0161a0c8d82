"""Overlaps plain blocking code: greenlets that take turns over one libcurl multi handle."""

import heapq
import itertools
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pycurl
from greenlet import getcurrent, greenlet

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
R = TypeVar("R")

# How far finished work may run ahead of a slow item, in multiples of the width. It bounds memory.
_LOOK_AHEAD = 8
# libcurl's wait hears no other thread, and no socket whose number is above 1,023.
_POLL_SECONDS = 0.005


class _Task(Generic[R]):
    """The result or error of one item's work."""

    __slots__ = ("done", "error", "result")
    result: R

    def __init__(self) -> None:
        self.done = False
        self.error: Exception | None = None


class EventLoop:
    """Runs one thread's greenlets, timers and transfers.

    Every wait is a loop over its own condition, so a needless wake-up is harmless.
    """

    def __init__(self) -> None:
        self._multi = pycurl.CurlMulti()
        self._ready: deque[greenlet] = deque()
        self._timers: list[tuple[float, int, greenlet]] = []
        self._sequence = itertools.count()
        self._transfers: dict[Any, greenlet] = {}
        self._finished: dict[Any, tuple[int, str]] = {}
        self._driver = greenlet(self._run)
        self._woken = threading.Event()

    def close(self) -> None:
        self._multi.close()

    def pause(self) -> None:
        """Let the others run until someone wakes this greenlet."""
        if self._driver.dead:  # Ctrl-C ended it
            self._driver = greenlet(self._run)
        self._driver.switch()

    def wake(self, waiter: greenlet) -> None:
        self._ready.append(waiter)

    def sleep(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        heapq.heappush(self._timers, (until, next(self._sequence), getcurrent()))
        while time.monotonic() < until:
            self.pause()

    def wait(self, future: "Future[Any]", seconds: float) -> bool:
        """Let the others run until another thread has set the future, or so long. Says whether it is done."""
        waiter, until = getcurrent(), time.monotonic() + seconds

        def wake(_: object) -> None:
            self.wake(waiter)
            self._woken.set()

        future.add_done_callback(wake)
        heapq.heappush(self._timers, (until, next(self._sequence), waiter))
        while not future.done() and time.monotonic() < until:
            self.pause()
        return future.done()

    @contextmanager
    def background(self) -> Generator[Callable[[Callable[[], None]], None]]:
        """Gives a function that starts work in a greenlet of its own. What is still at work is ended with the block.

        An error in such work is raised then.
        """
        workers: set[greenlet] = set()
        errors: list[Exception] = []

        def start(work: Callable[[], None]) -> None:
            def run(*_: object) -> None:
                try:
                    work()
                except Exception as error:
                    errors.append(error)
                finally:
                    workers.discard(getcurrent())

            workers.add(worker := greenlet(run, self._driver))
            self.wake(worker)
            self.wake(getcurrent())
            while not (worker or worker.dead):  # Work that has not begun could not clean up after itself.
                self.pause()

        try:
            yield start
        finally:
            _kill(list(workers))
        if errors:
            raise errors[0]

    def transfer(self, handle: Any) -> tuple[int, str]:
        """Run a libcurl transfer to its end. Gives libcurl's error number and message."""
        self._transfers[handle] = getcurrent()
        self._multi.add_handle(handle)
        try:
            while handle not in self._finished:
                self.pause()
            return self._finished[handle]
        finally:
            self._finished.pop(handle, None)
            del self._transfers[handle]
            self._multi.remove_handle(handle)

    def overlap(self, work: Callable[[T], R], items: Iterable[T], width: int) -> Generator[R, None, None]:
        """`map(work, items)`, with up to `width` items under way at once."""
        caller, waiting, running, is_waiting = getcurrent(), iter(items), 0, False
        tasks: deque[_Task[R]] = deque()
        pending: deque[tuple[_Task[R], T]] = deque()
        workers: list[greenlet] = []
        idle: set[greenlet] = set()

        def serve(*_: object) -> None:
            """A worker stays for further items, as a new one needs memory from the system."""
            nonlocal running, is_waiting
            while True:
                while not pending:
                    idle.add(getcurrent())
                    self.pause()
                    idle.discard(getcurrent())
                task, item = pending.popleft()
                try:
                    task.result = work(item)
                except Exception as error:
                    task.error = error
                task.done, running = True, running - 1
                if is_waiting:
                    is_waiting = False
                    self.wake(caller)

        def start(item: T) -> None:
            nonlocal running
            running += 1
            tasks.append(task := _Task())
            pending.append((task, item))
            if not idle:
                workers.append(greenlet(serve, self._driver))
            self.wake(idle.pop() if idle else workers[-1])

        try:
            while True:
                for item in itertools.islice(waiting, min(width - running, width * _LOOK_AHEAD - len(tasks))):
                    start(item)
                if not tasks:
                    return
                if not tasks[0].done:
                    is_waiting = True
                    self.pause()
                elif (task := tasks.popleft()).error is not None:
                    raise task.error
                else:
                    yield task.result
        finally:
            pending.clear()
            _kill(workers)

    def ahead(self, items: Iterable[T]) -> Generator[T, None, None]:
        """The items, which are made in a greenlet of their own without waiting to be taken."""
        taker, made, task = getcurrent(), deque[T](), _Task[None]()

        def make(*_: object) -> None:
            try:
                for item in items:
                    made.append(item)
                    if len(made) == 1:
                        self.wake(taker)
            except Exception as error:
                task.error = error
            task.done = True
            self.wake(taker)

        self.wake(maker := greenlet(make, self._driver))
        try:
            while (made or not task.done) and not task.error:
                if made:
                    yield made.popleft()
                else:
                    self.pause()
            if task.error:
                raise task.error
        finally:
            _kill([maker])

    def _run(self, *_switched: object) -> None:
        while True:
            while self._ready:
                if not (waiter := self._ready.popleft()).dead:
                    waiter.switch()
            self._multi.perform()
            _, succeeded, failed = self._multi.info_read()
            for handle, code, message in [*((handle, 0, "") for handle in succeeded), *failed]:
                self._finished[handle] = code, message
                self.wake(self._transfers[handle])
            now = time.monotonic()
            while self._timers and self._timers[0][0] <= now:
                self.wake(heapq.heappop(self._timers)[2])
            if not self._ready:
                self._idle(min(self._timers[0][0] - now, 1.0) if self._timers else 1.0)

    def _idle(self, seconds: float) -> None:
        if not self._transfers:
            self._woken.wait(seconds)
            self._woken.clear()
        elif due_ms := self._multi.timeout():
            seconds = min(seconds, _POLL_SECONDS)
            self._multi.select(min(seconds, due_ms / 1000) if due_ms > 0 else seconds)


def _kill(workers: list[greenlet]) -> None:
    for worker in workers:
        if not worker.dead:
            worker.parent = getcurrent()
            worker.throw()


class _ThreadsLife:
    """Is freed when its thread ends."""


_local = threading.local()


def current_loop() -> EventLoop:
    if not hasattr(_local, "loop"):
        _local.loop, _local.life = EventLoop(), _ThreadsLife()
        # A loop's waiting greenlet is never collected, so its connections would outlast the thread.
        weakref.finalize(_local.life, _local.loop.close).atexit = False
    return _local.loop
