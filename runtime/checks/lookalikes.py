"""A record in markup of its own, such as a featured one, must not drop out of the list unnoticed."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ..dom import Element, children_of, lines_of
from ..page import Page

_SAMPLE = 12
# What is marked like this is no record, whatever it holds.
_EXTRAS = (
    '.ad, .ads, [class*="advert" i], [class*="sponsor" i], [class*="banner" i], [class*="promo" i], '
    '[class*="pagina" i], [class*="pager" i], [class*="newsletter" i], nav, aside, thead, tfoot, script'
)


def is_no_record(scope: Any) -> bool:
    if not isinstance(scope, Element):
        return False
    if scope.tag == "tr" and re.fullmatch(
        r"(?i)(?:grand |sub)?total:?|summe|gesamt", next(scope.stripped_strings, "")
    ):
        return True
    return bool(
        re.search(r"(?i)(?:\A|\s|--)(?:ad|advert\w*|sponsored|promo)(?:\Z|\s)", scope.attr("class") or "")
    )


def strangers(page: Page, records: Sequence[Any]) -> list[Element]:
    """The records' siblings that were not selected."""
    if not isinstance(records[0], Element) or records[0] in page.anchors:
        return []
    parents = {record.parent for record in records} - {None}
    if sum(len(parent.select(":scope > *")) for parent in parents) == len(records):
        return []
    selected = set(records)
    return [child for parent in parents for child in children_of(parent) if child not in selected]


def lookalike(
    page: Page, records: Sequence[Any], others: list[Any], reads_as_record: Callable[[Element], bool]
) -> Element | None:
    """The first of `others` that has a record's fields, or the same kinds of text as all the records."""
    usual: set[str] | None = None
    for other in others:
        if not isinstance(other, Element) or other.matches(_EXTRAS) or not page.shows(other):
            continue
        if other.select_one(", ".join(["th:first-child + th", _EXTRAS.partition(", nav")[0]])):
            continue
        if reads_as_record(other) or _is_built_alike(other, records[0]):
            return other
        if usual is None:
            usual = set[str].intersection(*map(_figures, records[:_SAMPLE]))
        if usual and usual <= _figures(other) and len(lines_of(other)) + len(children_of(other)) > 2:
            return other
    return None


def _is_built_alike(other: Element, record: Element) -> bool:
    """The same element with about as many texts in it: a record whose inner markup differs."""
    if (other.tag, other.attr("class")) != (record.tag, record.attr("class")) or other.tag == "tr":
        return False
    more = len(list(other.stripped_strings)) - len(list(record.stripped_strings))
    named = bool(other.attr("class"))
    return (named or other.tag in ("li", "article")) and bool(children_of(other)) and 0 <= more <= 2 * named


def _figures(element: Element) -> set[str]:
    """The patterns of the texts that are figures, such as "$9.9" for a price."""
    texts = (text for text in element.stripped_strings if len(text) < 24)
    patterns = {re.sub(r"\d+(?:[,.]\d{3})*", "9", text) for text in texts}
    return {pattern for pattern in patterns if "9" in pattern and pattern != "9"}
