"""Per-host request queues and the robots.txt cache, which the runs on one thread share."""

import time

from .. import limits
from ..outcome import Partial, Usage
from .address_guard import is_loopback
from .event_loop import current_loop
from .fetcher import Origin, site_of
from .host_limits import HostQueue, HostSlots
from .robots import Robots
from .transport import Transport


class Politeness:
    """Each host's queue and each origin's robots.txt, shared so that several runs together keep to the limits."""

    def __init__(self, concurrency: int | None = None) -> None:
        self.loop = current_loop()
        self.transport = Transport(self.loop)
        self.concurrency = concurrency
        self._robots: dict[tuple[Origin, str], tuple[Robots | Partial, float]] = {}
        self._queues: dict[object, HostQueue] = {}

    def robots(self, origin: Origin, via: str) -> Robots | Partial | None:
        """The origin's rules, or why they could not be had, if known and fresh. `via` is a proxy or Firecrawl."""
        robots, until = self._robots.get((origin, via), (None, 0.0))
        return robots if time.monotonic() < until else None

    def remember(self, origin: Origin, robots: Robots | Partial, via: str) -> Robots | Partial:
        seconds = limits.RETRY_AFTER_SECONDS if isinstance(robots, Partial) else limits.ROBOTS_SECONDS
        self._robots[origin, via] = robots, time.monotonic() + seconds
        return robots

    def host(self, origin: Origin) -> HostQueue:
        _, name, port = origin
        if is_loopback(name):  # There, each port is a site of its own.
            return self.queue((name, port), self.concurrency or 1 << 30)
        return self.queue(name, self.concurrency or limits.REQUESTS_A_HOST)

    def rate_queue(self, url: str) -> HostQueue:
        """The queue of a site's rate-limited requests. It is one for all processes and all of the site's hosts."""
        key = ("rate", site_of(url))
        if key not in self._queues:
            self._queues[key] = HostQueue(self.loop, 1, key, _file_slots())
        return self._queues[key]

    def queue(self, key: object, width: int) -> HostQueue:
        if key not in self._queues:
            self._queues[key] = HostQueue(self.loop, width, key)
        return self._queues[key]


def _file_slots() -> HostSlots | None:
    """None where $WELLWORN_HOME cannot be written, which a plain replay does not need."""
    from .file_slots import FileSlots

    try:
        return FileSlots()
    except Usage:
        return None
