"""Healing for a monitor: with its parameters, and from its last good data.

The daemon runs this module as a process, with the number of a heal.
"""

import signal
import sys

from sqlalchemy import select

from ...runtime import Failure
from ...runtime.fetch import monitor_proxy
from ...runtime.runner import describe_bug
from ..monitors import Monitor, Sources
from ..store import Store, StoreError, monitor_row, snapshots
from ..store.tables import heals
from ..workers import die_first, share_host_limits
from .heal import heal
from .heal_records import Verdict, begin, conclude

SECONDS = 1_800


def heal_now(store: Store, name: str) -> None:
    """Heal a monitor's skill on this thread if it is stale, as the daemon would. `heals` has the result."""
    if number := begin(store, Sources(store), name):
        attempt(store, number)


def attempt(store: Store, number: int) -> None:
    """Carry out the heal of this number. Whatever happens, it gets a verdict."""
    try:
        with store.reading() as db:
            own = db.execute(select(heals.c.monitor, heals.c.status).where(heals.c.id == number)).one()
            if own.status != "running":  # An earlier process was killed after its verdict.
                return
            state = monitor_row(db, own.monitor)
            good = snapshots.load(db, state["id"], state["digest"])
        monitor = Monitor.of(state)
        with monitor_proxy(monitor.proxy):
            heal(
                monitor.skill, params=monitor.params, last_good=good, asked=False, agent=monitor.agent,
                model=monitor.model, allowed=monitor.allowed, store=store, number=number,
            )  # fmt: skip
    except StoreError:
        raise
    except Failure as failure:
        conclude(store, number, Verdict("declined", [str(failure)]))
    except Exception as error:
        conclude(store, number, Verdict("declined", [describe_bug(error)]))


if __name__ == "__main__":
    from ..logs import log_to_stderr

    signal.signal(signal.SIGTERM, lambda _number, _frame: None)  # The daemon decides how long it may go on.
    signal.alarm(SECONDS)
    die_first()
    log = log_to_stderr(verbose=False)
    try:
        share_host_limits()
        attempt(Store(), int(sys.argv[1]))
    except Failure as trouble:
        log.error("%s", trouble)
        sys.exit(1)
