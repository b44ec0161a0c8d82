"""A slot's type, and its values in that type. What could be read in two ways stays text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...runtime.document import Document, Element, is_picture, name_words
from ...runtime.identity import names_an_id
from ...runtime.lexicon.field_names import AVAILABILITY, NO_VALUE, PRICE_NAMES, UNCOUNTED
from ...runtime.lexicon.identifiers import CODE_NAMES
from ...runtime.locators import Css, Path
from ...runtime.page_text import LENGTH_OF_TIME
from ...runtime.readers import (
    Date,
    Link,
    NoValue,
    Reader,
    Unreadable,
    current_price,
    dates_in,
    is_quantity,
    prices_in,
    stock_meaning,
)
from ..ground import ISO_DATE, AttrPlace, JsonPlace, Kind, Target, TextPlace, language_of, languages_in
from ..induction.fields import classes_of, readers_for
from ..values import spread
from .slots import Cell, Slot

_MOST = 0.7  # of a slot's texts must look like its type; the others may be such as "Sold out"
_WORDS_BESIDE = 3
_SAMPLE = 20
_LONGEST = 60


@dataclass(slots=True)
class Typed:
    """A slot with its values, by the record's number."""

    slot: Slot
    kind: Kind
    values: dict[int, Any]
    is_price: bool = False

    @property
    def distinct(self) -> int:
        return len(set(map(str, self.values.values())))


def typed(page: Document, slot: Slot) -> Typed:
    """The slot as links, dates, prices, numbers or whether a thing is in stock; else as it stands."""
    raws = {number: cell.raw for number, cell in slot.cells.items()}
    if not all(isinstance(raw, str) for raw in raws.values()):
        return _as_json(slot, raws)
    if slot.holds != "text" or all(re.fullmatch(r"https?://\S+", raw) for raw in raws.values()):
        links = {n: link for n, raw in raws.items() if (link := _link(page, raw))}
        are_pictures = slot.holds == "text" and all(map(is_picture, links.values()))
        return Typed(replace(slot, holds="image") if are_pictures else slot, "link", links)
    texts = {number: raw for number, raw in raws.items() if not NO_VALUE.fullmatch(raw)}
    if not texts:
        return Typed(slot, "text", {})
    found = _dates(page, slot, texts) or _numbers(page, slot, texts) or _stock(slot, texts)
    return found or Typed(slot, "text", raws)


def _link(page: Document, raw: str) -> str | None:
    try:
        link = Link()(raw, page)
    except Unreadable:
        return None
    return link if link and link.startswith(("http://", "https://")) else None


def _as_json(slot: Slot, raws: dict[int, Any]) -> Typed:
    types = set(map(type, raws.values()))
    if types == {bool}:
        return Typed(slot, "boolean", raws)
    if types <= {int, float}:
        return Typed(slot, "number", raws)
    return Typed(slot, "text", raws if types == {list} else {})


def _mostly(texts: dict[int, str], test: Callable[[str], bool]) -> bool:
    sample = spread(list(texts.values()), _SAMPLE)
    return sum(len(text) <= _LONGEST and test(text) for text in sample) >= _MOST * len(sample)


def _dates(page: Document, slot: Slot, texts: dict[int, str]) -> Typed | None:
    if not _mostly(texts, lambda text: _is_a_date(page, text)):
        return _declared_dates(page, slot)
    if page.kind != "html" and all(ISO_DATE.match(text) and "T" in text for text in texts.values()):
        return Typed(slot, "date", texts)
    has_times = all(re.search(r"\d:\d\d", text) for text in texts.values())
    for example in ("2000-01-01T00:00:00+00:00", "2000-01-01T00:00:00", "2000-01-01")[
        0 if has_times else 2 :
    ]:
        readers = readers_for(Target(example, "date"), Css("*"), list(texts.values()), page)
        dated = [
            replace(each, zone=None) for each in readers if isinstance(each, Date) and each.order != "unix"
        ]
        readings = [(each, read) for each in dated if (read := _read(page, each, texts))]
        if len(readings) > 1 and readings[0][0].order:  # Day first, or month first?
            readings = [each for each in readings if each[0].order in _orders(page, texts)]
            if any(read != readings[0][1] for _, read in readings):
                return None
        if readings:
            return Typed(slot, "date", readings[0][1])
    return None


def _orders(page: Document, texts: dict[int, str]) -> tuple[str, ...]:
    """The orders that dates in digits may have. With dots, or in a language other than English, the day is first."""
    has_dots = all(re.search(r"\d\.\s?\d\d?\.\s?\d", text) for text in texts.values())
    if has_dots or language_of(page) not in (None, "en") or page.language == "en-GB":
        return ("dmy",)
    return ("dmy", "mdy")


def _is_a_date(page: Document, text: str) -> bool:
    """Whether it is a date with no more than a time and a few words."""
    if not re.search(r"\d.*\d", text):
        return False
    for language in [*languages_in(text), language_of(page) or "en"]:
        for date, _ in dates_in(text, None, language):
            rest = re.sub(
                r"T?\d\d?:\d\d\S*(?: ?[AaPp]\.?[Mm]\.?)?(?: [-+]\d{4})?", "", text.replace(date[0], " ")
            )
            is_spelled_out = not date[0].isdigit() and not re.fullmatch(r"\d\d?-\d\d?-\d\d", date[0])
            return (
                is_spelled_out
                and not re.search(r"\d", rest)
                and len(re.findall(r"\w+", rest)) <= _WORDS_BESIDE
            )
    return False


def _declared_dates(page: Document, slot: Slot) -> Typed | None:
    """The days that <time> elements or tooltips declare, where they show such as "3 days ago" or "5 min."."""
    cells: dict[int, Cell] = {}
    for number, cell in slot.cells.items():
        place = _moment_at(cell.place.element, cell.raw) if isinstance(cell.place, TextPlace) else None
        if place is None or not ISO_DATE.match(place.text):
            return None
        cells[number] = Cell(place.text, place)
    return Typed(replace(slot, cells=cells), "date", {n: cell.raw[:10] for n, cell in cells.items()})


def _moment_at(element: Element, text: str) -> AttrPlace | None:
    if time := element.closest("[datetime]"):
        return AttrPlace(time, "datetime")
    titled = element if element.attr("title") else element.select_one("[title]")
    return AttrPlace(titled, "title") if titled and LENGTH_OF_TIME.fullmatch(text) else None


def _numbers(page: Document, slot: Slot, texts: dict[int, str]) -> Typed | None:
    words = name_words(slot.label or " ".join(name for each in slot.around[:1] for name in classes_of(each)))
    is_priced = _mostly(texts, _is_a_price)
    is_named_a_price = any(word in PRICE_NAMES for word in words[-1:])
    is_in_json = isinstance(next(iter(slot.cells.values())).place, JsonPlace) and page.kind == "json"
    if not is_priced and not is_named_a_price and (is_in_json or not _are_amounts(words, texts)):
        return None
    locator = Path("*") if is_in_json else Css("*")
    for reader in readers_for(Target(0, "number"), locator, list(map(current_price, texts.values())), page)[
        :1
    ]:
        if numbers := _read(page, reader, texts):
            return Typed(slot, "number", numbers, is_priced or is_named_a_price)
    return Typed(slot, "text", texts, is_price=True) if is_priced else None


def _is_a_price(text: str) -> bool:
    prices = prices_in(text := current_price(text))
    return bool(prices) and len(re.findall(r"[^\W\d]+", text.replace(prices[0], ""))) <= _WORDS_BESIDE


def _are_amounts(name: Sequence[str], texts: dict[int, str]) -> bool:
    """Whether the texts are figures of one unit, and no codes, whose zeros and letters matter."""
    if name and (names_an_id(name[-1]) or name[-1] in CODE_NAMES or any(word in UNCOUNTED for word in name)):
        return False
    figures = [text for text in texts.values() if re.search(r"\d", text)]
    if len(figures) < _MOST * len(texts) or not all(map(is_quantity, figures)):
        return False
    if any(re.search(r"^0\d|\d[-/: ]\d|\d{10}|^\W*[^\W\d]|^#", text) for text in figures):
        return False
    units = {re.sub(r"[\d\W]", "", text).casefold().removesuffix("s") for text in figures}
    return len(units) == 1 and not any(len(text.split()) > 2 for text in figures)


def _stock(slot: Slot, texts: dict[int, str]) -> Typed | None:
    names = [slot.label or "", *(name for each in slot.around[:2] for name in classes_of(each))]
    if not any(word in AVAILABILITY for name in names for word in name_words(name)):
        return None
    meanings = {number: stock_meaning(text) for number, text in texts.items()}
    return None if None in meanings.values() else Typed(slot, "boolean", meanings)


def _read(page: Document, reader: Reader, texts: dict[int, str]) -> dict[int, Any]:
    """The values; none at all if a text holds something that the reader refuses."""
    values: dict[int, Any] = {}
    for number, text in texts.items():
        try:
            if (value := reader(text, page)) is not None:
                values[number] = value
        except NoValue:
            continue
        except Unreadable:
            return {}
    return values
