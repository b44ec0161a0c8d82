"""A record before and after, and the change that the two make."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, cast

import orjson

from .passages import PassageChange, are_texts, passage_changes

Flat = Mapping[str, Any]
Noise = Literal["ages", "tokens", "spacing", "dropped"]


@dataclass(frozen=True, slots=True)
class Pair:
    """A record before and after. `key` is its identity, and `label` what a person would call it.

    `words` has what the page had and has in place of each null, and `noise` the fields whose difference does not
    count. `matched_by` are the fields of the key. `item` is the record's own data: the old, or else the new. A
    record that has gone has in `new_list` the list that lacks it, and `noise` if it has only dropped off a feed.
    """

    key: str
    label: str
    old: Flat | None
    new: Flat | None
    words: Mapping[str, tuple[str | None, str | None]] = field(default_factory=dict[str, Any])
    noise: Mapping[str, Noise] = field(default_factory=dict[str, Noise])
    matched_by: tuple[str, ...] = ()
    item: Any = None
    new_list: list[Any] | None = None

    def changed_fields(self) -> dict[str, tuple[Any, Any]]:
        """The old and new values that differ by more than noise. Other words in place of a null count too."""
        if self.old is None or self.new is None:
            return {}
        found = differing(self.old, self.new)
        for name, (then, now) in self.words.items():
            if then != now:
                found.setdefault(name, (None, None))
        return {name: values for name, values in found.items() if name not in self.noise}


@dataclass(frozen=True, slots=True)
class Change:
    """A record that was added, removed or changed.

    `record` is the new one, or the old one if it was removed. `fields` has each old and new value, and `words` what
    the page had and has in place of a null. `passages` has what changed in each field that is a text of several lines.
    """

    kind: Literal["added", "removed", "changed"]
    label: str
    record: dict[str, Any]
    fields: dict[str, tuple[Any, Any]] = field(default_factory=dict[str, tuple[Any, Any]])
    words: dict[str, tuple[str | None, str | None]] = field(default_factory=dict[str, Any])
    passages: dict[str, list[PassageChange]] = field(default_factory=dict[str, list[PassageChange]])


def changes(pairs: Iterable[Pair]) -> list[Change]:
    found: list[Change] = []
    for pair in pairs:
        if pair.old is None or pair.new is None:
            if not pair.noise and (record := dict(pair.new or pair.old or {})):
                kind = "added" if pair.old is None else "removed"
                found.append(Change(kind, pair.label, record, words=dict(pair.words)))
        elif fields := pair.changed_fields():
            texts = {name: passage_changes(*values) for name, values in fields.items() if are_texts(*values)}
            found.append(Change("changed", pair.label, dict(pair.new), fields, dict(pair.words), texts))
    return found


def key_of(pairs: Iterable[Pair]) -> tuple[str, ...]:
    """The key of the outermost list that has one."""
    return next((pair.matched_by for pair in pairs if pair.matched_by), ())


def differing(old: Flat, new: Flat) -> dict[str, tuple[Any, Any]]:
    """The old and new value of each field that differs by more than the order of a list."""
    if old == new:
        return {}
    both = ((name, old.get(name), new.get(name)) for name in {**old, **new})
    return {name: (then, now) for name, then, now in both if then != now and plain(then) != plain(now)}


def reshaped(pairs: Sequence[Pair]) -> set[str]:
    """The fields that only one of the runs has at all, or that were text and are numbers now, or the other way."""
    before, after = dict[str, set[bool]](), dict[str, set[bool]]()
    for pair in pairs:
        for kinds, record in ((before, pair.old), (after, pair.new)):
            for name, value in (record or {}).items():
                kinds.setdefault(name, set()).update([] if value is None else [isinstance(value, str)])
    retyped = {name for name, was in before.items() if was and after.get(name) and not was & after[name]}
    return (before.keys() ^ after.keys()) | retyped if before and after else set()


def fingerprint(value: Any) -> bytes:
    """The same for equal values. It is kept in place of the JSON, for which orjson sets aside kilobytes."""
    return hashlib.blake2b(orjson.dumps(value, option=orjson.OPT_SORT_KEYS), digest_size=15).digest()


def plain(value: Any) -> Any:
    """The same for two values that differ only in order, or as an empty list does from none."""
    if isinstance(value, list):
        return sorted(map(plain, cast("list[Any]", value)), key=repr) or None
    if isinstance(value, dict):
        inner = ((name, plain(item)) for name, item in sorted(cast("dict[str, Any]", value).items()))
        return {name: item for name, item in inner if item is not None}
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
