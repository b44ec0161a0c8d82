"""Dates in the site's own spelling, as ISO 8601."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cache, lru_cache
from typing import Literal

from ..document import Document
from ..lexicon.dates import (
    AFTERNOON,
    ENGLISH_MONTHS,
    FORMER_DATE,
    LANGUAGES,
    MORNING,
    OF,
    ORDINAL_SUFFIXES,
    months,
)
from .reader import Raw, Unreadable

Order = Literal["dmy", "mdy", "ymd", "unix"]

MONTH_NAME = r"[^\W\d_]{3,12}"
_LONGEST_CORRECTED = 40  # characters of a text in which any word may be a month of another language
_FIRST_DAY_OF_A_SPAN = r"(?:(?<!\S)\d\d?\.?[-–]|^\d\d?\.? [-–] )\Z"  # as in "3–5 March 2026"


@dataclass(frozen=True)
class Date:
    """The one date in a text.

    `order` settles all-digit dates; without it, one such as 03/04/2026 is refused. "unix" reads a timestamp
    in seconds or milliseconds, in UTC. `language` is that of the month names. `time` adds the time of day.
    """

    order: Order | None = None
    _: KW_ONLY
    language: str = "en"
    time: bool = False

    def __call__(self, raw: Raw, _page: Document | None = None, /) -> str | None:
        return _read(str(raw), self.order, self.language, self.time)


def dates_in(text: str, order: Order | None, language: str) -> Iterator[tuple[re.Match[str], set[str]]]:
    """Each spelled date in the text, with everything that it can mean."""
    place, text = 0, text.replace("\xa0", " ")
    while match := _spellings().search(text, place):
        place = match.start() + 1  # If this is no date, one may begin inside it, as in "Posted 03/04/2026".
        if meanings := {iso for reading in _readings(match, order, language) if (iso := _iso(*reading))}:
            place = match.end()
            yield match, meanings


def six_digits_apart(text: str) -> str:
    """The text with 21.09.24 for 210924. Most such numbers are no date, so this is for a text that has no other."""
    return re.sub(r"(?<!\d)(\d\d)(\d\d)(\d\d)(?!\d)", r"\1.\2.\3", text)


@lru_cache(4096)
def _read(text: str, order: Order | None, language: str, with_time: bool) -> str | None:
    if not text.strip("-–— "):
        return None
    if order == "unix":
        return _moment(text).isoformat()[: 19 if with_time else 10]
    if not (found := list(dates_in(text, order, language))):
        text = _with_english_months(six_digits_apart(text) if order else text, language)
        found = list(dates_in(text, order, language))
    meanings = {meaning for _, meanings in found for meaning in meanings}
    if not meanings:
        raise Unreadable("holds no date in the learned format")
    if len(meanings) > 1:
        raise Unreadable("holds several dates" if len(found) > 1 else "could be day first or month first")
    spelled = found[0][0]
    if re.search(_FIRST_DAY_OF_A_SPAN, before := text[: spelled.start()]):
        raise Unreadable("holds a span of dates")
    if before and re.search(rf"(?i){FORMER_DATE.pattern}\Z", before):
        raise Unreadable("holds only a former date")
    return meanings.pop() + (_time_of_day(text.replace(spelled[0], " ")) if with_time else "")


@cache
def _spellings() -> re.Pattern[str]:
    """A pattern for the ways to write a date. Each has three groups, in the order in which they stand."""
    month, of = rf"({MONTH_NAME})\.?", rf"(?:{OF.pattern} )?"
    day = rf"(\d{{1,2}})(?:{ORDINAL_SUFFIXES.pattern}|[º°.])?"
    clock = r" \d\d:\d\d:\d\d"
    year = rf"(\d{{4}}|(?:(?<=[-/'])|(?<=\d, )|(?=\d\d{clock}))\d\d)(?![\d:])"
    return re.compile(
        r"(?<!\d)(?:"
        r"(?<!\d[./])(?!\d+ ?- ?\d+/\d+/\d)(\d{4}|\d\d?) ?[-./_年년] ?(\d\d?) ?[-./_月월] ?(\d{4}|\d\d?)(?!\d)[日일]?"
        rf"|{day}[-/ ]?{of}{month},?[-/ ]?{of}{year}"
        rf"|(?<![^\W\d_]){month}[-/ ]?{day}(?: ?, ?|[-/ ]|{clock} (?:[A-Z]+ |[-+]\d{{4}} )?){year}"
        r"|((?:19|20)\d\d)(0\d|1[0-2])(\d\d)(?!\d)"
        r"|([0-3]\d)([0-3]\d)((?:19|20)\d\d)(?!\d)"
        rf"|(?<!\d[-/])(\d{{4}})[-. ]+{month}[- ]{day}(?!\d|{ORDINAL_SUFFIXES.pattern}?, \d{{4}})"
        r")"
    )


def _readings(match: re.Match[str], order: Order | None, language: str) -> list[tuple[str, int, str]]:
    """The years, months and days that a match of `_spellings` may stand for."""
    first, second, third = filter(None, match.groups())
    if not first.isdigit():
        is_a_span = len(third) == 2 and " " in match[0] and "," not in match[0]  # as in "March 3-15"
        return [] if is_a_span else [(third, months(language).get(first.casefold(), 0), second)]
    if not second.isdigit():
        year, day = (first, third) if len(first) == 4 else (third, first)
        return [(year, months(language).get(second.casefold(), 0), day)]
    if len(first) == 4:
        return [(first, int(second), third)]
    if len(third) == 4 and not ("1000" <= third < "2200" or third == "9999"):  # A code, such as 3-22-0145.
        return []
    by_order = {
        "dmy": (third, int(second), first),
        "mdy": (third, int(first), second),
        "ymd": (first, int(second), third),
    }
    return [by_order[order]] if order in by_order else list(by_order.values())


def _with_english_months(text: str, language: str) -> str:
    """A short text with a year, with English for each month that is in another language."""
    if len(text) > _LONGEST_CORRECTED or not re.search(r"\d{4}", text):
        return text
    return re.sub(MONTH_NAME, lambda word: _month_meant(word[0].casefold(), language) or word[0], text)


@lru_cache(256)
def _month_meant(word: str, language: str) -> str | None:
    """The month that the word names in every language that has it."""
    if word in months(language):
        return None
    numbers = {months(other)[word] for other in LANGUAGES if word in months(other)}
    return ENGLISH_MONTHS[numbers.pop() - 1] if len(numbers) == 1 else None


def _iso(year: str, month: int, day: str) -> str | None:
    if len(year) not in (2, 4):
        return None
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 69 else 1900)
    try:
        return datetime.date(full_year, month, int(day)).isoformat()
    except ValueError:
        return None


def _moment(text: str) -> datetime.datetime:
    """The time of a timestamp in seconds or milliseconds."""
    if not (stamp := re.fullmatch(r"[^\d-]*(\d{9,10})(?:\d{3}|\.\d+)?\D*", text)):
        raise Unreadable("is not a timestamp")
    return datetime.datetime.fromtimestamp(int(stamp[1]), datetime.UTC)


def _time_of_day(text: str) -> str:
    """The text's time, as "T21:30:00"."""
    clock = re.search(r"(?<![\d+])(\d\d?):(\d\d)(?::(\d\d))?", text)
    if not clock or int(clock[1]) > 23 or max(int(clock[2]), int(clock[3] or 0)) > 59:
        raise Unreadable("holds no time of day")
    hour = int(clock[1])
    half = re.search(rf"(?i)(?<=\d)\s?([ap])\.?\s?m\b|({AFTERNOON.pattern})|{MORNING.pattern}", text)
    if half and hour <= 12:
        is_afternoon = half[1] in ("p", "P") or half[2]
        hour = hour % 12 + (12 if is_afternoon else 0)
    return f"T{hour:02}:{int(clock[2]):02}:{int(clock[3] or 0):02}"
