"""Infers the fields by which two runs' records are matched, when no key is given."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, cast

from ...runtime.identity import Identifier, identifiers, may_be_a_serial
from ...runtime.lexicon.identifiers import OWN_NAMES, POSITION_NAMES, TITLE_NAMES
from ...runtime.link_tokens import is_link, without_named_tokens, without_random_parts
from ...runtime.readers import word_overlap
from ...runtime.readers.ages import is_age
from .pairs import Flat

Key = tuple[str, ...]

_PAIRED = 6  # the fields that are tried two at a time
_MOSTLY = 0.5
_ALIKE = 0.6  # of the words of a title before and after an edit
_FEWEST_NUMBERED = 3
_ADDRESSES = (Identifier.LINK, Identifier.PICTURE)


@dataclass(frozen=True, slots=True)
class Hints:
    """What a monitor knows about its records, beyond the two runs.

    `changing` are fields whose change a condition waits for, and so no key if there is another. `awaits_records`
    says that one waits for records to come or go. `last_key` is the key of the comparison before.
    """

    changing: Collection[str] = ()
    awaits_records: bool = False
    last_key: Sequence[str] = ()


NO_HINTS = Hints()


def title_of(record: Flat) -> str:
    return next((record[name] for name in TITLE_NAMES if isinstance(record.get(name), str)), "")


class Keys:
    """Ranks the fields of two runs' records as keys."""

    def __init__(self, old: Sequence[Flat], new: Sequence[Flat], hints: Hints = NO_HINTS) -> None:
        self._old, self._new, self._hints = old, new, hints
        self._columns: dict[str, tuple[list[Any], list[Any]]] = {}
        self._renewed: dict[str, bool] = {}  # the links with unnamed tokens, and whether those stand last

    def inferred(self) -> Key:
        """The fields that match them best. With none, a record is known by all of its values."""
        fields = sorted(filter(self._may_be_the_key, self._kinds), key=lambda name: (self._kinds[name], name))
        singles, pairs = [(name,) for name in fields], list(combinations(fields[:_PAIRED], 2))
        steady = [key for key in singles if key[0] not in self._hints.changing]
        for keys, needed in ((steady, 1.0), (singles, 1.0), (pairs, 1.0), (singles, _MOSTLY)):
            for key in sorted((key for key in keys if self._is_distinct(key, needed)), key=self._cost):
                if not any(map(self._holds_ages, key)):
                    return self._better_number(key) or key
        return ()

    def value(self, record: Flat, name: str) -> Any:
        """What a record's field is matched by: a link counts without its tokens."""
        self._column(name)
        if name in self._renewed:
            return without_random_parts(record.get(name), even_last=self._renewed[name])
        return without_named_tokens(record.get(name))

    def are_one_record(self) -> bool:
        """Whether two lists of one record have the same one. They do, unless all that names the two differs."""
        [old], [new] = self._old, self._new
        names = list(filter(self._names_a_lone_record, self._kinds))
        if not names or any(self._shared((name,)) for name in names if name in OWN_NAMES or len(names) == 1):
            return True
        return not self._hints.awaits_records and word_overlap(title_of(old), title_of(new)) >= _ALIKE

    @cached_property
    def _kinds(self) -> dict[str, Identifier]:
        return identifiers([*self._old, *self._new])

    def _may_be_the_key(self, name: str) -> bool:
        if max(len(self._old), len(self._new)) == 1:
            return self._names_a_lone_record(name)
        kind = self._kinds.get(name)
        if kind in (Identifier.NAME, Identifier.DATE):
            return True
        return not (self._is_new_in_most(name) or (kind not in _ADDRESSES and self._has_moved(name)))

    def _names_a_lone_record(self, name: str) -> bool:
        """In a list of one, every value is distinct. So a field must also be named or spelled like an id."""
        is_an_id = name in OWN_NAMES or self._kinds.get(name) in (Identifier.ID, Identifier.CODE)
        return name not in self._hints.changing and (is_an_id or self._hints.awaits_records)

    def _cost(self, key: Key) -> tuple[int, bool, int]:
        return sum(self._kinds[name] for name in key), key[0] not in OWN_NAMES, -self._shared(key)

    def _better_number(self, key: Key) -> Key | None:
        """A number or code that finds as many records as a link or title does, and outlasts an edit to that."""
        if not self._new or any(self._kinds[name] == Identifier.ID for name in key):
            return None
        for name in self._new[0]:
            if name in POSITION_NAMES or name in self._hints.changing:
                continue
            values = [value for side in self._column(name) for value in side]
            is_serial = may_be_a_serial(name, values)
            if not (is_serial or all(map(_is_whole, values))):
                continue
            gain = self._shared((name,)) - self._shared(key)
            if gain < 0 or not (self._is_distinct((name,), 1.0) and self._may_be_the_key(name)):
                continue
            if is_serial and not self._may_be_positions(name, key):
                return (name,)
            if gain and self._joins_edited_titles(name):
                return (name,)
        return None

    def _may_be_positions(self, name: str, key: Key) -> bool:
        """Whether figures count from 1, and either a link can do instead or they have been no key before."""
        counts = min((str(value).strip("#.") for value in self._column(name)[1]), key=_by_size) in ("0", "1")
        was_no_key = bool(self._hints.last_key) and name not in self._hints.last_key
        return counts and (was_no_key or self._kinds[key[0]] == Identifier.LINK)

    def _joins_edited_titles(self, number: str) -> bool:
        """Whether the records that have one number in both runs all have the same title, or nearly."""
        if not self._titles or min(len(self._old), len(self._new)) < _FEWEST_NUMBERED:
            return False
        before, after = (dict(side) for side in self._values((number, self._titles[0])))
        both = ((str(before[each]), str(after[each])) for each in before.keys() & after.keys())
        return all(then == now or word_overlap(then, now) >= _ALIKE for then, now in both)

    @cached_property
    def _titles(self) -> list[str]:
        """The fields that say what a record is called: by their name, or else as texts that differ in each."""
        names = [name for name, kind in self._kinds.items() if kind == Identifier.NAME]
        own = [name for name in names if name in OWN_NAMES]
        return own or [name for name in names if self._is_distinct((name,), 1.0)]

    def _column(self, name: str) -> tuple[list[Any], list[Any]]:
        """A field's values in each run, as they are matched."""
        if name not in self._columns:
            old, new = ([row.get(name) for row in rows] for rows in (self._old, self._new))
            if any(map(is_link, new)):
                old, new = self._links(name, old, new)
            self._columns[name] = [_hashable(value) for value in old], [_hashable(value) for value in new]
        return self._columns[name]

    def _links(self, name: str, *sides: list[Any]) -> tuple[list[Any], list[Any]]:
        """Links without their tokens. If few are in both runs, also without other random parts, if that finds more."""
        old, new = ([_hashable(without_named_tokens(link)) for link in side] for side in sides)
        shared = len(set(old) & set(new))
        if shared >= _MOSTLY * min(len(old), len(new)):
            return old, new
        for even_last in (False, True):
            before, after = (
                [_hashable(without_random_parts(link, even_last=even_last)) for link in side]
                for side in sides
            )
            if len(set(after)) == len(set(new)) > 1 and len(set(before) & set(after)) > 2 * shared:
                self._renewed[name] = even_last
                return before, after
        return old, new

    def _values(self, key: Sequence[str]) -> list[list[tuple[Any, ...]]]:
        return [list(zip(*(self._column(name)[side] for name in key), strict=True)) for side in (0, 1)]

    def _is_distinct(self, key: Key, needed: float) -> bool:
        return all(len(set(values)) >= needed * len(values) for values in self._values(key))

    def _shared(self, key: Key) -> int:
        """How many records the key finds in both runs."""
        before, after = self._values(key)
        return len(set(before) & set(after))

    def _holds_ages(self, name: str) -> bool:
        values = [row.get(name) for row in [*self._old[:25], *self._new[:25]]]
        may_be_ages = self._kinds[name] == Identifier.NAME and name not in OWN_NAMES
        return may_be_ages and 2 * sum(map(is_age, values)) >= len(values)

    def _is_new_in_most(self, name: str) -> bool:
        """Whether the field differs in most records, although all else that could name those records agrees."""
        others = [other for other, kind in self._kinds.items() if other != name and kind not in _ADDRESSES]
        if not others:
            return False
        before, after = (
            dict(zip(known, values, strict=True))
            for known, values in zip(self._values(others), self._column(name), strict=True)
        )
        renewed = sum(before.get(known, value) != value for known, value in after.items())
        is_told_apart = len(before) > _MOSTLY * len(self._old)
        return is_told_apart and renewed > _MOSTLY * min(len(self._old), len(self._new))

    def _has_moved(self, number: str) -> bool:
        """Whether a number has passed from a record with one title to another, as a position does."""
        titles = [name for name in self._titles if name != number]
        if not titles:
            return False
        sides: list[dict[Any, Any]] = []
        for side in self._values((titles[0], number)):
            counts = Counter(title for title, _ in side)
            sides.append({title: value for title, value in side if counts[title] == 1})
        (before, after), (had, has) = sides, map(set, self._column(number))
        moved = [title for title in before.keys() & after.keys() if before[title] != after[title]]
        return any(after[title] in had or before[title] in has for title in moved)


def _by_size(figures: str) -> tuple[int, str]:
    return len(figures), figures


def _is_whole(value: Any) -> bool:
    return type(value) is int or (type(value) is str and value.strip("#.").isdecimal())


def _hashable(value: Any) -> Any:
    return repr(cast("object", value)) if type(value) is list else value
