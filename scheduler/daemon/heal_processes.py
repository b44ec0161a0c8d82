"""Runs heals in processes of their own, so the daemon loads neither the compiler nor any model code."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

from sqlalchemy import select

from ..healing.heal_records import Verdict, begin, conclude, take_due
from ..monitors import Sources
from ..store import Store
from ..store.tables import heals, monitors

_AT_ONCE = 2
_LOOKED_AT = 100


class HealProcesses:
    """Heals skills that are stale or have odd records, a few at a time. A killed one gets a second try."""

    def __init__(self, store: Store, sources: Sources) -> None:
        self._store, self._sources = store, sources
        self._running: dict[str, tuple[int, subprocess.Popen[bytes]]] = {}  # by skill
        self._second_tries: set[int] = set()
        self.is_wanted = True  # whether any monitor may be waiting for a heal

    def __bool__(self) -> bool:
        return bool(self._running)

    def reap(self) -> None:
        for skill, (heal, child) in list(self._running.items()):
            if (status := child.poll()) is None:
                continue
            if status == -signal.SIGKILL and heal not in self._second_tries:  # perhaps for another's sake
                self._second_tries.add(heal)
                self._running[skill] = heal, self._spawn(heal)
                continue
            if status:
                how = "took too long" if status == -signal.SIGALRM else f"died ({status})"
                conclude(self._store, heal, Verdict("declined", [f"The heal {how}."]))
            self._second_tries.discard(heal)
            del self._running[skill]
            self.is_wanted = True

    def start(self) -> None:
        if not self.is_wanted or len(self._running) >= _AT_ONCE:
            return
        stale = monitors.c.health == "healing", ~monitors.c.paused, monitors.c.skill.not_in(self._running)
        with self._store.reading() as db:
            found = db.execute(
                select(monitors.c.name, monitors.c.skill).where(*stale).limit(_LOOKED_AT)
            ).all()
            due = db.execute(select(heals.c.id, heals.c.skill).where(heals.c.status == "due")).all()
        for name, skill in found:
            if self._has_room_for(skill) and (heal := begin(self._store, self._sources, name)):
                self._running[skill] = heal, self._spawn(heal)
        for heal, skill in due:
            if self._has_room_for(skill):
                take_due(self._store, heal)
                self._running[skill] = heal, self._spawn(heal)
        self.is_wanted = len(found) == _LOOKED_AT

    def _has_room_for(self, skill: str) -> bool:
        return skill not in self._running and len(self._running) < _AT_ONCE

    def _spawn(self, heal: int) -> subprocess.Popen[bytes]:
        """If the daemon is killed, the heal goes on and stores its own verdict, so nothing is paid for twice."""
        module = f"{(__package__ or '').rpartition('.')[0]}.healing.monitored"
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(heal)], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            env={**os.environ, "WELLWORN_DATABASE": self._store.address}, start_new_session=True,
        )  # fmt: skip

    def close(self) -> None:
        for _, child in self._running.values():
            if child.poll() is None:
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.wait()
