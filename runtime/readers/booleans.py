"""Yes or no, and other fixed choices, that a page spells in words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, lru_cache
from itertools import takewhile

from ..document import Document, fold, words_in
from ..lexicon.booleans import (
    ANSWERS,
    BARE,
    CROSSES,
    DELIVERY,
    FILLERS,
    FROM_A_TIME,
    HEDGES,
    NEGATIONS,
    NO,
    SOME_LEFT,
    VAGUE,
    YES,
)
from ..lexicon.table import Phrases
from .reader import NoValue, Raw, Unreadable

_LONGEST = 120  # characters of a text that says yes or no
_MOST_OTHER_WORDS = 5  # in the clause of a known phrase
_BETWEEN_CLAUSES = r"[,;:!()\[\]|·•、。，！（）：]|\.(?!\d)| [-–—] |[–—]|\bbut\b"
_LETTER = "[a-zß-ɏά-ӿ]"  # in lower case, of the scripts that put spaces between words


def common_meaning(text: str) -> bool | None:
    """What the text means wherever it stands, such as "Yes", "Sold out" or "Back in stock, only 3 left"."""
    if (meaning := _meanings().get(_key(text))) is not None:
        return meaning
    return _meaning_of_phrases(text, _common_phrases())


def stock_meaning(text: str) -> bool | None:
    """Whether a phrase such as "Add to cart" says that a thing can be had. A bare yes or no answers anything."""
    if len(text) > _LONGEST or all(word in BARE for word in words_in(text)):
        return None
    return common_meaning(text)


@lru_cache(1024)
def _meaning_of_phrases(text: str, phrases: tuple[tuple[str, bool], ...]) -> bool | None:
    """What the known phrases in a short text say, if they agree and nothing takes it back."""
    if len(text) > _LONGEST or "?" in text:
        return None
    text = re.sub(r"(?<=[^\W\d])-(?=[^\W\d]{2}\b|stock)", " ", text.casefold())
    clauses = [clause.strip() for clause in re.split(_BETWEEN_CLAUSES, text) if clause.strip()]
    said = [_meaning_of_clause(clause, phrases) for clause in clauses]
    if (answer := re.match(r"([^\W\d]{2,})\s?[,(\[]", text)) and answer[1] in ANSWERS:
        said[0] = answer[1] in YES
    if True not in said or False in said:
        return False if False in said and True not in said else None
    first = said.index(True)
    if any(_has(HEDGES, clause) or _has(NEGATIONS, clause) for clause in clauses[:first]):
        return None
    remarks = [
        clause for clause, meaning in zip(clauses[first:], said[first:], strict=True) if meaning is None
    ]
    return None if _is_taken_back(remarks) else True


def _is_taken_back(remarks: list[str]) -> bool:
    """Whether one takes a yes back, before they turn to delivery, as in "Ships: Monday"."""
    return any(map(_takes_back, takewhile(lambda remark: not re.search(DELIVERY.pattern, remark), remarks)))


def _meaning_of_clause(clause: str, phrases: tuple[tuple[str, bool], ...]) -> bool | None:
    if left := SOME_LEFT.fullmatch(clause):
        return int(next(filter(None, left.groups()), "1")[:9]) > 0
    for phrase, meaning in phrases:
        if phrase in clause and (found := re.search(_as_words(re.escape(phrase)), clause)):
            before, after = clause[: found.start()], clause[found.end() :]
            return _meaning_between(before, phrase, after, meaning)
    return None


def _meaning_between(before: str, phrase: str, after: str, meaning: bool) -> bool | None:
    """What a phrase with this meaning says between these words of its clause."""
    if (
        len(words_in(f"{before} {after}")) > _MOST_OTHER_WORDS
        or _has(HEDGES, before)
        or "/" in before + after
    ):
        return None
    after = re.split(r"\band\b|&", after)[0]
    others = words_in(re.sub(_as_words(NEGATIONS.pattern), " ", f"{before} {after}"))
    if phrase in VAGUE and not all(word in FILLERS or word.isdecimal() for word in others):
        return None
    is_negated = _has(NEGATIONS, before) or "0" in words_in(before)
    if not meaning:
        is_hedged = any(_has(HEDGES, word) for word in after.split()[:1])
        return None if is_negated or is_hedged or re.search(r"\d", before) else False
    if is_negated:
        return False
    is_put_off = _has(HEDGES, after) or _has(FROM_A_TIME, after) or re.search(r"\d", after)
    return None if is_put_off or _has(NEGATIONS, after) else True


def _takes_back(remark: str) -> bool:
    """Whether a remark after a yes denies it or puts it off, as "no", "soon" and "from 5 March" do."""
    if re.match(rf"{FROM_A_TIME.pattern}\b|\d+[-./]\d|\d+ {FROM_A_TIME.pattern}\b|0\b", remark):
        return True
    is_short = len(words_in(remark)) < 3
    is_denied = _has(NEGATIONS, remark.removeprefix("no ")) or _meanings().get(fold(remark)) is False
    return is_denied or (is_short and _has(HEDGES, remark))


def _has(words: Phrases, text: str) -> bool:
    return bool(text.strip() and re.search(_as_words(words.pattern), text))


def _as_words(pattern: str) -> str:
    """A pattern that matches only whole words, in the scripts that put spaces between words."""
    return rf"(?<!{_LETTER}){pattern}(?!{_LETTER})"


def _phrases(true: Iterable[str], false: Iterable[str]) -> tuple[tuple[str, bool], ...]:
    """Those that may stand among other words, each with its meaning. The longest are first."""
    known = dict.fromkeys(map(str.casefold, false), False) | dict.fromkeys(map(str.casefold, true), True)
    kept = (each for each in known.items() if each[0] not in BARE and any(map(str.isalpha, each[0])))
    return tuple(sorted(kept, key=lambda each: -len(each[0])))


@cache
def _common_phrases() -> tuple[tuple[str, bool], ...]:
    return _phrases(YES, NO)


@cache
def _meanings() -> dict[str, bool]:
    return dict.fromkeys(map(fold, NO), False) | dict.fromkeys(map(fold, YES), True)


def _key(text: str) -> str:
    """The text folded, and "https://schema.org/InStock" as "In stock" is."""
    return fold(text.rpartition("schema.org/")[2])


def _is_crossed(text: str) -> bool:
    return any(cross in text for cross in CROSSES)


@dataclass(frozen=True)
class Boolean:
    """True or false from the site's own words, else from common ones such as "yes" and "sold out".

    `negated` turns the common words round, for a field such as `sold_out`.
    """

    _: KW_ONLY
    true: Sequence[str] = ()
    false: Sequence[str] = ()
    negated: bool = False

    def __hash__(self) -> int:
        return hash((*self.true, *self.false, self.negated))

    def __call__(self, raw: Raw, _page: Document | None = None, /) -> bool:
        text = str(raw)
        if text in self.true or text in self.false:
            return text in self.true
        for value, words in ((True, self.true), (False, self.false)):
            if any(_key(own) == _key(text) and _is_crossed(own) == _is_crossed(text) for own in words):
                return value
        if (meaning := common_meaning(text)) is None:
            return self._among_other_words(text)
        if meaning and _is_crossed(text):
            raise Unreadable("has a cross beside a word for true")
        return meaning != self.negated

    def _among_other_words(self, text: str) -> bool:
        """The value of the site's own words among a few others."""
        yes, no = (self.false, self.true) if self.negated else (self.true, self.false)
        own = _phrases((*YES, *yes), (*NO, *no))
        if _is_crossed(text) or (meaning := _meaning_of_phrases(text, own)) is None:
            raise NoValue("is not a known word for true or false")
        return meaning != self.negated


@dataclass(frozen=True)
class Choice:
    """One of some values, each under the page's words for it."""

    meanings: Mapping[str, Raw]

    def __hash__(self) -> int:
        return hash(tuple(self.meanings.items()))

    def __call__(self, raw: Raw, _page: Document | None = None, /) -> Raw:
        if (text := str(raw)) in self.meanings:
            return self.meanings[text]
        values = {value for words, value in self.meanings.items() if _key(words) == _key(text)}
        if not values:
            raise Unreadable("is none of the known choices")
        if len(values) > 1:
            raise Unreadable("could be several of the known choices")
        return values.pop()
