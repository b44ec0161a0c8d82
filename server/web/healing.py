"""A skill's heals and versions: asking for a heal, approving or rejecting one, and rolling back."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from ... import scheduler
from ...runtime import load_workflow
from ...runtime.fetch import monitor_proxy
from ...scheduler import Heal, script_diff
from ...scheduler.healing.advice import advice
from ...scheduler.healing.answers import records_from
from ...scheduler.healing.diffs import data_diff
from ..service import Served
from .catalogue import NamedSkill, skill_named, skill_of_monitor
from .request_limits import STRICT, Id

router = APIRouter(prefix="/v1", tags=["healing"])

_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Repair:
    """`status` is running, healed, proposed, declined, not-stale, rejected, lapsed or rolled-back.

    A proposal is approved or rejected by its `id`. `monitor` is the one that set the heal off, if any did.
    """

    status: str
    reasons: list[str]
    script_diff: str | None
    data_diff: str | None = None
    by: str | None = None
    id: int | None = None
    monitor: str | None = None
    started: datetime | None = None
    tokens: int | None = None


@dataclass(frozen=True, slots=True)
class Earlier:
    """The script as it was until it was `replaced`, and what the heal then changed."""

    number: int
    replaced: datetime
    script: str
    script_diff: str


@dataclass(frozen=True, slots=True)
class Repairs:
    """Newest first. The first of the `versions` is the one that a rollback puts back."""

    proposal: Repair | None
    heals: list[Repair]
    versions: list[Earlier]


class Ask(BaseModel):
    model_config = STRICT

    agent: bool = False
    """If relearning fails, let the agent try, where the skill came from one. This spends tokens."""
    accept: bool = False
    """Use the repair that was proposed, or with none, one that would be."""
    values: list[Annotated[str, Field(max_length=10_000)]] = Field(default=[], max_length=100)
    """FIELD=VALUE words, as for `wellworn heal`: what the page has now."""


@router.get("/workflows/{name}/heals")
def list_heals(name: str, service: Served) -> Repairs:
    skill = skill_named(service, name)
    heals = [_of_store(skill, heal) for heal in _stored(skill)]
    with skill.opened() as folder:
        waiting = [_of_store(skill, heal) for heal in _stored(skill, waiting=True)]
        versions = [
            Earlier(each.number, each.replaced, each.script, script_diff(each.script, each.successor))
            for each in scheduler.versions(folder)
        ]
        return Repairs(waiting[0] if waiting else None, heals, versions)


def _stored(skill: NamedSkill, *, waiting: bool = False) -> list[Heal]:
    return scheduler.heals(skill.service.store, Path(skill.path), waiting=waiting, limit=_SHOWN)


def _of_store(skill: NamedSkill, heal: Heal) -> Repair:
    changes = script_diff(heal.old_script, heal.new_script) if heal.old_script and heal.new_script else None
    return Repair(
        heal.status, list(map(skill.masked, heal.reasons)), changes, heal.data_diff, heal.by, heal.id,
        heal.monitor or None, heal.started, heal.tokens,
    )  # fmt: skip


@router.post("/workflows/{name}/heal")
def heal_workflow(name: str, service: Served, ask: Ask | None = None) -> Repair:
    """Repair it if it is stale: for a monitor that has found it so, with that one's parameters and last good data.

    While a repair by one of its monitors awaits approval, this is refused.
    """
    skill, ask, spent, store = skill_named(service, name), ask or Ask(), [0], service.store
    waiting = _stored(skill, waiting=True)
    if waiting and waiting[0].monitor and not ask.values:
        raise HTTPException(409, f"Heal {waiting[0].id} awaits approval. Approve or reject that first.")
    monitors = skill.monitors(None)
    stale = [each.name for each in monitors if each.health in ("stale", "healing")]
    options: dict[str, Any] = {"allowed": service.settings.allow}
    proxy = scheduler.settings_of(store, (stale or [monitors[0].name])[0]).proxy if monitors else None
    if stale:
        first, good = scheduler.settings_of(store, stale[0]), scheduler.data_of(store, stale[0])
        options = {
            "allowed": first.allowed, "params": first.params, "model": first.model, "last_good": good,
            "asked": bool(ask.values),
        }  # fmt: skip
    if any(scheduler.settings_of(store, each.name).approve for each in monitors):
        options["hold"] = "A monitor of this skill asks for heals to be approved."
    enter = service.token_usage.counter()

    def book(tokens: int) -> None:
        spent.append(tokens)
        enter(tokens)

    with service.agents if ask.agent else service.jobs, skill.opened() as folder, monitor_proxy(proxy):
        values = records_from(load_workflow(folder), ask.values)
        done = scheduler.heal(
            skill.path, values=values, agent=ask.agent, accept=ask.accept, book=book, store=store, **options
        )
    if not done.by:
        said = [*done.outcome.problems[:1], *done.reasons]
        if done.status == "declined":
            said += advice(done, Path(skill.path))
        return Repair(done.status, list(map(skill.masked, said)), None, tokens=spent[-1])
    return Repair(
        done.status, list(map(skill.masked, done.reasons)), script_diff(done.old_script, done.new_script),
        data_diff(done.old_data, done.outcome.data), done.by, tokens=spent[-1],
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
