"""Rows that read as whole records and are none: a table's header once more, its total, a second copy of the list."""

import re
from collections.abc import Sequence
from typing import Any

from ..dom import Element, children_of, text_of

_TOTAL = (
    r"(?i)(?:grand |sub-?)?(?:totals?|totale|totaal|totalt|sum|summa)\b.{0,12}|"
    r"(?:zwischen|gesamt)?summe|gesamt|insgesamt|razem|итого|всего|合計|合计|합계"
)
_FOR_A_SCREEN = '[aria-hidden=true], [class*="mobile" i], [class*="desktop" i], .visible-xs, .hidden-xs'


def extra_rows(records: Sequence[Any], firsts: Sequence[Any]) -> list[Element]:
    """`firsts` are the values of the records' first field."""
    if len(records) < 2 or not isinstance(last := records[-1], Element):
        return []
    half = len(records) // 2
    if half > 1 and firsts[:half] == firsts[half:] and _is_copy(records[:half], records[half:]):
        return list(records[half:])
    if last.tag != "tr":
        return []
    table = last.closest("table")
    head = table.select_one("tr") if table else None
    found: list[Element] = []
    if head and any(words in firsts for words in head.stripped_strings) and head not in records:
        found += (record for record in records if text_of(record) == text_of(head))
    return [*found, last] if _is_total(last, records[:-1]) else found


def _is_copy(records: Sequence[Element], others: Sequence[Element]) -> bool:
    """Equal records are data, unless the markup says that one half is for another size of screen."""
    ours, theirs = (some[0].closest(_FOR_A_SCREEN) for some in (records, others))
    return ours != theirs and list(map(_content, records)) == list(map(_content, others))


def _content(record: Element) -> tuple[str | None, ...]:
    return text_of(record), *(link.attr("href") for link in (record, *record.select("a")))


def says_total(row: Element) -> bool:
    return bool(re.fullmatch(_TOTAL, next(row.stripped_strings, "").rstrip(":")))


def _is_total(row: Element, others: Sequence[Element]) -> bool:
    """A firm may be called Total. So the row must also be set apart, or add the others up."""
    if not says_total(row):
        return False
    if all(_build(row) != _build(other) for other in others[-2:]):
        return True
    return any(
        (total := _digits(row, place)) and total == sum(_digits(other, place) for other in others)
        for place in range(len(children_of(row)))
    )


def _build(row: Element) -> object:
    return row.attr("class"), [element.tag for element in row.select("*")]


def _digits(row: Element, place: int) -> int:
    cells = children_of(row)[place : place + 1]
    return int(re.sub(r"\D", "", "".join(cell.text for cell in cells))[:30] or 0)
