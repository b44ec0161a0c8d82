"""Reading a monitor's history: its runs, their data, and what changed between two."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, func, literal_column, select

from ...runtime import Usage
from ...runtime.outcome import EXIT_CODES, Status
from ..alerts import hints_of
from ..changes import (
    Change,
    Noise,
    Notes,
    Null,
    Withheld,
    changes,
    ignoring_dropped,
    ignoring_random_parts,
    ignoring_wobble,
    key_of,
    minding,
    noise_in,
    paired,
)
from ..store import Store, monitor_row, snapshots
from ..store.tables import Row
from ..store.tables import runs as table
from ..times import moment

_PAGE = 2_000
_HIGHEST = 2**63 - 1


class NoSuchRun(Usage):
    """The monitor has no such run."""

    pass


@dataclass(frozen=True, slots=True)
class Run:
    """One stored run of a monitor.

    `attempt` is 0 for a scheduled run. `skipped` says that its pages were unchanged, so no script ran.
    `nulls` and `withheld` have the first hundred of those that the counts count.
    """

    number: int
    status: Status
    exit_code: int
    reason: str | None
    due: datetime
    started: datetime
    seconds: float
    attempt: int
    requests: int
    skipped: bool
    records: int
    added: int
    removed: int
    changed: int
    problems: list[str]
    drift: list[str]
    null_count: int
    nulls: list[Null]
    withheld_count: int
    withheld: list[Withheld]


@dataclass(frozen=True, slots=True)
class Diff:
    """The changes between two runs. `old` is None when `new` is the first run with data that is kept.

    `key` has the fields by which records were matched, and `ignored` the noise between the two, by field.
    """

    old: Run | None
    new: Run
    changes: list[Change]
    key: list[str] = field(default_factory=list[str])
    ignored: dict[str, Noise] = field(default_factory=dict[str, Noise])


# The snapshot that a run was compared by. A good run's own data stands for it, unless that has nulls with words.
KNOWN = func.coalesce(table.c.known, table.c.digest)
WAS_COMPARED = (table.c.status == "ok") | table.c.known.is_not(None)


def is_fresh(monitor: int) -> ColumnElement[bool]:
    """SQLite uses the index of fresh runs only for a query of its own, with the 1 spelled out."""
    own = table.alias()
    return table.c.number.in_(
        select(own.c.number).where(own.c.monitor == monitor, own.c.fresh == literal_column("1"))
    )


def _is_change(monitor: int) -> ColumnElement[bool]:
    return is_fresh(monitor) & (table.c.added + table.c.removed + table.c.changed > 0)


def _notes(db: Connection, row: Any) -> Notes:
    return Notes.of(snapshots.load(db, row.monitor, row.notes))


def _run(db: Connection, row: Any) -> Run:
    notes = _notes(db, row)
    return Run(
        row.number, row.status, EXIT_CODES[row.status], row.reason, moment(row.due), moment(row.started),
        round(row.seconds, 3), row.attempt, row.requests, row.skipped, row.records, row.added, row.removed,
        row.changed, row.problems or [], row.drift or [], notes.null_count, list(notes.nulls),
        notes.withheld_count, list(notes.withheld),
    )  # fmt: skip


def _newest(db: Connection, monitor: Row, *where: ColumnElement[bool], limit: int = 1) -> list[Any]:
    query = select(table).where(table.c.monitor == monitor["id"], *where).order_by(table.c.number.desc())
    return list(db.execute(query.limit(min(limit, _HIGHEST))))


def runs(
    store: Store, name: str, *, limit: int = 50, before: int | None = None, changes_only: bool = False
) -> list[Run]:
    """Newest first. For the next page, give the last one's number as `before`."""
    earlier = [] if before is None else [table.c.number < max(0, min(before, _HIGHEST))]
    with store.reading() as db:
        monitor = monitor_row(db, name)
        changed = [_is_change(monitor["id"])] if changes_only else []
        return [_run(db, row) for row in _newest(db, monitor, *earlier, *changed, limit=limit)]


def all_runs(
    store: Store, name: str, *, last: int | None = None, since: float = 0, changes_only: bool = False,
    with_data: bool = False,
) -> Iterator[tuple[Run, Any]]:  # fmt: skip
    """Oldest first, a page at a time, each with its data if that is asked for."""
    with store.reading() as db:
        monitor = monitor_row(db, name)["id"]
        where = [table.c.monitor == monitor, table.c.started >= since]
        if changes_only:
            where.append(_is_change(monitor))
        newest = select(table.c.number).where(*where).order_by(table.c.number.desc())
        after = db.scalar(newest.offset(min(last, _HIGHEST)).limit(1)) or 0 if last else 0

    def pages(after: int) -> Iterator[tuple[Run, Any]]:
        digest, data, query = None, None, select(table).where(*where).order_by(table.c.number).limit(_PAGE)
        while True:
            with store.reading() as db:
                rows = db.execute(query.where(table.c.number > after)).all()
                for row in rows:
                    if with_data and row.digest != digest:
                        digest, data = row.digest, snapshots.load(db, monitor, row.digest)
                    yield _run(db, row), data
            if len(rows) < _PAGE:
                return
            after = rows[-1].number

    return pages(after)


def _numbered(db: Connection, monitor: Row, number: int) -> Any:
    if 0 < number <= _HIGHEST and (found := _newest(db, monitor, table.c.number == number)):
        return found[0]
    raise NoSuchRun(
        f"{monitor['name']} has no run {number}. `wellworn history {shlex.quote(monitor['name'])}` lists them."
    )


def data_of(store: Store, name: str, run: int | None = None) -> Any:
    """A run's data, or the last good data. None if there is none."""
    return orjson.loads(json_of(store, name, run))


def json_of(store: Store, name: str, run: int | None = None) -> bytes:
    """The same as JSON, which takes a fraction of the memory."""
    with store.reading() as db:
        monitor = monitor_row(db, name)
        digest = monitor["digest"] if run is None else _numbered(db, monitor, run).digest
        return snapshots.json_of(db, monitor["id"], digest)


def diff(store: Store, name: str, new: int | None = None, old: int | None = None) -> Diff:
    """From the run `old` to the run `new`. By default `new` is the last change, and `old` the run with data before it.

    Of a partial run, only the certain records are compared.
    """
    with store.reading() as db:
        monitor = monitor_row(db, name)
        if new is not None:
            after = _numbered(db, monitor, new)
        elif found := _newest(db, monitor, _is_change(monitor["id"])) or _newest(db, monitor, WAS_COMPARED):
            after = found[0]
        else:
            raise NoSuchRun(f"{name} has had no good run yet. `wellworn status` shows why.")
        earlier = _newest(db, monitor, WAS_COMPARED, table.c.number < after.number)
        before = next(iter(earlier), None) if old is None else _numbered(db, monitor, old)
        for run in (after, before):
            if run and run.status != "ok" and run.known is None:
                raise NoSuchRun(f"Run {run.number} of {name} was {run.status}, and has no data to compare.")
        if before is None:
            return Diff(None, _run(db, after), [])
        data = [snapshots.load(db, monitor["id"], run.known or run.digest) for run in (before, after)]
        both, notes = (_run(db, before), _run(db, after)), _notes(db, after)
    settings = monitor["settings"]
    hints = hints_of(settings.get("when", ()), notes.key)
    pairs = paired(data[0], data[1], settings.get("key", ()), settings.get("ignore", ()), hints)
    pairs = ignoring_dropped(pairs, data[0], data[1], is_feed=notes.is_feed)
    pairs = [minding(pair, hints.changing) for pair in ignoring_random_parts(pairs, notes.random_parts)]
    pairs = ignoring_wobble(pairs, notes.dates_from_ages, both[1].started.astimezone().date())
    return Diff(*both, changes(pairs), list(key_of(pairs)), noise_in(pairs))
