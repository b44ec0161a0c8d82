"""Which run of a skill needs a repair, and what a heal needs to know of that run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from fastapi import HTTPException

from ... import scheduler
from ...runtime import load_workflow
from ...runtime.runner import SCRIPT, is_url_parameter
from ...scheduler import Monitor, Status, Store
from ...scheduler.healing.addresses import with_parameters
from ..addresses import check_reachable
from .catalogue import NamedSkill
from .last_runs import last_good_data, staleness

_STALE = ("stale", "waiting", "healing")
_LOOKED_AT = 50  # monitors, the worst first


@dataclass(frozen=True, slots=True)
class Trouble:
    """A run with these `params` is stale, or only withholds records. It is a `monitor`'s, or a caller's own.

    Nothing before `since` was about this trouble. `fixed` are the monitor's addresses that no heal may change.
    """

    monitor: str | None
    params: dict[str, str]
    problem: str | None
    is_stale: bool
    since: datetime | None
    reason: str | None
    fixed: list[str] = field(default_factory=list[str])


@dataclass(frozen=True, slots=True)
class RunToMend:
    """With `allowed`, only those origins may be private. `addresses` are where its pages have moved."""

    params: dict[str, str]
    allowed: Sequence[str] | None
    last_good: Any = None
    monitor: Monitor | None = None
    proxy: str | None = None
    addresses: dict[str, str] = field(default_factory=dict[str, str])

    @property
    def own_addresses(self) -> dict[str, str]:
        """Those that the run gives, and that are no business of the skill's."""
        return {name: url for name, url in self.addresses.items() if name in self.params}

    @property
    def new_defaults(self) -> dict[str, str]:
        return {name: url for name, url in self.addresses.items() if name not in self.params}


def trouble_of(skill: NamedSkill) -> Trouble | None:
    monitors = skill.monitors(_LOOKED_AT)
    if each := next((each for each in monitors if _is_stale(each)), None):
        return _of_monitor(skill, each, (each.problem or "").removeprefix("stale: "), is_stale=True)
    if noted := staleness(Path(skill.path)):
        since = datetime.fromtimestamp(noted.since, UTC)
        if not any(each.last_ok and each.last_ok > since and not each.params for each in monitors):
            return Trouble(None, {}, skill.masked(noted.problem), True, since, noted.reason)
    if each := next((each for each in monitors if each.withheld and each.health != "paused"), None):
        return _of_monitor(skill, each, each.withheld[0].why, is_stale=False)
    return None


def _of_monitor(skill: NamedSkill, monitor: Status, problem: str, *, is_stale: bool) -> Trouble:
    store, name = skill.service.store, monitor.name
    reason = next((run.reason for run in scheduler.runs(store, name, limit=1)), None)
    fixed = _fixed_addresses(store, scheduler.settings_of(store, name))
    return Trouble(name, monitor.params, skill.masked(problem), is_stale, monitor.last_ok, reason, fixed)


def _fixed_addresses(store: Store, monitor: Monitor) -> list[str]:
    """Its own addresses, if it was made on the server: it may then reach more than a caller may."""
    is_the_servers = monitor.allowed is None or scheduler.status(store, monitor.name).declared_in
    return list(filter(is_url_parameter, monitor.params)) if is_the_servers else []


def _is_stale(monitor: Status) -> bool:
    """Not if its script has been replaced since its last run, and it is about to try that one."""
    if monitor.health not in _STALE:
        return False
    script = Path(monitor.skill, SCRIPT)
    is_due = monitor.next_run is not None and monitor.next_run <= datetime.now(UTC)
    is_newer = monitor.last_run and script.is_file() and script.stat().st_mtime > monitor.last_run.timestamp()
    return not (is_due and is_newer)


def run_to_mend(skill: NamedSkill, params: dict[str, str] | None, addresses: dict[str, str]) -> RunToMend:
    """The run with these parameters, or else the one that is in trouble. It is a monitor's if one has them."""
    store, allow = skill.service.store, list(skill.service.settings.allow)
    if other := next((name for name in addresses if not is_url_parameter(name)), None):
        raise HTTPException(400, f"{other!r} is not a parameter for an address. Give it in params.")
    check_reachable(addresses.values(), allow)
    name = None
    if params is None:
        trouble = trouble_of(skill)
        name, params = (trouble.monitor, trouble.params) if trouble else (None, {})
    if params and addresses:
        with skill.opened() as folder:
            addresses = with_parameters(load_workflow(folder), addresses, params)
    name = name or next((each.name for each in skill.monitors(None) if each.params == params), None)
    good = scheduler.data_of(store, name) if name else None
    if good is None and not params:
        good = last_good_data(Path(skill.path))
    monitor = scheduler.settings_of(store, name) if name else None
    nearest = monitor or next((scheduler.settings_of(store, each.name) for each in skill.monitors(1)), None)
    proxy = nearest.proxy if nearest else None
    if monitor and not addresses:  # What its maker may reach is not for a caller to point elsewhere.
        return RunToMend(params, monitor.allowed, good, monitor, proxy)
    run = RunToMend(params, allow, good, monitor, proxy, addresses)
    if monitor and run.own_addresses and _fixed_addresses(store, monitor):
        raise HTTPException(
            409, f"{monitor.name} has an address of its own, and was made on the server. Change it there."
        )
    return run
