"""Dates in the site's own spelling, as ISO 8601."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal

from ..document import Document
from ..lexicon.dates import (
    ENGLISH_MONTHS,
    ENGLISH_WEEKDAYS,
    FIRST_YEAR,
    FORMER_DATE,
    JOINS_DATES,
    LANGUAGES,
    OF,
    ORDINAL_SUFFIXES,
    months,
)
from .calendars import BUDDHIST_YEARS, ERA, Calendar, year_of
from .reader import NoValue, Raw, Unreadable
from .times import moment_of, spelled, time_of_day, zone_in

Order = Literal["dmy", "mdy", "ymd", "unix"]
Found = tuple[re.Match[str], set[str]]

# Thai and Hindi write vowels as marks, which are no letters.
MONTH_NAME = r"(?:[\u0e01-\u0e4e][\u0e01-\u0e4e.]{2,11}(?<!\.)|[\u0900-\u0963]{2,12}|[^\W\d_]{3,12})"
_LONGEST_CORRECTED = 40  # characters of a text in which any word may be a month of another language
_FIRST_DAY_OF_A_SPAN = r"(?:(?<!\S)\d\d?\.?[-–]|^\d\d?\.? [-–] )\Z"  # as in "3–5 March 2026"
_NARROW = str.maketrans("\xa0\u3000／．－（）", "  /.-()")


@dataclass(frozen=True)
class Date:
    """The one date in a text; of several, the one after the word `label`, or else the one that begins the text.

    `order` settles all-digit dates; without it, one such as 03/04/2026 is refused. "unix" reads a timestamp
    in seconds or milliseconds, in UTC. `language` is that of the month names, and `calendar` that of years
    which name no era. `time` adds the time of day, and `offset` its offset from UTC: the page's, or else `zone`.
    Without `offset`, `zone` is that of the page's times. One in another zone is converted if `zone` is UTC,
    and otherwise given with its offset.

    With `ago`, an age such as "3 days ago" is read too, and counted back from when the page was fetched.
    """

    order: Order | None = None
    _: KW_ONLY
    language: str = "en"
    calendar: Calendar | None = None
    label: str | None = None
    time: bool = False
    offset: bool = False
    zone: str | None = None
    ago: bool = False

    def __call__(self, raw: Raw, page: Document | None = None, /) -> str | None:
        if self.ago and (day := day_of_age(str(raw), self.language, page)):
            return day
        return _read(str(raw), self)


def day_of_age(text: str, language: str, page: Document | None) -> str | None:
    """The day that an age stands for, in this machine's time zone or that in which the page was saved."""
    from .ages import seconds_ago

    if (seconds := seconds_ago(text, language)) is None:
        return None
    now = (page and page.response.fetched) or datetime.datetime.now()
    try:
        return (now - datetime.timedelta(seconds=seconds)).date().isoformat()
    except OverflowError:
        return None


def dates_in(
    text: str, order: Order | None, language: str, calendar: Calendar | None = None
) -> Iterator[Found]:
    """Each spelled date in the text, with everything that it can mean."""
    place, text = 0, text if text.isascii() else text.translate(_NARROW)
    while match := _spellings().search(text, place):
        place = match.start() + 1  # If this is no date, one may begin inside it, as in "Posted 03/04/2026".
        readings = _readings(match, order, language, calendar)
        days = (_iso(year_of(year, calendar), month, day) for year, month, day in readings)
        if meanings := set(filter(None, days)):
            place = match.end()
            yield match, meanings


def word_before(date: re.Match[str]) -> str | None:
    """The word just before a date and its weekday, in lower case."""
    words = re.findall(r"[^\W\d_]+|\d+", date.string[: date.start()].casefold())
    if words and words[-1][:3] in ENGLISH_WEEKDAYS and (len(words[-1]) < 5 or words[-1].endswith("day")):
        words.pop()
    if (
        len(words) > 1 and len(words[-1]) == 2 and words[-1].isascii()
    ):  # "due on" and "opened on" are two labels.
        return " ".join(words[-2:])
    return words[-1] if words else None


@lru_cache(4096)
def _read(text: str, how: Date) -> str | None:
    if not text.strip("-–— "):
        return None
    if not any(map(str.isdecimal, text)) and not re.search(r"[月월].{1,3}[日일]", text):
        raise NoValue("holds no date")
    if how.order == "unix":
        local = moment_of(text).replace(tzinfo=None)
        return spelled(local, "+00:00", how.zone, how.offset) if how.time else local.date().isoformat()
    date, day, end = _the_date(text, how)
    before = date.string[: date.start()]
    if re.search(_FIRST_DAY_OF_A_SPAN, before):
        raise Unreadable("holds a span of dates")
    if before and re.search(rf"(?i){FORMER_DATE.pattern}\Z", before):
        raise Unreadable("holds only a former date")
    if not how.time:
        return day
    # The clock may also stand inside the date, as in "Sat Mar 14 10:00:00 EST 2026".
    start = (
        0 if end == len(date.string) and not any(dates_in(before, how.order, how.language)) else date.start()
    )
    rest = date[0] if ":" in date[0] else date.string[start:end].replace(date[0], " ")
    local = datetime.datetime.combine(datetime.date.fromisoformat(day), time_of_day(rest))
    return spelled(local, zone_in(rest), how.zone, how.offset)


def _the_date(text: str, how: Date) -> tuple[re.Match[str], str, int]:
    """The date that is meant, the day that it is, and where the next other date begins."""
    if not (found := list(dates_in(text, how.order, how.language, how.calendar))):
        text = _with_english_months(text, how.language)
        found = list(dates_in(text, how.order, how.language, how.calendar))
    if not found:
        raise Unreadable("holds no date in the learned format")
    place, end = 0, len(text)
    if any(days != found[0][1] for _, days in found):
        place = _place_of_the_labelled(found, how.label)
        end = found[place + 1][0].start() if place + 1 < len(found) else end
    date, days = found[place]
    if len(days) > 1:
        raise Unreadable("could be day first or month first")
    return date, min(days), end


def _place_of_the_labelled(found: list[Found], label: str | None) -> int:
    """Which of several dates has the label, or none. One with no words before it must be a later one."""
    dates = [date for date, _ in found]
    labelled = [place for place, date in enumerate(dates) if word_before(date) == label]
    gaps = [one.string[one.end() : other.start()] for one, other in pairwise(dates)]
    goes_back = any(min(one) > min(other) for (_, one), (_, other) in pairwise(found))
    is_unnamed = not all(re.search(r"[^\W\d_]{2}", gap) for gap in gaps)
    if len(labelled) != 1 or any(map(_joins, gaps)) or (is_unnamed and goes_back):
        raise Unreadable("holds several dates")
    return labelled[0]


def _joins(gap: str) -> bool:
    """Whether the text between two dates makes them a span or a list, or the second a replacement."""
    words = re.sub(r"(?i)\b(?:[ap]\.?m|[a-z]{3,6}day|mon|tue|wed|thu|fri|sat|sun)\b|\(.\)|T(?=\d)", " ", gap)
    if re.search(r"[→⇒~〜～]|->", gap):
        return True
    if not re.search(r"[^\W\d_]{2}", words):
        return not re.fullmatch(r"[\s\d:(\[·•|]*", words)
    words = re.split(r", (?=[^\W\d])", words)[-1]
    # A short word that two more follow belongs to them, as in "mis à jour le".
    words = re.sub(r"(?<=[^\W\d] )[^\W\d]{1,2}(?=(?: [^\W\d]+){2})", "", words)
    return bool(JOINS_DATES.search(words) or JOINS_DATES.fullmatch(words.strip()))


@cache
def _spellings() -> re.Pattern[str]:
    """A pattern for the ways to write a date. Each has three groups, in the order in which they stand."""
    month, of = rf"({MONTH_NAME})\.?", rf"(?:{OF.pattern} )?"
    day = rf"(\d{{1,2}})(?:{ORDINAL_SUFFIXES.pattern}|[º°.])?"
    clock = r" \d\d:\d\d:\d\d"
    year = rf"((?:พ\.ศ\.? ?)?\d{{4}}|(?:(?<=[-/'])|(?<=\d, )|(?<=[ก-ฮ]\. )|(?<=[ก-ฮ]\.)|(?=\d\d{clock}))\d\d)(?![\d:])"
    first = rf"((?<![A-Za-z]){ERA} ?(?:\d{{1,4}}|{FIRST_YEAR})|(?<!\d[./])(?<!\b[RHS])(?!\d+ ?- ?\d+/\d+/\d)\d{{1,4}})"
    restated = r"(?:\([^()]{2,8}\))?"  # as in 2026年(令和8年)3月15日
    return re.compile(
        r"(?<!\d)(?:"
        rf"{first} ?(?:[-./_년]|{restated}年{restated}) ?(\d\d?) ?[-./_月월] ?(\d{{4}}|\d\d?)(?!\d)[日일]?"
        rf"|{day}[-/ ]?{of}{month},?[-/ ]?{of}{year}"
        rf"|(?<![^\W\d_]){month}[-/ ]?{day}(?: ?, ?|[-/ ]|{clock} (?:[A-Z]+ |[-+]\d{{4}} )?){year}"
        r"|((?:19|20)\d\d)(0\d|1[0-2])(\d\d)(?!\d)"
        r"|([0-3]\d)([0-3]\d)((?:19|20)\d\d)(?!\d)"
        rf"|(?<!\d[-/])(\d{{4}})[-. ]+{month}[- ]{day}(?!\d|{ORDINAL_SUFFIXES.pattern}?, \d{{4}})"
        r")"
    )


def _readings(
    match: re.Match[str], order: Order | None, language: str, calendar: Calendar | None
) -> list[tuple[str, int, str]]:
    """The years, months and days that a match of `_spellings` may stand for."""
    first, second, third = filter(None, match.groups())
    if not second.isdigit():
        year, day = (first, third) if len(first) == 4 else (third, first)
        if len(year) == 2 and language == "th" and calendar != "buddhist":
            return []
        return [(year, months(language).get(second.casefold(), 0), day)]
    if not first.isdigit() and not match[1]:
        is_a_span = len(third) == 2 and " " in match[0] and "," not in match[0]  # as in "March 3-15"
        return [] if is_a_span else [(third, months(language).get(first.casefold(), 0), second)]
    if len(first) > 2 or not first.isdigit():
        return [(first, int(second), third)]
    if len(third) == 4 and not (1000 <= int(third) < 2200 or third == "9999" or int(third) in BUDDHIST_YEARS):
        return []  # A code, such as 3-22-0145.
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


def _iso(year: int | None, month: int, day: str) -> str | None:
    try:
        return None if year is None else datetime.date(year, month, int(day)).isoformat()
    except ValueError:
        return None
