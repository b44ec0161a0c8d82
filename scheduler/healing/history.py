"""A skill's earlier heals, by whichever route they were made, and what they mean for the next."""

import time
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import delete, func, insert, select

from ...runtime.lexicon.time_units import DAY
from ..store import Store
from ..store.tables import heals, monitors
from .odd_records import Note, is_due

HEALS_A_DAY = 3  # A site that shows two designs in turn would be healed back and forth.
BY_HAND = ""  # in place of a monitor's name

_UNDONE = ("rolled-back", "rejected")


@contextmanager
def opened(store: Store | None) -> Generator[Store, None, None]:
    """That store, or the default one for as long as the block lasts."""
    if store:
        yield store
        return
    with Store() as own:
        yield own


class History:
    """The heals of the skill at this path, whose files now have this version."""

    def __init__(self, store: Store, skill: str, version: str) -> None:
        self.store, self.skill, self.version = store, skill, version
        with store.reading() as db:
            repairs = select(heals).where(heals.c.skill == skill, heals.c.new_script.is_not(None))
            self._repairs = db.execute(repairs.order_by(heals.c.id.desc())).all()
            self._settings = db.scalars(select(monitors.c.settings).where(monitors.c.skill == skill)).all()
        self._own = [repair for repair in self._repairs if repair.version == version]

    @property
    def waiting(self) -> Any:
        """The row of the repair that awaits approval, or None."""
        return next((repair for repair in self._repairs if repair.status == "proposed"), None)

    @property
    def scripts(self) -> list[str]:
        """All that heals have written."""
        return [repair.new_script for repair in self._repairs]

    def has_rejected(self, script: str) -> bool:
        return any(repair.status == "rejected" and repair.new_script == script for repair in self._own)

    def hold(self, script: str, *, asked: bool) -> str | None:
        """Why this repair may only be proposed."""
        undone = [repair.new_script for repair in self._own if repair.status in _UNDONE]
        if script in undone:
            return "This repair was undone or rejected before."
        if asked:
            return None
        if any(settings.get("approve") for settings in self._settings):
            return "A monitor of this skill asks for heals to be approved."
        # A monitor's script that has been healed and is back was put back, as with git.
        replaced = (each.status == "healed" and each.new_script != each.old_script for each in self._own)
        if undone or (self._settings and any(replaced)):
            return "An earlier repair of this script was undone or rejected."
        today = [
            each for each in self._repairs if each.status == "healed" and each.started > time.time() - DAY
        ]
        if self._settings and len(today) >= HEALS_A_DAY:
            return f"The skill has been healed {HEALS_A_DAY} times within a day."
        return None

    def key_for(self, number: int) -> list[str]:
        """What the monitor that this heal is for matches records by, if its user has said so."""
        name = select(func.coalesce(heals.c.run_of, heals.c.monitor)).where(heals.c.id == number)
        with self.store.reading() as db:
            settings = db.scalar(select(monitors.c.settings).where(monitors.c.name == name.scalar_subquery()))
        return settings.get("key", []) if settings else []

    def is_due(self, odd: Note) -> bool:
        with self.store.reading() as db:
            return is_due(db, self.skill, self.version, odd)

    def begin(self, odd: Note | None, run_of: str | None) -> int:
        """Enter a heal that is no monitor's, and give its number. With no daemon, nothing else deletes old ones."""
        now = time.time()
        new = {
            "monitor": BY_HAND,
            "skill": self.skill,
            "version": self.version,
            "started": now,
            "status": "running",
            "run_of": run_of,
        }
        idle = heals.c.skill == self.skill, heals.c.status == "declined", heals.c.tokens == 0
        with self.store.writing() as db:
            db.execute(delete(heals).where(*idle, heals.c.started < now - 7 * DAY))
            values = new | {"odd": odd} if odd else new
            return db.execute(insert(heals).values(values).returning(heals.c.id)).scalar_one()
