"""Years that are counted from another beginning: Japanese eras, Taiwan's Minguo years, Thai Buddhist years."""

import re
from typing import Literal

from ..lexicon.dates import ERAS, FIRST_YEAR

Calendar = Literal["buddhist", "minguo", "japanese"]

ERA = f"(?:{'|'.join(names.pattern for names in ERAS.values())})"
BUDDHIST_YEARS = range(2400, 2700)
_BUDDHIST, _MINGUO = -543, 1911


def year_of(text: str, calendar: Calendar | None) -> int | None:
    """The Gregorian year for one as it is spelled, with or without its era; None if it can be none."""
    if not text.isdecimal():
        return _year_of_an_era(text, calendar)
    year = int(text)
    if year in BUDDHIST_YEARS:
        return year + _BUDDHIST if calendar == "buddhist" else None
    if len(text) == 4:
        return year
    if calendar == "minguo" and len(text) > 1:
        return year + _MINGUO
    if len(text) != 2 or calendar == "japanese":
        return None
    if calendar == "buddhist":
        return 2500 + year + _BUDDHIST
    return year + (2000 if year < 69 else 1900)


def _year_of_an_era(text: str, calendar: Calendar | None) -> int | None:
    spelled = re.fullmatch(rf"(\D+?) ?(\d+|{FIRST_YEAR})", text)
    if not spelled or (len(spelled[1]) == 1 and spelled[1].isascii() and calendar != "japanese"):
        return None
    start = next(start for start, names in ERAS.items() if spelled[1] in names)
    return start + (1 if spelled[2] == FIRST_YEAR else int(spelled[2]))
