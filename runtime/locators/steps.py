"""Steps narrow down what a locator found. Each is added by the `Locator` method of the same name."""

import re
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, quote

from ..document import inflected_in, lines_of, parse_fragment, text_of
from ..lexicon.lists import AND, AND_OR_PART_OF_A_NAME, LEADING_WORDS, LINKING_WORDS, NAME_SUFFIXES
from ..readers import Raw, figures_in

LONGEST_NOTE = 120

_LONGEST_HEADING = 40
_DASHES = (" - ", " – ", " — ")
_ANY_DASH = r" (?:--|[-–—]) ?|(?:--|[-–—]) |(?<!\d)[–—]|[–—](?!\d)"
_CAPITAL = r"(?=[^\Wa-z\d])"
_BETWEEN_NAMES = rf"[,;](?! ?{NAME_SUFFIXES.pattern}\b)| {AND.pattern} {_CAPITAL}"
_BETWEEN_OR_IN_NAMES = rf" {AND_OR_PART_OF_A_NAME.pattern} {_CAPITAL}"
_WRAPPED = rf"(\s(?:{LINKING_WORDS.pattern}|{LEADING_WORDS.pattern})|(?=\n{LINKING_WORDS.pattern}\s))\n"
_LEFT_OVER = r"\A[-–—:,|] (?=\w)|(?<=\S) (?:[-–—|]|\[ ?\]|\( ?\))\Z"
_NUMBERING = r"\A(?:\d\d?[.)](?!\d)|[^\W\d]{4,8} \d\d?(?:[.:](?!\d)|\Z)|[①-⑳❶-➓•▪▢□]|[-–*](?= ))\s*"


@dataclass(frozen=True)
class Step:
    """Turns the texts that were found into others."""

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        raise NotImplementedError


@dataclass(frozen=True)
class _Cut(Step):
    marker: str
    _: KW_ONLY
    last: bool = False
    optional: bool = False
    only: bool = False

    def _sides(self, found: list[Raw], side: int) -> list[Raw]:
        """What stands before (0) or after (2) the marker in each text."""
        kept: list[Raw] = []
        for text in map(str, found):
            marker = self._marker_in(text)
            if marker is None:
                kept += [text] if self.optional and text else []
                continue
            parts = text.rpartition(marker) if self.last else text.partition(marker)
            if part := parts[side].strip():
                kept.append(part)
            if self.only and self.marker in parts[2]:  # Both readings, which makes the value a doubt.
                kept.append(text.rpartition(self.marker)[side].strip())
        return kept

    def _marker_in(self, text: str) -> str | None:
        """The marker as this text spells it."""
        if self.marker in text:
            return self.marker
        start, following = text[: len(self.marker)], text[len(self.marker) :][:1]
        if start.lower() == self.marker.lower() and not (start[-1:] + following).isalpha():
            return start
        if self.marker in _DASHES:
            found = None if self.optional else re.search(_ANY_DASH, text)
        else:
            found = inflected_in(text, self.marker)
        return found[0] if found else None


class After(_Cut):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return self._sides(found, 2)


class Before(_Cut):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return self._sides(found, 0)


@dataclass(frozen=True)
class Matching(Step):
    pattern: str
    _: KW_ONLY
    whole: bool = False

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        matches = (match for text in found for match in self._matches(str(text)))
        return [part for match in matches if (part := match[match.lastindex or 0].strip())]

    def _matches(self, text: str) -> list[re.Match[str]]:
        """The matches in one text. A unit that ends the pattern, after its group, may be in another number."""
        pattern, unit = _compiled(self.pattern, self.whole)
        matches = list(pattern.finditer(text))
        if not matches and unit and (spelled := inflected_in(text, unit)):
            return list(re.finditer(pattern.pattern.removesuffix(unit) + re.escape(spelled[0]), text))
        return matches


@lru_cache(256)
def _compiled(pattern: str, whole: bool) -> tuple[re.Pattern[str], str | None]:
    """The pattern, and the unit that ends it."""
    pattern = re.sub(
        r"\A(\(?\\d)\+", r"\1\\d*", pattern
    )  # `re` then skips to each digit, four times as fast.
    pattern = rf"(?<!\w)(?<!\w[-/.])(?:{pattern})(?![-/.]?\w)" if whole else pattern
    unit = re.search(r"(?<=\)) ?[^\W\d_]+\Z", pattern)
    return re.compile(pattern), unit[0] if unit else None


class Amount(Step):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [figures for text in found for figures in figures_in(str(text))]


@dataclass(frozen=True)
class Split(Step):
    separator: str | None = None

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        pieces = (piece.strip() for text in found for piece in self._pieces(str(text)))
        parts: list[Raw] = list(filter(None, pieces))
        return parts if self.separator else list(dict.fromkeys(parts))  # A page may name its writer twice.

    def _pieces(self, text: str) -> list[str]:
        if self.separator is not None:
            return text.split(self.separator)
        names: list[str] = []
        for part in re.split(_BETWEEN_NAMES, text):
            halves = re.split(_BETWEEN_OR_IN_NAMES, part)
            names += halves if all(len(half.split()) > 1 for half in halves) else [part]
        return names


@dataclass(frozen=True)
class Nth(Step):
    index: int

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [found[self.index]] if -len(found) <= self.index < len(found) else []


@dataclass(frozen=True)
class Joined(Step):
    separator: str = " "

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [self.separator.join(map(str, found))] if found else []


@dataclass(frozen=True)
class Unescaped(Step):
    _: KW_ONLY
    lines: bool = False

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        fragments = (parse_fragment(str(text)) for text in found)
        if self.lines:
            return [line for fragment in fragments for line in lines_of(fragment)]
        return [text for fragment in fragments if (text := text_of(fragment))]


class WithoutHeadings(Step):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [
            text for text in found if len(str(text)) >= _LONGEST_HEADING or str(text)[-1:] not in (":", "：")
        ]


@dataclass(frozen=True)
class Dropping(Step):
    words: str
    _: KW_ONLY
    whole: bool = False

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        note = re.escape(self.words) + (r"\W*" if self.whole else rf"(?!\w).{{0,{LONGEST_NOTE}}}")
        return [text for text in found if not re.fullmatch(note, str(text))]


class Unnumbered(Step):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [rest for text in found if (rest := re.sub(_NUMBERING, "", str(text)))]


@dataclass(frozen=True)
class Into(Step):
    address: str

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [self.address.replace("{}", quote(str(text), safe="")) for text in found]


@dataclass(frozen=True)
class Parameter(Step):
    name: str
    _: KW_ONLY
    optional: bool = False

    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [value for address in found for value in self._values_in(str(address))]

    def _values_in(self, address: str) -> list[str]:
        values = [value for name, value in parameters_of(address) if name == self.name]
        if not self.optional:
            return values
        return [value for value in values if re.match(r"https?://|/", value)] or [address]


def parameters_of(address: str) -> list[tuple[str, str]]:
    """The names and values in an address's query, decoded."""
    return parse_qsl(address.partition("#")[0].partition("?")[2])


class Unwrapped(Step):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return list(re.sub(_WRAPPED, r"\1 ", "\n".join(map(str, found))).split("\n")) if found else []


class Trimmed(Step):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [re.sub(_LEFT_OVER, "", str(text)) for text in found]


class Exists(Step):
    def __call__(self, found: list[Raw], /) -> list[Raw]:
        return [bool(found)]
