"""Parts what stands side by side in the same lines of a PDF: two tables, or a table and a text."""

from dataclasses import replace
from itertools import pairwise

from .grid import kind_of
from .pdf_lines import Cell, Line, are_level, is_a_table
from .pdf_notes import is_labelled_a_note
from .pdf_tables import Columns

WORDS_OF_PROSE = 6  # in a line

_SAMPLE = 60  # lines
_MOST_COLUMNS = 40


def sides_of(lines: list[Line]) -> list[list[Line]]:
    """The lines of each side, or nothing if they are one table."""
    if prose := set(map(id, _prose_beside(lines))):
        return [_only(lines, prose), _only(lines, {id(c) for line in lines for c in line.cells} - prose)]
    sample = lines[:_SAMPLE]
    for (_, start), (end, _) in pairwise(Columns(sample).spans[:_MOST_COLUMNS]):
        gutter = (start + end) / 2
        left, right = _parted(sample, gutter)
        if _are_two_tables(sample, left, right, (start, end)):
            return _parted(lines, gutter)
    return []


def _parted(lines: list[Line], gutter: float) -> list[list[Line]]:
    cells = [cell for line in lines for cell in line.cells]
    return [_only(lines, {id(c) for c in cells if (c.left < gutter) == is_left}) for is_left in (True, False)]


def _only(lines: list[Line], ids: set[int]) -> list[Line]:
    """The lines with only these cells, and the rules that stand over them."""
    kept = [(line, own) for line in lines if (own := [cell for cell in line.cells if id(cell) in ids])]
    if not kept:
        return []
    left, right = min(own[0].left for _, own in kept), max(own[-1].right for _, own in kept)
    return [
        replace(
            line,
            cells=own,
            baseline=max(own[0].words, key=lambda word: word.size).baseline,
            rules=[rule for rule in line.rules if rule[0] < right and left < rule[1]],
        )
        for line, own in kept
    ]


def _are_two_tables(
    lines: list[Line], left: list[Line], right: list[Line], gutter: tuple[float, float]
) -> bool:
    """Whether each side is a table, and they have their own rules, headers, notes or rows."""
    if not is_a_table(left) or not is_a_table(right):
        return False
    if any(_is_ruled_across(line, gutter) for line in lines):
        return False
    if all(any(map(Columns(side).is_ruled_off, side)) for side in (left, right)):
        return True
    firsts = [_first_figures(side) for side in (left, right)]
    if firsts[0] is None or firsts[1] is None:
        return False
    for side, other, first in ((left, right, firsts[0]), (right, left, firsts[1])):
        # A header has no place among the other side's records.
        header = [line for line in side[:first] if line.cells[1:]]
        if header and _has_figures_above(other, header[0]):
            return True
        notes = [line for line in side if is_labelled_a_note(line)]
        if notes and are_level(notes[0].cells[0].words, list(filter(_is_a_record, other))):
            return True
    page = lines[0].page
    shorter, longer = sorted(
        ([line for line in side if line.page == page] for side in (left, right)), key=len
    )
    return not are_level([line.cells[0].words[0] for line in shorter if _is_a_record(line)], longer)


def _is_ruled_across(line: Line, gutter: tuple[float, float]) -> bool:
    reached = gutter[0]
    for left, right in sorted(line.rules):
        if left <= reached + 2:
            reached = max(reached, right)
    return reached >= gutter[1]


def _is_a_record(line: Line) -> bool:
    """Whether it has a name, and then a figure."""
    first, *rest = (kind_of(cell.text) for cell in line.cells)
    return first == "text" and "figure" in rest


def _first_figures(lines: list[Line]) -> int | None:
    """The place of the first record, if most lines are records."""
    places = [place for place, line in enumerate(lines) if _is_a_record(line)]
    return places[0] if 2 * len(places) > len(lines) else None


def _has_figures_above(lines: list[Line], header: Line) -> bool:
    level = (header.page, header.baseline + header.size / 2)
    return any(_is_a_record(line) for line in lines if (line.page, line.baseline) < level)


def _prose_beside(lines: list[Line]) -> list[Cell]:
    """The cells of a text that flows down one side of a table: beside its figures, most begin within a sentence."""
    rows = [
        line
        for line in lines
        if any(kind_of(cell.text) == "figure" for cell in line.cells) and line.cells[2:]
    ]
    for side in (0, -1):
        running = [
            (line, cell)
            for line in rows
            if len((cell := line.cells[side]).text.split()) >= WORDS_OF_PROSE - 1 and cell.text[0].islower()
        ]
        numbers = {id(line): number for number, line in enumerate(lines)}
        in_a_row = sum(numbers[id(b)] - numbers[id(a)] == 1 for (a, _), (b, _) in pairwise(running))
        if in_a_row and len(running) * 3 > len(rows) and len({round(cell.left) for _, cell in running}) == 1:
            left, right = running[0][1].left, min(cell.right for _, cell in running)
            beside = [cell for line in lines if (cell := line.cells[side]).left < right and left < cell.right]
            if (
                2 * sum(cell.text[0].isupper() for cell in beside)
                < len(beside)
                < sum(len(line.cells) for line in lines)
            ):
                return beside
    return []
