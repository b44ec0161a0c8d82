"""Reads every change in a span of a monitor's history. Where that is too much for one answer, the span is shortened."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from ..changes import Notes
from ..monitors import Monitor
from ..store import Store, monitor_row, snapshots
from ..store.tables import Row, runs
from ..times import moment
from .runs import KNOWN, WAS_COMPARED
from .tracks import Track, Tracker, sample_of

_MOST_RUNS = 200_000
_MOST_WORK = 2_000_000  # in records read
_STEP_WORK = 100  # Fetching a run's data takes as long as reading so many records.
_SILENCE = 3  # times the usual time between runs


class Visit(NamedTuple):
    """A run. `known` is the digest of its data, if it `was_compared`."""

    number: int
    started: float
    status: str
    reason: str | None
    was_compared: bool
    known: str | None

    @property
    def has_failed(self) -> bool:
        return self.status != "ok" and not (self.was_compared and self.reason == "odd-records")


@dataclass(frozen=True, slots=True)
class Gap:
    """A time in which the values are not known for sure. `run` is the first that failed, or None if none was made."""

    start: datetime
    end: datetime
    run: int | None


@dataclass(frozen=True, slots=True)
class Timeline:
    """`steps` are the runs that brought other data, newest first, and `lengths` has the length of each one's list.

    `last` is the last run with data. `earlier` is the run at which a span that was shortened begins.
    """

    tracks: list[Track]
    steps: list[Visit]
    lengths: list[int | None]
    last: Visit
    end: float
    gaps: list[Gap]
    earlier: int | None


def timeline(
    store: Store, name: str, since: float, until: int | None, wanted: Callable[[Any], bool]
) -> Timeline | None:
    """From the Unix time `since`, with the data that held then, to the run `until`. None if there is no data."""
    with store.reading() as db:
        monitor = monitor_row(db, name)
        visits = _visits(db, monitor["id"], since, until)
        if not (compared := [visit for visit in visits if visit.was_compared]):
            return None
        changes = [next(alike) for _, alike in groupby(compared, lambda visit: visit.known)][::-1]
        tracker = _tracked(db, monitor, changes, wanted)
    steps = [visit._replace(started=max(visit.started, since)) for visit in changes[: tracker.steps]]
    is_shortened = len(steps) < len(changes) or len(visits) == _MOST_RUNS
    read = [visit for visit in visits if visit.number >= steps[-1].number]
    gaps = [
        Gap(moment(max(start, since)), moment(end), run)
        for start, end, run in sorted([*_outages(read), *_silences(read, monitor)], key=lambda gap: gap[0])
        if end >= since
    ]
    earlier = steps[-1].number if is_shortened else None
    return Timeline(
        tracker.tracks, steps, tracker.lengths, compared[-1], max(visits[-1].started, since), gaps, earlier
    )


def _visits(db: Connection, monitor: int, since: float, until: int | None) -> list[Visit]:
    """Oldest first, from the last run with data before the span."""
    own = [runs.c.monitor == monitor, *([] if until is None else [runs.c.number <= until])]
    newest = runs.c.number.desc()
    before = select(runs.c.number).where(*own, WAS_COMPARED, runs.c.started < since).order_by(newest)
    first = (since and db.scalar(before.limit(1))) or 0
    query = select(runs.c.number, runs.c.started, runs.c.status, runs.c.reason, WAS_COMPARED, KNOWN)
    found = db.execute(query.where(*own, runs.c.number >= first).order_by(newest).limit(_MOST_RUNS))
    return list(map(Visit._make, found))[::-1]


def _tracked(
    db: Connection, monitor: Row, changes: Sequence[Visit], wanted: Callable[[Any], bool]
) -> Tracker:
    """Takes as many of the changes as one answer has time for, and two at least."""
    settings = monitor["settings"]
    newest = [sample_of(snapshots.load(db, monitor["id"], visit.known)) for visit in changes[:2]]
    key = settings.get("key") or Notes.of(monitor["notes"]).key
    tracker = Tracker(newest[::-1], key, settings.get("ignore", ()), wanted)
    for text in snapshots.each_json(db, monitor["id"], (visit.known for visit in changes)):
        tracker.step_back(text)
        if tracker.steps >= 2 and tracker.work + tracker.steps * _STEP_WORK > _MOST_WORK:
            break
    return tracker


def _outages(visits: Sequence[Visit]) -> Iterator[tuple[float, float, int | None]]:
    """From each first failure to the next good run, or else to the last run."""
    first = None
    for visit in visits:
        if visit.has_failed:
            first = first or visit
        elif first:
            yield first.started, visit.started, first.number
            first = None
    if first:
        yield first.started, visits[-1].started, first.number


def _silences(visits: Sequence[Visit], monitor: Row) -> Iterator[tuple[float, float, int | None]]:
    """Where scheduled runs were not made. The schedule may once have been slower, so the runs around count too."""
    schedule = Monitor.of(monitor).schedule(monitor["anchor"])
    waits = [0, *(later.started - earlier.started for earlier, later in pairwise(visits)), 0]
    for place, (earlier, later) in enumerate(pairwise(visits)):
        if waits[place + 1] > _SILENCE * max(waits[place], waits[place + 2]) > 0 and not earlier.has_failed:
            due = schedule.after(earlier.started)
            if schedule.after(schedule.after(due)) < later.started:
                yield due, later.started, None
