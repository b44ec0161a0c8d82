"""A field: one value, read in several independent ways."""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self, cast

from ..document import Document, Node, text_of
from ..locators import Button, Css, ElementLocator, Locator, is_a_summary
from ..readers import Link, Measure, NoValue, Number, Raw, Reader, Shape, Text, Unreadable, reads_prices
from .stand_ins import doubt_about_stand_in, lost_button
from .witnesses import Absent, Doubt, agreed, is_exact, is_value

_TEXT = Text()
# As attributes and JSON spell a number in every locale. This point cannot be a thousands separator.
_FOR_MACHINES = r"(?:0|[1-9][0-9]{0,11})\.[0-9]{1,2}"


class Field:
    """The first locator gives the value; the others are witnesses, which check it and stand in for it.

    `optional`: some records lack it, but not all of a long list. `rare`: all may lack it.
    `many`: the value is a list. `blank`: the page's words for no value. `looks_like`: what most values are.
    `pattern`: how the value is spelled, which tells it from other lines of its element.
    `anywhere`: the value may stand among suggestions, or be a price with a sale price beside it.
    """

    def __init__(
        self,
        *locators: Locator,
        read: Reader = _TEXT,
        many: bool = False,
        optional: bool = False,
        rare: bool = False,
        blank: Sequence[str] = (),
        looks_like: Shape | Measure | None = None,
        pattern: str | None = None,
        anywhere: bool = False,
    ) -> None:
        self.locators = locators
        self.read = read
        self.many = many
        self.optional = optional
        self.rare = rare
        self.blank = blank
        self.pattern = pattern
        self.anywhere = anywhere
        self.looks_like: Shape | Measure | None = looks_like

    @property
    def is_price(self) -> bool:
        return reads_prices(self.read)

    @property
    def is_required(self) -> bool:
        """Whether every record must have a value."""
        return not (self.optional or self.rare or self.many)

    @property
    def shown(self) -> ElementLocator | None:
        """The first locator that reads what a visitor sees, if it finds elements."""
        for locator in self.locators:
            if locator.is_shown:
                return locator if isinstance(locator, ElementLocator) else None
        return None

    def passing_over(self, selector: str) -> Self:
        """A copy whose `css` locators pass over the elements that match the selector."""
        field = copy.copy(self)
        field.locators = tuple(
            replace(each, selector=f":is({each.selector}):not({selector})") if type(each) is Css else each
            for each in self.locators
        )
        return field

    def column(
        self, name: str, page: Document, scopes: Sequence[Any], lost: dict[str, list[Locator]] | None = None
    ) -> list[Any]:
        """For each scope the value, None if there is none, or a `Doubt`.

        The locators that find nothing while others give a value are entered in `lost`, under `name`.
        """
        if (values := self._unanimous(page, scopes)) is not None:
            return values
        readings = [self.readings(locator, page, scopes) for locator in self.locators]
        values = [self._value(page, scope, own) for scope, *own in zip(scopes, *readings, strict=True)]
        idle = [locator for locator, found in zip(self.locators, readings, strict=True) if not any(found)]
        if idle and lost is not None and any(map(is_value, values)):
            lost[name] = idle
        return values

    def readings(self, locator: Locator, page: Document, scopes: Sequence[Any]) -> list[list[Any]]:
        """For each scope what one locator reads. All of a list-valued field is one reading, a tuple."""
        found = locator.items_in_each(page, scopes) if self.many else locator.find_in_each(page, scopes)
        if self.pattern and isinstance(locator, ElementLocator) and locator.is_shown:
            found = [self._in_pattern(locator, page, *pair) for pair in zip(scopes, found, strict=True)]
        read = locator.read or self.read
        if isinstance(read, Number) and read.decimal == "," and getattr(locator, "attr", True):
            found = [list(map(_as_machines_read, texts)) for texts in found]
        if read != _TEXT or self.blank or not isinstance(locator, ElementLocator) or locator.chain:
            found = [self._converted(texts, read, page) for texts in found]
        return list(map(_as_one_reading, found)) if self.many else found

    def value_in(self, text: str, page: Document) -> Any:
        """What the field would make of this text in its shown element: a value, None or a `Doubt`."""
        locator = self.shown or self.locators[0]
        return agreed([self._converted(_after_steps(locator, [text]), locator.read or self.read, page)], list)

    def _in_pattern(self, locator: ElementLocator, page: Document, scope: Any, texts: list[Raw]) -> list[Raw]:
        """The lines that are spelled as the value is. If none is, the texts as they are."""
        if all(map(self._fits_pattern, texts)):
            return texts
        return list(filter(self._fits_pattern, replace(locator, lines=True).find(page, scope))) or texts

    def _fits_pattern(self, text: Raw) -> bool:
        return not self.pattern or bool(re.fullmatch(self.pattern, str(text)))

    def _value(self, page: Document, scope: Any, readings: list[list[Any]]) -> Any:
        """One scope's value, from each locator's reading there."""
        pairs = list(zip(self.locators, readings, strict=True))
        shown, struck_out = _shown_values(pairs), partial(self._struck_out, page, scope)
        if not readings[0] and self._is_left_blank(page, scope, pairs):
            return None
        if shown and all(isinstance(value, Absent) for value in shown):
            return shown[0]  # Markup or a button that still has a value has fallen behind.
        if len(readings[0]) > 1:  # A summary cannot tell which of a text's paragraphs is all of it.
            readings = [[] if is_a_summary(each) and not each.veto else own for each, own in pairs]
        value = agreed(readings, struck_out)
        if isinstance(value, Doubt) and readings[0]:
            value = agreed([readings[0], *(own for locator, own in pairs[1:] if locator.veto)], struck_out)
        if value is None or isinstance(value, Doubt):
            return value
        if absent := lost_button(value, pairs, self.read):
            return absent
        if not all(readings):
            found = [locator for locator, reading in pairs if reading]
            value = doubt_about_stand_in(page, scope, value, self.locators, found, self.read) or value
        return list(cast("Any", value)) if isinstance(value, tuple) else value

    def _is_left_blank(self, page: Document, scope: Any, pairs: list[tuple[Locator, list[Any]]]) -> bool:
        """Whether the value's own element is there and empty, and only unproven witnesses show another."""
        first, others = self.locators[0], [locator for locator, reading in pairs if reading]
        if not others or any(locator.veto or not locator.is_shown for locator in others):
            return False
        return first.is_shown and bool(first.nodes(page, scope)) and not first.contents(page, scope)

    def _unanimous(self, page: Document, scopes: Sequence[Any]) -> list[Any] | None:
        """The values, if every locator reads the same one in every scope: then there is nothing to weigh."""
        if self.many or self.blank:
            return None
        first = self._one_in_each(self.locators[0], page, scopes)
        if not first or any(self._one_in_each(other, page, scopes) != first for other in self.locators[1:]):
            return None
        return None if self._may_be_struck_out(page, first) else first

    def _may_be_struck_out(self, page: Document, values: list[Any]) -> bool:
        """Whether markup alone gives a figure, which may be the price that the page strikes out."""
        if any(locator.is_shown for locator in self.locators):
            return False
        if len(values) == 1 and not is_exact(values[0]):
            return False  # This spares the search of a lone record's page.
        return bool(page.visibility.struck) and any(map(is_exact, values))

    def _one_in_each(self, locator: Locator, page: Document, scopes: Sequence[Any]) -> list[Any] | None:
        """A locator's value in each scope, if it has just one readable value in every one."""
        texts, read = locator.one_in_each(page, scopes), locator.read or self.read
        if texts is None or (self.pattern and not all(map(self._fits_pattern, texts))):
            return None
        if isinstance(read, Text) and isinstance(texts[0], str) and isinstance(locator, ElementLocator):
            return texts
        try:
            plain = read.all_plain(texts, page) if isinstance(read, (Number, Link)) else None
            return plain or [read(text, page) for text in texts]
        except Unreadable:
            return None

    def _converted(self, texts: list[Raw], read: Reader, page: Document) -> list[Any]:
        values: list[Any] = []
        for text in texts:
            try:
                if text not in self.blank and (value := read(text, page)) is not None:
                    values.append(value)
            except NoValue as error:
                values.append(Absent(f"is {text!r:.80}, which {error}", str(text)))
            except Unreadable as error:
                values.append(Doubt(f"is {text!r:.80}, which {error}"))
        return values

    def _struck_out(self, page: Document, scope: Any) -> list[Any]:
        """The values that the scope shows only struck out, as this field would read them."""
        struck = page.visibility.struck
        own = [locator for locator in self.locators if isinstance(locator, ElementLocator)]
        if not struck or not isinstance(scope, Node) or any(locator.hidden for locator in own):
            return []
        texts: list[Raw] = [text_of(element) for element in scope.select("*") if element in struck]
        old: list[Any] = []
        for locator in self.locators:
            cut = _after_steps(locator, texts) if locator in own else []
            old += self._converted([*texts, *cut], locator.read or self.read, page)
        visible = self._in_text(own, page, scope)  # Another product's old price may equal this one's price.
        return [value for value in old if value not in visible]

    def _in_text(self, locators: list[ElementLocator], page: Document, scope: Any) -> list[Any]:
        """The values that these locators read from text, and not from attributes."""
        return [
            value for each in locators if not each.attr for value in self.readings(each, page, [scope])[0]
        ]


def _shown_values(pairs: list[tuple[Locator, list[Any]]]) -> list[Any]:
    """What the locators read in shown text. Buttons count only where no other locator reads such."""
    lines = [pair for pair in pairs if pair[0].is_shown and not isinstance(pair[0], Button)] or pairs
    return [value for locator, reading in lines if locator.is_shown for value in reading]


def _after_steps(locator: Locator, texts: list[Raw]) -> list[Raw]:
    for step in locator.chain:
        texts = step(texts)
    return texts


def _as_machines_read(raw: Raw) -> Raw:
    return float(raw) if re.fullmatch(_FOR_MACHINES, str(raw)) else raw


def _as_one_reading(items: list[Any]) -> list[Any]:
    """A list-valued field's items as one reading: their tuple, or the first doubt among them."""
    doubts = (Doubt(item.why) for item in items if isinstance(item, Doubt))
    return [next(doubts, tuple(items))] if items else []
