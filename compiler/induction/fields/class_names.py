"""What a class or an id is worth as a name: readable, generated, or only a look."""

import re
from functools import lru_cache

from ....runtime.lexicon.booleans import BARE
from ....runtime.random_text import BUILT_NAME, COUNTED_NAME, is_hash
from ....runtime.readers import common_meaning
from ..features import F, Features

# The utility classes of Tailwind, Bootstrap and their like, and those of pasted documents.
_UTILITY = re.compile(
    r".*[:\[\]/!@%].*|-?(?:[mp][trblxyse]?|[whgz]|gap|space|col|row|span|order|offset|grid|flex|d|text|font|fs|fw|bg|"
    r"border|rounded|shadow|leading|tracking|items|justify|self|align|float|pull|overflow|max|min|top|left|right|"
    r"bottom|opacity|u|tw|uk|has|large|medium|small|xs|sm|md|lg|xl|pure|w3)(?:-.*|\d+)|"
    r"flex|grid|block|inline(?:-.*)?|relative|absolute|row|col|columns?|container(?:-fluid)?|wrapper|inner|clearfix|"
    r"left|right|center|bold|italic|uppercase|underline|truncate|muted|small|large|clear|btn(?:-.*)?|group|text|lazy\w*|"
    r"Mso\w+|[ps]\d\d?"
)
# By a style library's prefix, as CSS modules spell it (Price_amount__gqard), or a few letters of random case.
_GENERATED = re.compile(
    rf"{BUILT_NAME}|"
    r"[A-Z][^\W_]*_[^_]+__[\w-]{5}|.*[^_]___?(?=[\w-]+[A-Z\d])[\w-]{5}|"
    r"(?=.*[a-z])(?=.*[A-Z]{2})[A-Za-z]{5,6}"
)
_STATE = re.compile(
    r"(?i)(?:is|has|no|ng|tag|category|status|format)-.*|(?:.*[-_])?(?:active|selected|current|open|first|last|odd|"
    r"even|alt|alternat\w+|zebra|loaded|disabled|visible|show|shown|in|expanded|new|sale|featured|(?:in|out-?of)-?stock|"
    r"(?:un)?available|success|danger|warning|green|red|closed|done|completed|resolved|pending|overdue|locked|"
    r"checked|sticky|pinned|unread|missing|empty)"
)
_LONGEST_NAME = 70


@lru_cache(8192)
def class_features(name: str) -> Features | None:
    """The features of picking by this class, or None if it belongs to one record or to one state."""
    if _STATE.fullmatch(name) or len(name) > _LONGEST_NAME:
        return None
    if any(map(is_hash, re.split(r"[-_]+", name))) or _GENERATED.fullmatch(name):
        return F.hashed_class
    if re.search(r"\d{3}", name) or re.fullmatch(COUNTED_NAME, name):
        return None
    if _UTILITY.fullmatch(name):
        return F.plain_tag
    features = F.readable_class + F.one_state.when(name not in BARE and common_meaning(name) is not None)
    return features + F.incidental.when(re.search(r"--|\d", name))  # A modifier, or one of a series.


def is_lasting_class(name: str) -> bool:
    """Whether the same element of another record is likely to have the class too."""
    return class_features(name) is not None


def is_readable_class(name: str) -> bool:
    """Whether the class says what its element holds."""
    return F.readable_class in (class_features(name) or F.plain_tag)


def stem_of(name: str) -> str | None:
    """The readable part of a generated class: `Price_amount__` of `Price_amount__x7Kq2`."""
    stem = re.fullmatch(r"(.+[^_]___?)[\w-]{5}", name) or re.fullmatch(
        r"([A-Za-z][A-Za-z_-]{4,}?(?:__|-sc-|--|[-_]))(?=[\w-]*[\dA-Z])[\w-]{5,12}", name
    )
    if stem and class_features(name) in (F.hashed_class, None) and not is_hash(stem[1][:6]):
        return stem[1]
    return None
