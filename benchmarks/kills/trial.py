"""One store and its daemon, and the moment at which each victim is killed."""

import os
import random
import shutil
import signal
import time
from collections import Counter
from collections.abc import Callable, Sized
from contextlib import suppress
from pathlib import Path

from processes import Daemons, children, within
from stall import RECORDS, Stall

from wellworn import scheduler as api
from wellworn.explorer import Given, learn

PATIENCE = 120  # seconds, for what should come at once
PLAIN = ["m1", "m2"]
WORKER, HEALER = "workers.process", "healing.monitored"
SCRIPT = """
import os
from wellworn.runtime import Field, Records, Run, css, number, workflow

GOODS = Records(css("li"), name=Field(css(".name")), price=Field(css(".price"), read=number()))


@workflow
def collect(run: Run) -> object:
    return GOODS.on(run.{verb}(f"{origin}/by/{{os.getpid()}}"))
"""


class Stuck(Exception):
    """What should have come has not, so the trial cannot go on."""


def grown(events: Sized) -> Callable[[], bool]:
    count = len(events)
    return lambda: len(events) > count


def expect(condition: Callable[[], object], otherwise: str, pause: float = 0.005) -> None:
    if not within(PATIENCE, condition, pause):
        raise Stuck(otherwise)


class Trial:
    """Its monitors run only when asked to, so no later run hides one that is lost."""

    def __init__(
        self, folder: Path, site: Stall, store: api.Store, daemons: Daemons, pick: random.Random
    ) -> None:
        self.folder, self.site, self.store, self._daemons, self._pick = folder, site, store, daemons, pick
        self.kills, self.asked, self.faults = Counter[str](), Counter[str](), list[str]()
        self.seen: set[tuple[str, int, object]] = set()  # runs that have been in the store
        self.broken: list[str] = []  # the skills whose site was redesigned
        learn([Given(f"{site.origin}/", RECORDS[:2])]).write(folder / "learned")
        site.price_class = "cost"
        for name in [*PLAIN, "rendered"]:
            (skill := folder / name).mkdir()
            verb = "get" if name in PLAIN else "render"
            (skill / "workflow.py").write_text(SCRIPT.format(verb=verb, origin=site.origin))
            (skill / "schema.json").write_text("{}")
            self._watch(skill)
            self.asked[name] = 1

    def kill(self, victim: str) -> None:
        """It counts only if the victim was still there."""
        ways = {
            "daemon": self._kill_daemon, "worker": self._kill_worker, "healer": self._kill_healer,
            "browser": self._kill_browser,
        }  # fmt: skip
        if victim != "daemon" or not self.kills:
            self._settle()
        self.kills[victim] += ways[victim]()

    def finish(self) -> None:
        self._settle()
        expect(lambda: not api.totals(self.store).unsent_alerts, "Alerts are not sent.", 0.1)

    def _watch(self, skill: Path) -> None:
        receiver = self.site.origin.replace("http", "json")
        api.watch(self.store, api.Monitor(skill, every="30d", notify=[receiver]))
        api.run_soon(self.store, skill.name)

    def _has_run(self, name: str) -> bool:
        last = api.runs(self.store, name, limit=1)
        self.seen.update((name, run.number, run.started) for run in last)
        return bool(last) and last[0].number >= self.asked[name]

    def _ask(self, *names: str) -> None:
        """Ask for a run of those that owe none."""
        if ready := list(filter(self._has_run, names)):
            self.asked.update(ready)
            api.run_soon(self.store, *ready)

    def _settle(self) -> None:
        for name in self.asked:
            expect(lambda name=name: self._has_run(name), f"A run of {name} was lost.", 0.1)

    def _worker_of(self, *names: str) -> list[int]:
        """Ask for runs, and give their worker as soon as it wants the page. One that has lost its daemon is none."""
        has_asked = grown(self.site.workers)
        self._ask(*names)
        expect(has_asked, "A run was not begun.")
        return [pid for pid in children(self._daemons.pid, WORKER) if pid == self.site.workers[-1]]

    def _kill_daemon(self) -> bool:
        """As it starts, while a run is made and stored, or while an alert is sent."""
        events, delay = self._pick.choice(
            [(None, 0.3), (self.site.workers, 0.2), (self.site.workers, 0.2), (self.site.posts, 0.03)]
        )
        has_begun = grown(events) if events is not None else lambda: True
        self._ask(*PLAIN)
        within(10, has_begun, 0.002)
        time.sleep(self._pick.random() * delay)
        self._restart_daemon()
        return True

    def _restart_daemon(self) -> None:
        if (status := self._daemons.kill_and_restart()) != -signal.SIGKILL:
            self.faults.append(f"The daemon ended by itself, with {status}.")

    def _kill_worker(self) -> bool:
        """While it waits for its page, reads it, or sends its result."""
        workers = self._worker_of(*PLAIN)
        time.sleep(self._pick.random() * 0.025)
        return _killed(workers)

    def _kill_browser(self) -> bool:
        """Chromium or its driver, while a page loads."""
        is_chromium, delay = self._pick.random() < 0.5, self._pick.random() * 0.1
        found = [driver for pid in self._worker_of("rendered") for driver in children(pid, "run-driver")]
        if is_chromium:
            found = [browser for pid in found for browser in children(pid, "--remote-debugging-pipe")]
        time.sleep(delay)
        return _killed(found)

    def _kill_healer(self) -> bool:
        """As it starts, reads the site, keeps the old version, or replaces the skill. At times the daemon goes too."""
        self.broken.append(name := f"broken{len(self.broken)}")
        skill = shutil.copytree(self.folder / "learned", self.folder / name)
        old, versions = (skill / "workflow.py").read_text(), self.folder / "home" / "versions"
        self._watch(skill)
        expect(lambda: children(self._daemons.pid, HEALER), f"No heal of {name} was begun.", 0.05)
        has_come, delay = self._pick.choice([
            (lambda: True, 0.5), (grown(self.site.visits), 0.1), (lambda: any(versions.glob(f"{name}-*")), 0.005),
            (lambda: (skill / "workflow.py").read_text() != old, 0.003),
        ])  # fmt: skip
        healers, with_daemon = children(self._daemons.pid, HEALER), self._pick.random() < 0.3
        expect(has_come, f"The heal of {name} did not go on.", 0.002)
        time.sleep(self._pick.random() * delay)
        is_killed = _killed([pid for pid in children(self._daemons.pid, HEALER) if pid in healers])
        if with_daemon:
            self._restart_daemon()
        expect(lambda: api.status(self.store, name).health == "ok", f"{name} was not healed.", 0.2)
        expect(lambda: not children(self._daemons.pid, HEALER), f"The heal of {name} does not end.", 0.1)
        return is_killed


def _killed(pids: list[int]) -> bool:
    with suppress(ProcessLookupError, IndexError):
        os.kill(pids[-1], signal.SIGKILL)
        return True
    return False
