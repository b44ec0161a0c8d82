"""How alike two names are: those of fields, classes and keys, and a page's labels and column headers."""

import re
from functools import lru_cache

from ..lexicon.names import (
    DATE_WORDS,
    FILLERS,
    NUMBER_WORDS,
    PLURALS_THAT_COUNT,
    PUBLICATION_WORDS,
    TITLE_WORDS,
)
from ..lexicon.tables import SORT_HINTS
from .dom import Node

_SHORTEST_STEM = 4  # letters of a word that may be part of another, as "desc" is of "description"
_LONGEST_LABEL = 40


@lru_cache(8192)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a name in lower case, whether it is written as salePrice, sale_price or "Sale price"."""
    return tuple(word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*", name))


@lru_cache(16384)
def name_likeness(wanted: str, name: str) -> float:
    """From 0 to 1: the share of the wanted name's words that the other has, singular or plural."""
    words = [word for word in name_words(wanted) if len(word) > 1]
    found = [word for word in words if any(_is_alike(word, other) for other in name_words(name))]
    return len(found) / len(words) if words else 0.0


@lru_cache(16384)
def _is_alike(word: str, other: str) -> bool:
    word, other = _singular(word), _singular(other)
    if min(len(word), len(other)) < _SHORTEST_STEM:
        return word == other
    # A word may begin or end a compound. In the middle it is chance, as "date" is in "updated".
    return other.startswith(word) or other.endswith(word) or word.startswith(other)


def _singular(word: str) -> str:
    """The word without a plural's ending. "Categories" and "category" end alike, as do "movies" and "movie"."""
    if len(word) <= 2 or word in PLURALS_THAT_COUNT:
        return word
    return re.sub(r"ie\Z", "y", word.removesuffix("s"))


def stem_of_word(word: str) -> str:
    """The letters that "maker" and "makers", or "availability" and "available", have in common."""
    return word[:_SHORTEST_STEM]


def are_related_words(one: str, other: str) -> bool:
    """Whether two words share a stem, or one stands in the other, as "url" in "imageurl". Looser than likeness."""
    short, long = sorted((one, other), key=len)
    return stem_of_word(short) == stem_of_word(long) or (len(short) > 2 and short in long)


@lru_cache(4096)
def label_words(label: str) -> tuple[str, ...]:
    """The words and signs that tell a label from others: in the singular, and with "#" for "No." or "Number"."""
    text = re.sub(rf"\(s\)|{SORT_HINTS.pattern}\Z", "", label.casefold())
    words: list[str] = []
    for word in re.findall(r"n°|#|[^\W_]+|[^\w\s.:：▲▼↑↓]", text):
        singular = _singular(word)
        if singular not in FILLERS:
            words.append("#" if singular in NUMBER_WORDS else singular)
    return tuple(words)


def is_same_name(one: str, other: str) -> bool:
    """Whether two labels differ only in case, number, the order of two words, or as "Filed" and "Date filed" do."""
    ours, theirs = label_words(one), label_words(other)
    shared, extra = set(ours) & set(theirs), set(ours) ^ set(theirs)
    if not shared or (len(shared) > 2 and ours != theirs):  # "USD to EUR" is not "EUR to USD".
        return False
    return not extra or (extra <= DATE_WORDS.words and shared <= PUBLICATION_WORDS.words)


def is_short_name(one: str, other: str) -> bool:
    """Whether one label is "Date" or "Title", and the other is such as "Date posted" or "Job title".

    They are the same only where just one of them stands.
    """
    short, long = sorted((label_words(one), label_words(other)), key=len)
    if len(short) != 1 or not set(short) < set(long):
        return False
    if short[0] in DATE_WORDS:
        return set(long) - set(short) <= PUBLICATION_WORDS.words
    return short[0] in TITLE_WORDS and long[1:] == short


def labels_near(scope: Node, label: str) -> list[str]:
    """The other labels in the scope, by their colons, that share a word with this one."""
    words = set(label_words(label)) - {"#"}
    found: dict[str, None] = {}
    for text in scope.strings:
        if (":" in text or "：" in text) and (start := re.match(r"([^:：]+)[:：]", text)):
            other = " ".join(start[1].split())
            if other != label and len(other) < _LONGEST_LABEL and not words.isdisjoint(label_words(other)):
                found[other] = None
    return list(found)
