"""Follows each record through a monitor's data, from the newest back. Only the rows that differ are looked into."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from ...runtime.document import items_of
from ..changes import Flat, Keys, flattened, label_of, parts_of, title_of
from .row_changes import RowChanges

SAMPLE = 500  # records from which a list's key is inferred
_RECORD_WORK = 15  # Looking into a record takes as long as reading so many.


@dataclass(frozen=True, slots=True)
class State:
    """A record's plain fields, and the page's words in place of its nulls."""

    label: str
    fields: Flat
    words: Mapping[str, str]


@dataclass(slots=True, eq=False)
class Track:
    """One record. `states` has it by the step back at which it differed, and None where it was not there."""

    key: Sequence[str]
    last_seen: State
    states: dict[int, State | None] = field(default_factory=lambda: {0: None})

    def history(self, steps: int) -> list[tuple[int, State | None]]:
        """Each state since it was first seen, oldest first, with the step at which that began."""
        beginnings = [step - 1 for step in [*self.states, steps][1:]]
        found = list(zip(beginnings, self.states.values(), strict=True))[::-1]
        return found if found[0][1] else found[1:]


class Tracker:
    """Makes a track for each record of the rows that are `wanted` as they were last seen, and for those inside them.

    `samples` are those of the last two sets of data, older first.
    """

    def __init__(
        self, samples: Sequence[Any], key: Sequence[str], ignore: Sequence[str], wanted: Callable[[Any], bool]
    ) -> None:
        self.tracks: list[Track] = []
        self.lengths: list[int | None] = []  # of each step's list
        self._rows, self._followed = RowChanges(), 0
        self._given, self._ignore, self._wanted = key, ignore, wanted
        self._is_a_list = isinstance(samples[-1], list)
        old, new = (items_of(data) for data in (samples[0], samples[-1]))
        self._is_lone = max(len(old), len(new)) == 1
        self._keys = {"": self._key_of(old, new)}  # by the path of a list
        self._verdicts: dict[str, bool] = {}
        self._present: dict[bytes, list[tuple[str, Track]]] = {}  # each row's records, with their identities
        self._vacant: dict[str, list[Track]] = {}

    @property
    def steps(self) -> int:
        return len(self.lengths)

    @property
    def work(self) -> int:
        """What has been done, in records read."""
        return self._rows.work + self._followed * _RECORD_WORK

    def step_back(self, text: bytes) -> None:
        """Take the JSON of the data that came before all that was given so far."""
        gone, come = self._rows.take(text)
        for spelling in reversed(gone):
            for identity, track in reversed(self._present.pop(spelling, [])):
                track.states[self.steps] = None
                self._vacant.setdefault(identity, []).append(track)
        for spelling, row in come.items():
            if self._is_wanted(row):
                self._present[spelling] = list(self._follow(row, "", "", ""))
        self.lengths.append(self._rows.length if text.startswith(b"[") else None)

    def _is_wanted(self, row: Any) -> bool:
        key, own = self._keys[""][1], cast("Flat", row) if isinstance(row, dict) else dict[str, Any]()
        if not (self._is_a_list and key and key[0] in own):
            return self._is_lone or self._wanted(row)
        if (identity := repr([own.get(name) for name in key])) not in self._verdicts:
            self._verdicts[identity] = self._wanted(row)
        return self._verdicts[identity]

    def _follow(self, row: Any, path: str, outer: str, outer_label: str) -> Iterator[tuple[str, Track]]:
        """Note the state of this record and of those inside it. Gives the track of each."""
        fields, words, lists = parts_of(row, self._ignore)
        keys, key = self._keys[path]
        if path or self._is_a_list:
            label, values = label_of(fields, key), [keys.value(fields, name) for name in key]
            if all(value is None for value in values):
                values = [title_of(fields) if self._is_lone and not path else label]
        else:
            label, values, key = title_of(fields), [], ()
        identity = f"{outer}{path}{values!r}"
        state = State(" / ".join(filter(None, [outer_label, label])), fields, words)
        if not self._vacant.get(identity):
            self.tracks.append(Track(key, state))
            self._vacant[identity] = [self.tracks[-1]]
        track = self._vacant[identity].pop()
        track.states[self.steps] = state
        self._followed += 1
        yield identity, track
        within = state.label if path or self._is_a_list else ""  # as a diff names them
        for name, inner in lists.items():
            if inner and f"{path}/{name}" not in self._keys:
                self._keys[f"{path}/{name}"] = self._key_of([], inner[:SAMPLE])
            for each in inner:
                yield from self._follow(each, f"{path}/{name}", identity, within)

    def _key_of(self, old: list[Any], new: list[Any]) -> tuple[Keys, tuple[str, ...]]:
        before, after = (list(map(flattened, rows)) for rows in (old, new))
        keys = Keys(before, after)
        fits = self._given and any(all(name in flat for name in self._given) for flat in before + after)
        return keys, tuple(self._given) if fits else keys.inferred()


def sample_of(data: Any) -> Any:
    """The start of a list, or any other data whole."""
    return cast("list[Any]", data)[:SAMPLE] if isinstance(data, list) else data
