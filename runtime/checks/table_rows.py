"""Rows that read as whole records, and are the table's header once more, or its total."""

import math
import re
from collections.abc import Iterator, Sequence

from ..document import Element, children_of, says_total, text_of
from ..extract import Extraction
from ..lexicon.tables import TOTAL
from .baseline import Baseline
from .finding import Finding, foreign, quoted
from .short_rows import first_cell

_OF_A_TOTAL = '[class*="total" i], [class*="sum" i], [class*="foot" i], [class*="bold" i], [style*="bold" i]'


def check_table_rows(found: Extraction, _: Baseline) -> Iterator[Finding]:
    """A table's repeated headers, its last record if that is a total, and a file's rows that are too long."""
    rows = found.records
    if found.page.format == "csv" and (ragged := set(found.page.root.select("tr[data-ragged]"))):
        for place in (place for place, row in enumerate(rows) if row in ragged):
            message = f"{quoted(rows[place])} on {found.page.url} has more cells than the file has columns."
            yield Finding("doubtful-record", message, records=(place,))
    if len(rows) < 2:
        return
    if _adds_up(found) or (rows[-1].tag == "tr" and _is_total(rows[-1], rows[:-1])):
        yield foreign(found, "total", len(rows) - 1, first_cell(rows[-1]))
    table = rows[-1].closest("table") if rows[-1].tag == "tr" else None
    header = table.select_one("tr") if table else None
    firsts = [row[found.own_fields[0]] for row in found.rows]
    if header and any(words in firsts for words in header.stripped_strings) and header not in rows:
        for place, row in enumerate(rows):
            if text_of(row) == text_of(header):
                yield foreign(found, "header", place, row)


def _adds_up(found: Extraction) -> bool:
    """Whether the last record's figure is the sum of the others', and that is too exact for chance."""
    for column in found.top_columns:
        *others, last = column.values
        if type(last) not in (int, float) or not last:
            continue
        figures = [value for value in others if type(value) in (int, float) and value]
        if len(figures) > 1 and math.isclose(sum(figures), last):
            is_exact = len(figures) > 2 and len(re.sub(r"\D", "", f"{last:.9g}").strip("0")) > 2
            rows = found.records
            if is_exact or (_is_set_apart(rows[-1]) and not any(map(_is_set_apart, rows[-3:-1]))):
                return True
    return False


def _is_total(row: Element, others: Sequence[Element]) -> bool:
    """Whether the row is the table's total: labelled so, and either styled apart or the sum of the others."""
    if not re.fullmatch(rf"(?i){TOTAL.pattern}\b.{{0,13}}", next(row.stripped_strings, "")):
        return False
    if _is_set_apart(row) and not any(map(_is_set_apart, others[-2:])):
        return True
    if len(others) == 1 and not says_total(row):
        return False
    totals = [_digits(row, place) for place in range(len(children_of(row)))]
    return any(
        total and total == sum(_digits(o, place) for o in others) for place, total in enumerate(totals)
    )


def _is_set_apart(row: Element) -> bool:
    return row.matches(_OF_A_TOTAL) or first_cell(row).matches(
        f"th, [colspan], :has(b, strong), {_OF_A_TOTAL}"
    )


def _digits(row: Element, place: int) -> int:
    cells = children_of(row)[place : place + 1]
    return int(re.sub(r"\D", "", "".join(cell.text for cell in cells))[:30] or 0)
