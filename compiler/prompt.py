"""What a task names, in any language: a text or a number. Its English words for a rank or a bound only raise doubts."""

import re
from collections.abc import Collection

from ..runtime.document import words_in
from ..runtime.lexicon import tasks as words
from ..runtime.lexicon.currencies import SIGNS
from .trace import Task

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_SPACED = r"a-z\d\u00c0-\u052f"  # Latin, Greek and Cyrillic, which have spaces between words
_TELLING = 4  # letters of a word that is unlikely to be in a task by chance
_ENDING = 2  # letters by which two forms of a word may differ


def said_in(task: Task) -> str:
    """The task's own words and its parameters' values."""
    return " ".join([re.sub(r"https?://\S+", " ", task.prompt), *task.params.values()])


def has_text(said: str, text: str) -> bool:
    """Whether the whole text is said, and not as part of a longer word or number."""
    text, said = text.casefold().strip(), said.casefold()
    if not text or text not in said:  # far quicker than compiling a pattern
        return False
    return bool(re.search(rf"(?<![{_SPACED}]){re.escape(text)}(?![{_SPACED}])", said))


def singles_out(said: str, text: str, others: Collection[str]) -> bool:
    """Whether the task names this text and none of the others: whole, or by most of the words that only it has."""
    if text in others:
        return False
    if has_text(said, text) and (len(text) > 2 or not text.isascii()):
        return True
    spoken = set(words_in(said))
    own = set(words_in(text)).difference(*map(words_in, others))
    telling = {word for word in own if len(word) >= _TELLING or (len(word) > 1 and re.search(r"\d", word))}
    named = {word for word in telling if any(_is_a_form_of(word, other) for other in spoken)}
    return len(named) > sum(not word.isdecimal() for word in telling - named)


def _is_a_form_of(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    may_differ = long.isalpha() and len(short) >= _TELLING - 1 and len(long) - len(short) <= _ENDING
    return word == other or (may_differ and long.startswith(short))


def figures_in(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in re.findall(_NUMBER, text)}


def counts_in(text: str) -> set[float]:
    """The numbers that are no amounts of money, in figures or in words."""
    spellings = (enumerate(listed.split(","), 1) for listed in words.COUNTS.by_language.values())
    spelled = {count for pairs in spellings for count, word in pairs if has_text(text, word)}
    return figures_in(re.sub(rf"[{SIGNS}] ?{_NUMBER}", " ", text)) | spelled


# For doubts only


def rank_in(said: str) -> str | None:
    """The words that seem to ask for an order or a rank."""
    found = words.ORDER.search(said)
    return found[0] if found else None


def may_want_all(said: str) -> bool:
    return bool(words.ALL.search(said))


def bounds_in(said: str) -> list[tuple[str, float]]:
    """Each bound, such as "under $900", with its figure."""
    bounds = re.finditer(rf"(?i)(?:\b{words.BOUND.pattern}|[<>]=?) ?[{SIGNS}]?({_NUMBER})", said)
    return [(bound[0], float(bound[1].replace(",", ""))) for bound in bounds]
