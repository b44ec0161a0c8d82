"""How each kind of noise is spelled. A form is kept narrow, so that it takes in no figure that stands beside it."""

import re
from functools import cache
from typing import Literal

from ..lexicon.dates import ENGLISH_WEEKDAYS, LANGUAGES, OF, ORDINAL_SUFFIXES, ZONES, months, weekdays
from ..lexicon.noise import AT, LESS_THAN_SECONDS, MORE_THAN_SECONDS, SECONDS, YEAR_MARKS

Form = Literal["clock", "counter", "timing", "token"]

_WORD = r"[^\W\d_]{3,}\.?"
_END_OF_WORD = r"(?![a-zà-ÿа-я])"
_YEAR = r"(?:19|20)\d\d"
_ZONE = rf" ?(?:(?-i:{'|'.join(ZONES)}|[A-Z]{{1,2}}[SD]T)\b(?:[+-]\d\d?(?::?\d\d)?)?|[+-](?:0\d|1[0-4]):?[034][05]\b)"
_TIME = (
    r"(?:\d{1,3}:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?|\d\d?[時时]\d\d?分(?:\d\d?秒)?)"
    rf"(?: ?[ap]\.?m\b\.?)?(?:{_ZONE})?"
)
_UNIT = rf"(?:\d+|an?) ?(?:{SECONDS.pattern}|{MORE_THAN_SECONDS.pattern}){_END_OF_WORD}"
_UNIX_TIME = r"[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?"
_IN_A_TOKEN = "[a-z0-9_+/=-]"
_FORMS: dict[Form, str] = {
    "counter": r"\d+(?:[.,' ]\d{3})*(?:[.,]\d+)?",
    "timing": rf"\d+(?:[.,]\d+)?(?:e-\d+)?(?: ?(?:{LESS_THAN_SECONDS.pattern}|{SECONDS.pattern}){_END_OF_WORD})?",
    "token": rf"(?={_IN_A_TOKEN}{{1,12}}(?-i:[0-9A-Z])|\d|{_IN_A_TOKEN}{{16}})[a-z0-9_-]{_IN_A_TOKEN}{{5,}}",
}
LENGTH_OF_TIME = re.compile(rf"{_UNIT}\.?(?:,? ?{_UNIT}\.?)?", re.IGNORECASE)


@cache
def form_of(kind: Form, language: str | None) -> re.Pattern[str]:
    """The pattern of this kind of noise, on a page in this language."""
    pattern = _clock((language or "")[:2].lower()) if kind == "clock" else _FORMS[kind]
    return re.compile(rf"(?<![0-9a-z])(?<!\d[.,])(?:{pattern})(?![0-9])", re.IGNORECASE)


def _clock(language: str) -> str:
    """A time with its date, a date, a length of time that counts up or down, or a Unix time."""
    is_known = language in LANGUAGES
    day_names = [f"{day}(?:[a-z]{{0,3}}day)?" for day in ENGLISH_WEEKDAYS]
    day_names += map(re.escape, weekdays(language) if is_known else ())
    weekday = rf"(?:{'|'.join(day_names)})\.?,? "
    month = rf"(?:{'|'.join(map(re.escape, months(language if is_known else 'en')))})\b\.?"
    day, of = rf"\d\d?(?:\.|{ORDINAL_SUFFIXES.pattern})?", rf"(?:{OF.pattern} )?"
    date = (
        rf"(?:{weekday})?(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:{_YEAR}|\d\d)|"
        rf"{_YEAR}年\d\d?月\d\d?日(?: ?(?:星期.|\(.\)|（.）))?|"
        rf"{day}[ -]{of}{_WORD},?[ -]{of}{_YEAR}(?: {YEAR_MARKS.pattern})?|"
        rf"{day} {of}{month}|{month} {day}(?!\d)(?:,? {_YEAR})?)"
    )
    joint = rf"(?:T|,? ?(?:(?:{AT.pattern}|[-–·|@]) )?)"
    return (
        rf"{date}{joint}{_TIME}(?: {_YEAR}(?![.,]?\d))?|"
        rf"(?:{weekday}|(?:{_UNIT},? ){{1,4}})?{_TIME}(?:{joint}{date})?|{date}|"
        rf"{_UNIT}(?:,? ?{_UNIT})*|{_UNIX_TIME}"
    )
