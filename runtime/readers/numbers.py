"""Numbers, in the format that was learned."""

import math
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import Literal, cast
from unicodedata import normalize

import orjson

from ..document import Document
from ..lexicon.currencies import SIGNS
from ..lexicon.lists import AND, OR
from ..lexicon.numbers import COUNTED_THINGS, DASHES, MAGNITUDES, MAGNITUDES_OF_MONEY
from ..lexicon.prices import FREE, QUANTITY, UP_TO
from .counts import count_of
from .prices import Money, currency_in, current_price, is_currency, prices_in, qualifier_in
from .reader import NoValue, Raw, Unreadable
from .remarks import has_unit, without_remarks
from .scales import Figure, scale_at, scaled_figures
from .signs import has_a_minus, is_bracketed, sign_beside

DecimalMark = Literal[".", ","]

_BEFORE_RAISED_CENTS = r"(?<=\d)(?:\s*[.,]\s+|\s+[.,]|\s*[^\w\s.,'’-]\s*|\s+)(?=\d\d(?!\d))"
# Cents in small print, or after the currency sign: "$60 00", "39€90".
_SMALL_CENTS = r"(?<![\d.,] )(?<![.,])\b\d[\d,.]*(?<![.,]\d\d)[ €]\d\d ?[^\w\s]?\Z|\d \d{3}€\d\d\Z"
_SPREADSHEET_ERROR = (
    r"#¡?[^\W\d]+/0!|Err:\d{3}"  # those with a digit: #DIV/0! in any language, and LibreOffice's
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MAGNITUDE = rf"\s?(?:{MAGNITUDES.pattern}|[½¼¾⅓⅔])|[eE][-+]?\d|[{_SUPERSCRIPTS}]"
_NARROW = str.maketrans("，．￥＄￡（）", ",.¥$£()", "\u200e\u200f\u061c")
_PLAIN_DIGITS = str.maketrans({"٫": ".", "٬": ",", "’": "'", "\u00a0": " ", "\u202f": " ", "\u2009": " "})
_GROUP_MARKS = {".": ",", ",": "."}
_DIGITS_OF_A_FLOAT = 15
_DIGITS_OF_AN_INTEGER = 18
_LONGEST = 2_000  # characters; the time to read a text grows with the square of its length


@dataclass(frozen=True)
class Number:
    """The one number in a text.

    `decimal` is the decimal mark; without it, a spelling such as 1,349 that could mean two things is refused.
    `unit` must stand in the text, so that a change from g to kg or from $ to € is noticed.
    If it is a currency, "Free" is 0.
    `raised_cents` reads 349⁹⁵ as 349.95. `parentheses` reads (349) as negative.
    A word that makes a price something else, such as "save" or "month", must be the `qualifier`.
    `mills` allows a price with three decimals. `cents` reads the whole number 12950 as 129.5.
    `scaled` reads short forms, 1.2k as 1200. A `unit` such as "million" gives the amount in those.
    `of` is what it counts. Before that noun it may be a word, as in "No replies", and other figures may follow.
    A sign such as ▲ or DR must be one of the `negative` or the `positive` ones.
    """

    _: KW_ONLY
    decimal: DecimalMark | None = None
    unit: str | None = None
    raised_cents: bool = False
    parentheses: bool = False
    qualifier: str | None = None
    mills: bool = False
    cents: bool = False
    scaled: bool = False
    of: str | None = None
    negative: Sequence[str] = field(default=(), hash=False)
    positive: Sequence[str] = field(default=(), hash=False)

    def __call__(self, raw: Raw, page: Document | None = None, /) -> int | float | None:
        if self.cents:
            if not str(raw).removeprefix("-").isdecimal() or len(str(raw)) > _DIGITS_OF_A_FLOAT:
                raise Unreadable("is no whole number of cents")
            return int(raw) / 100
        if isinstance(raw, str):
            return plain[0] if (plain := self.all_plain([raw])) else self._read(raw, page)
        if isinstance(raw, bool) or (isinstance(raw, int) and abs(raw) >= 2**63) or not math.isfinite(raw):
            raise Unreadable("is not a number that JSON can carry")
        return raw

    def all_plain(self, texts: Sequence[Raw], _page: Document | None = None, /) -> list[int | float] | None:
        """The numbers, if each text is just the unit and plain digits, as most are. Much quicker than one by one."""
        if self.qualifier or self.cents or set(map(type, texts)) != {str}:
            return None
        column = "\n".join(cast("Sequence[str]", texts))
        if not _plain_lines(self.decimal, self.unit).fullmatch(column + "\n"):
            return None
        figures = column.replace(self.unit, "") if self.unit else column
        figures = figures.replace(_GROUP_MARKS[self.decimal], "") if self.decimal else figures
        numbers = orjson.loads("[" + figures.replace(",", ".").replace("\n", ",") + "]")
        return numbers if len(numbers) == len(texts) else None

    def _read(self, text: str, page: Document | None) -> int | float | None:
        if not text.strip(f"{DASHES}— "):
            return None
        if self.of and not self.qualifier:
            text = count_of(self.of, text) or text
        if _has_no_figure(text) or re.fullmatch(_SPREADSHEET_ERROR, text.strip()):
            if is_currency(self.unit) and text.strip("!. ") in FREE:
                return 0
            raise NoValue("holds no number")
        if len(text) > _LONGEST:
            raise Unreadable("is too long to be read as one number")
        language = page.language if page else None
        text, figure = self._the_figure(self._respelled(text), language)
        before, after = text[: figure.start], text[figure.end :]
        sign = sign_beside(before, figure.parts[0][0], after)
        if (qualifier := qualifier_in(text, self.unit)) != self.qualifier and not self._is_qualified(sign):
            raise Unreadable(f"says {qualifier!r}" if qualifier else f"no longer says {self.qualifier!r}")
        self._check_scale(text, figure, sign, language)
        value = self._in_the_unit(figure.total(lambda digits: self._value(digits, after)), text, figure)
        if value >= 10 ** (_DIGITS_OF_AN_INTEGER if isinstance(value, int) else _DIGITS_OF_A_FLOAT):
            raise Unreadable("is too long for a number")
        return -value if self._is_negative(text, before, sign) else value

    def _the_figure(self, text: str, language: str | None) -> tuple[str, Figure]:
        """The text without its remarks, and its one amount."""
        text = without_remarks(text, self.unit)
        figures = scaled_figures(text, language, short=self.scaled)
        if (
            is_currency(self.unit) and not self.scaled
        ):  # Beside a currency, "Mio." is no unit. But "L" may be a size.
            longer = scaled_figures(text, language)
            figures = (
                longer if all(len(scale.word) > 2 for each in longer for scale in each.scales) else figures
            )
        figures = [figure for figure in figures if not _is_a_power_of_a_unit(text, figure)]
        if len(figures) == 2 and is_currency(self.unit):
            figures = _without_quantity(text, *figures)
        if len(figures) != 1:
            raise Unreadable("holds several numbers" if figures else "holds no number in digits")
        return text, figures[0]

    def _respelled(self, text: str) -> str:
        """The text without a former price, and with raised cents after a decimal mark."""
        is_price, text = is_currency(self.unit), text.translate(_NARROW)
        if is_price and not self.qualifier:
            text = re.sub(r"(?<=\d):-\Z", f" {self.unit}", current_price(text))  # "399:-"
        if not self.raised_cents and not (is_price and re.search(_SMALL_CENTS, text)):
            return text
        text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda cents: f" {normalize('NFKC', cents[0])}", text)
        mark = self.decimal or ("," if re.search(r"\d\.\d{3}", text) else ".")
        sign = " €" if re.search(r"\d ?€ ?\d", text) else ""
        return re.sub(_BEFORE_RAISED_CENTS, mark, text) + sign

    def _is_qualified(self, sign: str | None) -> bool:
        return sign is not None and sign == self.qualifier

    def _check_scale(self, text: str, figure: Figure, sign: str | None, language: str | None) -> None:
        """Refuses a figure that a word may multiply, unless that was learned or can mean nothing else."""
        before, after = text[: figure.start], text[figure.end :]
        if figure.scales and not self.scaled:
            last = figure.scales[-1]
            is_apart = text[last.end - len(last.word) - 1].isspace()
            begins_a_word = is_apart and after[:1].isalpha() and not currency_in(after[:3])  # as in "12 千葉"
            if begins_a_word:
                raise Unreadable(f"may be scaled by {last.word!r}")
        if not after or sign in (*self.negative, *self.positive):
            return
        magnitude = re.match(_MAGNITUDE, after)
        if magnitude is None and before.rstrip().endswith(tuple(SIGNS)):
            magnitude = re.match(rf"\s?{MAGNITUDES_OF_MONEY.pattern}(?!\w)", after)
        word = magnitude[0].strip() if magnitude else None
        if word is None and (scale := scale_at(after, 0, language)) and len(scale.word) > 1:
            word = scale.word
        if word and word != self.unit:
            raise Unreadable(f"is scaled by {word!r}")

    def _in_the_unit(self, amount: int | float, text: str, figure: Figure) -> int | float:
        """The amount, which must have the unit beside it. If that is a scale, the amount in those."""
        if not self.unit:
            return amount
        if (
            figure.scales
            and (scale := scale_at(self.unit))
            and scale.word == self.unit
            and not scale.is_short
        ):
            return amount / scale.factor if amount % scale.factor else int(amount) // scale.factor
        if not has_unit(f"{text[: figure.start]} {text[figure.end :]}", self.unit):
            raise Unreadable(f"lacks the unit {self.unit!r}")
        return amount

    def _value(self, token: str, after: str) -> int | float:
        """What the digits mean, without their sign."""
        has_cents_only = is_currency(self.unit) and not self.mills
        if has_cents_only and self.decimal and re.fullmatch(rf"[1-9]\d{{0,2}}[{self.decimal}]\d{{3}}", token):
            raise Unreadable("has three decimals, so it may be thousands")
        values = {value for mark in self.decimal or ".," if (value := value_of(token, mark)) is not None}
        if not values:
            raise Unreadable("is not in the learned number format")
        # Neither prices nor counts come in thousandths.
        if (
            len(values) > 1
            and not has_cents_only
            and not re.match(rf"(?i) {COUNTED_THINGS.pattern}\b", after)
        ):
            raise Unreadable("could mean two numbers")
        return max(values)

    def _is_negative(self, text: str, before: str, sign: str | None) -> bool:
        if is_bracketed(text) or (self.parentheses and text[0] + text[-1] == "()"):
            if not self.parentheses:
                raise Unreadable("stands in parentheses, so it may be negative")
            return True
        if has_a_minus(before) or sign in self.negative:
            return True
        if sign and sign not in self.positive and not self._is_qualified(sign) and "+" not in before:
            raise Unreadable(f"has the sign {sign!r}, so it may be negative")
        return False


def reads_prices(read: object) -> bool:
    """Whether a reader is one for prices."""
    return isinstance(read, Money) or (isinstance(read, Number) and is_currency(read.unit))


def value_of(token: str, decimal: str) -> int | float | None:
    """What a match of `TOKEN` means with this decimal mark, if it is well formed."""
    if not token.isascii():
        token = "".join(str(int(c)) if c.isdecimal() else c for c in token.translate(_PLAIN_DIGITS))
    if len(token) > 40 or not _well_formed(decimal).fullmatch(token):
        return None
    whole, mark, fraction = token.partition(decimal)
    if not whole.isdigit():
        whole = "".join(filter(str.isdigit, whole))
    return float(f"{whole}.{fraction}") if mark else int(whole)


def _has_no_figure(text: str) -> bool:
    """Whether it has no digit, no fraction such as ½, and is no amount in ideographs such as 五百円."""
    if any(character.isnumeric() and not character.isalpha() for character in text):
        return False
    return not text[:-1].isnumeric() and not text.isnumeric()


def _without_quantity(text: str, first: Figure, second: Figure) -> list[Figure]:
    """Two numbers without the one that only says how much the price is for, as in "500 g from $349"."""
    between = text[first.end : second.start]
    if len(prices := prices_in(text)) == 1 and (QUANTITY.search(between) or between.startswith(": ")):
        return [first if text.index(prices[0]) <= first.start else second]
    return [second] if _counts_things(text, first) else [first, second]


def _counts_things(text: str, figure: Figure) -> bool:
    """Whether it is a small count before a price, as in "2 packs from $358" and unlike "2 to $358"."""
    thing = re.match(r"\d\d? ([^\W\d]{3,}) ", text[figure.start :])
    if not thing or currency_in(f"{text[: figure.start]} {thing[1]}"):
        return False
    return thing[1] not in UP_TO and thing[1] not in AND and thing[1] not in OR


def _is_a_power_of_a_unit(text: str, figure: Figure) -> bool:
    """Whether it is the 2 of m2, which was raised on the page."""
    is_small = text[figure.start : figure.end] in ("2", "3")
    return is_small and bool(re.search(r"\d ?[ck]?m\Z|/m\Z", text[: figure.start]))


@cache
def _well_formed(decimal: str) -> re.Pattern[str]:
    groups = "' " + _GROUP_MARKS[decimal]
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}([{groups}])(?:\d{{2,3}}\1)*\d{{3}}|"
    return re.compile(rf"(?:{whole})(?:[{decimal}]\d+)?")


@cache
def _plain_lines(decimal: str | None, unit: str | None) -> re.Pattern[str]:
    """A pattern for lines that each hold the unit and a number that can be read in only one way."""
    grouped = rf"|[1-9][0-9]{{0,2}}+(?:[{_GROUP_MARKS[decimal]}][0-9]{{3}}){{1,3}}+" if decimal else ""
    line = rf"(?:0|[1-9][0-9]{{0,11}}+{grouped})(?:[{decimal or '.,'}][0-9]{{1,2}}+|)"
    if unit:
        sign = re.escape(unit) if unit.strip("0123456789., \n") else "(?!)"
        line = rf"(?:{sign} ?|(?=.*{sign}\n)){line}(?:| ?{sign})"
    return re.compile(rf"(?:{line}\n)*+")
