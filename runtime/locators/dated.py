"""A date of which the record has only the day, and a heading the rest."""

import datetime
import re
from dataclasses import dataclass
from typing import Any

from ..document import Document
from ..lexicon.dates import ENGLISH_WEEKDAYS, OF, ORDINAL_SUFFIXES, months
from ..readers import MONTH_NAME, Raw
from .locator import Locator

DAY_IN_FIGURES = r"\d\d?/\d\d?|\d\d?\.\d\d?\."

_DAY = rf"(?<![\d:.])(\d\d?)(?:{ORDINAL_SUFFIXES.pattern}|\.)?(?![\d:])"
_SPAN_OF_DAYS = r"(?<![\d:])\d\d? ?[-–] ?\d\d?(?![\d:])"
_SPAN_OF_YEARS = r"\b20\d\d[-–/][2-9]\d\b"


@dataclass(frozen=True)
class Dated(Locator):
    """The day that `day` finds, such as "March 28", "3/28" or "Tue 28", in the year or month that `heading` names.

    A heading with two years, and a day that names another month or weekday than its date has, give nothing.
    """

    day: Locator
    heading: Locator
    language: str = "en"

    @property
    def is_shown(self) -> bool:
        return True

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        heading = " ".join(map(str, self.heading.find(page, scope)))
        return [date for text in self.day.find(page, scope) for date in self._completed(str(text), heading)]

    def _completed(self, text: str, heading: str) -> list[str]:
        """Each day in the text, written with its month and year."""
        if years_in(text):
            return [text]
        if len(years := set(years_in(heading))) != 1 or re.search(_SPAN_OF_YEARS, heading):
            return []
        year = years.pop()
        if re.fullmatch(DAY_IN_FIGURES, text):  # The reader knows which of the two is the month.
            return [f"{text.rstrip('.')}{'/' if '/' in text else '.'}{year}"]
        return [] if re.search(_SPAN_OF_DAYS, text) else self._with_months(text, heading, year)

    def _with_months(self, text: str, heading: str, year: str) -> list[str]:
        numbers = months(self.language)
        named = [word for word in re.findall(MONTH_NAME, heading) if word.casefold() in numbers]
        dates: list[str] = []
        for day, own_month in days_in(text, self.language):
            if not (month := own_month or "".join(named[:1])):
                continue
            number = numbers[month.casefold()]
            is_the_headings = all(numbers[word.casefold()] == number for word in named)
            if is_the_headings and not self._names_another_weekday(text, int(year), number, int(day)):
                dates.append(f"{day} {month} {year}")
        return dates

    def _names_another_weekday(self, text: str, year: int, month: int, day: int) -> bool:
        """Whether the text's weekday is not the date's, as where a month's list runs on into the next."""
        said = re.match(rf"(?i)({'|'.join(ENGLISH_WEEKDAYS)})(?:[a-z]{{0,3}}day|r?s?)\b", text)
        weekday = (datetime.date(year, month, 1).weekday() + day - 1) % 7
        return self.language == "en" and said is not None and said[1].lower() != ENGLISH_WEEKDAYS[weekday]

    def __str__(self) -> str:
        return f"{self.day} under {self.heading}"


def years_in(text: str) -> list[str]:
    """The years that a text names."""
    return re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", text)


def days_in(text: str, language: str) -> list[tuple[str, str]]:
    """Each day, with the name of its month. A text that is only a day, such as "Tue 28", gives no name."""
    if alone := re.fullmatch(rf"(?:([^\W\d_]{{2,12}})\.?,? )?{_DAY}(?: ([^\W\d_]{{2,12}})\.?)?", text):
        names = [word for word in (alone[1], alone[3]) if word and word.casefold() in months(language)]
        return [(alone[2], names[-1] if names else "")]
    pairs = re.findall(rf"(?={_DAY} (?:{OF.pattern} )?({MONTH_NAME}))", text)
    pairs += [(day, word) for word, day in re.findall(rf"({MONTH_NAME})\.? {_DAY}", text)]
    return [(day, word) for day, word in pairs if word.casefold() in months(language)]
