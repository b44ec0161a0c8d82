"""A heal in the store: whether a monitor's is begun, and what its end means for the monitors of the skill."""

import logging
import shlex
import time
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from ...runtime import Usage
from ...runtime.lexicon.time_units import DAY, MINUTE
from ..alerts import Alert, failure_alert, noted_alert, one_line, outbox, stale_alert
from ..monitors import Sources
from ..store import NoSuchMonitor, Store, StoreError, change_monitor, monitor_row
from ..store.tables import Row, heals, monitors
from .odd_records import Note, is_due

log = logging.getLogger("wellworn")

_VERDICT_LASTS = MINUTE  # how long a verdict on the whole skill answers for its other monitors
_WORDS = {
    "healed": "healed",
    "proposed": "a repair awaits approval",
    "declined": "not healed",
    "not-stale": "nothing to heal",
}
_OF_A_REPAIR = ("healer", "old_script", "new_script", "data_diff", "details")
_STATE = ("health", "failures", "alerted_at", "told_stale", "reminders", "heal_at", "heal_tries", "retry_at")


@dataclass(slots=True)
class Verdict:
    """How a heal ended. `general` says that the skill was stale as it was learned, and so for all of its monitors."""

    status: Literal["healed", "proposed", "declined", "not-stale"]
    reasons: list[str] = field(default_factory=list[str])
    healer: str | None = None
    old_script: str | None = None
    new_script: str | None = None
    data_diff: str | None = None
    files: bytes | None = None
    general: bool = False
    details: dict[str, Any] | None = None
    preview: dict[str, Any] | None = None


def begin(store: Store, sources: Sources, name: str) -> int | None:
    """The number of a new heal, or None if the monitor has had its answer from an earlier one."""
    now, known = time.time(), None
    try:
        with store.reading() as db:
            skill = monitor_row(db, name)["skill"]
        version = sources.of(skill).version
    except NoSuchMonitor:
        return None
    except StoreError:
        raise
    except Usage as problem:
        version, known = "", Verdict("declined", [str(problem)])
    with store.editing() as (db, revision):
        if not (state := _state(db, name)):
            return None
        own = heals.c.skill == state["skill"], heals.c.version == version
        lately = heals.c.started > now - _VERDICT_LASTS
        recent = heals.c.status == "declined", heals.c.general, heals.c.monitor != "", lately
        proposed = heals.c.status == "proposed", (heals.c.monitor != "") | heals.c.run_of.is_not(None)
        waiting = db.execute(select(heals.c.reasons, heals.c.odd).where(*own, *proposed)).first()
        if waiting and not waiting.odd:
            known = Verdict("proposed", waiting.reasons or [])
        elif declined := db.execute(select(heals.c.reasons, heals.c.monitor).where(*own, *recent)).first():
            is_alike = declined.monitor != name and "model" not in state["settings"]
            known = Verdict("declined", declined.reasons or []) if is_alike else None
        if known:
            _update_monitor(db, state, known, now, revision)
            return None
        new = {
            "monitor": name,
            "skill": state["skill"],
            "version": version,
            "started": now,
            "status": "running",
        }
        return db.execute(insert(heals).values(new).returning(heals.c.id)).scalar_one()


def want_for_odd_records(db: Connection, state: Row, version: str, odd: Note) -> None:
    """Enter a heal as due for a monitor that goes on working, unless such records were tried lately."""
    if is_due(db, state["skill"], version, odd):
        own = {"monitor": state["name"], "skill": state["skill"], "version": version, "odd": odd}
        db.execute(insert(heals).values(**own, started=time.time(), status="due"))


def take_due(store: Store, heal: int) -> None:
    """Mark a heal that was due as running."""
    with store.writing() as db:
        db.execute(update(heals).where(heals.c.id == heal).values(status="running", started=time.time()))


def conclude(store: Store, heal: int, verdict: Verdict, *, expected: str = "running") -> None:
    """Store a heal's verdict, if its status is still the expected one, and update the skill's monitors."""
    with store.editing() as (db, revision):
        verdict.reasons = [one_line(reason, 1_000) for reason in verdict.reasons]
        values = {name: getattr(verdict, name) for name in Verdict.__slots__}
        ended = update(heals).where(heals.c.id == heal, heals.c.status == expected).values(values)
        ended = ended.returning(heals.c.monitor, heals.c.skill, heals.c.odd, heals.c.run_of)
        if not (row := db.execute(ended).first()):
            return
        if not row.monitor and verdict.status == "not-stale":
            db.execute(delete(heals).where(heals.c.id == heal, heals.c.tokens == 0))
        if state := _state(db, row.monitor):
            update_monitor = _update_working_monitor if row.odd else _update_monitor
            update_monitor(db, state, verdict, time.time(), revision)
        if row.run_of and verdict.status == "proposed":
            stale = monitors.c.name == row.run_of, monitors.c.health == "stale"
            db.execute(update(monitors).where(*stale).values(health="waiting", revision=revision))
        if verdict.new_script:
            lapse(db, row.skill, heals.c.id != heal)
        if verdict.status == "healed":
            run_stale_again(db, row.skill, revision, failures=0)


def note_before_install(store: Store, heal: int, verdict: Verdict) -> None:
    """Keep a repair in its running heal, so that a kill cannot leave a changed skill that nobody is told of."""
    with store.writing() as db:
        noted = {name: getattr(verdict, name) for name in _OF_A_REPAIR}
        db.execute(update(heals).where(heals.c.id == heal, heals.c.status == "running").values(noted))


def conclude_installed(store: Store, skill: str, script: str) -> int | None:
    """Conclude the heal that gave the skill this script and did not live to say so, and give its number.

    That may be a proposal whose approval was cut off. A heal that was killed before its repair was in place forgets
    it. The caller holds the skill's lock.
    """
    running = (heals.c.skill == skill) & (heals.c.status == "running") & heals.c.new_script.is_not(None)
    cut_off = select(heals).where(running | _is_proposal_of(skill, script))
    with store.reading() as db:
        if not (row := db.execute(cut_off).mappings().first()):
            return None
    if row["new_script"] != script:
        note_before_install(store, row["id"], Verdict("declined"))
        return None
    verdict = Verdict("healed", **{name: row[name] for name in _OF_A_REPAIR})
    conclude(store, row["id"], verdict, expected=row["status"])
    return row["id"]


def conclude_proposal_in_use(db: Connection, state: Row, script: str) -> Alert | None:
    """The same for a monitor's run that finds a proposal's script in use. Gives the alert that tells of it."""
    used = update(heals).where(_is_proposal_of(state["skill"], script))
    used = used.values(status="healed", reasons=[], files=None, preview=None)
    if not (row := db.execute(used.returning(*heals.c[_OF_A_REPAIR])).mappings().first()):
        return None
    state.update(alerted_at=None, told_stale=0, reminders=0)
    return _healed_alert(state, Verdict("healed", **row))


def _is_proposal_of(skill: str, script: str) -> ColumnElement[bool]:
    is_another = heals.c.old_script != script  # A repair may change only the evidence.
    return (
        (heals.c.skill == skill)
        & (heals.c.status == "proposed")
        & (heals.c.new_script == script)
        & is_another
    )


def lapse(db: Connection, skill: str, which: ColumnElement[bool]) -> None:
    """Mark these of the skill's waiting proposals as lapsed."""
    waiting = update(heals).where(heals.c.skill == skill, heals.c.status == "proposed", which)
    db.execute(waiting.values(status="lapsed", files=None, preview=None))


def run_stale_again(db: Connection, skill: str, revision: int, **more: object) -> None:
    """Make the skill's stale monitors due now. `more` are other columns to set."""
    stale = monitors.c.skill == skill, monitors.c.health.in_(["healing", "stale", "waiting"])
    again = {"health": "stale", "retry_at": time.time(), "heal_at": None, "revision": revision}
    db.execute(update(monitors).where(*stale).values(again | more))


def _state(db: Connection, name: str) -> Row | None:
    try:
        return monitor_row(db, name, lock=True)
    except NoSuchMonitor:
        return None


def _update_monitor(db: Connection, state: Row, verdict: Verdict, now: float, revision: int) -> None:
    """Set the monitor's health and its next try by the verdict, and post the alert that is due."""
    name, alert = state["name"], None
    is_news = not state["told_stale"] or (verdict.new_script and state["health"] != "waiting")
    log.info("%s: %s. %s", name, _WORDS[verdict.status], " ".join(verdict.reasons))
    if verdict.status == "healed":
        alert = _healed_alert(state, verdict)
        state.update(alerted_at=None, told_stale=0, reminders=0)
    elif state["health"] in ("healing", "stale", "waiting"):  # Else it has recovered meanwhile.
        state.update(health="waiting" if verdict.status == "proposed" else "stale")
        state.update(
            heal_at=now + min(MINUTE * 4 ** min(state["heal_tries"], 9), DAY),
            heal_tries=state["heal_tries"] + 1,
        )
        if verdict.status == "not-stale":
            state["retry_at"] = now
        elif verdict.status == "declined":
            alert = stale_alert(state, now, verdict.reasons)
        elif is_news:
            body = [state["problem"], *verdict.reasons, _how_to_review(name)]
            state["told_stale"] = 1
            alert = noted_alert(
                state, now, "proposal", f"{name} is stale, and a repair awaits approval", body
            )
        alert = alert or failure_alert(state, "stale", now)
    if alert:
        outbox.post(db, state, alert, now)
    change_monitor(db, state["id"], revision=revision, **{column: state[column] for column in _STATE})


def _update_working_monitor(db: Connection, state: Row, verdict: Verdict, now: float, revision: int) -> None:
    """After a heal for odd records, which their run has told of: tell of a repair, and run a healed skill again."""
    name = state["name"]
    log.info("%s: %s. %s", name, _WORDS[verdict.status], " ".join(verdict.reasons))
    if verdict.status == "healed":
        outbox.post(db, state, _healed_alert(state, verdict), now)
        change_monitor(db, state["id"], revision=revision, retry_at=now)
    elif verdict.status == "proposed":
        trouble = "has new noise" if "PageText(" in (verdict.new_script or "") else "withholds records"
        title = f"{name} {trouble}, and a repair awaits approval"
        outbox.post(
            db, state, Alert("proposal", title, "\n".join([*verdict.reasons, _how_to_review(name)])), now
        )


def _healed_alert(state: Row, verdict: Verdict) -> Alert:
    undo = f"To undo it: wellworn rollback {shlex.quote(state['skill'])}"
    body = [f"The site changed, and the skill was repaired by {verdict.healer}.", undo]
    old = (verdict.old_script or "").splitlines()
    added = [line.strip(" ,") for line in (verdict.new_script or "").splitlines() if line not in old]
    body[1:1] = [f"It now ignores {one_line(line)}" for line in added if line.startswith("noise(")]
    return Alert("heal", f"{state['name']} was healed", "\n".join(body))


def _how_to_review(name: str) -> str:
    return f"To review the repair: wellworn approve {shlex.quote(name)} --show"
