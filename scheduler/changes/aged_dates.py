"""Dates that were worked out from an age such as "2 weeks ago", and so move while the page says the same."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

from ...runtime.readers.ages import has_wobbled
from .pairs import Noise, Pair


def ignoring_wobble(pairs: Sequence[Pair], fields: Collection[str], today: date) -> list[Pair]:
    """The pairs, with a move in these fields taken for noise if their age is too rough to show it."""
    if not fields:
        return list(pairs)
    found: list[Pair] = []
    for pair in pairs:
        wobbled: dict[str, Noise] = {
            name: "ages"
            for name, (then, now) in pair.changed_fields().items()
            if name.rpartition(".")[2] in fields and has_wobbled(then, now, today)
        }
        found.append(replace(pair, noise={**pair.noise, **wobbled}))
    return found
