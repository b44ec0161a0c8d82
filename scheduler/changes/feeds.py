"""Tells the oldest items that drop off a feed from records that were removed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, cast

from ...runtime.document import name_words
from ...runtime.lexicon.field_names import SYNONYMS
from ...runtime.readers import is_price
from .diff import flattened
from .pairs import Flat, Pair

FEED = "the feed"  # in place of a field's name

_PRICE_NAMES = next(names for names in SYNONYMS if "price" in names)
_SAMPLE = 20


def ignoring_dropped(pairs: Sequence[Pair], old: Any, new: Any, *, is_feed: bool) -> list[Pair]:
    """The pairs, with the records marked as noise that have only dropped off the end of a feed.

    `is_feed` says that the site calls it one. Another list counts as a feed if new records have pushed the old ones
    out. One with prices never does.
    """
    if not (isinstance(old, list) and isinstance(new, list) and new):
        return list(pairs)
    before, after = cast("list[Any]", old), cast("list[Any]", new)
    gone, come = (
        _places(before, [p for p in pairs if p.new is None]),
        _places(after, [p for p in pairs if p.old is None]),
    )
    if not gone or any(_has_a_price(flattened(record)) for record in before[:_SAMPLE]):
        return list(pairs)
    dropped = {id(before[place]) for place in _oldest(before, after, gone, come, is_feed=is_feed)}
    return [
        replace(p, noise={FEED: "dropped"}) if p.new is None and id(p.item) in dropped else p for p in pairs
    ]


def _places(records: list[Any], pairs: Sequence[Pair]) -> set[int]:
    items = {id(pair.item) for pair in pairs}
    return {place for place, record in enumerate(records) if id(record) in items}


def _oldest(old: list[Any], new: list[Any], gone: set[int], come: set[int], *, is_feed: bool) -> set[int]:
    """Those of the places that have gone which were last in the list, or older than all that it has now."""
    kept = [place for place in range(len(old)) if place not in gone]
    last = {place for place in gone if place > kept[-1]} if kept else gone
    then, now = _dates(old, new)
    if is_feed and not then:
        return last
    if then:
        is_in_order = then in (sorted(then), sorted(then, reverse=True))
        are_newer = all(now[place] >= max(then) for place in come)
        if not (is_feed or (is_in_order and are_newer and len(new) >= len(old))):
            return set()
        earliest = min(now)
        if then[0] < then[-1] and is_in_order:  # The newest stand last.
            return {place for place in gone if not kept or place < kept[0]}
        return last if is_in_order else last | {place for place in gone if then[place] < earliest}
    has_slid = kept and come == set(range(len(come))) and len(new) == len(old)
    return last if has_slid else set()


def _dates(old: list[Any], new: list[Any]) -> tuple[list[datetime], list[datetime]]:
    """Each record's date in both lists, by the first field that is a date in all of them. Empty if none is."""
    records = [flattened(record) for record in (*old, *new)]
    for name in (name for name, value in records[0].items() if _moment(value)):
        dates = [date for record in records if (date := _moment(record.get(name)))]
        if len(dates) == len(records):
            return dates[: len(old)], dates[len(old) :]
    return [], []


def _moment(value: Any) -> datetime | None:
    """A date as a skill or an Atom feed gives it, or as RSS does."""
    if not isinstance(value, str) or value.isdecimal() or len(value) > 40:
        return None
    try:
        moment = datetime.fromisoformat(value) if value[4:5] == "-" else parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _has_a_price(record: Flat) -> bool:
    return any(
        any(word in _PRICE_NAMES for word in name_words(name)) or (isinstance(value, str) and is_price(value))
        for name, value in record.items()
    )
