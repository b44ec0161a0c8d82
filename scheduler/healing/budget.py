"""The caps on what healing may spend on a model, by the store's count."""

import time
from collections.abc import Callable

from sqlalchemy import Connection, select, update

from ...runtime.lexicon.time_units import DAY
from ..store import Store
from ..store.tables import heals, monitors
from .errors import NoRepair
from .odd_records import agent_refusal

TOKENS_AN_ATTEMPT = 100_000
TOKENS_A_DAY = 500_000
AGENT_TRIES = 3  # unasked, on one version of a skill, so that a site that is gone is not paid for daily


class Budget:
    """Of the heal with this number. `count` is told the tokens of one that is no monitor's."""

    def __init__(self, store: Store, number: int, asked: bool, count: Callable[[int], None]) -> None:
        self._store, self._number, self._asked, self._count = store, number, asked, count

    def check(self) -> None:
        """Raises `NoRepair` if a cap has been reached."""
        with self._store.reading() as db:
            self._check(db)

    def reserve(self) -> int:
        """Book an attempt at its full price, so that a crash cannot hide it. Gives its tokens; raises `NoRepair`."""
        with self._store.editing() as (db, _):  # One at a time, also on a server.
            self._check(db)
            self._book(db, TOKENS_AN_ATTEMPT)
        return TOKENS_AN_ATTEMPT

    def settle(self, tokens: int) -> None:
        """Book what the attempt cost. One that cost nothing never reached a model, and does not count."""
        with self._store.writing() as db:
            self._book(db, tokens)

    def _check(self, db: Connection) -> None:
        if refusal := self._refusal(db):
            raise NoRepair(refusal)

    def _refusal(self, db: Connection) -> str | None:
        now, own = time.time(), db.execute(select(heals).where(heals.c.id == self._number)).one()
        columns = (heals.c[name] for name in ("skill", "version", "started", "tokens"))
        paid = db.execute(select(*columns).where(heals.c.tokens > 0)).all()
        today = [each for each in paid if each.started > now - DAY]
        if earlier := next((each for each in today if each.skill == own.skill), None):
            again = time.strftime("%Y-%m-%d %H:%M", time.localtime(earlier.started + DAY))
            return f"it gets one attempt a skill a day, and the next is at {again}"
        if sum(each.tokens for each in today) + TOKENS_AN_ATTEMPT > TOKENS_A_DAY:
            return f"another attempt could pass the {TOKENS_A_DAY:,} tokens that all heals get a day"
        if self._asked:
            return None
        failing_since = db.scalar(select(monitors.c.failing_since).where(monitors.c.name == own.monitor))
        since = min(failing_since or now, now - 30 * DAY)
        same = [each for each in paid if (each.skill, each.version) == (own.skill, own.version)]
        if sum(each.started > since for each in same) >= AGENT_TRIES:
            return f"it has tried this script {AGENT_TRIES} times, and now only `wellworn heal` asks it"
        return agent_refusal(db, own.skill, own.version, own.odd) if own.odd else None

    def _book(self, db: Connection, tokens: int) -> None:
        """Store this as the heal's cost, in place of what was booked for it before."""
        own = db.execute(select(heals.c.monitor, heals.c.tokens).where(heals.c.id == self._number)).one()
        db.execute(update(heals).where(heals.c.id == self._number).values(tokens=tokens))
        if own.monitor:
            monitor = update(monitors).where(monitors.c.name == own.monitor)
            db.execute(monitor.values(tokens=monitors.c.tokens + tokens - own.tokens))
        else:
            self._count(tokens)
