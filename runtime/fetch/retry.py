"""When a request is tried again, and after how long."""

import re
import time
from collections.abc import Mapping

from .. import limits
from ..lexicon.time_units import HOUR, units
from .fetcher import Response

TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)

_SECONDS_IN = {"ms": 0.001, **units(HOUR)}
_AMOUNT = rf"(\d+(?:\.\d+)?) ?({'|'.join(_SECONDS_IN)})(?![a-z])"
# "Please try again in 1m30s", "retry after 20 seconds", and the `retryDelay` of Google's RetryInfo.
_WAIT = rf"(?:(?:try again|retry) (?:in|after) |retrydelay\W+)((?:{_AMOUNT} ?)+)"


def wait_before_retry(attempt: int, response: Response | None) -> float | None:
    """Seconds to wait, or None to give up. `response` is None when the connection dropped."""
    if attempt >= limits.RETRIES or (response and response.status not in TRANSIENT_STATUSES):
        return None
    wait = max(0.25 * 3**attempt, retry_after(response.headers) if response else 0)
    return wait if wait <= limits.RETRY_AFTER_SECONDS else None


def asked_wait(headers: Mapping[str, str], message: str) -> float | None:
    """The longest wait in seconds that an API's error asks for, in its headers or its text. None if it names none."""
    waits: list[float] = []
    if "retry-after" in headers:
        waits.append(max(retry_after(headers), 0))
    if re.fullmatch(r"\d+(?:\.\d+)?", milliseconds := headers.get("retry-after-ms", "")):
        waits.append(float(milliseconds) / 1_000)
    for said in re.finditer(_WAIT, message.lower()):
        waits.append(sum(float(number) * _SECONDS_IN[unit] for number, unit in re.findall(_AMOUNT, said[1])))
    return max(waits, default=None)


def retry_after(headers: Mapping[str, str]) -> float:
    """The wait that a Retry-After header asks for, in seconds or as a date."""
    asked = headers.get("retry-after", "0")
    if asked.isdecimal():
        return float(asked)
    from email.utils import mktime_tz, parsedate_tz

    try:
        return mktime_tz(date) - time.time() if (date := parsedate_tz(asked)) else 0
    except (ValueError, OverflowError):
        return 0
