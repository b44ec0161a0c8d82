"""The words in dates. Month names in other languages than English come from CLDR."""

from functools import cache
from typing import cast

from .table import Phrases, Words

# Those whose month names are read.
LANGUAGES = (
    "de fr es it pt nl pl cs sk sv da nb fi tr ru uk el hu ro bg hr sl et lv lt ca id vi ar he hi th".split()
)
# Spelled out, so that an English date does not wait for CLDR to load.
ENGLISH_MONTHS = (
    "january february march april may june july august september october november december".split()
)
ENGLISH_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
ORDINAL_SUFFIXES = Words(en="st, nd, rd, th", fr="er")
# Between a day and its month, or a month and its year.
OF = Words(en="of", es="de, del")
MORNING = Words(ja="午前", zh="上午", ko="오전")
AFTERNOON = Words(ja="午後", zh="下午, 晚上", ko="오후")
# Before a date that no longer holds.
FORMER_DATE = Phrases(
    en=r"(?:\(was|\b(?:formerly|previously|(?:postponed|moved|rescheduled) from))\W*(?:\w+day,? )?"
)
# Between two dates of which neither is the value alone: the ends of a span, or one that replaces the other.
JOINS_DATES = Phrases(
    en=r"to|till?|until|through|thru|and|or|now|instead|new|moved|postponed|rescheduled|extended|changed|correct\w*",
    de=r"bis|und|oder|jetzt|statt|neu\w*|verschoben|verlegt|verlängert",
    fr=r"au|à|et|ou|jusqu\w*|report\w+",
    es=r"al?|y|o|hasta|ahora|aplazad\w+",
    it="e|fino",
    nl="tot|t/m|en",
    pl="do",
    ru="по|до",
    ja="から|まで",
    zh="至|到",
    ko="부터",
)
# By the year before its first: each era's names. A single letter is a Japanese era only where that was learned.
ERAS = {
    2018: Words(ja="令和, ㋿, R"),
    1988: Words(ja="平成, ㍻, H"),
    1925: Words(ja="昭和, ㍼, S"),
    1911: Words(ja="大正, T", zh="民國, 民国"),
    1867: Words(ja="明治, M"),
    -543: Words(th="พ.ศ., พ.ศ", en="B.E., BE"),
}
FIRST_YEAR = "元"
# Hours from UTC: the names in RFC 5322, and others that only one zone has.
ZONES = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3,
    "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip


@cache
def months(language: str) -> dict[str, int]:
    """The number of each month by its names and their short forms, in this language and in English."""
    numbers = {"sept": 9}
    for number, name in enumerate(ENGLISH_MONTHS, 1):
        numbers[name] = numbers[name[:3]] = number
    if language == "en":
        return numbers
    from babel.dates import get_month_names

    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in cast("dict[int, str]", get_month_names(width, context, language)).items():
                numbers[name.casefold().removeprefix("de ").rstrip(".")] = number
    return numbers


@cache
def weekdays(language: str) -> frozenset[str]:
    """The names of the weekdays and their short forms in lower case, in this language and in English."""
    from babel.dates import get_day_names

    tables = (
        get_day_names(width, locale=each) for width in ("wide", "abbreviated") for each in (language, "en")
    )
    names = (name for table in tables for name in cast("dict[int, str]", table).values())
    return frozenset(name.casefold().rstrip(".").partition("-")[0] for name in names)
