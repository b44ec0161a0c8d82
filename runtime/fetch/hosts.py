"""Keeps the load on each host within bounds."""

import time
from collections import deque

from greenlet import getcurrent, greenlet

from .. import limits
from ..outcome import Partial
from .hub import Hub


class Host:
    """A queue for one host: so many requests at once, none while it has asked us to wait."""

    def __init__(self, hub: Hub, width: int) -> None:
        self._hub = hub
        self._width = self._full_width = width
        self._busy = 0
        self._queue: deque[greenlet] = deque()
        self._not_before = self._closed_until = 0.0
        self._why = ""
        self.spacing = 0.0

    def back_off(self, seconds: float) -> None:
        """The host is struggling or refusing: hold every request, then send fewer at once."""
        self._not_before = max(self._not_before, time.monotonic() + seconds)
        self._width = max(1, self._width // 2)

    def recover(self) -> None:
        """The host answered well: allow one more request at once."""
        self._width = min(self._width + 1, self._full_width)

    def close(self, seconds: float, why: str) -> None:
        """The host asked for a longer pause than is worth waiting for: refuse requests until it is over."""
        self._closed_until, self._why = time.monotonic() + seconds, why

    def __enter__(self) -> None:
        while True:
            if (now := time.monotonic()) < self._closed_until:
                raise Partial(self._why, "rate-limited")
            if (wait := self._not_before - now) <= 0 and self._busy < self._width:
                break
            if wait > 0:
                self._hub.sleep(wait)
            else:
                self._queue.append(getcurrent())
                self._hub.pause()
        self._busy += 1
        if self.spacing > limits.CRAWL_DELAY_SECONDS:
            why = f"robots.txt asks for {self.spacing:g} seconds between requests. Try again later."
            self.close(self.spacing, why)
        elif self.spacing:
            self._not_before = time.monotonic() + self.spacing

    def __exit__(self, *_: object) -> None:
        self._busy -= 1
        while self._queue:
            self._hub.wake(self._queue.popleft())
