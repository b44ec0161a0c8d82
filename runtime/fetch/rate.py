"""Rate limits, written as "5/s", "30/m" or "100/h"."""

import re
from collections.abc import Iterable

from .. import limits
from ..lexicon.time_units import HOUR, units
from ..outcome import Usage

_SECONDS = units(HOUR)
_RATE = rf"(\d{{1,6}}(?:\.\d{{1,6}})?)(?:\s*/\s*({'|'.join(_SECONDS)}))?"


def parse_rate(given: str | float) -> str:
    """The rate in its usual spelling. A bare number counts per second. Raises `Usage`."""
    found = re.fullmatch(_RATE, str(given).strip().lower(), re.ASCII)
    if found is None or float(found[1]) == 0:
        raise Usage(f"{given!r:.40} is not a rate. Write the requests and the time, as 5/s, 30/m or 100/h.")
    rate = f"{found[1]}/{(found[2] or 's')[0]}"
    if interval_of(rate) > limits.CRAWL_DELAY_SECONDS:
        slowest = f"{HOUR // limits.CRAWL_DELAY_SECONDS}/h"
        raise Usage(f"The rate {rate} is below the lowest, {slowest}. To ask less, run the skill less often.")
    return rate


def interval_of(rate: str) -> float:
    """The seconds from one request to the next, for a rate that `parse_rate` gave."""
    count, _, unit = rate.partition("/")
    return _SECONDS[unit] / float(count)


def lowest_rate(rates: Iterable[str | None]) -> str | None:
    return max(filter(None, rates), key=interval_of, default=None)
