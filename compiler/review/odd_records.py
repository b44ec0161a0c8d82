"""Choosing the records that a reviewer should see: those that are least like the rest."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...runtime.extract import Doubt, Row
from ...runtime.readers import shape_of
from ..induction.records import markup_of


def oddest(rows: Sequence[Row], scopes: Sequence[Any], most: int) -> list[int]:
    """The places of a few rows, each odd in its own way: by its values' shapes, or else by its markup."""
    shapes = [tuple(map(_shape, row.values())) for row in rows]
    markups = [markup_of(scope) for scope in scopes]
    chosen: dict[int, None] = {}
    # Markup differs in many small ways, so it counts only where few records share it.
    for kinds, shared, taken in ((shapes, len(rows), most), (markups, len(rows) // 4, most - 1)):
        counts = Counter[object](kinds)
        firsts = {kind: place for place, kind in reversed(list(enumerate(kinds)))}
        rare = [place for kind, place in firsts.items() if place and counts[kind] <= shared]
        chosen |= dict.fromkeys(sorted(rare, key=lambda place: (counts[kinds[place]], place))[:taken])
    lacking = [place for place in chosen if {"unclear", "none"} & set(shapes[place])]
    return list(dict.fromkeys([*lacking, *chosen]))[:most]


def _shape(value: Any) -> str:
    if isinstance(value, Doubt):
        return "unclear"
    if value in (None, []):
        return "none"
    if isinstance(value, str):
        return shape_of(value)
    return str(value) if isinstance(value, bool) or value == 0 else "other"
