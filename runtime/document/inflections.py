"""Words in another number, such as "reply" for "replies". Most languages change only a word's ending."""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile
from operator import eq

_WORD = r"[^\W\d_]+"
_SHORTEST_STEM = 3
_LONG_STEM = 6
_LONGEST_ENDING = 3


def is_inflection(one: str, other: str) -> bool:
    """Whether two words are the same but for their case, their accents and a short ending."""
    one, other = _plain(one), _plain(other)
    stem = len(list(takewhile(bool, map(eq, one, other))))
    short, long = sorted((len(one) - stem, len(other) - stem))
    is_short_enough = short <= (2 if stem >= _LONG_STEM else 1) and long <= _LONGEST_ENDING
    return one == other or (stem >= _SHORTEST_STEM and is_short_enough)


@lru_cache(4096)
def _plain(text: str) -> str:
    """The text in lower case, without accents or a plural in brackets."""
    return re.sub(r"[\u0300-\u036f]|\(s\)", "", unicodedata.normalize("NFD", text.casefold()))


@lru_cache(4096)
def inflected_in(text: str, phrase: str) -> re.Match[str] | None:
    """Where the text has the phrase in another number: as a unit after a figure, or as a label with its colon.

    Before a bare figure other than 1, another label is another thing: "Ratings: 212" is not "Rating: 4".
    """
    if not (stems := _stems(phrase)) or not all(map(_plain(text).__contains__, stems)):
        return None
    words, is_label = re.findall(_WORD, phrase), phrase.rstrip().endswith((":", "："))
    for found in _pattern_like(phrase).finditer(text):
        if not all(map(is_inflection, words, found.groups())):
            continue
        before, after = text[: found.start()].rstrip(), text[found.end() :].lstrip()
        if is_label and not re.match(r"(?!1(?:\s|\Z))[\d.,]+(?:\s|\Z)", after):
            return found
        if not is_label and (before[-1:].isdigit() or re.match(r"1\b(?![.,]\d)", after)):
            return found
    return None


@lru_cache(1024)
def _stems(phrase: str) -> list[str]:
    """The beginnings of the phrase's words, which no inflection changes."""
    return [_plain(word)[:_SHORTEST_STEM] for word in re.findall(_WORD, phrase)]


@lru_cache(256)
def _pattern_like(phrase: str) -> re.Pattern[str]:
    """A pattern for the phrase's signs and spaces, with a group for each word that begins as its own does."""

    def part(found: re.Match[str]) -> str:
        if found[1]:
            return rf"(?<![^\W\d_])({found[1][0]}[^\W\d_]*+(?:\(s\))?)"
        return re.escape(found[0]).replace(":", " ?:")

    return re.compile(re.sub(rf"({_WORD})|.", part, phrase.rstrip()), re.IGNORECASE)
