"""Keeps the load on each host within bounds."""

import time
from collections import deque

from greenlet import getcurrent, greenlet

from .hub import Hub


class Host:
    """A queue for one host: so many requests at once, none while it has asked us to wait."""

    def __init__(self, hub: Hub, width: int) -> None:
        self._hub = hub
        self._width = width
        self._busy = 0
        self._queue: deque[greenlet] = deque()
        self._not_before = 0.0
        self.spacing = 0.0

    def back_off(self, seconds: float) -> None:
        """The host is struggling or refusing: hold every request, then send fewer at once."""
        self._not_before = max(self._not_before, time.monotonic() + seconds)
        self._width = max(1, self._width // 2)

    def __enter__(self) -> None:
        while (wait := self._not_before - time.monotonic()) > 0 or self._busy >= self._width:
            if wait > 0:
                self._hub.sleep(wait)
            else:
                self._queue.append(getcurrent())
                self._hub.pause()
        self._busy += 1
        if self.spacing:
            self._not_before = time.monotonic() + self.spacing

    def __exit__(self, *_: object) -> None:
        self._busy -= 1
        while self._queue:
            self._hub.wake(self._queue.popleft())
