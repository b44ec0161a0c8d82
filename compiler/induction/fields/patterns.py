"""Regular expressions that find a value in a longer text by its shape."""

import re
from collections.abc import Iterator
from itertools import groupby

from ....runtime.lexicon.currencies import SIGNS
from ....runtime.readers import shape_of
from ..features import F, Features

_AMOUNT = r"\d+(?:[.,]\d+)*"


def patterns_for(before: str, value: str, after: str, *, is_number: bool) -> Iterator[tuple[str, Features]]:
    """Patterns that match the value, which stands between these two texts. A number's take in its sign."""
    if re.fullmatch(_AMOUNT, value):
        is_bare = re.fullmatch(r"[^\w:#,;|]{0,5}|\W?,-", before + after)
        if is_bare or not is_number or re.search(r"\d", before + after):  # Else its reader finds it.
            yield _AMOUNT, F.safe_step + F.longer if is_bare else F.pattern
        if unit := re.match(rf" ?[^\W\d]{{1,12}}| ?[{SIGNS}%]", after):
            word = escaped(unit[0].removesuffix("s") or unit[0])
            if is_number:
                yield rf"(\S*\d){word}", F.cut + F.extra_part
            yield f"({_AMOUNT}){word}", F.cut + F.extra_part + F.longer.when(is_number)
    elif re.search(r"\d", value) and len(value) < 40 and len(value.split()) < 5:
        # The next address has another number of words.
        features = F.pattern + F.page_words.when(shape_of(value) == "words" and " " in value)
        yield pattern_of(value, keep_letters=False), F.cut + F.ready if is_patterned(value) else features
        if shape_of(value) != "date":  # Its letters are a month's.
            yield pattern_of(value, keep_letters=True), features + F.extra_part


def pattern_in_address(before: str, after: str) -> str | None:
    """A pattern for a number that begins or ends a path segment, by that segment's place from the path's end."""
    own, *later = re.split("[?#]", after)[0].rstrip("/").split("/")
    ending = "/[^/?#]+" * len(later) + "/?(?:[?#]|$)"
    if not own and before.endswith("/"):
        return rf"/(\d+){ending}"
    if before.endswith("/"):
        return rf"/(\d+){escaped(own[0])}[^/?#]*{ending}"
    if re.fullmatch(r"(?:\.\w+)?", own):
        return rf"(\d+){escaped(own)}{ending}"
    return None


def is_patterned(text: str) -> bool:
    """Whether its shape alone may tell it from its neighbours, as a phone number's does."""
    return len(text) < 25 and shape_of(text) != "words" and len(re.findall(r"\d+", text)) > 2


def escaped(text: str) -> str:
    """Like `re.escape`, but it leaves spaces and dashes readable."""
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)


def pattern_of(value: str, keep_letters: bool) -> str:
    """A pattern for texts that are spelled like the value, with any figures and perhaps any letters."""

    def kind(character: str) -> str:
        if character.isdigit():
            return r"\d+"
        if character.isascii() and character.isalpha() and not keep_letters:
            return "[A-Z]+" if value.isupper() else "[A-Za-z]+"
        return ""

    return "".join(pattern or escaped("".join(run)) for pattern, run in groupby(value, kind))
