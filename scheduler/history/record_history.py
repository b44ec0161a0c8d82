"""What has happened to one record, run by run."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from ..changes import Change, Pair, changes, noise_between
from ..store import Store
from ..times import moment
from .series import may_be_called
from .timeline import Timeline, timeline
from .tracks import State, Track


@dataclass(frozen=True, slots=True)
class RecordEvent:
    """A record's change in one run. If it `is_first`, the history that was read begins with the record like this."""

    run: int
    time: datetime
    change: Change
    is_first: bool


@dataclass(frozen=True, slots=True)
class RecordHistory:
    """Newest first. If there is more than one answer reads, ask again with `earlier` as `until`.

    `label` is what the record was last called.
    """

    label: str
    events: list[RecordEvent]
    earlier: int | None


def record_history(store: Store, name: str, label: str, *, until: int | None = None) -> RecordHistory:
    """Of the record that a diff calls `label`, or of all that share it. With none, of one that was once called so."""
    found = timeline(store, name, 0, until, partial(may_be_called, label=label))
    if found and not any(track.last_seen.label == label for track in found.tracks):
        found = timeline(store, name, 0, until, lambda _: True)
        label = _last_label(found, label) if found else label
    if found is None:
        return RecordHistory(label, [], None)
    tracks = (track for track in found.tracks if track.last_seen.label == label)
    events = [event for track in tracks for event in _events(track, found)]
    return RecordHistory(label, sorted(events, key=lambda event: -event.run), found.earlier)


def _last_label(found: Timeline, former: str) -> str:
    for track in found.tracks:
        if any(state and state.label == former for state in track.states.values()):
            return track.last_seen.label
    return former


def _events(track: Track, found: Timeline) -> Iterator[RecordEvent]:
    before = None
    for step, state in track.history(len(found.steps)):
        visit = found.steps[step]
        for change in changes([_pair(track.last_seen.label, before, state)]):
            yield RecordEvent(visit.number, moment(visit.started), change, visit == found.steps[-1])
        before = state


def _pair(label: str, old: State | None, new: State | None) -> Pair:
    then, now = (state.words if state else dict[str, str]() for state in (old, new))
    words = {name: (then.get(name), now.get(name)) for name in {*then, *now}}
    noise = noise_between(old.fields, new.fields) if old and new else {}
    return Pair("", label, old and old.fields, new and new.fields, words, noise)
