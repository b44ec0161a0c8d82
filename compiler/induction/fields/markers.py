"""Steps that cut a value from a longer text at the signs or words beside it."""

import re
from collections.abc import Iterator

from ....runtime.locators import After, Before, Step
from ....runtime.readers import shape_of
from ..features import NONE, F, Features

Chain = tuple[Step, ...]
Chains = Iterator[tuple[Chain, Features]]

_LINKING_WORD = r" [a-zà]{1,4} "  # such as "by" or "at"
_MOST_SIGNS = 4
_LONGEST_MARKER = 7  # words, signs and spaces


def cuts_at_markers(side: str, step: type[After] | type[Before], is_prose: bool = False) -> Chains:
    """Ways to drop `side`, the text on one side of the value. A value that `is_prose` may hold the marker too."""
    if not side.strip():
        yield (), NONE
        return
    leading = step is After
    for marker, features in _markers_in(side, leading, is_prose).items():
        if is_prose and re.fullmatch(rf",|{_LINKING_WORD}", marker) and shape_of(side.strip()) == "words":
            yield (step(marker, only=True),), features + F.ready  # With a second, either side may own it.
        if is_prose and _parts_a_line(marker, side):  # Counted from the far end.
            yield (step(marker, last=not leading),) * side.count(marker), features + F.ready
        prefers_last = _prefers_last(marker, side, leading, is_prose)
        for last in (prefers_last, not prefers_last):
            chosen = features + F.incidental.when(last != prefers_last)
            yield (step(marker, last=last),), chosen
            yield (step(marker, last=last, optional=True),), chosen + _if_absent(marker, leading, is_prose)


def _parts_a_line(marker: str, side: str) -> bool:
    """Whether it stands between several other values: a sign such as a comma, or a space between figures."""
    is_separator = re.fullmatch(r"[,;|]| \W ", marker) or (
        marker == " " and shape_of(side.strip()) != "words"
    )
    return bool(is_separator) and 1 < side.count(marker) <= _MOST_SIGNS


def _if_absent(marker: str, leading: bool, is_prose: bool) -> Features:
    """What it costs to take the whole text where it has no marker."""
    if is_prose and not leading and marker.strip() in ("(", ";"):  # Another value may have no remark.
        return F.ready
    return F.page_words if re.search(r"\w", marker) else F.extra_part


def _prefers_last(marker: str, side: str, leading: bool, is_prose: bool) -> bool:
    """Words may come to hold a sign such as a comma, and a date or a code will not. So cut next to the latter."""
    if leading and marker == "(":
        return True
    words = re.findall(r"\w+", side)
    beside_words = not re.search(r"\d", "".join(words[-2:] if leading else words[:2]))
    if not re.search(r"\w", marker) and marker.strip() not in ("", ":") and is_prose != beside_words:
        return is_prose != leading
    return not leading and marker.strip() in ("|", "-", "–")


def _markers_in(side: str, leading: bool, is_prose: bool) -> dict[str, Features]:
    """What stands next to the value, ever more of it up to a figure, with the features of cutting there."""
    tokens = re.findall(r"\s+|[^\W\d_]+|\d+|.", side[-80:] if leading else side[:80], re.DOTALL)
    markers: dict[str, Features] = {}
    text = ""
    for token in (tokens[::-1] if leading else tokens)[:_LONGEST_MARKER]:
        if token.isdigit():
            break
        text = token + text if leading else text + token
        if not text.strip():
            markers[text] = F.cut + F.incidental + F.page_words.when(is_prose)
        elif words := len(re.findall(r"[^\W\d_]+", text)):
            is_short_word = words == 1 and len(text.strip()) < 5
            features = F.cut + _word_features(text, words, side, leading, is_prose)
            markers.setdefault(text if is_short_word else text.strip(), features)
        elif len(text.strip()) == 1 and len(text) == 3:  # " - " does not stand inside a word.
            markers.setdefault(text, F.cut + F.ready)
        else:
            markers.setdefault(text.strip(), F.cut + F.longer * (len(text.strip()) - 1))
    return markers


def _word_features(marker: str, words: int, side: str, leading: bool, is_prose: bool) -> Features:
    """Whether the marker's words are the template's, as a label or a unit is, or may be data."""
    if re.fullmatch(_LINKING_WORD, marker) or (not leading and re.fullmatch(r" [A-Z][a-z]+:", marker)):
        return F.safe_step
    is_label = leading and words == 1 and re.fullmatch(r"\w+ ?:|[A-Z]\w{1,2}\.", marker.strip())
    is_all = marker.strip() == side.strip() and words < 4
    # Words after a name, or before a bracket, are more of the page's data.
    is_caption = not marker.rstrip().endswith("(") if leading else marker.islower() or not is_prose
    if is_label or (is_all and is_caption):
        return F.ready * 2
    return F.page_words + F.leftover * words + F.page_words.when(is_prose and not leading)
