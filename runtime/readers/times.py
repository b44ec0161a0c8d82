"""The time of day beside a date, and its time zone."""

import datetime
import re

from ..lexicon.dates import AFTERNOON, MORNING, ZONES
from .reader import Unreadable

_CLOCK = r"(?<![\d+])(\d\d?):(\d\d)(?::(\d\d))?"
_AFTER_A_CLOCK = r"(?:[.,]\d+)?(?i:\s?[ap]\.?\s?m\b\.?| Uhr)?\s?\(?"
_OFFSET = r"(?:(?:GMT|UTC) ?|(?=.\d\d))([-+−])(0?\d|1[0-4])(?::?(00|30|45))?(?![\w:])"
_ZONE_NAME = r"(Z|[A-Z][a-z]+/[A-Z]\w+|(?:[A-Z][a-z]+ )+Time|(?![AP]M)[A-Z]{2,4}(?:[-+][\d:]+)?)(?![\w:])"
_SPAN = r"(?<![T\d])\d\d?:\d\d[-−]\d\d:\d\d"  # as in 09:00-11:00


def time_of_day(text: str) -> datetime.time:
    """The first time of day in the text."""
    clock = re.search(_CLOCK, text)
    if not clock or int(clock[1]) > 23 or max(int(clock[2]), int(clock[3] or 0)) > 59:
        raise Unreadable("holds no time of day")
    hour = int(clock[1])
    half = re.search(rf"(?i)(?<=\d)\s?([ap])\.?\s?m\b|({AFTERNOON.pattern})|{MORNING.pattern}", text)
    if half and hour <= 12:
        is_afternoon = half[1] in ("p", "P") or half[2]
        hour = hour % 12 + (12 if is_afternoon else 0)
    return datetime.time(hour, int(clock[2]), int(clock[3] or 0))


def zone_in(text: str) -> str | None:
    """The zone after the text's first time of day: an offset such as "+01:00", or a name that gives none."""
    clock = re.search(_CLOCK, text)
    if not clock or re.compile(_SPAN).match(text, clock.start()):
        return None
    if offset := re.match(_AFTER_A_CLOCK + _OFFSET, text[clock.end() :]):
        size = f"{int(offset[2]):02}:{offset[3] or '00'}"
        return ("+" if offset[1] == "+" or size == "00:00" else "-") + size
    if named := re.match(_AFTER_A_CLOCK + _ZONE_NAME, text[clock.end() :]):
        return f"{ZONES[named[1]]:+03}:00" if named[1] in ZONES else named[1]
    return None


def moment_of(timestamp: str) -> datetime.datetime:
    """The time of a timestamp in seconds or milliseconds, in UTC."""
    if not (stamp := re.fullmatch(r"[^\d-]*(\d{9,10})(?:\d{3}|\.\d+)?\D*", timestamp)):
        raise Unreadable("is not a timestamp")
    return datetime.datetime.fromtimestamp(int(stamp[1]), datetime.UTC)


def spelled(local: datetime.datetime, stated: str | None, zone: str | None, with_offset: bool) -> str:
    """A time that the page gives in the zone `stated`, in ISO 8601, as `Date` describes."""
    if not with_offset and (zone is None or stated in (None, zone)):
        return local.isoformat()
    if stated is None or stated[0] not in "+-":
        raise Unreadable(
            f"is in the time zone {stated!r}, which is not known" if stated else "names no time zone"
        )
    moment = datetime.datetime.fromisoformat(local.isoformat() + stated)
    # A time with no offset is a clock's, and clocks are put forward. So only UTC is converted to unasked.
    if zone is None or not (with_offset or zone == "+00:00"):
        return moment.isoformat()
    try:
        converted = moment.astimezone(datetime.time.fromisoformat(f"00:00{zone}").tzinfo)
    except OverflowError:
        raise Unreadable("is out of range") from None
    return converted.isoformat()[:19] + (zone if with_offset else "")
