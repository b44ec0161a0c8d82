"""Pairs two runs' data, record by record. Order does not count, nor does a record that is listed twice."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product, zip_longest
from typing import Any, cast

import orjson

from ...runtime.document import items_of
from ...runtime.link_tokens import without_named_tokens, without_random_parts
from ...runtime.readers.ages import without_ages
from .keys import NO_HINTS, Hints, Key, Keys, title_of
from .noise import noise_between
from .pairs import Flat, Pair, differing, fingerprint, plain

# In a record of a monitor's own snapshots, the entry that has the page's words in place of each null.
WORDS = "$words"

# The key of a long list is inferred from so many of the records that differ, and of the others.
_SAMPLE = 500
_RIVALS = 20  # of one key, among which the most alike is looked for


@dataclass(frozen=True, slots=True)
class _Record:
    """A record's own data, its plain fields, the words for its nulls, its inner lists, and a hash to compare by."""

    item: Any
    flat: dict[str, Any]
    words: dict[str, str]
    lists: dict[str, list[Any]]  # of further records
    whole: bytes


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a record stands: its identity and label, and the new list with that list's key."""

    identity: str = ""
    label: str = ""
    new_list: list[Any] | None = None
    key: Key = ()


def paired(
    old: Any, new: Any, key: Sequence[str] = (), ignore: Collection[str] = (), hints: Hints = NO_HINTS
) -> list[Pair]:
    """The records that may differ, at any depth. A field of an inner object is named `outer.inner`."""
    pairing = _Pairing(key, ignore, hints)
    if isinstance(old, list) or isinstance(new, list):
        return list(pairing.of_lists(items_of(old), items_of(new), "", ""))
    before, after = (None if data is None else _record(data, ignore) for data in (old, new))
    flat = (after or before or _record({}, ())).flat
    return list(pairing.of_records(before, after, _Place(), title_of(flat)))


def flattened(record: Any) -> Flat:
    """A record's plain fields, named as in a pair."""
    return _record(record, ()).flat


def parts_of(record: Any, ignore: Collection[str]) -> tuple[Flat, dict[str, str], dict[str, list[Any]]]:
    """A record's plain fields, the words for its nulls, and its lists of further records."""
    found = _record(record, ignore)
    return found.flat, found.words, found.lists


def _record(data: Any, ignore: Collection[str]) -> _Record:
    flat: dict[str, Any] = {}
    words: dict[str, str] = {}
    lists: dict[str, list[Any]] = {}

    def take(fields: dict[str, Any], prefix: str) -> None:
        for own, value in fields.items():
            if (name := prefix + own) in ignore:
                continue
            if type(value) in (str, int, float):
                flat[name] = value
            elif own == WORDS and isinstance(value, dict):
                named = ((prefix + field, text) for field, text in cast("dict[str, str]", value).items())
                words.update((field, text) for field, text in named if field not in ignore)
            elif isinstance(value, dict):
                take(cast("dict[str, Any]", value), f"{name}.")
            elif isinstance(value, list) and all(isinstance(item, dict) for item in items_of(value)):
                lists[name] = value
            else:
                flat[name] = value

    take(cast("dict[str, Any]", data) if isinstance(data, dict) else {"value": data}, "")
    has_order = lists or list in map(type, flat.values())
    whole = fingerprint([plain(flat | lists) if has_order else flat, words])
    return _Record(data, flat, words, lists, whole)


@dataclass(frozen=True, slots=True)
class _Pairing:
    """Pairs records by the `given` key, or else by one that it infers for each list."""

    given: Sequence[str]
    ignore: Collection[str]
    hints: Hints

    def of_records(
        self, old: _Record | None, new: _Record | None, place: _Place, title: str = ""
    ) -> Iterator[Pair]:
        then, now = old.words if old else {}, new.words if new else {}
        yield Pair(
            place.identity, place.label or title, old and old.flat, new and new.flat,
            {name: (then.get(name), now.get(name)) for name in then | now},
            noise_between(old.flat, new.flat) if old and new else {}, place.key,
            old.item if old else new and new.item, place.new_list,
        )  # fmt: skip
        before, after = old.lists if old else {}, new.lists if new else {}
        for name in before | after:
            at = f"{place.identity}{name}/"
            yield from self.of_lists(before.get(name, []), after.get(name, []), at, place.label)

    def of_lists(self, old: list[Any], new: list[Any], at: str, outer: str) -> Iterator[Pair]:
        gone, come, samples = _differing_records(old, new, self.ignore)
        if not (gone or come):
            return
        matcher = _Matcher(samples, self.given, self.hints)
        for identity, (earlier, later) in matcher.groups(gone, come).items():
            for then, now in _matched(_each_once(earlier), _each_once(later)):
                label = label_of(cast("_Record", now or then).flat, matcher.key)
                place = _Place(f"{at}{identity}/", " / ".join(filter(None, [outer, label])), new, matcher.key)
                yield from self.of_records(then, now, place)


def _differing_records(
    old: list[Any], new: list[Any], ignore: Collection[str]
) -> tuple[list[_Record], list[_Record], list[list[dict[str, Any]]]]:
    """The records that only `old` has, those that only `new` has, and a sample of each list to infer a key from."""
    # Most records are the same to the byte, and are not looked into.
    was, now = ([*map(fingerprint, items)] for items in (old, new))
    stayed = set(was).intersection(now)
    before, after = (
        _by_content((item for mark, item in zip(*side, strict=True) if mark not in stayed), ignore)
        for side in ((was, old), (now, new))
    )
    if not (before or after):
        return [], [], []
    # With fields left out or lists in another order, a record may be one of those that stayed, listed again.
    unchanged = {mark: item for mark, item in zip(now, new, strict=True) if mark in stayed}
    same = _by_content(islice(unchanged.values(), _SAMPLE), ignore)
    samples = [
        [record.flat for record in (same | dict(islice(side.items(), _SAMPLE))).values()]
        for side in (before, after)
    ]
    return _records_not_in(before, after | same), _records_not_in(after, before | same), samples


def _by_content(items: Iterable[Any], ignore: Collection[str]) -> dict[bytes, _Record]:
    records = (_record(item, ignore) for item in items)
    return {record.whole: record for record in records}


def _records_not_in(records: dict[bytes, _Record], others: dict[bytes, _Record]) -> list[_Record]:
    return [record for whole, record in records.items() if whole not in others]


class _Matcher:
    """Tells which records of two lists are the same one."""

    def __init__(self, samples: list[list[dict[str, Any]]], given: Sequence[str], hints: Hints) -> None:
        self._keys = Keys(samples[0], samples[1], hints)
        fits = given and any(all(name in flat for name in given) for side in samples for flat in side)
        self.key = tuple(given) if fits else self._keys.inferred()
        self._is_one_record = not fits and list(map(len, samples)) == [1, 1] and self._keys.are_one_record()
        # A record that lacks the key is known by what tells those records apart.
        old, new = (
            [flat for flat in side if all(flat.get(name) is None for name in self.key)] for side in samples
        )
        self._spare_key = Keys(old, new, hints).inferred() if self.key else ()

    def groups(
        self, gone: list[_Record], come: list[_Record]
    ) -> dict[str, tuple[list[_Record], list[_Record]]]:
        """The old and the new records of each identity."""
        if self._is_one_record:
            return {self._by_key((come or gone)[0]) or "": (gone, come)}
        groups: dict[str, tuple[list[_Record], list[_Record]]] = {}
        for side, records in ((1, come), (0, gone)):
            for record in records:
                groups.setdefault(self._by_key(record) or _by_values(record), ([], []))[side].append(record)
        return groups

    def _by_key(self, record: _Record) -> str | None:
        for names in (self.key, self._spare_key):
            values = [self._keys.value(record.flat, name) for name in names]
            if any(value is not None for value in values):
                return orjson.dumps(values).decode()
        return None


def _by_values(record: _Record) -> str:
    steady = {name: without_ages(without_random_parts(value)) for name, value in record.flat.items()}
    return orjson.dumps(plain(steady)).decode()


def _each_once(records: list[_Record]) -> list[_Record]:
    """A record that is listed on two pages is one, though each page gave its links another token."""
    if len(records) < 2:
        return records
    by_content: dict[bytes, _Record] = {}
    for record in records:
        steady = {name: without_named_tokens(value) for name, value in record.flat.items()}
        by_content.setdefault(fingerprint(plain(steady | record.lists)), record)
    return list(by_content.values())


def _matched(old: list[_Record], new: list[_Record]) -> Iterable[tuple[_Record | None, _Record | None]]:
    """Of records with one key, the most alike pair up first, and the rest in their order."""
    if not 1 < len(old) * len(new) <= _RIVALS**2:
        return zip_longest(old, new)

    def distance(both: tuple[int, int]) -> int:
        then, now = old[both[0]].flat, new[both[1]].flat
        return len(differing(then, now)) - len(noise_between(then, now))

    left, right = dict(enumerate(old)), dict(enumerate(new))
    ranked = sorted(product(left, right), key=distance)
    found = [(left.pop(a), right.pop(b)) for a, b in ranked if a in left and b in right]
    return [*found, *zip_longest(left.values(), right.values())]


def label_of(flat: Flat, key: tuple[str, ...]) -> str:
    """What a person would call a record of a list."""
    if (title := title_of(flat)) and not any(flat.get(name) == title for name in key):
        return title
    return ", ".join(str(flat[name]) for name in key or list(flat)[:1] if flat.get(name) is not None)
