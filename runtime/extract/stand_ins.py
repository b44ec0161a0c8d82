"""When markup that a visitor does not see may stand in for a field's lost locators."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from ..document import Document, Node, blocks_of, lines_of, words_in
from ..locators import Button, Locator
from ..readers import Boolean, Choice, Date, Reader, Text, Unreadable, comparison_key
from .witnesses import Absent, Doubt, is_exact

_LONGEST_LONE_ITEM = 400
_LONGEST_ANSWER = 80  # characters of a yes or no
_SHORTEST_REWORDED = 25  # Markup may hold a shortened title or teaser, but has no shorter name.


def doubt_about_stand_in(
    page: Document, scope: Any, value: Any, locators: Sequence[Locator], found: list[Locator], read: Reader
) -> Doubt | None:
    """Why a value cannot be trusted that only some of the `locators` have `found`, or None if it can."""
    if any(locator.is_shown for locator in found):
        return None
    lost = [locator for locator in locators if locator.is_shown]
    if lost and isinstance(scope, Node) and not _is_still_shown(page, scope, value, lost, read):
        return Absent(f"is gone from {lost[0]}, and only unseen markup says {value!r:.60}")
    if len(found) == 1 and len(locators) > 2:
        return Doubt(f"is left only in {found[0]}, which nothing else bears out")
    return None


def lost_button(value: Any, readings: Sequence[tuple[Locator, list[Any]]], read: Reader) -> Absent | None:
    """Why words that only the site uses do not say yes by themselves: their witness, a button, has stopped doing so."""
    if not isinstance(read, Boolean) or not (read.true or read.false) or value is read.negated:
        return None
    for locator, reading in readings[1:]:
        if isinstance(locator, Button) and value not in reading:
            return Absent(f"has lost its sign {locator}")
    return None


def _is_still_shown(page: Document, scope: Node, value: Any, lost: list[Locator], read: Reader) -> bool:
    """Whether a visitor can read the value somewhere in the scope."""
    if isinstance(read, Boolean):
        return _answers(_lines(page, scope), read) == {value}
    if isinstance(read, Date):
        day = str(value)[8:10].lstrip("0")
        return any(re.search(rf"(?<!\d)0?{day}(?!\d)", line) for line in _lines(page, scope))
    if is_exact(value) and not isinstance(read, Choice):
        return has_figure(" ".join(_lines(page, scope)), value)
    if not isinstance(read, Text):
        return True
    whole = not any(locator.chain or getattr(locator, "without", None) for locator in lost)
    return not _is_run_together(value) and _is_shown(page, scope, value, whole=whole)


def _lines(page: Document, scope: Node) -> list[str]:
    """The lines that a visitor reads in the scope, without those about other things."""
    others = blocks_of(page, "navigation", "footer", "suggestions", "comments") if scope is page.root else []
    return lines_of(scope.select_one("body") or scope, None, {*others, *page.visibility.hidden_roots})


def _answers(lines: list[str], read: Boolean) -> set[bool]:
    """What the lines say. A bare "Yes" answers some other question."""
    answers = set[bool]()
    for line in lines:
        with suppress(Unreadable):
            if len(line) < _LONGEST_ANSWER and (line in (*read.true, *read.false) or len(line) > len("Yes")):
                answers.add(read(line))
    return answers


def has_figure(text: str, value: object) -> bool:
    """Whether the text has the value's digits, with any marks between them and any zeros for cents."""
    digits = re.sub(r"\D", "", re.sub(r"[.,]0+\b(?<!\d{3})|(?<=[.,]\d)0\b", "", str(value)))
    figure = r"\W{0,3}".join(digits)
    return bool(re.search(rf"(?<!\d){figure}0{{0,2}}(?!\d)", text))


def _is_run_together(value: Any) -> bool:
    """Whether a list has one long item, which may be all of its items in one text."""
    match value:
        case (str(only),):
            return len(only) > _LONGEST_LONE_ITEM
        case _:
            return False


def _is_shown(page: Document, scope: Node, value: Any, *, whole: bool) -> bool:
    """Whether a visitor can read this text, or each of these; if `whole`, as all of an element's text."""
    wanted = cast("tuple[str, ...]", value if isinstance(value, tuple) else (value,))
    body = scope.select_one("body") or scope
    if not whole or max(map(len, wanted)) < _SHORTEST_REWORDED:
        logos = (picture.attr("alt") or "" for picture in body.select("img[alt]"))
        words = _letters(" ".join([page.text(body), *logos]))
        return all(_letters(text) in words for text in wanted)
    longest = 2 * max(map(len, wanted)) + 500  # Its source may be mostly spacing.
    inner = (each for each in body.select("*") if page.shows(each, scope))
    texts = {comparison_key(page.text(holder)) for holder in (body, *inner) if len(holder.text) < longest}
    return all(comparison_key(text) in texts for text in wanted)


def _letters(text: str) -> str:
    return "".join(words_in(text))
