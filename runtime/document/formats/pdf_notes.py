"""The notes under a PDF's table, which stand in its columns and are none of its rows."""

import re
from itertools import groupby
from statistics import median_low

from ...lexicon.tables import NOTE_LABELS
from .grid import NOTE, kind_of
from .pdf_lines import Line
from .pdf_tables import Columns

_SMALLER = 0.95  # of the rows' type
_FEWEST_ROWS = 3
_MOST_NOTES = 30  # lines on a page
_MARK = re.compile(r".{1,30}:|\W{1,3}|\(\w\w?\)|[a-z][.)]?|\d\d?[.)]?|[⁰¹²³⁴⁵⁶⁷⁸⁹]+")


def without_notes(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The table's own lines, and the notes that end it on each page."""
    own, notes = list[Line](), list[Line]()
    for _, group in groupby(lines, lambda line: line.page):
        page = list(group)
        end = _start_of_notes(page)
        own += page[:end]
        notes += page[end:]
    return own, notes


def is_labelled_a_note(line: Line) -> bool:
    label, colon, _ = line.text.partition(":")
    return bool(colon) and label.strip() in NOTE_LABELS


def _start_of_notes(lines: list[Line]) -> int:
    """Notes have no figures after their marks, and the first of them is set apart from the rows."""
    after_figures = max((place + 1 for place, line in enumerate(lines) if _has_figures(line)), default=0)
    for place in range(max(after_figures, _FEWEST_ROWS, len(lines) - _MOST_NOTES), len(lines)):
        rows = lines[1:place]
        if _leave_the_frame(lines[place:], rows):
            return place
        if _is_set_apart(lines[place], rows) and not _may_hold_a_row(lines[place:], rows):
            return place
    return len(lines)


def _leave_the_frame(lines: list[Line], rows: list[Line]) -> bool:
    is_outside = all(row.is_framed for row in rows) and not any(line.is_framed for line in lines)
    return is_outside and len(lines) <= len(rows)


def _may_hold_a_row(lines: list[Line], rows: list[Line]) -> bool:
    """Whether a line with no mark has as many cells as a row, each in its column."""
    columns, usual = Columns(rows), median_low(len(row.cells) for row in rows)
    return any(
        len(line.cells) >= max(2, usual) and columns.fit(line) and not _is_marked(line) for line in lines
    )


def _is_marked(line: Line) -> bool:
    return bool(_MARK.fullmatch(line.cells[0].text)) or is_labelled_a_note(line)


def _has_figures(line: Line) -> bool:
    return any(kind_of(cell.text) == "figure" for cell in line.cells[1:])


def _is_set_apart(line: Line, rows: list[Line]) -> bool:
    """By smaller type or a note's label. Under rows of figures, a closing rule or any mark will do."""
    if line.size < _SMALLER * min(row.size for row in rows):
        return True
    columns, first = Columns(rows), line.cells[0]
    has_a_new_mark = _is_marked(line) and first.left < columns.spans[0][1] and not any(map(_is_marked, rows))
    if 2 * sum(map(_has_figures, rows)) <= len(rows):
        return has_a_new_mark and is_labelled_a_note(line)
    if columns.is_ruled_off(line) and 2 * sum(map(columns.is_ruled_off, rows[1:])) < len(rows[1:]):
        return True
    return has_a_new_mark or (bool(NOTE.match(first.text)) and len(columns.under(first)) > 1)
