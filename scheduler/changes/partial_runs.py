"""Fills a partial run's data with the earlier records that it could not see, which therefore have not gone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from ...runtime.document import fold
from ...runtime.identity import identifiers
from ...runtime.lexicon.identifiers import OWN_NAMES
from ...runtime.link_tokens import without_random_parts
from .diff import WORDS, flattened
from .noise import noise_between
from .pairs import Flat, Pair, differing


@dataclass(slots=True)
class Held:
    """Which missing records a run has withheld, as far as can be told.

    `known` has the key of each, by the withheld record's place. `nameless` counts the withheld records that could be
    any, and `doubted` has the keys of the missing records that may be among those.
    """

    known: dict[int, str] = field(default_factory=dict[int, str])
    nameless: int = 0
    doubted: list[str] = field(default_factory=list[str])

    @property
    def keys(self) -> set[str]:
        return {*self.known.values(), *self.doubted}


def held_among(missing: Sequence[Pair], withheld: Sequence[Flat], before: Held) -> Held:
    """A nameless record that was there in the run `before` is none of those that have gone missing since."""
    held, left = Held(), {pair.key: pair for pair in missing}
    for place, record in enumerate(withheld):
        certain = {name: value for name, value in flattened(record["record"]).items() if value is not None}
        if pair := next(
            (pair for pair in left.values() if _is_the_same(pair, certain, record["shows"])), None
        ):
            held.known[place] = left.pop(pair.key).key
        elif not _has_a_key(certain, missing):
            held.nameless += 1
    if held.nameless:
        held.doubted = [key for key in left if held.nameless > before.nameless or key in before.keys]
    return held


def put_back(missing: Sequence[Pair]) -> None:
    """Append each of these records to the new list that lacks it."""
    for pair in missing:
        if pair.new_list is not None:
            pair.new_list.append(pair.item)


def with_unreached_parts(old: Any, new: Any) -> Any:
    """The new data without its gaps. A site that was down leaves None, or no field at all."""
    if isinstance(new, list):
        return [item for item in cast("list[Any]", new) if item is not None]
    if new is None:
        return old
    if type(old) is not type(new) or type(new) is not dict:
        return new
    before, filled = cast("dict[str, Any]", old), dict(cast("dict[str, Any]", new))
    words = dict(filled.get(WORDS, {}))
    for name, value in before.items():
        if name == WORDS or name in words:
            continue
        if filled.get(name) is None and name in before.get(WORDS, {}):
            words[name] = before[WORDS][name]
        filled[name] = with_unreached_parts(value, filled.get(name))
    return filled | {WORDS: words} if words else filled


def _is_the_same(pair: Pair, certain: Flat, shows: str) -> bool:
    """Whether a missing record is a withheld one: by its key, else by what else names it, else by what it shows."""
    old = pair.old or {}
    other = differing(old, certain).keys() - noise_between(old, certain).keys()
    names = [name for name in identifiers([certain]) if name in old]
    names = [name for name in names if name in OWN_NAMES] or names
    if pair.matched_by and all(name in certain for name in pair.matched_by):
        if other.isdisjoint(pair.matched_by):
            return True
        names = [*pair.matched_by, *names]  # Its link may have a token with no name.
    if not names:
        return bool(pair.label) and fold(pair.label.rpartition(" / ")[2]) in fold(shows)
    return all(
        without_random_parts(old.get(name)) == without_random_parts(certain[name])
        for name in other.intersection(names)
    )


def _has_a_key(certain: Flat, missing: Sequence[Pair]) -> bool:
    """Whether a withheld record has what these are matched by, and so is surely none of them."""
    if not missing:
        return bool(identifiers([certain]))
    return all(pair.matched_by and all(name in certain for name in pair.matched_by) for pair in missing)
