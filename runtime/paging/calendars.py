"""A calendar's "next" leads to another month or day, without end, and not to the rest of a list."""

import re

from ..addresses import Turn
from ..document import Document, words_in
from ..lexicon.dates import LANGUAGES, months
from ..lexicon.paging import PERIODS
from ..lexicon.parameters import CURSOR

# A month, a week or a day. With a time of day, it is a place in a list of posts.
_DATE = r"(?<![\w.])(?:19|20)\d\d(?:[-/_.]W?\d\d?(?:[-/_.]\d\d?)?|(?:0\d|1[0-2])(?:[0-3]\d)?)(?![\w.-])"
_YEAR = r"/?(?:19|20)\d\d/?"


def turns_a_calendar(turn: Turn) -> bool:
    """Whether an address changes by a date, or by a parameter that is named for a period."""
    for name, value in turn.places or turn.query:
        is_named = any(word in PERIODS for word in re.findall(r"[^\W\d_]+", name))
        if is_named or (re.fullmatch(_DATE, value) and not CURSOR.fullmatch(name)):
            return True
    if turn.names_a_place:
        return False
    values = [turn.new, *(value for _, value in turn.query)]
    return any(re.search(_DATE, value) or re.fullmatch(_YEAR, value) for value in values)


def names_a_month(page: Document, text: str) -> bool:
    """Whether a few words have a month's name in them, in English or the page's language."""
    language, words = (page.language or "en")[:2].lower(), words_in(text)
    names = months(language if language in LANGUAGES else "en") if 0 < len(words) < 5 else {}
    return any(word in names for word in words)
