"""Learning the site's way of writing numbers, dates and booleans."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from ....runtime.document import Document, is_inflection
from ....runtime.lexicon.booleans import TICKS
from ....runtime.lexicon.numbers import MINUS
from ....runtime.locators import ElementLocator, Locator
from ....runtime.readers import (
    KNOWN_CURRENCY,
    MONTH_NAME,
    TOKEN,
    Boolean,
    Calendar,
    Date,
    DecimalMark,
    Link,
    Money,
    Number,
    Order,
    Raw,
    Reader,
    Text,
    dates_in,
    decimal_mark,
    decimal_mark_of,
    decimal_mark_of_currency,
    is_price,
    noun_counted,
    qualifier_in,
    scaled_figures,
    sign_beside,
    signs_against,
    value_of,
    word_before,
    zone_in,
)
from ...ground import Target, calendars_in, language_of, languages_in

# A text that was found in an example, with the value that it must give.
Example = tuple[str, Raw]

_SYMBOLS = (
    r"[mck]?m[²³23]?|[mkµ]?g|lbs?|oz|[mc]?[lL]|[KMGT]i?B|[kM]?Wh?|"
    r"sq\.? ?(?:ft|mi?|km)|ft|mi|ha|kcal|kJ|min|h|%|°[CF]"
)
_WITH_A_UNIT = rf"({KNOWN_CURRENCY}) ?[{MINUS}]?\d|\d ?({KNOWN_CURRENCY}|{_SYMBOLS})(?![^\W\d])"
_LONGEST = 200  # characters of a text that say how it is written


def readers_for(
    target: Target, locator: Locator, texts: Sequence[Raw], page: Document, examples: Sequence[Example] = ()
) -> list[Reader]:
    """The readers that may fit, the safest first. `texts` are all that the locator finds, labelled or not."""
    spelled = [text for text in texts if isinstance(text, str)]
    match target.kind:
        case "text":
            return [Money(), Text()] if is_price(str(target.value)) else [Text()]
        case "link":
            return [Link()]
        case "boolean":
            return _booleans(spelled)
        case "date":
            if any(target.is_age(text, page) for text in spelled[:_LONGEST]):
                return _ages(spelled, page)
            return _dates(spelled, page, str(target.value), examples)
        case "number":
            for_machines = not isinstance(locator, ElementLocator) or bool(locator.attr) or page.kind == "xml"
            return _numbers(spelled, page, for_machines, examples)


def _booleans(texts: list[str]) -> list[Reader]:
    """Among ticks a dash is a no. Among words it may as well say that nobody knows."""
    dashes = tuple("-–—") if any(text[:1] in TICKS for text in texts if text) else ()
    return [Boolean(false=dashes), Boolean(true=dashes, negated=True)]


def drops_a_sign(found: Sequence[Raw], kept: Sequence[Raw]) -> bool:
    """Whether a figure that was cut from one of the texts has left its sign behind."""
    for text, part in product(set(map(str, found)), set(filter(TOKEN.fullmatch, map(str, kept)))):
        before, is_in_it, after = text.partition(part)
        if is_in_it:
            is_signed = sign_beside(before[-3:], part, "") or re.search(rf"(?<!\w)[{MINUS}]\W?\Z", before)
            is_last = not TOKEN.search(after)
            if is_signed or (is_last and sign_beside("", part, after)):
                return True
    return False


def _numbers(
    texts: list[str], page: Document, for_machines: bool, examples: Sequence[Example]
) -> list[Reader]:
    unit = _scale_left_out(examples, page) or _unit(texts, page)
    negative, positive = _signs(examples, texts)
    qualifier = qualifier_in(texts[0], unit) if texts else None
    plain = Number(
        unit=unit,
        qualifier=qualifier,
        negative=negative,
        positive=positive,
        of=None if unit else _noun(examples, page),
    )
    usual = "." if for_machines else decimal_mark_of(page) or decimal_mark_of_currency(unit)
    # With no evidence either way, the mark is left open; that refuses what could mean two numbers.
    marks: list[DecimalMark | None] = [decimal_mark(texts) or usual, usual, ".", ","]
    is_scaled = any(_is_scaled(text, page, short=False) for text, _ in examples) and unit == _unit(
        texts, page
    )
    # In a bank's statement, "Cr" is a credit and not a crore.
    telling = [*(text for text in texts if _sign_in(text) is None), *(text for text, _ in examples)]
    may_be_scaled = any(_is_scaled(text, page, short=True) for text in telling)
    may_have_mills = bool(unit) and any(re.search(r"[.,]\d{3}", text) for text in texts)
    may_be_bracketed = any(text.startswith("(") for text in texts)
    options = product(
        (is_scaled, may_be_scaled), (False, may_have_mills), (False, True), (False, may_be_bracketed), marks
    )
    return [
        replace(plain, decimal=mark, raised_cents=raised, parentheses=bracketed, mills=mills, scaled=scaled)
        for scaled, mills, raised, bracketed, mark in dict.fromkeys(options)
    ]


def _is_scaled(text: str, page: Document, *, short: bool) -> bool:
    return any(figure.scales for figure in scaled_figures(text[:_LONGEST], page.language, short=short))


def _scale_left_out(examples: Sequence[Example], page: Document) -> str | None:
    """The scale in which the examples count, as one of 3 for "$3 million" does."""
    for text, value in examples:
        for digits, scales in (p for f in scaled_figures(text[:_LONGEST], page.language) for p in f.parts):
            is_as_written = abs(float(value)) in (value_of(digits, "."), value_of(digits, ","))
            if len(scales) == 1 and not scales[0].is_short and is_as_written and value:
                return scales[0].word
    return None


def _noun(examples: Sequence[Example], page: Document) -> str | None:
    """What all the examples count, as "3 replies" and "One reply" do."""
    nouns = [noun_counted(text) or "" for text, _ in examples]
    if not nouns or not all(nouns) or any(_is_scaled(text, page, short=True) for text, _ in examples):
        return None
    return nouns[0] if all(is_inflection(nouns[0], noun) for noun in nouns) else None


def _signs(examples: Sequence[Example], texts: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The signs that the examples show to be negative, and those that are then positive."""
    negative: dict[str, None] = {}
    positive: dict[str, None] = {}
    for text, value in examples:
        if (sign := _sign_in(text)) and value and not re.search(rf"[{MINUS}+]\D{{0,4}}\d", text):
            if float(value) < 0:
                negative[sign] = None
            elif abs(float(value)) in (value_of(t, mark) for t in TOKEN.findall(text) for mark in ".,"):
                positive[sign] = None
    seen = set(map(_sign_in, texts)) if negative else set[None]()
    positive |= {other: None for sign in negative for other in signs_against(sign) if other in seen}
    return tuple(negative), tuple(sign for sign in positive if sign not in negative)


def _sign_in(text: str) -> str | None:
    figure = TOKEN.search(text[:_LONGEST])
    return figure and sign_beside(text[: figure.start()], figure[0], text[figure.end() :])


def _unit(texts: list[str], page: Document) -> str | None:
    """The currency or measure that stands by every one of the numbers."""
    units: set[str | None] = set()
    for text in texts:
        if re.search(r"\d", text):
            for figure in reversed(scaled_figures(text[:_LONGEST], page.language, short=False)):
                text = f"{text[: figure.start]}0{text[figure.end :]}"
            found = re.search(_WITH_A_UNIT, text)
            units.add(found and (found[1] or found[2]))
    return units.pop() if len(units) == 1 else None


def _dates(texts: list[str], page: Document, example: str, examples: Sequence[Example]) -> list[Reader]:
    plain = _spellings(texts, page)
    if examples:
        plain = [replace(reader, label=_label(reader, texts)) for reader in plain]
    if "T" not in example:
        return [*plain]
    given = re.search(r"(?:Z|[-+]\d\d:\d\d)\Z", example)
    stated = {zone_in(text) for text, _ in examples}
    zones: list[str | None]
    if given:  # The page's own offsets, unless the examples are in one of theirs, such as Z.
        zones = [None] if given[0] in stated else [given[0]]
    else:  # The page's own times, or those in UTC.
        zones = [stated.pop() if len(stated) == 1 else None, "+00:00"]
    return [replace(each, time=True, offset=bool(given), zone=zone) for zone in zones for each in plain]


def _ages(texts: list[str], page: Document) -> list[Reader]:
    """Many lists give their newer dates as ages, and spell the older ones."""
    language = language_of(page) or "en"
    spellings = (each for each in _spellings(texts, page) if each.order != "unix")
    return [replace(each, language=language, ago=True) for each in spellings]


def _spellings(texts: list[str], page: Document) -> list[Date]:
    """A reader for each order, language and calendar that the texts may be in."""
    named = any(re.search(rf"\d\.?[-/ ]?{MONTH_NAME}|{MONTH_NAME}\.?[-/ ]\d", text) for text in texts)
    own = [language] if named and (language := language_of(page)) else []
    languages = dict.fromkeys(
        own + [language for text in texts[:100] for language in languages_in(text)] or ["en"]
    )
    calendars: list[Calendar | None] = [None]
    for text in texts[:100]:
        for calendar in calendars_in(text[:_LONGEST]):
            if calendar not in calendars:
                calendars.append(calendar)
    in_digits = any(
        re.search(r"(?<![\d./-])\d\d? ?([./_-]) ?\d\d? ?\1 ?\d\d|(?<!\d)\d{4}(?:19|20)\d\d(?!\d)", text)
        for text in texts
    )
    orders: list[Order | None] = [None]
    if in_digits:
        # Where the examples leave it open, the dates of one list are more likely days than months apart.
        either: list[Order] = ["dmy", "mdy"]
        either.sort(key=lambda order: _months_in(texts, order))
        orders = [None, *either, "ymd"]
    readers = [
        Date(order, language=language, calendar=calendar)
        for calendar in calendars
        for order in orders
        for language in languages
    ]
    return readers if in_digits else [*readers, Date("unix")]


def _label(reader: Date, texts: list[str]) -> str | None:
    """The word that stands before the date in all the texts."""
    words: set[str | None] = set()
    for text in texts[:_LONGEST]:
        dates = [
            date for date, _ in dates_in(text[:_LONGEST], reader.order, reader.language, reader.calendar)
        ]
        words.update(map(word_before, dates[:1]))
    word = words.pop() if len(words) == 1 else None
    return word if word and not any(map(str.isdigit, word)) else None


def _months_in(texts: list[str], order: Order) -> int:
    return len(
        {iso[:7] for text in texts for _, meanings in dates_in(text[:200], order, "en") for iso in meanings}
    )
