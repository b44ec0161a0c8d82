"""A value that is looked for, and the ways in which a page may spell it."""

import datetime
import html
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Any, Literal, cast
from urllib.parse import unquote

from ...runtime.document import Document, normalise, per_page
from ...runtime.lexicon.dates import LANGUAGES, months
from ...runtime.lexicon.numbers import COUNT_WORDS
from ...runtime.lexicon.prices import FREE
from ...runtime.readers import (
    MONTH_NAME,
    TOKEN,
    Calendar,
    Date,
    Figure,
    Number,
    Raw,
    Unreadable,
    common_meaning,
    dates_in,
    day_of_age,
    scaled_figures,
    spelled_count,
    value_of,
    zone_in,
)
from ...runtime.readers.ages import LONGEST_AGE

Kind = Literal["text", "link", "number", "date", "boolean"]
Span = tuple[int, int]

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(Z|[-+]\d\d:\d\d)?)?")
# Other digits than ASCII's, or a figure before what may be a scale, in a script that puts no spaces between words.
FOREIGN_FIGURE = re.compile(r"[^\D0-9]|\d\s?[^\W\d\0-\u0dff]")
_ODD_DAY = re.compile(r"\d{8}|[^\D0-9]")
_AMOUNT = re.compile(r"\d[\d.,]*")
_CENTS = re.compile(r"\s*[^\w\s]?\s*\d\d(?!\d)")
_YEARS: dict[Calendar, str] = {
    "buddhist": r"(?<!\d)2[4-6]\d\d(?!\d)|[\u0e01-\u0e4e]\.? \d\d(?!\d)|(?<!\d)\d\d?/\d\d?/[5-7]\d(?!\d)",
    "minguo": r"(?<![\d.])1\d\d ?(?:[-./]\d\d?[-./]|年 ?)\d",
    "japanese": r"(?<![A-Za-z])[RHS] ?(?:\d\d?|元)[-./年]\d",
}
_OTHER_YEAR = re.compile("|".join(_YEARS.values()))
_LONGEST_COUNT = 150  # that may begin with a count in words
_LONGEST_DATE = 50
_LONGEST_TEXT = 2_000  # in which a number or a date is looked for


def language_of(page: Document) -> str | None:
    """The page's language, if dates can be read in it."""
    code = (page.language or "")[:2].lower().replace("no", "nb")
    return code if code in LANGUAGES or code == "en" else None


@lru_cache(1024)
def _languages_of_month(word: str) -> tuple[str, ...]:
    return tuple(language for language in LANGUAGES if word.casefold() in months(language))


def languages_in(text: str) -> list[str]:
    """English, and the languages that have a month named like a word between two numbers in this text."""
    words = re.findall(
        rf"(?<!\d)\d\d?\.?[-/ ]?(?:de )?({MONTH_NAME})\.?,?[-/ ](?:del? |พ\.ศ\.? ?)?\d\d", text
    )
    foreign = (word for word in words if word.casefold() not in months("en"))
    return ["en", *dict.fromkeys(language for word in foreign for language in _languages_of_month(word))]


@per_page
def _source(page: Document) -> str:
    return page.body.decode(page.encoding, "replace")


@per_page
def _spells(page: Document, day: "Target") -> bool:
    """Whether the page's source names the day in full."""
    source, language = _source(page), language_of(page) or "en"
    for year in re.finditer(day.needle, source):
        start = max(0, year.start() - _LONGEST_DATE)
        if day.has_day(around := source[start : year.end() + _LONGEST_DATE]):
            dates = (date for date, days in dates_in(around, None, language) if day.value in days)
            if any(date.start() <= year.start() - start < date.end() for date in dates):
                return True
    return False


def calendars_in(text: str) -> list[Calendar | None]:
    """The calendars that a date in the text may be of, by how its year is written. None is the Gregorian."""
    return [None, *(calendar for calendar, year in _YEARS.items() if re.search(year, text))]


@dataclass(frozen=True)
class Target:
    """An example's value, with its kind."""

    value: Raw
    kind: Kind

    @cached_property
    def normalised(self) -> str:
        return normalise(str(self.value))

    @cached_property
    def amounts(self) -> set[float]:
        """What a text such as "17,10" stands for, so that it is also found as 17.1."""
        text = str(self.value)
        if self.kind == "number":
            return {abs(cast("float", self.value))}
        if self.kind != "text" or not _AMOUNT.fullmatch(text) or len(text) > 12:
            return set()
        return {float(number) for mark in ".," if (number := value_of(text, mark)) is not None}

    @cached_property
    def needle(self) -> str:
        """Something that every spelling contains, to pass over most texts quickly."""
        if self.kind == "boolean":
            return ""
        if self.kind == "date":
            return str(self.value)[2:4]
        if self.kind == "number":
            whole = str(abs(int(self.value)))
            return whole[0] if self._may_be_scaled else whole[-3:].lstrip("0")
        text = str(self.value)
        if self.amounts:
            return self.normalised[-3:] if text.isdigit() else re.split(r"[.,]", text)[0][-3:]
        if self.kind == "link":
            if "%" in text:
                return ""
            text = text.rstrip("/").rpartition("/")[2]
        return max(re.findall(r"[A-Za-z0-9]+", text), key=len, default="")

    @cached_property
    def _may_be_scaled(self) -> bool:
        """Whether it is a number that may be written as 1.2k is."""
        return min(self.amounts) >= 1000 and min(self.amounts) % 10 == 0

    @cached_property
    def count_words(self) -> tuple[str, ...]:
        """The words for a small count, or for a price of nothing."""
        tables = (*COUNT_WORDS.items(), (0, FREE))
        return tuple(word for count, words in tables if count in self.amounts for word in words)

    def equals(self, value: Any, page: Document) -> bool:
        """Whether a value that was read is this one."""
        if self.kind == "number":
            if type(value) is type(self.value) is int:  # A float cannot hold a long id.
                return value == self.value
            return type(value) in (int, float) and math.isclose(value, float(self.value), rel_tol=1e-12)
        if not isinstance(value, str):
            return self.kind == "boolean" and value is self.value
        if self.kind == "link":
            return _plain_link(value) == _plain_link(page.absolute(str(self.value)))
        return normalise(value) == self.normalised or self._is_respelled(value)

    def _is_respelled(self, text: str) -> bool:
        """Whether this is the same amount with its cents written out, or with another decimal mark."""
        if not self.amounts or not _AMOUNT.fullmatch(text):
            return False
        if cents := re.search(r"([.,])\d\d?\Z", text):
            return value_of(text, cents[1]) in self.amounts
        return text.isdigit() and bool(re.fullmatch(rf"{text}[.,]00", self.normalised))

    @cached_property
    def _is_a_day(self) -> bool:
        return self.kind == "date" and "T" not in str(self.value)

    @cached_property
    def figures(self) -> list[re.Pattern[str]]:
        """A number, or a date's day, has one of these if it is in ASCII's digits. Each is quick to search for."""
        if self.kind == "date":
            ends = sorted(day[8:].lstrip("0") for day in self._days("T" in str(self.value)))
            return [re.compile(rf"{end}(?<![1-9]{end})(?!\d)") for end in ends]
        before = f"(?<![1-9]{self.needle})" if len(self.needle) < 3 else ""
        return [re.compile(self.needle + before + ("" if self._may_be_scaled else r"(?!\d)"))]

    @cached_property
    def _whole_figure(self) -> re.Pattern[str]:
        """A number's figure with its fraction, which may stand in another element."""
        fraction = format(Decimal(str(self.value)), "f").partition(".")[2].rstrip("0")
        return re.compile(self.figures[0].pattern + (fraction and rf"\W*{fraction}"))

    def has_day(self, text: str) -> bool:
        """A quick test for a spelled date: it has the day as a figure, or has eight digits, or foreign ones."""
        return any(day.search(text) for day in self.figures) or _ODD_DAY.search(text) is not None

    def has_year(self, text: str) -> bool:
        """Another: it has the year's last digits, or may have a year of another calendar."""
        return self.needle in text or not text.isascii() or _OTHER_YEAR.search(text) is not None

    def may_be_an_age(self, page: Document) -> bool:
        """Whether it is a day that the page does not spell."""
        return self._is_a_day and not _spells(page, self)

    def is_age(self, text: str, page: Document) -> bool:
        """Whether the text is this date as an age, such as "3 days ago". A page that also spells the date has none."""
        language = language_of(page) or "en"
        return self.may_be_an_age(page) and day_of_age(text.strip(), language, page) == self.value

    def _may_be_in(self, text: str) -> bool:
        """A quick test. A number may be in words or in other digits than ASCII's, and a day may be an age."""
        if self.kind == "date":
            return (self._is_a_day and len(text) <= LONGEST_AGE) or self.has_year(text)
        if self.kind != "number":
            return self.needle in text
        if self._whole_figure.search(text) or (not text.isascii() and FOREIGN_FIGURE.search(text)):
            return True
        return text.lstrip()[:12].casefold().startswith(self.count_words)

    def is_in(self, raw: Raw, page: Document) -> bool:
        """Whether the value stands in the text, in any spelling."""
        if self.kind == "boolean":
            return len(str(raw)) < 60 and common_meaning(str(raw)) is not None
        if isinstance(raw, bool):
            return False
        text = str(raw)
        if self.kind == "date" and len(text) < 24 and self._is_timestamp(text):
            return True
        if not self._may_be_in(text):
            return False
        if any(self.spans(text, page)):
            return True
        escaped = self.kind == "text" and ("&" in text or "<" in text)
        return escaped and self.normalised in normalise(re.sub(r"<[^<>]*>", "", html.unescape(text)))

    def _is_timestamp(self, text: str) -> bool:
        try:
            return text.strip("/Date()")[:9].isdigit() and Date("unix")(text) in self._days(
                "T" in str(self.value)
            )
        except Unreadable:
            return False

    @cached_property
    def _known_spans(self) -> dict[tuple[str, str], list[Span]]:
        return {}

    def spans(self, text: str, page: Document) -> list[Span]:
        """The first few places in a text where the value stands, as whole words."""
        if (key := (text, page.url)) not in self._known_spans:
            self._known_spans[key] = list(dict.fromkeys(islice(self._spans(text, page), 4)))
        return self._known_spans[key]

    def _spans(self, text: str, page: Document) -> Iterator[Span]:
        if self.kind == "date":
            yield from [(0, len(text))] if self.is_age(text, page) else self._date_spans(text, page)
        elif self.kind == "number":
            spans = (span for span, amount in _amounts(page, text) if amount in self.amounts)
            yield from (span for span in spans if not _is_in_a_date(text, span))
        elif self.kind == "link":
            yield from self._link_spans(text, page) or self._text_spans(text)
        elif self.kind == "text":
            yield from self._text_spans(text)
            if self.amounts:
                yield from (token.span() for token in TOKEN.finditer(text) if self._is_respelled(token[0]))

    def _date_spans(self, text: str, page: Document) -> Iterator[Span]:
        if len(text) < _LONGEST_TEXT and self.has_day(text) and self.has_year(text):
            wanted = self._days("T" in str(self.value) and zone_in(text) is not None)
            yield from (span for span, days in _dates(page, text) if not wanted.isdisjoint(days))

    def _days(self, in_any_zone: bool) -> set[str]:
        """The date's day; or also those before and after it, which it may be in another time zone."""
        days = {str(self.value)[:10]}
        if in_any_zone:
            with suppress(ValueError, OverflowError):
                day = datetime.date.fromisoformat(min(days))
                days |= {str(day + datetime.timedelta(step)) for step in (-1, 1)}
        return days

    def _link_spans(self, text: str, page: Document) -> list[Span]:
        """All of the text, or what it quotes, as onclick="window.open('/a.pdf')" does."""
        if len(text) < 2 * _LONGEST_TEXT and self.equals(page.absolute(text.strip()), page):
            return [(0, len(text))]
        quoted = re.finditer(r"""(?<=['"(])[^'"()]+(?=['")])""", text[:1_000])
        return [found.span() for found in quoted if self.equals(page.absolute(found[0].strip()), page)]

    def _text_spans(self, text: str) -> Iterator[Span]:
        wanted = self.normalised
        if not wanted or wanted not in (flat := normalise(text)):
            return
        if flat == wanted:
            yield 0, len(text)
            return
        if len(flat) == len("".join(text.split())):
            owners = [place for place, character in enumerate(text) if not character.isspace()]
        else:
            parts = list(map(normalise, text))
            flat, owners = "".join(parts), [place for place, part in enumerate(parts) for _ in part]
        at = -1
        while (at := flat.find(wanted, at + 1)) >= 0:
            start, end = owners[at], owners[at + len(wanted) - 1] + 1
            if not _splits_a_word(text, start) and not _splits_a_word(text, end):
                yield start, end


@per_page
def _dates(_page: Document, text: str) -> list[tuple[Span, set[str]]]:
    """Each date that the text may have, in any language, calendar and order, with the days that it may mean."""
    ways = product(languages_in(text), calendars_in(text), (None, "ymd"))
    return [
        (date.span(), days)
        for language, calendar, order in ways
        for date, days in dates_in(text, order, language, calendar)
    ]


@per_page
def _amounts(page: Document, text: str) -> list[tuple[Span, float | None]]:
    """Each amount that the text may have, by either decimal mark."""
    found: list[tuple[Span, float | None]] = []
    if text.strip().strip("!.") in FREE:
        found.append(((0, len(text)), 0))
    if len(text) < _LONGEST_COUNT and (spelled := spelled_count(text.lstrip())):
        start = text.index(spelled[1])
        found.append(((start, start + len(spelled[1])), spelled[0]))
    for figure in scaled_figures(text[:_LONGEST_TEXT], page.language):
        if figure.scales:
            found += [((figure.start, figure.end), _total(figure, mark)) for mark in ".,"]
    for token in TOKEN.finditer(text[:_LONGEST_TEXT]):
        plain = {value_of(token[0], mark) for mark in ".,"}
        found += [(token.span(), amount) for amount in plain]
        if cents := _CENTS.match(text, token.end()):
            raised = _with_raised_cents(token[0] + cents[0])
            found += [((token.start(), cents.end()), amount) for amount in raised - plain]
    return found


@lru_cache(4096)
def _with_raised_cents(text: str) -> set[float | None]:
    amounts: set[float | None] = set()
    for mark in ".", ",":
        with suppress(Unreadable):
            amounts.add(Number(decimal=mark, raised_cents=True)(text))
    return amounts


def _total(figure: Figure, mark: str) -> int | float | None:
    values = {digits: value for digits, _ in figure.parts if (value := value_of(digits, mark)) is not None}
    return figure.total(values.__getitem__) if all(digits in values for digits, _ in figure.parts) else None


def _is_in_a_date(text: str, span: Span) -> bool:
    """Whether the span is a date's day, month or time. Such a figure equals a count only by chance."""
    start, end = span
    if end - start > 2 and text[start:end].isdecimal():
        return False
    for language in languages_in(text[:_LONGEST_TEXT]):
        for date, _ in dates_in(text[:_LONGEST_TEXT], None, language):
            clock = re.match(r"(?:\W{1,3}|T| [^\W\d]{1,2} )\d\d?:\d\d[\d:+-]*", text[date.end() :])
            is_a_date = re.search(r"\d{4}|[^\W\d]", date[0])  # and not a score such as 10-5-12
            if is_a_date and date.start() <= start < date.end() + (clock.end() if clock else 0):
                return True
    return False


def _splits_a_word(text: str, at: int) -> bool:
    """Whether the position is inside a number, or inside a word of a script that parts its words by spaces."""
    before, after = text[max(0, at - 2) : at], text[at : at + 2]
    left, right = before[-1:], after[:1]
    if re.search(r"\d\0[.,]?\d|\d[.,]\0\d", f"{before}\0{after}"):
        return True
    are_letters = left.isalpha() and right.isalpha() and max(left, right) < "\u0e00"
    return are_letters and not (left.islower() and right.isupper())


def _plain_link(link: str) -> str:
    return "".join(unquote(link, errors="surrogateescape").split())
