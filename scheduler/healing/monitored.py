"""Healing for a monitor: from its last good data, within the caps that the store has counted.

The daemon runs this module as a process, with the number of a heal.
"""

import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import func, select, update

from ...runtime import Failure
from ...runtime.lexicon.time_units import DAY
from ...runtime.runner import describe_bug
from ..monitors import Monitor, Sources, came_from_agent, folder_for, zipped
from ..store import Store, StoreError, monitor_row, snapshots
from ..store.tables import Row, heals, monitors
from ..workers import share_host_limits
from . import budget
from .diffs import data_diff
from .heal import heal
from .heal_records import Verdict, begin, conclude
from .proposals import withdraw

SECONDS = 1_800
AGENT_TRIES = 3  # on one version of a skill, so that a site that is gone is not paid for daily
HEALS_A_DAY = 3  # A site that shows two designs in turn would be healed back and forth.


def heal_now(store: Store, name: str) -> None:
    """Heal a monitor's skill on this thread if it is stale, as the daemon would. `heals` has the result."""
    if number := begin(store, Sources(store), name):
        attempt(store, number)


def attempt(store: Store, number: int) -> None:
    """Carry out the heal of this number, and store its verdict."""
    try:
        verdict = _Attempt(store, number).verdict()
    except StoreError:
        raise
    except Failure as failure:
        verdict = Verdict("declined", [str(failure)])
    except Exception as error:
        verdict = Verdict("declined", [describe_bug(error)])
    conclude(store, number, verdict)


class _Attempt:
    def __init__(self, store: Store, number: int) -> None:
        self.store, self.number, self.booked = store, number, 0
        with store.reading() as db:
            own = db.execute(select(heals).where(heals.c.id == number)).one()
            self.state: Row = monitor_row(db, own.monitor)
            self.good = snapshots.load(db, self.state["id"], self.state["digest"])
            columns = (heals.c[name] for name in ("version", "status", "started", "tokens", "new_script"))
            self.earlier: Sequence[Any] = db.execute(select(*columns).where(heals.c.skill == own.skill)).all()
            siblings = db.scalars(select(monitors.c.settings).where(monitors.c.skill == own.skill))
            self.needs_approval = any(settings.get("approve") for settings in siblings)
            spent = select(func.sum(heals.c.tokens)).where(heals.c.started > time.time() - DAY)
            self.spent_today = db.scalar(spent) or 0
        self.monitor = Monitor.of(self.state)
        self.same = [earlier for earlier in self.earlier if earlier.version == own.version]

    def verdict(self) -> Verdict:
        monitor = self.monitor
        with folder_for(self.store, monitor.skill) as folder:
            wants_agent = monitor.agent and (monitor.model or came_from_agent(folder))
            refusal = self._agent_refusal() if wants_agent else None
            healing = heal(
                folder, params=monitor.params, last_good=self.good, asked=False, hold=self._hold(),
                agent=bool(wants_agent) and not refusal, model=monitor.model, allowed=monitor.allowed, book=self._book,
            )  # fmt: skip
            if any(old.status == "rejected" and old.new_script == healing.new_script for old in self.same):
                withdraw(Path(folder), healing.new_script.encode())
                return Verdict("declined", ["The only repair found is the one that was rejected."])
        if not healing.by:
            skipped = (
                [f"The agent was not asked: {refusal}."] if refusal and healing.status == "declined" else []
            )
            return Verdict(healing.status, healing.reasons + skipped, general=healing.is_general)
        return Verdict(
            healing.status, healing.reasons, healing.by, healing.old_script, healing.new_script,
            data_diff(healing.old_data, healing.outcome.data),
            zipped(healing.files) if healing.status == "proposed" else None,
        )  # fmt: skip

    def _hold(self) -> str | None:
        """Why a repair may only be proposed."""
        if self.needs_approval:
            return "A monitor of this skill asks for heals to be approved."
        if any(old.status in ("healed", "rolled-back", "rejected") for old in self.same):
            return "An earlier repair of this script was undone or rejected."
        if (
            sum(old.status == "healed" and old.started > time.time() - DAY for old in self.earlier)
            >= HEALS_A_DAY
        ):
            return f"The skill has been healed {HEALS_A_DAY} times within a day."
        return None

    def _agent_refusal(self) -> str | None:
        """Why the agent may not be asked, by the store's count. A standby daemon has a $WELLWORN_HOME of its own."""
        now = time.time()
        since = min(self.state["failing_since"] or now, now - 30 * DAY)
        if any(old.tokens and old.started > now - DAY for old in self.earlier):
            return "it gets one attempt a skill a day"
        if sum(bool(old.tokens) and old.started > since for old in self.same) >= AGENT_TRIES:
            return f"it has tried this script {AGENT_TRIES} times, and now only `wellworn heal` asks it"
        if self.spent_today + budget.TOKENS_AN_ATTEMPT > budget.TOKENS_A_DAY:
            return f"another attempt could pass the {budget.TOKENS_A_DAY:,} tokens that all heals get a day"
        return None

    def _book(self, tokens: int) -> None:
        """Store this as the heal's cost, in place of what was booked for it before."""
        with self.store.writing() as db:
            own = update(monitors).where(monitors.c.id == self.state["id"])
            db.execute(own.values(tokens=monitors.c.tokens + tokens - self.booked))
            db.execute(update(heals).where(heals.c.id == self.number).values(tokens=tokens))
        self.booked = tokens


if __name__ == "__main__":
    from ..logs import log_to_stderr

    signal.signal(signal.SIGTERM, lambda _number, _frame: None)  # The daemon decides how long it may go on.
    signal.alarm(SECONDS)
    log = log_to_stderr(verbose=False)
    try:
        share_host_limits()
        attempt(Store(), int(sys.argv[1]))
    except Failure as trouble:
        log.error("%s", trouble)
        sys.exit(1)
