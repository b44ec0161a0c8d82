"""Breaking off work that is no longer wanted."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from .event_loop import current_loop

T = TypeVar("T")

_POLL = 0.02  # seconds
_local = threading.local()


class Interrupted(Exception):
    """The work was broken off."""


def unless(is_over: Callable[[], bool], work: Callable[[], T]) -> T:
    """The work's result. Raises `Interrupted` once `is_over`, as soon as the work waits or passes a `checkpoint`."""
    loop, results, has_ended = current_loop(), list[T](), False

    def watch() -> None:
        while not has_ended:
            if is_over():
                raise Interrupted
            loop.sleep(_POLL)

    def run() -> None:
        nonlocal has_ended
        try:
            results.append(work())
        finally:
            has_ended = True

    outer, _local.is_over = getattr(_local, "is_over", None), is_over
    try:
        list(loop.overlap(lambda part: part(), [watch, run], 2))
    finally:
        _local.is_over = outer
    return results[0]


def checkpoint() -> None:
    """Long work that waits for nothing calls this now and then, so that `unless` can break it off."""
    if (is_over := getattr(_local, "is_over", None)) and is_over():
        raise Interrupted


def within(seconds: float, work: Callable[[], T]) -> T:
    """The work's result. Raises `Interrupted` if it is still waiting after this long."""
    until = time.monotonic() + seconds
    return unless(lambda: time.monotonic() > until, work)
