"""Numeric fields over time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, groupby
from typing import Any, NamedTuple, cast

from ...runtime.readers import DecimalMark
from ..changes import bare_amount, decimal_mark_in
from ..store import Store
from ..times import moment
from .timeline import Gap, Timeline, Visit, timeline
from .tracks import SAMPLE, State, Track


@dataclass(frozen=True, slots=True)
class Series:
    """One numeric field of one record over time. `runs` has the number of each point's run.

    A value holds until the next point, so draw steps. None is a record that was missing, or had no number.
    """

    field: str
    label: str
    points: list[tuple[datetime, float | None]]
    runs: list[int]
    is_thinned: bool
    has_changed: bool


@dataclass(frozen=True, slots=True)
class Plot:
    """`records` counts by field those that have a number, and `changed` those in which it changed, plotted or not.

    If the span had more changes than one answer reads, its start is left out: ask again with `earlier` as `until`.
    """

    series: list[Series] = field(default_factory=list[Series])
    start: datetime | None = None
    end: datetime | None = None
    gaps: list[Gap] = field(default_factory=list[Gap])
    records: dict[str, int] = field(default_factory=dict[str, int])
    changed: dict[str, int] = field(default_factory=dict[str, int])
    earlier: int | None = None


class _Point(NamedTuple):
    visit: Visit
    number: float | None


def plot(
    store: Store, name: str, *, since: float = 0, until: int | None = None, points: int = 200, records: int = 12,
    offset: int = 0, search: str = "", label: str | None = None,
) -> Plot:  # fmt: skip
    """Each numeric field since the Unix time `since`, in as many as `records`.

    They are taken from the place `offset` on. Those in which the field changed come first: by turns the one that moved
    most and the one that moved last.

    With `search`, they have that in a text, in any letter case. With `label`, they are called so. A price in a text is
    a number too. A list's length comes first. A line of more than `points` keeps the highest, the lowest and the last
    value of each stretch of time.
    """
    sought = search.casefold()
    found = timeline(store, name, since, until, lambda row: _has(row, sought) and may_be_called(row, label))
    if found is None:
        return Plot()
    tracks = [
        track for track in found.tracks
        if label in (None, track.last_seen.label) and _has([track.last_seen.label, track.last_seen.fields], sought)
    ]  # fmt: skip
    lines = _lines(found, tracks)
    series = list[Series]()
    if found.lengths[0] is not None and label is None:
        lengths = _changes(zip(found.steps[::-1], found.lengths[::-1], strict=True))
        series.append(_series("records", "", lengths, found, points))
    changed = {numeric: _changed(own, found) for numeric, own in lines.items()}
    for numeric, own in lines.items():
        ranked = list(dict.fromkeys([*changed[numeric], *own]))
        chosen = set(ranked[offset : offset + records])
        series += (_series(numeric, t.last_seen.label, own[t], found, points) for t in own if t in chosen)
    return Plot(
        series, moment(found.steps[-1].started), moment(found.end), found.gaps,
        {numeric: len(own) for numeric, own in lines.items()},
        {numeric: len(own) for numeric, own in changed.items()},
        found.earlier,
    )  # fmt: skip


def series(
    store: Store, name: str, *, since: float = 0, points: int = 200, records: int = 12, search: str = ""
) -> list[Series]:
    """The lines of `plot` alone."""
    return plot(store, name, since=since, points=points, records=records, search=search).series


def may_be_called(row: Any, label: str | None) -> bool:
    """Whether a row has the text that a label begins with. That spares looking into the others."""
    return not label or _has(row, label.partition(" / ")[0].partition(", ")[0].casefold())


def _has(value: Any, text: str) -> bool:
    if not text or not isinstance(value, dict | list):
        return not text or text in str(value).casefold()
    inner = cast("dict[str, Any]", value).values() if isinstance(value, dict) else cast("list[Any]", value)
    return any(_has(each, text) for each in inner)


def _lines(found: Timeline, tracks: Sequence[Track]) -> dict[str, dict[Track, list[_Point]]]:
    """By field, each record's changes of number."""
    reader, lines = _NumberReader(found.tracks), dict[str, dict[Track, list[_Point]]]()
    for track in tracks:
        history = [(found.steps[step], state) for step, state in track.history(len(found.steps))]
        for name in {name: None for _, state in history if state for name in state.fields}:
            if name not in track.key and (line := reader.line(history, name)):
                lines.setdefault(name, {})[track] = line
    return lines


class _NumberReader:
    """Reads each field with one decimal mark, and each text once."""

    def __init__(self, tracks: Sequence[Track]) -> None:
        self._sample = [track.last_seen.fields for track in tracks[:SAMPLE]]
        self._marks: dict[str, DecimalMark | None] = {}
        self._read: dict[tuple[str, str], float | None] = {}

    def line(self, history: Sequence[tuple[Visit, State | None]], name: str) -> list[_Point]:
        return _changes((visit, self._number(state, name)) for visit, state in history)

    def _number(self, state: State | None, name: str) -> float | None:
        if not isinstance(value := state and state.fields.get(name), str):
            return bare_amount(value, None)
        if name not in self._marks:
            self._marks[name] = decimal_mark_in(fields.get(name) for fields in self._sample)
        if (name, value) not in self._read:
            self._read[name, value] = bare_amount(value, self._marks[name])
        return self._read[name, value]


def _changes(points: Iterable[tuple[Visit, float | None]]) -> list[_Point]:
    """The points from the first number on that differ from the one before."""
    kept: list[_Point] = []
    for visit, number in points:
        if number != (kept[-1].number if kept else None):
            kept.append(_Point(visit, number))
    return kept


def _changed(lines: dict[Track, list[_Point]], found: Timeline) -> list[Track]:
    """Those whose number has moved, gone or come. The greatest and the latest changes take turns."""
    moved = [track for track, line in lines.items() if _has_changed(line, found)]
    greatest = sorted(moved, key=lambda track: -_swing(lines[track]))
    latest = sorted(greatest, key=lambda track: -lines[track][-1].visit.number)
    return list(dict.fromkeys(chain.from_iterable(zip(greatest, latest, strict=True))))


def _has_changed(line: Sequence[_Point], found: Timeline) -> bool:
    return line[-1].visit is not found.steps[-1]


def _swing(line: Sequence[_Point]) -> float:
    """How far its number has ranged, for its size."""
    numbers = [point.number for point in line if point.number is not None]
    low, high = min(numbers), max(numbers)
    return (high - low) / max(abs(low), abs(high)) if high > low else 0


def _series(name: str, label: str, line: list[_Point], found: Timeline, most: int) -> Series:
    has_changed = _has_changed(line, found)
    if line[-1].number is not None and found.last.started > line[-1].visit.started:
        line = [*line, _Point(found.last, line[-1].number)]
    kept = line if len(line) <= most else [line[0], *_outline(line[1:], max(1, (most - 1) // 4))]
    points = [(moment(point.visit.started), point.number) for point in kept]
    runs = [point.visit.number for point in kept]
    return Series(name, label, points, runs, len(kept) < len(line), has_changed)


def _outline(line: Sequence[_Point], stretches: int) -> Iterator[_Point]:
    """Of each stretch of time, the lowest point, the highest, the last, and the first that has no number."""
    start = line[0].visit.started
    length = (line[-1].visit.started - start) / stretches or math.inf
    for _, within in groupby(line, lambda point: min((point.visit.started - start) // length, stretches - 1)):
        points = list(within)
        ranked = sorted((point for point in points if point.number is not None), key=lambda p: p.number or 0)
        missing = [point for point in points if point.number is None]
        yield from sorted({*ranked[:1], *ranked[-1:], *missing[:1], points[-1]}, key=lambda p: p.visit.number)
