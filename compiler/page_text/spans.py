"""Learns the clocks, counters, timings and tokens in a page's text.

That something differs between looks is never enough, as a live price does too. Its form or its label must also say
what it is.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import get_args

from ...runtime.document import Document, Element, regions_of
from ...runtime.lexicon.dates import ENGLISH_MONTHS
from ...runtime.lexicon.field_names import SYNONYMS
from ...runtime.lexicon.noise import (
    ELAPSED,
    LESS_THAN_SECONDS,
    QUERIES,
    RENDERING,
    SECONDS,
    TODAY,
    TOKEN_NAMES,
    VISITS,
)
from ...runtime.lexicon.time_units import DAY
from ...runtime.page_text import Form, Noise, PageText, Passage, Span, form_of
from ...runtime.random_text import is_hash, looks_random
from ...runtime.readers import currency_in
from ..induction.fields import selectors

_PRICE_NAMES = next(names for names in SYNONYMS if "price" in names)
_FIGURE = r"[A-Za-zµ]*\d[\dA-Za-zµ]*|\[\w+\]"
_CLAUSE_END = r"[|·•;]|[.!?] "
_TIME_OF_DAY = r"(?<![\d:+-])\d\d?[:時时](\d\d)"
_WORDS, _CHARACTERS = 3, 30  # of the context on each side
_SELECTORS = 8  # with a name, and as many by position
_MOST_NOISE, _MOST_FAILURES = 30, 10  # Each try reads every look again.
_LONG_CODE = 16  # characters
_MANY = 5
_SHORT_LABEL = 40


@dataclass(frozen=True, slots=True)
class _Find:
    """A text in the form of some noise, with the words on each side of it. `label` also has its element's names."""

    kind: Form
    span: Span
    text: str
    after: str
    before: str
    label: str
    is_in_frame: bool
    is_in_footer: bool


def learn_spans(looks: Sequence[Document], known: Sequence[Noise], now: float) -> list[Noise]:
    """The noise in these HTML pages beside what is `known`. `now` is the Unix time of the looks."""
    page, texts = looks[0], [PageText(*known).read(look)[0] for look in looks]
    steady = {each.text for each in texts[0]}.intersection(*([each.text for each in some] for some in texts))
    found, taken, failures = list[Noise](), dict[int, list[Span]](), Counter[str]()
    for find in _finds(page, texts[0], steady):
        span = find.span
        if failures[find.kind] == _MOST_FAILURES or len(found) == _MOST_NOISE:
            continue
        is_taken = any(
            span.start < other.end and other.start < span.end for other in taken.get(span.passage, ())
        )
        if is_taken or not _may_be_noise(find, is_steady=texts[0][span.passage].text in steady, now=now):
            continue
        if noise := next(_fitting(find, looks, texts, now), None):
            found.append(noise)
            for each in noise.spans(page, texts[0]):
                taken.setdefault(each.passage, []).append(each)
        else:
            failures[find.kind] += 1
    return found


def labelled_counters(page: Document, passages: Sequence[Passage]) -> Iterator[Element]:
    """The blocks with a figure beside a word such as "views", whether or not it has been seen to move."""
    form = form_of("counter", page.language)
    for text, block, _ in (passage for passage in passages if VISITS.search(passage.text)):
        beside = (words for figure in form.finditer(text) for words in _context(text, *figure.span()))
        if any(VISITS.fullmatch(words.strip(" :,")) for words in beside):
            yield block


def may_show_the_time(text: str, now: float) -> bool:
    """Whether the text has a time with no seconds that is the present minute, in some zone."""
    minutes = re.findall(rf"{_TIME_OF_DAY}(?![\d:])", text)
    return any(int(minute) % 30 == now // 60 % 30 for minute in minutes)


def _finds(page: Document, passages: Sequence[Passage], steady: set[str]) -> Iterator[_Find]:
    for number, (text, block, _) in enumerate(passages):
        if text in steady and not any(map(str.isdigit, text)):
            continue
        regions = regions_of(page, block)
        is_in_frame, is_in_footer = not regions.isdisjoint(("header", "footer")), "footer" in regions
        if text in steady and not (is_in_frame or TODAY.search(text)):
            continue
        for kind in sorted(get_args(Form), key=("clock", "token", "timing", "counter").index):
            for match in form_of(kind, page.language).finditer(text):
                after, before = _context(text, *match.span())
                label = _label(passages, number, f"{after} {before}", match[0])
                span = Span(number, *match.span())
                yield _Find(kind, span, match[0], after, before, label, is_in_frame, is_in_footer)


def _context(text: str, start: int, end: int) -> tuple[str, str]:
    """The few words before and after a stretch, up to another figure. Those of its own clause, if that has any."""
    lead = re.split(_FIGURE, text[max(0, start - 200) : start])[-1]
    rest = re.split(_FIGURE, text[end : end + 200])[0]
    own = re.split(_CLAUSE_END, lead)[-1], re.split(_CLAUSE_END, rest)[0]
    if re.search(r"[^\W\d]", "".join(own)):
        lead, rest = own
    elif re.search(r"[^\W\d]", lead):
        rest = ""
    after, before = " ".join(lead.split()[-_WORDS:]), " ".join(rest.split()[:_WORDS])
    return after[-_CHARACTERS:].strip(), before[:_CHARACTERS].strip()


def _label(passages: Sequence[Passage], number: int, context: str, text: str) -> str:
    """The words that name a figure: those beside it or else above it, and the names of its own element."""
    words, block = [context], passages[number].block
    if not re.search(r"[^\W\d]", context) and number and len(passages[number - 1].text) < _SHORT_LABEL:
        words.append(passages[number - 1].text)
    own = (each for each in islice(block.iter_elements(include_self=True), 50) if each.text.strip() == text)
    words += (f"{each.attr('id') or ''} {each.attr('class') or ''}" for each in own)
    return re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", " ".join(words))


def _may_be_noise(find: _Find, *, is_steady: bool, now: float) -> bool:
    """Whether its form and label fit its kind. A steady one must be noise by those alone."""
    if is_steady:
        return _is_noise_by_form(find, now)
    if find.kind == "clock":
        is_another_number = (
            find.text.replace(".", "").isdecimal() and abs(int(find.text[:10].replace(".", "")) - now) > DAY
        )
        return not (is_another_number and find.text[:10].isdecimal())
    if currency_in(f"{find.after[-4:]} {find.before[:4]}") or _PRICE_NAMES.search(find.label):
        return False
    if find.kind == "token":
        return bool(re.search(r"\d", find.text) or looks_random(find.text) or TOKEN_NAMES.search(find.label))
    if find.kind == "counter":
        is_of_rendering = QUERIES.search(find.label) or (find.is_in_footer and RENDERING.search(find.label))
        return bool(VISITS.search(find.label) or is_of_rendering)
    has_unit = find.text[-1].isalpha()
    is_bare_time = not find.before and ELAPSED.search(find.label)
    return bool(
        (has_unit and find.is_in_footer) or ((has_unit or is_bare_time) and RENDERING.search(find.label))
    )


def _is_noise_by_form(find: _Find, now: float) -> bool:
    """Whether it is a footer's milliseconds or a masthead's date of today, which need not differ between looks."""
    if find.kind == "timing":
        is_brief = LESS_THAN_SECONDS.search(re.sub(r"\d", " ", find.text)) or re.match(
            r"0[.,]\d+ ?[^\W\d]", find.text
        )
        return find.is_in_footer and bool(is_brief)
    is_placed = find.is_in_frame or TODAY.search(find.label)
    return (
        find.kind == "clock"
        and bool(is_placed)
        and not re.search(_TIME_OF_DAY, find.text)
        and _is_today(find.text, now)
    )


def _is_today(date: str, now: float) -> bool:
    """Whether it is today's date in some zone. A month's name is checked only in English."""
    figures = [int(figure) for figure in re.findall(r"\d+", date)]
    named = [number for number, name in enumerate(ENGLISH_MONTHS, 1) if re.search(rf"(?i)\b{name[:3]}", date)]
    for hours in (-12, 0, 14):
        day = datetime.fromtimestamp(now, UTC) + timedelta(hours=hours)
        if sorted(figures) == sorted([day.year, day.month, day.day]):
            return True
        if sorted(figures) == [day.day, day.year] and (day.month in named or not named):
            return True
    return False


def _fitting(
    find: _Find, looks: Sequence[Document], texts: Sequence[list[Passage]], now: float
) -> Iterator[Noise]:
    """The candidates that find this text on the first look, as many on each other, and nothing but noise."""
    for noise in _candidates(find, looks[0], texts[0]):
        if find.span not in (first := noise.spans(looks[0], texts[0])):
            continue
        seen = [
            [passages[span.passage].text[span.start : span.end] for span in noise.spans(look, passages)]
            for look, passages in zip(looks, texts, strict=True)
        ]
        if any(len(values) != len(first) for values in seen):
            continue
        places = list(zip(*seen, strict=True))
        if not _is_noise(find, places[first.index(find.span)], now):
            return
        # Under one label, a counter that stood still is a counter too. A time is a clock only among many.
        is_of_a_series = find.kind in ("counter", "timing") and any(
            map(str.isalpha, noise.after + noise.before)
        )
        moved = sum(len(set(values)) > 1 for values in places)
        if (
            is_of_a_series
            or len(places) == 1
            or ((moved == len(places) or moved >= _MANY) and find.kind != "counter")
        ):
            yield replace(noise, many=len(places) > 1)


def _is_noise(find: _Find, values: Sequence[str], now: float) -> bool:
    """Whether what the looks showed in its place bears out its kind."""
    if len(set(values)) == 1:
        return _is_noise_by_form(find, now)
    if find.kind == "token":
        is_random = any(map(_is_random, values)) or TOKEN_NAMES.search(find.label)
        return len(set(values)) == len(values) and bool(is_random)
    if (
        find.kind == "clock"
    ):  # A delivery time of "3 days" may be live data. One in seconds counts up or down.
        return bool(
            re.search(r"\d[:時时]\d|\d{10}", find.text) or SECONDS.search(re.sub(r"\d", " ", find.text))
        )
    return True


def _is_random(text: str) -> bool:
    is_a_long_code = len(text) >= _LONG_CODE and not text.isalpha() and not text.isdecimal()
    return is_a_long_code or looks_random(text) or is_hash(text)


def _candidates(find: _Find, page: Document, passages: Sequence[Passage]) -> Iterator[Noise]:
    """With the words on both sides and the cheapest selector first."""
    block = passages[find.span.passage].block
    found = sorted(selectors(page, block, page.root), key=lambda selector: selector.positional)
    named = [selector.css for selector in found if not selector.positional][:_SELECTORS]
    counted = [selector.css for selector in found if selector.positional][:_SELECTORS]
    # A word beside a figure may change with it, as a plural does.
    for after, before in dict.fromkeys([(find.after, find.before), (find.after, ""), ("", find.before)]):
        yield from (Noise(find.kind, selector, after=after, before=before) for selector in [*named, *counted])
