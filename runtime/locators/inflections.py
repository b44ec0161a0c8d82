"""Words in another number, such as "reply" for "replies". Most languages change only a word's ending."""

import re
import unicodedata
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


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.casefold().removesuffix("(s)"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def inflected_in(text: str, phrase: str) -> re.Match[str] | None:
    """Where the text has the phrase in another number: as a unit after a figure, or as a label with its colon.

    Before a bare figure other than 1, another label is another thing: "Ratings: 212" is not "Rating: 4".
    """
    if not (words := re.findall(_WORD, phrase)):
        return None
    gaps = [re.escape(gap).replace(":", " ?:") for gap in re.split(_WORD, phrase.rstrip())]
    pattern = rf"(?<![^\W\d_])({_WORD}(?:\(s\))?)(?![^\W\d_])".join(gaps)
    is_label = phrase.rstrip().endswith((":", "："))
    for start in re.finditer(rf"(?={pattern})", text):
        found = re.compile(pattern).match(text, start.start())
        if found is None or not all(map(is_inflection, words, found.groups())):
            continue
        before, after = text[: found.start()].rstrip(), text[found.end() :].lstrip()
        if is_label and not re.match(r"(?!1(?:\s|\Z))[\d.,]+(?:\s|\Z)", after):
            return found
        if not is_label and (before[-1:].isdigit() or re.match(r"1\b(?![.,]\d)", after)):
            return found
    return None
