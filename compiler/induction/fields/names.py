"""What a class, a key or a label says about the value that it names, beside what the field's name says."""

from collections.abc import Container, Sequence
from functools import lru_cache

from ....runtime.document import (
    Document,
    name_likeness,
    name_words,
    names_former_price,
    stem_of_word,
    words_in,
)
from ....runtime.lexicon.dates import months, weekdays
from ....runtime.lexicon.field_names import (
    AVAILABILITY,
    BYLINE,
    COPIES,
    EMPTY_NAME_WORDS,
    GENERIC_NAMES,
    NEGATIVE,
    OTHER_FIGURES,
    OTHER_PRICES,
    PRICE_STATES,
    PRICE_WORDS,
    RELATED_NAMES,
)
from ....runtime.lexicon.prices import SALE_PRICE_NAMES
from ....runtime.readers import Boolean, Reader, stock_meaning
from ...ground import language_of


def _adds_one_of(words: Container[str], field: str, text: str) -> bool:
    """Whether the text has one of these words, which the field's name does not have."""
    return any(word in words and word not in name_words(field) for word in name_words(text))


@lru_cache(16384)
def fits_name(field: str, text: str, related: Sequence[Container[str]] = RELATED_NAMES) -> bool:
    """Whether the text has a telling word of the field's name, the beginning of one, or a related word."""
    words = [word for word in name_words(field) if word not in EMPTY_NAME_WORDS] or name_words(field)
    others = [word for word in name_words(text) if word not in EMPTY_NAME_WORDS or word in words]
    return any(_are_related(word, other, related) for word in words for other in others)


@lru_cache(16384)
def _are_related(word: str, other: str, related: Sequence[Container[str]]) -> bool:
    """Whether they are one word, as "beds" and "bedrooms" or "reply" and "replies" are, or name one thing."""
    ours, theirs = (each.removesuffix("s").removesuffix("ie").removesuffix("y") for each in (word, other))
    if ours == theirs or (len(theirs) > 2 and ours.startswith(theirs)) or name_likeness(word, other):
        return True
    return any(_is_among(word, group) and _is_among(other, group) for group in related)


def shares_a_stem(field: str, text: str) -> bool:
    """Whether a word of the text begins as one of the field's name does."""
    return not set(map(stem_of_word, name_words(field))).isdisjoint(map(stem_of_word, name_words(text)))


def _is_among(word: str, words: Container[str]) -> bool:
    return word in words or word.removesuffix("s") in words


def is_about(words: Container[str], text: str) -> bool:
    """Whether the name or the text has one of these words."""
    return _adds_one_of(words, "", text)


@lru_cache(16384)
def is_another_figure(field: str, text: str) -> bool:
    """Whether the text names a neighbour of the field, such as the list price beside the price."""
    if _adds_one_of(OTHER_FIGURES, field, text):
        return True
    # In a selector, only the word before "price" is about the price: "list" may be the page's list.
    pairs = zip(("", *name_words(text)), name_words(text), strict=False)
    prices = " ".join(f"{before} {word}" for before, word in pairs if word.endswith(tuple(PRICE_WORDS.words)))
    is_former = names_former_price(prices) and not names_former_price(field)
    return is_former or (bool(prices) and _adds_one_of(OTHER_PRICES, field, text))


def is_of_a_state(field: str, text: str) -> bool:
    """Whether the text names a price only while that is reduced, or only while it is not."""
    return _adds_one_of(PRICE_STATES, field, text) or _adds_one_of(SALE_PRICE_NAMES, field, text)


def names_one_price(field: str) -> bool:
    """Whether the field asks for such as the list price or the sale price, and not for what there is to pay."""
    return is_another_figure("", field) or is_of_a_state("", field)


def is_a_copy(field: str, text: str) -> bool:
    """Whether a class or a key says that its text is for sharing or for statistics."""
    return _adds_one_of(COPIES, field, text)


def likeness_of_unseen(field: str, key: str) -> float:
    """The likeness of a name that the page does not show. A generic one, such as "title", counts half."""
    is_generic = any(word in GENERIC_NAMES for word in name_words(key)[-1:])
    return name_likeness(field, key) / (2 if is_generic else 1)


def names_a_day(text: str, page: Document) -> bool:
    """Whether the text has the name of a weekday or a month, which tomorrow's will not have."""
    language = language_of(page) or "en"
    return any(word in months(language) or word in weekdays(language) for word in words_in(text))


def is_byline(text: str) -> bool:
    return any(map(BYLINE.fullmatch, name_words(text)))


def is_opposite(field: str, reader: Reader) -> bool:
    """Whether the reader takes "Sold out" for true, although the field's name does not ask for that."""
    return isinstance(reader, Boolean) and reader.negated and not _is_negative(field)


def value_in_stock(field: str) -> bool | None:
    """What a field that is named for stock and for nothing else is, while its thing can be bought."""
    words = [word for word in name_words(field) if word not in EMPTY_NAME_WORDS]
    return not _is_negative(field) if words and all(word in AVAILABILITY for word in words) else None


def _is_negative(field: str) -> bool:
    words = name_words(field)
    return any(map(NEGATIVE.fullmatch, words)) or stock_meaning(" ".join(words)) is False
