"""Making, listing, changing, running and removing monitors."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from ... import scheduler
from ...runtime import Usage
from ...runtime.fetch import FreePick
from ...scheduler import Monitor, Run, Status, Watching
from ...scheduler.history import run_safely
from ...scheduler.monitor_notes import notes
from ...scheduler.monitors import (
    MOST_RECEIVERS,
    NameTaken,
    Order,
    ReceiverStatus,
    Shown,
    StatusFields,
    receivers,
)
from ..addresses import check_reachable
from ..readers import masked_run
from ..service import Served, Service
from .alerts import NewReceiver, check_receivers_may_change
from .catalogue import skill_at, skill_named, skill_of_monitor
from .request_limits import STRICT, Limit, Line, Lines, Offset, Params, Search, Tag, Word, as_texts

router = APIRouter(prefix="/v1/monitors", tags=["monitors"])


class Watch(BaseModel):
    """The options of `wellworn watch`. Give `skill` or the `url` of a page, and `every` or `cron`."""

    model_config = STRICT

    skill: Word | None = None
    url: Line | None = None
    """A page to watch, for which a skill is made. That takes seconds, or a minute if it may have a clock."""
    fetcher: FreePick = "auto"
    name: Line = ""
    every: Word | None = None
    cron: Word | None = None
    timezone: Word | None = None
    params: Params = {}
    public: Lines = []
    notify: Lines = []
    receivers: Annotated[list[NewReceiver], Field(max_length=MOST_RECEIVERS)] = []
    """As `notify`, with a name for each."""
    when: Lines = []
    key: Lines = []
    ignore: Lines = []
    keep: Word | None = None
    heal: bool = True
    agent: bool = True
    approve: bool = False


class Edit(BaseModel):
    """What is left out stays as it is. `notify` replaces all receivers."""

    model_config = STRICT

    every: Word | None = None
    cron: Word | None = None
    timezone: Word | None = None
    notify: Lines | None = None
    when: Lines | None = None
    agent: bool | None = None
    approve: bool | None = None


@dataclass(frozen=True, slots=True)
class Watched(StatusFields):
    """`skill` is a name under /v1/workflows. `notify` has only each URL's scheme. `recent` runs are newest first.

    `last_changed` is the last run that found a change, if any `recent` ones are asked for.
    One that is `declared` belongs to a file of monitors, and is changed there.
    """

    declared: bool
    recent: list[Run]
    last_changed: Run | None


@dataclass(frozen=True, slots=True)
class WatchedInFull(Watched):
    """`notes` say, when it has just been made, what it may spend and what it needs.

    If its `notify_is_fixed`, it was made on the server, and only `wellworn watch` changes where its alerts go.
    """

    every: str | None
    cron: str | None
    timezone: str | None
    heal: bool
    agent: bool
    approve: bool
    notify_is_fixed: bool
    receivers: list[ReceiverStatus]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class MonitorList:
    total: int
    monitors: list[Watched]


@dataclass(frozen=True, slots=True)
class Feed:
    """`path` is on this server. It needs no token, so keep it secret."""

    path: str


def _watched(service: Service, of: Status, recent: int) -> Watched:
    skill, runs, changed = skill_at(service, of.skill), list[Run](), list[Run]()
    with suppress(scheduler.NoSuchMonitor):  # It was removed just now.
        runs = scheduler.runs(service.store, of.name, limit=recent) if recent and of.runs else []
        if recent and of.last_change:
            changed = scheduler.runs(service.store, of.name, limit=1, changes_only=True)
    told = {each.name: getattr(of, each.name) for each in fields(StatusFields)}
    told["skill"] = skill.name
    told["problem"] = of.problem and skill.masked(of.problem)
    told["alert_error"] = of.alert_error and skill.masked(of.alert_error)
    told["last_changed"] = masked_run(skill.masked, changed[0]) if changed else None
    return Watched(
        **told, declared=bool(of.declared_in), recent=[masked_run(skill.masked, run) for run in runs]
    )


def _in_full(service: Service, name: str, told: Sequence[str] = ()) -> WatchedInFull:
    brief = _watched(service, scheduler.status(service.store, name), 1)
    own = scheduler.settings_of(service.store, name)
    sent_to = [
        replace(each, error=each.error and service.mask(each.error))
        for each in receivers(service.store, name)
    ]
    return WatchedInFull(
        **{each.name: getattr(brief, each.name) for each in fields(brief)}, every=own.every, cron=own.cron,
        timezone=own.timezone, heal=own.heal, agent=own.agent, approve=own.approve, notes=list(told),
        notify_is_fixed=own.allowed is None, receivers=sent_to,
    )  # fmt: skip


@router.get("")
def list_monitors(
    service: Served, health: Shown | None = None, search: Search = "", skill: Word | None = None, tag: Tag = "",
    order: Order = "name", limit: Limit = 50, offset: Offset = 0,
    recent: Annotated[int, Query(ge=0, le=50, description="How many runs of each to give")] = 0,
) -> MonitorList:  # fmt: skip
    path = skill and skill_named(service, skill).path
    found = scheduler.statuses(
        service.store,
        health=health,
        search=search,
        skill=path,
        tag=tag,
        order=order,
        limit=limit,
        offset=offset,
    )
    total = scheduler.count(service.store, health=health, search=search, skill=path, tag=tag)
    return MonitorList(total, [_watched(service, each, recent) for each in found])


@router.post("", status_code=201)
def make_monitor(watch: Watch, service: Served) -> WatchedInFull:
    if (watch.skill is None) == (watch.url is None):
        raise Usage("Give one of skill and url.")
    if (watch.every is None) == (watch.cron is None):
        raise Usage('Give one of every and cron, such as "every": "15m" or "cron": "0 9 * * *".')
    given: dict[str, Any] = watch.model_dump(exclude={"skill", "url", "fetcher", "receivers"})
    called = {each.url: each.name for each in watch.receivers}
    given |= {"notify": [*watch.notify, *called], "notify_names": called}
    given |= {"params": as_texts(watch.params), "allowed": list(service.settings.allow)}
    if watch.url is not None:
        return _watch_page(service, watch.url, watch.fetcher, given)
    skill = skill_named(service, watch.skill or "")
    with suppress(scheduler.NoSuchMonitor):
        taken = scheduler.status(service.store, watch.name or Path(skill.path).name).name
        raise HTTPException(409, f"There is a monitor called {taken} already. Give another name.")
    with skill.masking():
        made = scheduler.watch(service.store, Monitor(Path(skill.path), **given))
        return _just_made(service, made)


def _watch_page(service: Service, url: str, fetcher: Any, given: dict[str, Any]) -> WatchedInFull:
    check_reachable([url], service.settings.allow)
    try:
        with service.jobs:
            made = scheduler.watch_page(
                service.store, url, workflows=service.shelf.folder, fetcher=fetcher, **given
            )
    except NameTaken as taken:
        raise HTTPException(
            409, f"There is a monitor called {taken.name} already. Give another name."
        ) from None
    return _just_made(service, made)


def _just_made(service: Service, made: Watching) -> WatchedInFull:
    skill, told = skill_of_monitor(service, made.monitors[0].name), [*made.notes, *notes(made.monitors)]
    told = [skill.masked(note).replace("--no-agent", '"agent": false') for note in told]
    return _in_full(service, made.monitors[0].name, told)


@router.get("/{name}")
def read_monitor(name: str, service: Served) -> WatchedInFull:
    return _in_full(service, name)


@router.patch("/{name}")
def edit_monitor(name: str, edit: Edit, service: Served) -> WatchedInFull:
    """Its history is kept."""
    monitor, changes = scheduler.settings_of(service.store, name), edit.model_dump(exclude_none=True)
    if scheduler.status(service.store, name).declared_in:
        raise HTTPException(409, f"{name} is declared in a file of monitors. Change it there.")
    if "notify" in changes:
        check_receivers_may_change(service, name)
    if edit.every or edit.cron:
        changes = {"every": None, "cron": None, "timezone": monitor.timezone if edit.cron else None} | changes
    if edit.agent is False:
        changes["model"] = None
    with skill_of_monitor(service, name).masking():
        scheduler.watch(service.store, replace(monitor, **changes), replace=True)
    return _in_full(service, name)


@router.delete("/{name}", status_code=204)
def remove_monitor(name: str, service: Served) -> None:
    """With its history. Its skill stays."""
    scheduler.remove(service.store, name)


@router.put("/{name}/feed")
def open_feed(name: str, service: Served) -> Feed:
    """Turn on an Atom feed of its changes, unless it is on."""
    return Feed(scheduler.open_feed(service.store, name))


@router.delete("/{name}/feed", status_code=204)
def revoke_feed(name: str, service: Served) -> None:
    """Its address never works again."""
    scheduler.revoke_feed(service.store, name)


@router.post("/{name}/pause")
def pause_monitor(name: str, service: Served) -> WatchedInFull:
    scheduler.pause(service.store, name)
    return _in_full(service, name)


@router.post("/{name}/resume")
def resume_monitor(name: str, service: Served) -> WatchedInFull:
    scheduler.resume(service.store, name)
    return _in_full(service, name)


@router.post("/{name}/run")
def run_monitor(name: str, service: Served) -> Run:
    """Run it now, paused or not, and wait for that. It is stored, and alerts and heals follow, as for any run."""
    skill = skill_of_monitor(service, name)
    with service.jobs, skill.masking():
        return masked_run(skill.masked, run_safely(service.store, name, scheduler.run_now))
