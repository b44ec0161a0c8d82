"""A skill's heals, as the store has them; and approving, rejecting or rolling back one.

A skill is named by a monitor's name, or by its folder as a `Path`.
"""

import logging
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import insert, select, true, update

from ...runtime.fetch import monitor_proxy
from ...runtime.files import read_text
from ...runtime.runner import SCRIPT
from ..monitors import Monitor, folder_for, read_source
from ..store import Store, monitor_row
from ..store.tables import heals as table
from ..store.tables import monitors
from ..times import moment
from .details import Details
from .diffs import Preview
from .errors import NoProposal
from .heal_records import conclude_installed, lapse
from .history import BY_HAND, History, opened

log = logging.getLogger("wellworn")

_SHOWN = [column for column in table.c if column.name not in ("files", "preview")]


@dataclass(frozen=True, slots=True)
class Heal:
    """One heal of a skill. `monitor` is "" if none set it off; a person may have asked for it for the `run_of` one.

    A proposal has `lapsed` if the script or the site changed while it waited. `version` is that of the skill
    before it.
    """

    id: int
    monitor: str
    skill: str
    started: datetime
    status: Literal[
        "running", "healed", "proposed", "declined", "not-stale", "rejected", "lapsed", "rolled-back"
    ]
    by: str | None
    reasons: list[str]
    tokens: int
    old_script: str | None
    new_script: str | None
    data_diff: str | None
    version: str
    run_of: str | None
    details: Details


def heals(
    store: Store, name: str | Path | None = None, *, waiting: bool = False, limit: int = 50
) -> list[Heal]:
    """The heals of this skill, or of all, newest first. `waiting` keeps the proposals."""
    where = [table.c.status != "due"]
    if name is not None:
        where.append(table.c.skill == str(_skill(store, name)))
    with store.reading() as db:
        if waiting:
            where.append(table.c.status == "proposed")
        rows = db.execute(select(*_SHOWN).where(*where).order_by(table.c.id.desc()).limit(limit)).all()
    return [
        Heal(
            row.id, row.monitor, row.skill, moment(row.started), row.status, row.healer, row.reasons or [],
            row.tokens, row.old_script, row.new_script, row.data_diff, row.version, row.run_of,
            Details(**row.details) if row.details else Details(why=row.reasons or []),
        )
        for row in rows
    ]  # fmt: skip


def stored_preview(store: Store, heal: int) -> Preview | None:
    """What a repair gives, for as long as it is a proposal."""
    with store.reading() as db:
        stored = db.scalar(select(table.c.preview).where(table.c.id == heal))
    return stored and Preview(**stored)


def _skill(store: Store, name: str | Path) -> Path:
    if isinstance(name, Path):
        return name.resolve()
    with store.reading() as db:
        return Path(monitor_row(db, name)["skill"])


def script_of(store: Store, name: str) -> str:
    with folder_for(store, _skill(store, name)) as folder:
        return read_text(folder / SCRIPT)


def _waiting(history: History, name: str | Path, heal: int | None) -> Any:
    if (row := history.waiting) is None:
        raise NoProposal(f"{name} has no repair that awaits approval.")
    if heal not in (None, row.id):
        raise NoProposal(f"{name} has no such repair that awaits approval.")
    return row


def approve(
    store: Store, name: str | Path, heal: int | None = None, allowed: list[str] | None = None
) -> None:
    """Use the very script that was proposed, if it still works. With `heal`, only if that is the one that waits.

    It is tried as the run that it was for. With no monitor, only the `allowed` origins may be private.
    """
    from ..skill_locks import lock
    from .proposals import use_proposal

    skill = _skill(store, name)
    with folder_for(store, skill) as folder, lock(folder):
        source = read_source(folder)
        if (installed := conclude_installed(store, str(skill), source.script)) and heal in (None, installed):
            return
        history = History(store, str(skill), source.version)
        row = _waiting(history, name, heal)
        with store.reading() as db:
            own = monitors.c.name == (name if isinstance(name, str) else row.monitor or row.run_of)
            state = db.execute(select(monitors).where(own)).mappings().first()
        if state:
            monitor = Monitor.of(dict(state))
            with monitor_proxy(monitor.proxy):
                use_proposal(history, folder, row, monitor.params, monitor.allowed, log.warning)
        else:
            params = Details(**row.details).params if row.details else {}
            use_proposal(history, folder, row, params, allowed, log.warning)


def reject(store: Store, name: str | Path, heal: int | None = None) -> None:
    """Drop the waiting repair. It is not proposed again unasked, and any other needs approval."""
    from ..skill_locks import lock
    from .proposals import withdraw

    skill = _skill(store, name)
    with folder_for(store, skill) as folder, lock(folder):
        source = read_source(folder)
        conclude_installed(store, str(skill), source.script)
        history = History(store, str(skill), source.version)
        row = _waiting(history, name, heal)
        withdraw(folder, history.scripts)
        with store.editing() as (db, _):
            db.execute(
                update(table).where(table.c.id == row.id).values(status="rejected", files=None, preview=None)
            )
            waiting = monitors.c.skill == row.skill, monitors.c.health == "waiting"
            db.execute(update(monitors).where(*waiting).values(health="stale"))


def rollback(skill: str | Path, *, force: bool = False, store: Store | None = None) -> tuple[str, str]:
    """Put back the version before the last heal, which then comes back only if it is approved.

    Gives the script that was there, and the one that is now.
    """
    from .versions import check_is_a_skill, folder_of, restore_version

    path = folder_of(skill)
    if store is None:
        check_is_a_skill(path)
    with opened(store) as store, folder_for(store, path.resolve()) as folder:
        undone, restored = restore_version(folder, force=force)
        own = {"skill": str(path.resolve()), "version": read_source(folder).version}
        with store.writing() as db:
            healed = update(table).filter_by(**own, status="healed")
            if not db.execute(healed.values(status="rolled-back")).rowcount:
                scripts = {"old_script": restored, "new_script": undone}
                new = {**own, **scripts, "monitor": BY_HAND, "started": time.time(), "status": "rolled-back"}
                db.execute(insert(table).values(new))
    return undone, restored


def roll_back(store: Store, name: str, *, force: bool = False) -> None:
    """`rollback` for a monitor's skill."""
    rollback(_skill(store, name), force=force, store=store)


def forget_heals(store: Store, skill: Path) -> None:
    """Part a folder from the versions and heals of the skill that it held. Their tokens are still counted."""
    from .versions import forget_versions

    forget_versions(skill)
    with store.writing() as db:
        lapse(db, path := str(skill.resolve()), true())
        db.execute(update(table).where(table.c.skill == path).values(skill=""))
