"""Turns several locators' readings of one field into one value, or into a doubt."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .shape import shape_of


@dataclass(frozen=True, slots=True)
class Doubt:
    """Stands in for a value that cannot be trusted. `why` completes "FIELD ..."."""

    why: str


def gist(value: Any) -> object:
    """What two spellings of one value have in common."""
    if isinstance(value, tuple):
        return tuple(map(gist, value))  # pyright: ignore[reportUnknownArgumentType]
    if not isinstance(value, str) or shape_of(value) != "words":
        return value
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", value).casefold())) or value


def _is_exact(value: object) -> bool:
    """Whether any dissent is too much. Markup for search engines often lags behind a price or a stock."""
    return not isinstance(value, str | tuple) or (isinstance(value, str) and shape_of(value) == "amount")


def agreed(readings: Sequence[list[Any]], struck_out: Callable[[], list[Any]]) -> Any:
    """The field's value, None if no locator found any, or a `Doubt`.

    `readings` has each locator's values, best locator first.
    """
    found = [value for reading in readings for value in reading]
    if not found:
        return None
    values = [value for value in found if not isinstance(value, Doubt)]
    exact = any(map(_is_exact, values))
    if len(values) < len(found):
        leader = next(reading for reading in readings if reading)
        if exact or all(isinstance(value, Doubt) for value in leader):
            return next(value for value in found if isinstance(value, Doubt))
    if exact and (old := struck_out()):
        # Markup that still gives the struck-out price has fallen behind what the page shows.
        if not (
            current := [[value for value in reading if value not in old] for reading in readings]
        ) or not any(current):
            return Doubt(f"is {values[0]!r}, which the page strikes out")
        readings = current
    opinions = [
        {gist(value): value for value in reversed(reading) if not isinstance(value, Doubt)}
        for reading in readings
    ]
    opinions = [opinion for opinion in opinions if opinion]
    clear = [next(iter(opinion)) for opinion in opinions if len(opinion) == 1]
    if not clear:
        return Doubt(f"has several values ({_listed(values)})")
    support = {key: sum(key in opinion for opinion in opinions) for key in clear}
    best = max(clear, key=support.__getitem__)
    if support[best] < len(opinions) and (exact or 2 * support[best] <= len(opinions)):
        return Doubt(f"reads differently in different places ({_listed(values)})")
    return next(opinion[best] for opinion in opinions if best in opinion)


def _listed(values: list[Any]) -> str:
    return ", ".join(f"{value!r:.60}" for value in list(dict.fromkeys(values))[:3])
