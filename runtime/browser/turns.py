"""How many tabs are at work at once, of all the runs and threads of a process."""

import threading
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import contextmanager

from .. import limits
from ..fetch import current_loop

_lock = threading.Lock()
_line: list[Future[None]] = []  # The first few are at work.


@contextmanager
def turn() -> Generator[None]:
    own = Future[None]()
    try:
        with _lock:
            _line.append(own)
            _admit()
        while not current_loop().wait(own, limits.BROWSER_SECONDS):
            pass
        yield
    finally:
        with _lock:
            _line.remove(own)
            _admit()


def _admit() -> None:
    for waiting in _line[: limits.TABS]:
        if not waiting.done():
            waiting.set_result(None)
