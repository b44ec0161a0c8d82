"""Lengths of time as people write them, such as 15m, and stored times as datetimes."""

import functools
import re
from datetime import UTC, datetime
from typing import Any

from ..runtime import Usage
from ..runtime.lexicon.time_units import DAY, HOUR, MINUTE, YEAR, units

_UNITS = units()
_PART = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?) ?([A-Za-z]+) ?")
_LONGEST = 100 * YEAR


@functools.lru_cache(256)
def seconds_in(duration: str, option: str = "duration") -> float:
    parts = _PART.findall(text := duration.strip())
    if not parts or _PART.sub("", text) or any(unit.lower() not in _UNITS for _, unit in parts):
        raise Usage(f"{option} takes a time such as 30s, 15m, 1h30m or 7d, not {duration!r:.60}.")
    if any(unit == "M" for _, unit in parts):
        raise Usage(f"In {option} {duration}, M could be minutes or months. Write m, or a number of days.")
    if not 1 <= (seconds := sum(float(n) * _UNITS[unit.lower()] for n, unit in parts)) <= _LONGEST:
        raise Usage(f"{option} must be between 1s and 100y, not {duration}.")
    return seconds


def format_duration(seconds: float) -> str:
    """A length of time, roughly."""
    for unit, size in (("d", DAY), ("h", HOUR), ("m", MINUTE)):
        if seconds >= 2 * size:
            return f"{round(seconds / size)}{unit}"
    return f"{round(seconds)}s"


def moment(stamp: float | None) -> Any:
    return None if stamp is None else datetime.fromtimestamp(round(stamp, 3), UTC)
