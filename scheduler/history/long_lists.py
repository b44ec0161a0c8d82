"""Keeps the data of a long list out of the process that asks about it, which under `serve` is the daemon's."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import select

from ...runtime import Usage
from ..store import Store, monitor_row, snapshots
from ..store.tables import snapshots as table
from ..workers import NoAnswer, call_in, spawn_isolated

T = TypeVar("T")

_HEAVY = 10_000_000  # of bulk: some 20,000 records of five fields
_SECONDS = 600

_reading = threading.Lock()  # A monitor's page asks for its plot, its changes and its data at once.


class TooLong(Usage):
    """The process that had a long list in hand gave no answer."""


def read_safely(store: Store, name: str, read: Callable[..., T], *arguments: Any) -> T:
    """`read(store, name, *arguments)`. Long lists are read one at a time, each in a process of its own.

    So `read` must be a module's own function, and should give no more than its caller needs.
    """
    if not _has_long_data(store, name):
        return read(store, name, *arguments)
    with _reading:
        return _isolated(store, name, read, *arguments, seconds=_SECONDS)


def run_safely(store: Store, name: str, run: Callable[[Store, str], T]) -> T:
    """The same for a run, which has its own limit of time, and which no reader waits for."""
    return _isolated(store, name, run, seconds=None) if _has_long_data(store, name) else run(store, name)


def _has_long_data(store: Store, name: str) -> bool:
    with store.reading() as db:
        own = table.c.monitor == monitor_row(db, name)["id"]
        return db.scalar(select(table.c.monitor).where(own, snapshots.BULK > _HEAVY).limit(1)) is not None


def _isolated(store: Store, name: str, work: Callable[..., T], *arguments: Any, seconds: float | None) -> T:
    try:
        return call_in(spawn_isolated(store), work, name, *arguments, seconds=seconds)
    except NoAnswer:
        raise TooLong(
            f"The data of {name} could not be read, for lack of memory or time. "
            "Give the server more memory, or watch a shorter list.",
            "limit",
        ) from None
