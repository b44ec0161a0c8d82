"""Storing runs. A run, its data, its monitor's new state and its alerts are written together or not at all."""

import time
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from sqlalchemy import Connection, bindparam, insert, select, update

from ...runtime.runner import describe_bug, naming
from ..alerts import Alert, failure_alert, one_line, outbox, recovery_alert, stale_alert, tally
from ..changes import Change, Notes
from ..healing.heal_records import conclude_proposal_in_use, lapse, want_for_odd_records
from ..healing.odd_records import Note, note_of
from ..monitors import NO_FAILURES, Monitor
from ..store import Store, StoreError, snapshots
from ..store.tables import Row, heals, monitors, runs
from ..workers import Job, Result, digest_of
from .comparing import Comparison, compare, is_as_before
from .monitor_memory import Memory

RETRIES = (10, 60, 300)  # seconds before each
# Trying again soon would not help, or could lock an account.
_NOT_RETRIED = ("robots", "guard", "limit", "logged-out", "consent-wall", "odd-records", "unreadable")
_RECHECKS = 2

# A monitor's marks may be as long as its list, and only a comparison reads them.
_STATE = [column for column in monitors.c if column.name != "marks"]
ROWS = select(*_STATE).where(monitors.c.id.in_(bindparam("ids", expanding=True)))
_LOCKED_ROWS = ROWS.order_by(monitors.c.id).with_for_update()
_UPDATE, _INSERT = update(monitors).where(monitors.c.id == bindparam("which")), insert(runs)
_LAST_DATA = (
    select(runs.c.digest)
    .where(runs.c.monitor == bindparam("monitor"), runs.c.digest.is_not(None))
    .order_by(runs.c.number.desc())
    .limit(1)
)


@dataclass(slots=True)
class Recorded:
    """What came of storing one run. `state` is the monitor's row afterwards. `recheck` is a job to do before this
    one is believed.
    """

    job: Job
    result: Result
    state: Row
    is_stored: bool = False
    wants_a_heal: bool = False  # although the monitor goes on working
    recheck: Job | None = None
    tally: str = ""  # of its changes, if it has any
    withheld: int = 0
    alerts: list[Alert] = field(default_factory=list[Alert])


def record(
    db: Connection,
    done: Sequence[tuple[Job, Result]],
    now: float,
    compared: Mapping[str, Comparison] | None = None,
) -> list[Recorded]:
    """A run is dropped if it is stored already, or its monitor has gone or now watches something else.

    `compared` has the comparisons that were made beforehand, by ticket.
    """
    found = db.execute(_LOCKED_ROWS, {"ids": [job.monitor for job, _ in done]}).mappings()
    before = {row["id"]: dict(row) for row in found}
    states = {monitor: dict(row) for monitor, row in before.items()}
    recorded, new_runs = list[Recorded](), list[Row]()
    for job, result in done:
        if state := states.get(job.monitor):
            recorded.append(entry := Recorded(job, result, state, withheld=len(result.withheld)))
            if (job.number, job.subject) == (state["runs"] + 1, state["subject"]):
                new_runs += _RunRecorder(db, entry, now).apply((compared or {}).get(job.ticket))
    if new_runs:
        db.execute(_INSERT, new_runs)
    updates: dict[tuple[str, ...], list[Row]] = {}
    for monitor, state in states.items():
        was = before[monitor]
        if changed := {name: value for name, value in state.items() if name not in was or value != was[name]}:
            updates.setdefault(tuple(changed), []).append(changed | {"which": monitor})
    for alike in updates.values():
        db.execute(_UPDATE, alike)
    return recorded


def record_alone(store: Store, job: Job, result: Result) -> Recorded | None:
    """Store one run, and compare it outside of the transaction. A run that cannot be stored is a failed run."""
    try:
        result = result.unpacked()
        with store.reading() as db:
            state = dict(db.execute(ROWS, {"ids": [job.monitor]}).mappings().first() or {})
            is_fresh = state and result.has_data and not is_as_before(state, result)
            compared = {job.ticket: compare(db, state, job, result)} if is_fresh else {}
        with store.writing() as db:
            return next(iter(record(db, [(job, result)], time.time(), compared)), None)
    except StoreError:
        raise
    except MemoryError:
        failure = out_of_memory(job, result)
    except Exception as error:
        failure = Result.failed(job, result.started, time.time(), "bug", "bug", describe_bug(error))
    return record_failure(store, job, failure)


def out_of_memory(job: Job, result: Result) -> Result:
    problem = (
        "Its data could not be compared with the last run's, for lack of memory or time. "
        "Give the daemon more memory, or watch a shorter list."
    )
    return Result.failed(job, result.started, time.time(), "partial", "limit", problem)


def record_failure(store: Store, job: Job, failure: Result) -> Recorded | None:
    with store.writing() as db:
        return next(iter(record(db, [(job, failure)], time.time())), None)


class _RunRecorder:
    """Applies one run's result to its monitor: snapshot, schedule, health and alerts."""

    def __init__(self, db: Connection, entry: Recorded, now: float) -> None:
        self.db, self.entry, self.now = db, entry, now
        self.job, self.result, self.state = entry.job, entry.result, entry.state
        self.monitor = Monitor.of(entry.state)
        self.changes: list[Change] = []

    def apply(self, comparison: Comparison | None) -> list[Row]:
        """Returns the row for the runs table, or none if the run is to be repeated first."""
        job, result, state = self.job, self.result, self.state
        is_fresh = result.has_data and not is_as_before(state, result)
        if is_fresh:
            found = comparison or compare(self.db, state, job, result)
            if recheck := self._recheck(found):
                self.entry.recheck = recheck
                return []
            self._take(found)
        elif result.has_data:
            self._note_no_change()
        if result.digest not in (None, state["digest"], state["known"]):
            like = self.db.scalar(_LAST_DATA, {"monitor": job.monitor})
            snapshots.save(self.db, job.monitor, str(result.digest), result.data, like)
        records = state["records"] if result.skipped else result.records
        state.update(runs=job.number, last_run=result.started, attempt=job.attempt)
        self._advance_schedule()
        if result.has_data:
            is_new = job.version != state["version"]
            if is_new and (healed := conclude_proposal_in_use(self.db, state, job.script)):
                self.entry.alerts.insert(0, healed)
            state.update(version=job.version, pages=result.pages)
        if result.reached_all:
            self._succeed(records)
        else:
            self._fail()
        for alert in self.entry.alerts:
            outbox.post(self.db, state, alert, self.now)
        self.entry.is_stored = True
        return [self._run_row(records, is_fresh)]

    def _advance_schedule(self) -> None:
        job, state = self.job, self.state
        if (state["retry_at"] or 0) <= job.sent + 1 or state["health"] == "failing":
            state["retry_at"] = None
        if job.attempt == 0 and state["next_run"] == job.due:
            state["next_run"] = self.monitor.schedule(state["anchor"]).after(max(job.due, job.sent))

    def _run_row(self, records: int, is_fresh: bool) -> Row:
        job, result = self.job, self.result
        known = notes = None
        if result.has_data:
            is_own = result.status == "ok" and self.state["known"] == result.digest
            known, notes = None if is_own else self.state["known"], self._saved_notes(is_fresh)
        kinds = [change.kind for change in self.changes]
        return {
            "monitor": job.monitor, "number": job.number, "due": min(job.due, job.sent),
            "started": result.started, "seconds": result.seconds, "attempt": job.attempt,
            "status": result.status, "reason": result.reason, "problems": result.problems or None,
            "drift": result.drift or None, "requests": result.requests, "skipped": result.skipped,
            "digest": result.digest, "records": records, "fresh": int(is_fresh), "known": known, "notes": notes,
            **{kind: kinds.count(kind) for kind in ("added", "removed", "changed")},
        }  # fmt: skip

    def _saved_notes(self, is_fresh: bool) -> str | None:
        """The digest of the monitor's notes, if they say anything about this run."""
        notes = self.state["notes"]
        if not notes or not (is_fresh or notes["null_count"] or notes["withheld_count"]):
            return None
        snapshots.save(self.db, self.job.monitor, digest := digest_of(notes), notes)
        return digest

    def _recheck(self, found: Comparison) -> Job | None:
        # A record that moves to an earlier page while the list is being read is missed, and has not gone. Nor has a
        # list that a struggling site gives empty. So what is missing must be missing twice.
        job, result = self.job, self.result
        missing = sorted(change.label for change in found.changes if change.kind == "removed")
        is_doubtful = missing and (result.requests > 1 or len(missing) > result.records)
        checksum = zlib.crc32(repr(missing).encode())
        if is_doubtful and result.free and checksum not in job.looks and len(job.looks) < _RECHECKS:
            return replace(job, ticket=f"{job.ticket}+", looks=[*job.looks, checksum])
        return None

    def _note_no_change(self) -> None:
        """Links that have stayed the same for a run hold no token of the visit."""
        memory, notes = Memory.of(self.state["memory"]), Notes.of(self.state["notes"])
        memory.note_renewals([])
        self.state["memory"] = asdict(memory)
        if notes.random_parts:
            self.state["notes"] = asdict(replace(notes, ignored=notes.ignored_by_form, random_parts=[]))

    def _take(self, found: Comparison) -> None:
        known = digest_of(found.known)
        snapshots.save(self.db, self.job.monitor, known, found.known, like=self.state["known"])
        self.changes, self.entry.alerts = found.changes, [*found.alerts]
        self.state.update(known=known, marks=found.marks or None)
        self.state.update(notes=asdict(found.notes), memory=asdict(found.memory))
        if found.changes:
            self.entry.tally = tally(found.changes)
            self._want_noise_relearned()
            self.state["last_change"] = self.result.started

    def _want_noise_relearned(self) -> None:
        """A page's text may have new noise if it has lost some that was learned, or changes in every run."""
        state, job = self.state, self.job
        is_restless = state["last_change"] is not None and state["last_change"] == state["last_run"]
        if job.reads_text and self.monitor.heal and (self.result.drift or is_restless):
            self._want_a_heal(note_of([("lost noise" if self.result.drift else "new noise", "")]))

    def _want_a_heal(self, odd: Note) -> None:
        want_for_odd_records(self.db, self.state, self.job.version, odd)
        self.entry.wants_a_heal = True

    def _succeed(self, records: int) -> None:
        result, state = self.result, self.state
        if alert := recovery_alert(state, self.now):
            self.entry.alerts.insert(0, alert)
        if state[
            "failing_since"
        ]:  # Someone may have mended the script by hand, or the site has changed back.
            its_own = (heals.c.monitor == state["name"]) | (heals.c.run_of == state["name"])
            lapse(self.db, state["skill"], (heals.c.version != self.job.version) | its_own)
        if result.reason == "odd-records" and self.monitor.heal and not self.job.writes and result.withheld:
            odd = note_of((record["field"], record["shows"]) for record in result.withheld)
            self._want_a_heal(odd)
        state.update(NO_FAILURES, health="ok", problem=None, records=records)
        if result.status == "ok":
            state.update(digest=result.digest, last_ok=result.started)

    def _fail(self) -> None:
        job, result, state, now = self.job, self.result, self.state, self.now
        state["failures"] += job.attempt == 0
        state["failing_since"] = state["failing_since"] or result.started
        problem = naming(job.skill, " ".join(result.problems[:1]))
        state["problem"] = one_line(
            problem if result.status == "usage" else f"{result.status}: {problem}", 1_000
        )
        alert = None
        if result.status != "stale":
            state["health"] = "failing"
            self._plan_retry()
        elif not self.monitor.heal or job.writes:
            state["health"], alert = "stale", stale_alert(state, now, [])
        elif (state["heal_at"] or 0) <= now:
            state["health"] = "healing"
        elif state["health"] not in ("waiting", "healing"):
            state["health"] = "stale"
        # A withheld record that leaves no data, as in a sum, will not pass by itself.
        lasting = result.reason if result.reason == "odd-records" else None
        if alert := alert or failure_alert(state, lasting or result.status, now):
            self.entry.alerts.append(alert)

    def _plan_retry(self) -> None:
        result, attempt = self.result, self.job.attempt
        if (
            result.status == "partial"
            and result.free
            and result.reason not in _NOT_RETRIED
            and attempt < len(RETRIES)
        ):
            at = self.now + RETRIES[attempt]
            if at + 2 * result.seconds + 1 < self.state["next_run"]:
                self.state["retry_at"] = at
