"""A skill's heals and versions: asking for a heal, approving or rejecting one, and rolling back."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from ... import scheduler
from ...runtime import load_workflow
from ...runtime.fetch import monitor_proxy
from ...scheduler import Heal, Healing, script_diff
from ...scheduler.healing.advice import advice
from ...scheduler.healing.answers import records_from
from ...scheduler.healing.approvals import stored_preview
from ...scheduler.healing.details import Details
from ...scheduler.healing.diffs import Preview, data_diff, preview_of
from ...scheduler.healing.heal import details_of
from ...scheduler.healing.result import ForRun
from ...scheduler.monitors import follow_move, read_source
from ..service import Served
from .catalogue import NamedSkill, skill_named, skill_of_monitor
from .last_runs import note_run
from .request_limits import STRICT, Id, Line, Params, Word, as_texts
from .troubles import RunToMend, Trouble, run_to_mend, trouble_of

router = APIRouter(prefix="/v1", tags=["healing"])

_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Repair:
    """`status` is running, healed, proposed, declined, not-stale, rejected, lapsed or rolled-back.

    A proposal is approved or rejected by its `id`. `monitor` is the one that set the heal off, if any did, and
    `run_of` the one that a caller asked for it for. A proposal and a heal that has just ended have a `preview`.
    """

    status: str
    reasons: list[str]
    script_diff: str | None
    details: Details
    data_diff: str | None = None
    by: str | None = None
    id: int | None = None
    monitor: str | None = None
    started: datetime | None = None
    tokens: int | None = None
    run_of: str | None = None
    preview: Preview | None = None


@dataclass(frozen=True, slots=True)
class Earlier:
    """The script as it was until it was `replaced`, and what the heal then changed."""

    number: int
    replaced: datetime
    script: str
    script_diff: str


@dataclass(frozen=True, slots=True)
class Repairs:
    """Newest first. The first of the `versions` is the one that a rollback puts back.

    `version` changes with the skill's files. `declined` is the last heal for its `trouble`, if that found no repair.
    """

    proposal: Repair | None
    heals: list[Repair]
    versions: list[Earlier]
    version: str
    trouble: Trouble | None
    declined: Repair | None


class WhichRun(BaseModel):
    model_config = STRICT

    params: Params | None = None
    """Those of the run that is to be mended. They never become defaults. By default, the stale monitor's."""
    addresses: Annotated[dict[Word, Line], Field(max_length=50)] = {}
    """Where its pages have moved, by parameter, as in {"url": "https://shop.example/new"}."""

    def of(self, skill: NamedSkill) -> RunToMend:
        return run_to_mend(skill, None if self.params is None else as_texts(self.params), self.addresses)


class Ask(WhichRun):
    agent: bool = False
    """If relearning fails, let the agent try, where the skill came from one. This spends tokens."""
    accept: bool = False
    """Use the repair that was proposed, or with none, one that would be."""
    values: list[Annotated[str, Field(max_length=10_000)]] = Field(default=[], max_length=100)
    """FIELD=VALUE words, as for `wellworn heal`: what the page has now."""
    propose: bool = False
    """Use no repair until it is approved."""


@router.get("/workflows/{name}/heals")
def list_heals(name: str, service: Served) -> Repairs:
    skill = skill_named(service, name)
    heals, trouble = _stored(skill), trouble_of(skill)
    with skill.opened() as folder:
        version = read_source(folder).version
        versions = [
            Earlier(each.number, each.replaced, each.script, script_diff(each.script, each.successor))
            for each in scheduler.versions(folder)
        ]
    proposal = next((_of_store(skill, heal) for heal in _stored(skill, waiting=True)), None)
    declined = _declined_for(trouble, heals, version) if trouble and not proposal else None
    return Repairs(
        proposal, [_of_store(skill, heal, in_full=False) for heal in heals], versions, version, trouble,
        declined and _of_store(skill, declined),
    )  # fmt: skip


def _declined_for(trouble: Trouble, heals: list[Heal], version: str) -> Heal | None:
    """The last heal for this trouble, if it found no repair. One that goes on leaves the question before it open."""
    for heal in heals:
        is_earlier = heal.version != version or (trouble.since is not None and heal.started < trouble.since)
        if is_earlier or heal.status not in ("running", "declined"):
            break
        is_its_own = heal.details.params == trouble.params or trouble.monitor in (heal.monitor, heal.run_of)
        if heal.status == "declined" and is_its_own:
            return heal
    return None


def _stored(skill: NamedSkill, *, waiting: bool = False) -> list[Heal]:
    return scheduler.heals(skill.service.store, Path(skill.path), waiting=waiting, limit=_SHOWN)


def _of_store(skill: NamedSkill, heal: Heal, *, in_full: bool = True) -> Repair:
    changes = script_diff(heal.old_script, heal.new_script) if heal.old_script and heal.new_script else None
    return Repair(
        heal.status, list(map(skill.masked, heal.reasons)), changes, _masked(skill, heal.details), heal.data_diff,
        heal.by, heal.id, heal.monitor or None, heal.started, heal.tokens, heal.run_of,
        stored_preview(skill.service.store, heal.id) if in_full else None,
    )  # fmt: skip


def _masked(skill: NamedSkill, details: Details) -> Details:
    problem = details.problem and skill.masked(details.problem)
    return replace(details, problem=problem, why=list(map(skill.masked, details.why)))


@router.post("/workflows/{name}/heal")
def heal_workflow(name: str, service: Served, ask: Ask | None = None) -> Repair:
    """Repair it for the run that is stale, with that one's parameters and last good data.

    While a repair by one of its monitors awaits approval, this is refused unless it brings values or an address.
    """
    skill, ask, spent, store = skill_named(service, name), ask or Ask(), [0], service.store
    waiting = _stored(skill, waiting=True)
    if waiting and waiting[0].monitor and not (ask.values or ask.addresses):
        raise HTTPException(409, f"Heal {waiting[0].id} awaits approval. Approve or reject that first.")
    run, enter, began = ask.of(skill), service.token_usage.counter(), time.time()
    monitor = run.monitor

    def book(tokens: int) -> None:
        spent.append(tokens)
        enter(tokens)

    with service.agents if ask.agent else service.jobs, skill.opened() as folder, monitor_proxy(run.proxy):
        done = scheduler.heal(
            skill.path, run=ForRun(run.params | run.own_addresses, monitor and monitor.name), params=run.new_defaults,
            values=records_from(load_workflow(folder), ask.values), last_good=run.last_good, agent=ask.agent,
            model=monitor and monitor.model, accept=ask.accept, hold=_hold(skill, ask), allowed=run.allowed, book=book,
            store=store,
        )  # fmt: skip
        if monitor and run.own_addresses and (done.by or done.outcome.data is not None):
            follow_move(store, replace(monitor, params=run.params | run.own_addresses))
    if monitor and done.status == "not-stale" and done.outcome.status == "ok":
        _run_if_stale(skill, monitor.name)
    if not (run.params or run.addresses or done.status == "healed"):
        note_run(Path(skill.path), done.found or done.outcome, began)
    return _of_healing(skill, done, monitor.key if monitor else (), spent[-1])


def _run_if_stale(skill: NamedSkill, monitor: str) -> None:
    """A monitor whose run works again would be called stale until its next turn."""
    if (trouble := trouble_of(skill)) and trouble.monitor == monitor and trouble.is_stale:
        with skill.service.jobs, skill.masking():
            scheduler.run_now(skill.service.store, monitor)


def _hold(skill: NamedSkill, ask: Ask) -> str | None:
    """Why a repair may only be proposed."""
    if ask.propose:
        return "It follows your answer. Check the other records too."
    if any(scheduler.settings_of(skill.service.store, each.name).approve for each in skill.monitors(None)):
        return "A monitor of this skill asks for heals to be approved."
    return None


def _of_healing(skill: NamedSkill, done: Healing, key: Sequence[str], tokens: int) -> Repair:
    details = _masked(skill, details_of(done))
    if not done.by:
        said = [*done.outcome.problems[:1], *done.reasons]
        if done.status == "declined":
            said += advice(done, Path(skill.path))
        return Repair(done.status, list(map(skill.masked, said)), None, details, tokens=tokens)
    compared = done.old_data, done.outcome.data, key
    return Repair(
        done.status, details.why, script_diff(done.old_script, done.new_script), details, data_diff(*compared),
        done.by, tokens=tokens, preview=preview_of(*compared),
    )  # fmt: skip


@router.post("/workflows/{name}/versions/{number}/restore", status_code=204)
def roll_back_workflow(name: str, number: Id, service: Served) -> None:
    """Roll the last heal back. `number` must be the newest version's, so a request that is sent twice undoes one."""
    skill = skill_named(service, name)
    with skill.opened() as folder:
        if [version.number for version in scheduler.versions(folder)[:1]] != [number]:
            raise HTTPException(409, f"Version {number} is not the one before the last heal of {name}.")
        scheduler.rollback(skill.path, store=service.store)


@router.post("/workflows/{name}/heals/{heal}/approve", status_code=204)
def approve_workflow_heal(name: str, heal: Id, service: Served) -> None:
    """Use the very script that was proposed, if it still works on the site."""
    skill = skill_named(service, name)
    with service.jobs, skill.masking():
        scheduler.approve(service.store, Path(skill.path), heal, list(service.settings.allow))


@router.post("/workflows/{name}/heals/{heal}/reject", status_code=204)
def reject_workflow_heal(name: str, heal: Id, service: Served) -> None:
    """The skill stays as it is, and this repair is not proposed again."""
    skill = skill_named(service, name)
    with skill.masking():
        scheduler.reject(service.store, Path(skill.path), heal)


@router.post("/monitors/{name}/heals/{heal}/approve", status_code=204)
def approve_heal(name: str, heal: Id, service: Served) -> None:
    """Use the very script that was proposed, if it still works on the site."""
    with service.jobs, skill_of_monitor(service, name).masking():
        scheduler.approve(service.store, name, heal)


@router.post("/monitors/{name}/heals/{heal}/reject", status_code=204)
def reject_heal(name: str, heal: Id, service: Served) -> None:
    """The monitor stays stale, and this repair is not proposed again."""
    with skill_of_monitor(service, name).masking():
        scheduler.reject(service.store, name, heal)
