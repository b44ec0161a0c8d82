"""Texts such as "3 hours ago", which change with the clock and not with the site."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from typing import Any

from ..lexicon import ages
from ..lexicon.ages import AGO, JUST_NOW, OF, ONE, ROUGHLY, SPELLINGS, Form
from ..lexicon.table import Words
from ..lexicon.time_units import DAY, MONTH, WEEK, YEAR

Tokens = tuple[str, ...]

# A number, a character of a script that has no spaces, a word with its vowel marks, or a sign. Dots do not count.
UNSPACED = r"\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(
    rf"\d+(?:[.,]\d+)*\+?|[{UNSPACED}]|(?:(?![{UNSPACED}])[^\W\d]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff])+"
    r"|[^\s.'’\u200e\u200f]"
)
_FIGURE = re.compile(r"\d{1,4}\+?")
_COUNT = "#"
_LONGEST = 200  # characters of a text
LONGEST_AGE = 80  # of one that is read as a date
_MOST_TOKENS = 20  # of one form


@dataclass(frozen=True, slots=True)
class _Meaning:
    """`count` is None where the text gives it in figures."""

    count: int | None
    unit: int
    is_age: bool


@dataclass(frozen=True, slots=True)
class _Span:
    """The tokens from `start` to `end`, which stand for at least `least` seconds and fewer than `most`."""

    start: int
    end: int
    least: int
    most: int


@dataclass(frozen=True, slots=True)
class _Reading:
    """A text's ages in one language, and the words around them."""

    around: Tokens
    ages: tuple[_Span, ...]


def has_only_aged(then: Any, now: Any) -> bool:
    """Whether the texts differ only in ages that have grown. One that starts afresh is news."""
    if not (_may_have_an_age(then) and _may_have_an_age(now)) or not (before := _readings(then)):
        return False
    for language, new in _readings(now).items():
        if (old := before.get(language)) and old.around == new.around:
            both = list(zip(old.ages, new.ages, strict=True))
            # "Ships now" and "Ships today" are no ages, though each could be the start of one.
            if all(b.most > a.least for a, b in both) and any(a.least or b.least for a, b in both):
                return True
    return False


def is_age(text: Any) -> bool:
    """Whether the text has an age in figures. Words such as "now" do not count, as they stand in names too."""
    if not (_may_have_an_age(text) and re.search(r"\d", text)):
        return False
    figures = sum(token[0].isdecimal() for token in _tokens(text))
    return any(
        sum(token[0].isdecimal() for token in reading.around) < figures
        for reading in _readings(text).values()
    )


@lru_cache(4_096)
def seconds_ago(text: str, language: str) -> int | None:
    """The least time that a short text's one age stands for, in this language or English. It has no other figure."""
    if len(text) > LONGEST_AGE or not _may_have_an_age(text):
        return None
    for own in dict.fromkeys([language, "en"]):
        for reading in _readings(text, own).values():
            [age, *others], words = reading.ages, len(reading.around) - 1
            # A word such as "now" or "today" stands in many a sentence that gives no date.
            is_plain = words <= (2 if age.least < DAY and not re.search(r"\d", text) else _MOST_TOKENS)
            if is_plain and not others and not any(token[0].isdecimal() for token in reading.around):
                return age.least
    return None


def has_wobbled(then: Any, now: Any, today: date) -> bool:
    """Whether two dates from ages are no further apart than the largest unit that the later reading may be in."""
    try:
        old, new = date.fromisoformat(then), date.fromisoformat(now)
    except (TypeError, ValueError):
        return False
    age = (today - new).days * DAY
    unit = next((size + DAY for size in (YEAR, MONTH, WEEK) if age >= size), DAY)
    return abs((new - old).days) * DAY <= unit


def without_ages(text: Any) -> Any:
    """The words around a text's ages. Any other value stays as it is."""
    if not (_may_have_an_age(text) and (readings := _readings(text))):
        return text
    return " ".join(min((reading.around for reading in readings.values()), key=len))


def _may_have_an_age(text: Any) -> bool:
    """Spares loading CLDR for a price, a link or a long text."""
    return (
        type(text) is str
        and len(text) <= _LONGEST
        and "://" not in text
        and bool(re.search(r"[^\W\d]", text))
    )


def _tokens(text: str) -> Tokens:
    return tuple(_TOKEN.findall(text.casefold()))


def _with_counts(tokens: Tokens) -> Tokens:
    return tuple(_COUNT if _FIGURE.fullmatch(token) else token for token in tokens)


@lru_cache(4_096)
def _readings(text: str, only: str | None = None) -> dict[str, _Reading]:
    """The text as each language reads it in which it has an age."""
    tokens = _tokens(text)
    shape = _with_counts(tuple("№" if token == _COUNT else token for token in tokens))
    found: dict[str, dict[tuple[int, int], _Meaning]] = {}
    for latin in {token < "\u0250" for token in tokens if token[0].isalpha()}:
        table = _table(latin=latin, only=only)
        beginnings = _beginnings(latin=latin, only=only)
        for start in range(len(shape)):
            for end in range(start + 1, min(start + _MOST_TOKENS, len(shape)) + 1):
                if shape[start:end] not in beginnings:
                    break
                for language, meaning in table.get(shape[start:end], {}).items():
                    found.setdefault(language, {})[start, end] = meaning
    readings = {language: _reading(tokens, places) for language, places in found.items()}
    return {language: reading for language, reading in readings.items() if reading.ages}


def _reading(tokens: Tokens, places: dict[tuple[int, int], _Meaning]) -> _Reading:
    """`places` are all forms of one language that stand in the text. The first and longest age is taken first."""
    spans = {place: _span(tokens, *place, meaning) for place, meaning in places.items()}
    lengths = [spans[place] for place, meaning in places.items() if not meaning.is_age]
    around: list[str] = []
    found: list[_Span] = []
    done = 0
    for start, end in sorted(places, key=lambda place: (place[0], -place[1])):
        is_a_length = end < len(tokens) and tokens[end] in OF
        if places[start, end].is_age and start >= done and not is_a_length:
            found.append(age := _with_second_unit(spans[start, end], tokens, lengths))
            around += [*tokens[done : age.start], "\0"]
            done = age.end
    return _Reading((*around, *tokens[done:]), tuple(found))


def _span(tokens: Tokens, start: int, end: int, meaning: _Meaning) -> _Span:
    count = meaning.count
    if count is None:
        count = next(int(token.rstrip("+")) for token in tokens[start:end] if token[0].isdecimal())
    return _Span(start, end, count * meaning.unit, (count + 1) * meaning.unit)


def _with_second_unit(age: _Span, tokens: Tokens, lengths: list[_Span]) -> _Span:
    """The age with a length of time next to it, as in "2 hours, 5 minutes ago" and "vor 2 Tagen, 3 Stunden"."""
    for length in sorted(lengths, key=lambda span: span.start - span.end):
        if length.end <= age.start and tokens[length.end : age.start] in ((), (",",)):
            return _Span(length.start, age.end, length.least + age.least, length.least + age.most)
        if age.end <= length.start and tokens[age.end : length.start] == (",",) and length.most <= age.least:
            return _Span(age.start, length.end, age.least + length.least, age.least + length.most)
    return age


@cache
def _table(*, latin: bool, only: str | None) -> dict[Tokens, dict[str, _Meaning]]:
    """What each form means, by language."""
    table: dict[Tokens, dict[str, _Meaning]] = {}
    for locale in ages.locales(latin=latin):
        language = locale.partition("_")[0]
        if only not in (None, language):
            continue
        # Where CLDR has no words for an age, it gives a minus sign.
        forms = [form for form in set(ages.forms(locale)) if not form.text.startswith(("-", "−"))]
        forms += [Form(text, 0, 60, is_age=True) for text in _in_language(JUST_NOW, language)]
        # Of two meanings of one text, a mere length outranks an age, and a short unit a long one.
        for form in sorted(forms, key=lambda form: (form.is_age, form.unit, form.count)):
            for shape, meaning in _variants(form, language):
                table.setdefault(shape, {}).setdefault(language, meaning)
    return table


@cache
def _beginnings(*, latin: bool, only: str | None) -> set[Tokens]:
    """The forms, and all that they begin with."""
    return {form[:end] for form in _table(latin=latin, only=only) for end in range(1, len(form) + 1)}


def _variants(form: Form, language: str) -> Iterator[tuple[Tokens, _Meaning]]:
    """The form as CLDR has it, and as sites also write it: "an hour ago", "about 2 hours ago"."""
    texts = [(form.text, form.is_age)]
    for usual, others in SPELLINGS.items():
        texts += [(form.text.replace(usual, other), form.is_age) for other in others if usual in form.text]
    if not form.is_age:
        texts += [(f"{form.text} {word}", True) for word in _in_language(AGO, language)]
    for text, has_passed in texts:
        shape = _with_counts(_tokens(text))
        if _COUNT not in shape:
            yield shape, _Meaning(form.count, form.unit, has_passed)
            continue
        counts: dict[Tokens, int | None] = {(_COUNT,): None}
        counts |= {_tokens(word): 1 for word in _in_language(ONE, language)}
        if has_passed and len(shape) > 2:
            counts[()] = 1  # as in "час назад"
        at = shape.index(_COUNT)
        for roughly in [(), *map(_tokens, _in_language(ROUGHLY, language))]:
            for words, count in counts.items():
                yield (
                    (*shape[:at], *roughly, *words, *shape[at + 1 :]),
                    _Meaning(count, form.unit, has_passed),
                )


def _in_language(words: Words, language: str) -> list[str]:
    return list(Words(und=words.by_language[language])) if language in words.by_language else []
