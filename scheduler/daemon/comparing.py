"""Compares a run's certain records with those that its monitor knows, and makes the alerts for what has changed."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from sqlalchemy import Connection, select

from ..alerts import Alert, Marks, News, change_alert, evaluate_conditions, hints_of, unclear_alert
from ..changes import (
    MOST_NOTED,
    Change,
    Held,
    Notes,
    Null,
    Pair,
    Withheld,
    changes,
    flattened,
    held_among,
    ignoring_dropped,
    ignoring_random_parts,
    ignoring_wobble,
    key_of,
    minding,
    noise_in,
    paired,
    parsed_beside,
    put_back,
    renewed_fields,
    reshaped,
    title_of,
    with_unreached_parts,
    with_words,
)
from ..monitors import Monitor
from ..store import snapshots
from ..store.tables import Row, heals, monitors
from ..workers import Job, Result, size_of
from .monitor_memory import Memory

_MOST_UNREACHED = 5_000  # records that are kept, or as many as the last good run had
_FIRST_RECORDS = 1_000  # of a first run are enough to name its key


@dataclass(slots=True)
class Comparison:
    """A run's changes and alerts, and what its monitor keeps. `known` is the data to compare the next run with."""

    known: Any
    notes: Notes
    memory: Memory
    changes: list[Change] = field(default_factory=list[Change])
    alerts: list[Alert] = field(default_factory=list[Alert])
    marks: Marks = field(default_factory=Marks)


def is_as_before(state: Row, result: Result) -> bool:
    """Whether the run is the same as the last one that was compared."""
    return result.skipped or result.fingerprint == (Memory.of(state["memory"]).seen or state["known"])


def compare(db: Connection, state: Row, job: Job, result: Result) -> Comparison:
    """It only reads, so that a long list can be compared while the daemon goes on."""
    data = snapshots.load(db, job.monitor, result.digest) if result.data is None else result.data
    marks = select(monitors.c.marks).where(monitors.c.id == job.monitor)
    comparer = _Comparer(
        state | {"marks": db.scalar(marks) if Monitor.of(state).when else None}, job, result, data
    )
    if state["known"] is None:
        return comparer.baseline()
    old = parsed_beside(snapshots.json_of(db, job.monitor, state["known"]), comparer.new)
    if job.version == state["version"]:
        return comparer.against(old)
    healed = heals.c.skill == job.skill, heals.c.version == state["version"], heals.c.status == "healed"
    is_edited = not db.execute(select(heals.c.id).where(*healed)).first()
    return comparer.against_another_version(old, is_edited=is_edited)


class _Comparer:
    """Makes one run's comparison."""

    def __init__(self, state: Row, job: Job, result: Result, data: Any) -> None:
        self._state, self._job, self._result = state, job, result
        self._monitor, self._memory = Monitor.of(state), Memory.of(state["memory"])
        self._before = Notes.of(state["notes"])
        self._hints = hints_of(self._monitor.when, self._before.key)
        self._ignore: Collection[str] = self._monitor.ignore
        self.new, skipped = with_words(data, result.nulls)
        self._is_a_list = isinstance(self.new, list)
        self._skipped = [Null.of(null) for null in skipped]
        self._withheld = [Withheld.of(record) for record in result.withheld]
        self._was_withheld: set[int] = set()  # the places of those that are known records

    def baseline(self) -> Comparison:
        result = self._result
        self._memory = Memory(unreached=None if result.reached_all else result.problems)
        self._before, self._hints = Notes(), hints_of(self._monitor.when)
        if not result.reached_all:
            self.new = with_unreached_parts(None, self.new)
        self._add_withheld()
        self._untold_withheld()
        self._newly_skipped()
        first = self.new[:_FIRST_RECORDS] if self._is_a_list else self.new
        return self._comparison(paired(None, first, self._monitor.key, self._ignore, self._hints), [])

    def against_another_version(self, old: Any, *, is_edited: bool) -> Comparison:
        """A field that an edit to the script adds, drops or reads otherwise is not the site's doing."""
        if self._result.reached_all or isinstance(old, list):
            self._ignore = {*self._ignore, *reshaped(self._pairs(old))}
        was_failing = bool(self._state["failing_since"])
        if is_edited and _is_other_data(old, self.new, self._pairs(old), was_failing=was_failing):
            return self.baseline()
        return self.against(old, is_edited=is_edited)

    def against(self, old: Any, *, is_edited: bool = False) -> Comparison:
        pairs = self._certain_pairs(old)
        pairs = ignoring_dropped(pairs, old, self.new, is_feed=self._result.is_feed)
        renewed = renewed_fields(pairs, lambda: self._pairs(None))
        random_parts = self._memory.note_renewals(renewed)
        pairs = [minding(pair, self._hints.changing) for pair in ignoring_random_parts(pairs, random_parts)]
        pairs = ignoring_wobble(pairs, self._result.dates_from_ages, date.fromtimestamp(self._result.started))
        found = self._comparison(pairs, random_parts)
        found.changes = changes(pairs)
        news = News(
            found.changes, withheld=self._untold_withheld(), page=self._result.url, is_edited=is_edited,
            is_partial=not self._result.reached_all,
        )  # fmt: skip
        # A null that moves a sum or a rank is told as a field's own null is, whatever the conditions.
        skipped = self._newly_skipped()
        news.skipped = skipped if found.changes else []
        if self._monitor.when:
            fired = evaluate_conditions(self._monitor.when, pairs, self._state["marks"] or {})
            news.conditions, found.marks = fired.conditions, fired.marks
            news.changes = changes(fired.pairs + fired.nulls) or (found.changes if news.skipped else [])
            found.alerts += [unclear_alert(self._monitor.name, *each) for each in fired.unclear.items()]
        if news.changes or news.withheld:
            found.alerts.insert(0, change_alert(self._monitor.name, self._job.number, news))
        return found

    def _add_withheld(self) -> None:
        """A record that the first run withholds is there, and so is not new when it can be read."""
        rows: list[Any] = self.new if self._is_a_list else []
        fields = set(flattened(rows[0])) if rows else set[str]()
        for record, noted in zip(self._result.withheld, self._withheld, strict=True):
            if noted.record and noted.field and flattened(record["record"]).keys() <= fields:
                rows.append(record["record"])

    def _pairs(self, old: Any) -> list[Pair]:
        return paired(old, self.new, self._monitor.key, self._ignore, self._hints)

    def _certain_pairs(self, old: Any) -> list[Pair]:
        """The pairs, once the records that the run withheld or did not reach are put back into the new data."""
        result, memory = self._result, self._memory
        if not result.reached_all:
            self.new = with_unreached_parts(old, self.new)
        pairs = self._pairs(old)
        missing = [pair for pair in pairs if pair.new is None]
        held = held_among(missing, result.withheld, Held(nameless=memory.nameless, doubted=memory.held))
        labels = {pair.key: pair.label for pair in missing}
        for place, key in held.known.items():
            self._withheld[place] = replace(self._withheld[place], record=labels[key])
        self._was_withheld = set(held.known)
        if result.reached_all:
            memory.held, memory.nameless = sorted(held.keys), held.nameless
            away = [pair for pair in missing if pair.key in memory.held]
        else:
            away = missing[: max(_MOST_UNREACHED, self._state["records"])]
        if missing and (away or not result.reached_all):
            put_back(away)
            pairs = [pair for pair in self._pairs(old) if pair.new is not None or result.reached_all]
        if memory.unreached is not None:
            # Until a run has reached every record, one that appears may only have been out of reach before.
            if memory.unreached != result.problems:
                pairs = [pair for pair in pairs if pair.old is not None]
            memory.unreached = None if result.reached_all else result.problems
        return pairs

    def _untold_withheld(self) -> list[Withheld]:
        """Records of another kind count as one, as an advertisement may be another on each visit."""
        names: list[str] = []
        for place, record in enumerate(self._withheld):
            names.append(record.record if record.field or place in self._was_withheld else "")
        untold = self._memory.note_withheld(names, self._result.started, are_all=self._result.reached_all)
        return [record for record, name in zip(self._withheld, names, strict=True) if name in untold]

    def _newly_skipped(self) -> list[Null]:
        by_name = {f"{null.field} {null.record}": null for null in self._skipped}
        before, self._memory.skipped = set(self._memory.skipped), list(by_name)
        return [null for name, null in by_name.items() if name not in before]

    def _comparison(self, pairs: list[Pair], random_parts: list[str]) -> Comparison:
        result, before = self._result, self._before
        self._memory.seen = result.fingerprint
        key = key_of(pairs) or before.key
        nulls = sorted(result.nulls, key=lambda null: not null["words"])[:MOST_NOTED]
        notes = Notes(
            list(key), before.ignored_by_form | noise_in(pairs), random_parts, [Null.of(null) for null in nulls],
            len(result.nulls), self._withheld[:MOST_NOTED], len(self._withheld), result.is_feed,
            result.dates_from_ages,
        )  # fmt: skip
        return Comparison(self.new, notes, self._memory)


def _is_other_data(old: Any, new: Any, pairs: list[Pair], *, was_failing: bool) -> bool:
    """Whether the skill was learned again for something else. While it was broken, all data may have moved on."""
    if isinstance(old, list) != isinstance(new, list):
        return True
    if was_failing or not pairs:
        return False
    if isinstance(new, list):
        is_another = (
            pair.new is None or title_of(pair.old or {}) != title_of(pair.new) for pair in pairs if pair.old
        )
        return 0 < size_of(old) <= sum(is_another)
    return title_of(pairs[0].old or {}) != title_of(pairs[0].new or {})
