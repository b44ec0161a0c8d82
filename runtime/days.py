"""A parameter that is a day, such as today or seven days ago, and is worked out on each run."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Self

from .lexicon.dates import ENGLISH_MONTHS
from .outcome import Usage

ISO = "YYYY-MM-DD"
HOW_TO_SAY_A_DAY = "today, yesterday, tomorrow, '7 days ago', 'in 2 weeks' or 'start of the month'"

_NEAR = {"today": 0, "yesterday": -1, "tomorrow": 1}
_COUNT = r"(\d{1,4}) (day|week|month|year)s?"
_PARTS = {"YYYY": "%Y", "MMM": "%b", "MM": "%m", "DD": "%d", "M": "%m", "D": "%d"}
_PART = "|".join(_PARTS)


class Day(str):
    """The words for a day, as a parameter's default. The script gets the date, in the site's `spelling`.

    A spelling has YYYY for the year, MM, M or MMM for the month, and DD or D for the day.
    """

    spelling: str

    def __new__(cls, words: str, spelling: str = ISO) -> Self:
        day = super().__new__(cls, words)
        day.spelling = spelling
        return day

    def on(self, today: date) -> str:
        """The day as the site spells it. Raises `Usage` if the words are neither a day's nor a date."""
        if day := day_meant(self, today) or _date_in(self, ISO) or _date_in(self, self.spelling):
            return spelled(day, self.spelling)
        raise Usage(f"{str(self)!r:.60} is no day. Give a date such as {today}, or {HOW_TO_SAY_A_DAY}.")


def dated(arguments: Mapping[str, object], today: date) -> dict[str, object]:
    """The arguments, with each day among them as its date."""
    return {name: value.on(today) if isinstance(value, Day) else value for name, value in arguments.items()}


def day_meant(words: str, today: date) -> date | None:
    """The day that words such as "7 days ago" stand for, or None if they are no such words."""
    words = " ".join(words.casefold().split())
    if words in _NEAR:
        return today + timedelta(_NEAR[words])
    if start := re.fullmatch(r"start of (?:the |this )?(week|month|year)", words):
        firsts = {"week": today - timedelta(today.weekday()), "month": today.replace(day=1)}
        return firsts.get(start[1], today.replace(month=1, day=1))
    with suppress(OverflowError, ValueError):
        if past := re.fullmatch(f"{_COUNT} ago", words):
            return _moved(today, -int(past[1]), past[2])
        if future := re.fullmatch(f"in {_COUNT}", words):
            return _moved(today, int(future[1]), future[2])
    return None


def _moved(day: date, count: int, unit: str) -> date:
    """A month before 31 March is the last of February."""
    if unit in ("day", "week"):
        return day + timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(12 * day.year + day.month - 1 + count * (12 if unit == "year" else 1), 12)
    last = date(year + (month + 1) // 12, (month + 1) % 12 + 1, 1) - timedelta(1)
    return last.replace(day=min(day.day, last.day))


def spelled(day: date, spelling: str) -> str:
    parts = {
        "YYYY": f"{day.year:04}", "MMM": ENGLISH_MONTHS[day.month - 1][:3].title(), "MM": f"{day.month:02}",
        "DD": f"{day.day:02}", "M": str(day.month), "D": str(day.day),
    }  # fmt: skip
    return re.sub(_PART, lambda part: parts[part[0]], spelling)


def _date_in(text: str, spelling: str) -> date | None:
    """The date, if the text is one in this spelling."""
    with suppress(ValueError, re.error):
        pattern = re.sub(_PART, lambda part: _PARTS[part[0]], spelling.replace("%", "%%"))
        day = datetime.strptime(text := text.strip(), pattern).date()
        return day if not text.isdecimal() or spelled(day, spelling) == text else None  # 2026111 is two days.
    return None
