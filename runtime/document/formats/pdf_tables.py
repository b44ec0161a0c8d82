"""The lines of a PDF's table as rows: columns by where cells overlap, and wrapped cells joined again."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from .grid import Row, kind_of
from .pdf_lines import Cell, Line, cell_of

_TIGHTER = 0.87  # The lines of one cell stand closer than this share of the distance between rows.
_SAMPLE = 10  # lines
_RULED = 0.7  # of the table's width


class Columns:
    """The stretches that the lines' cells take. The fullest lines count first, as the others' cells may span."""

    def __init__(self, lines: list[Line]) -> None:
        self.spans: list[tuple[float, float]] = []
        for line in sorted(lines, key=lambda line: -len(line.cells)):
            for cell in line.cells:
                self._take(cell, line)

    def _take(self, cell: Cell, line: Line) -> None:
        under = self.under(cell)
        if len(under) > 1:
            return
        if not under:
            self.spans = sorted([*self.spans, (cell.left, cell.right)])
            return
        left, right = self.spans[under[0]]
        if sharing := [other for other in line.cells if self.under(other) == under and other is not cell]:
            self.spans[under[0] : under[0] + 1] = sorted((each.left, each.right) for each in (cell, *sharing))
        else:
            self.spans[under[0]] = min(left, cell.left), max(right, cell.right)

    def under(self, cell: Cell) -> list[int]:
        """The columns that a cell overlaps."""
        return [
            place for place, (left, right) in enumerate(self.spans) if cell.left < right and left < cell.right
        ]

    def fit(self, line: Line) -> bool:
        """Whether each of a line's cells stands in one column, and no two in the same.

        One may also stand left of them all, as a row's name does under a header that has none for it.
        """
        places = [self.under(cell) for cell in line.cells if cell.right > self.spans[0][0]]
        return all(len(each) == 1 for each in places) and len({each[0] for each in places}) == len(places)

    def is_ruled_off(self, line: Line) -> bool:
        """Whether a rule runs above the line, over most of the columns' width."""
        return _ruled_length(line) > (self.spans[-1][1] - self.spans[0][0]) * _RULED

    def is_a_rest(self, line: Line, table: list[Line]) -> bool:
        """Whether a line with one cell is the rest of a cell in the last of the table's lines."""
        return _rows_as_lines([*table, line], self)[-1][0] is not line

    def as_text(self, lines: list[Line]) -> list[list[Line]]:
        """The lines of each column, for text that is set in columns."""
        pieces = [
            (line.page, self.under(cell)[:1], replace(line, cells=[cell]))
            for line in lines
            for cell in line.cells
        ]
        pieces.sort(key=lambda piece: piece[:2])
        return [[piece[2] for piece in column] for _, column in groupby(pieces, lambda piece: piece[:2])]

    def row(self, lines: list[Line]) -> Row:
        row: Row = [""] * len(self.spans)
        for line in lines:
            for cell in line.cells:
                first, *others = self.under(cell) or [0]
                row[first] = f"{row[first] or ''} {cell.text}".lstrip()
                for place in others:
                    row[place] = row[place] or None
        return row


def rows_of(lines: list[Line]) -> list[Row]:
    """The rows. Where a page repeats the first line, it may set its columns anew."""
    lines = _with_cells_parted(lines)
    parts: list[list[Line]] = [[lines[0]]]
    for before, line in pairwise(lines):
        if line.page != before.page and line.text == lines[0].text:
            parts.append([])
        parts[-1].append(line)
    rows: list[Row] = []
    for part in parts:
        columns = Columns(part)
        own = _with_names_in_place([columns.row(row) for row in _rows_as_lines(part, columns)])
        own = _unfolded(own)
        rows += [[], *own] if rows and own[0] != rows[0] else own
    return rows


def _unfolded(rows: list[Row]) -> list[Row]:
    """A list that is printed in several parts across the page, each under the same header, as one below the other."""
    for place, header in enumerate(rows[: min(_SAMPLE, len(rows) - 1)]):
        if any(cell and kind_of(cell) == "figure" for cell in header):
            break
        if not (width := _width_of_a_part(header)):
            continue
        above: list[Row] = []
        for row in rows[:place]:
            if _is_repeated(row, width):
                above.append(row[:width])
            elif sum(map(bool, row)) == 1 or row[width] is None:  # A title.
                above.append([" ".join(filter(None, row))])
            else:  # Each part has a name of its own, which tells its columns from the others.
                return rows
        body = rows[place + 1 :]
        parts = (row[start : start + width] for start in range(0, len(header), width) for row in body)
        return [*above, header[:width], *filter(any, parts)]
    return rows


def _width_of_a_part(header: Row) -> int | None:
    """After how many columns a header begins again."""
    if not all(header) or kind_of(header[0] or "") != "text" or header[:1] == header[1:2]:
        return None
    return next((width for width in range(2, len(header) // 2 + 1) if _is_repeated(header, width)), None)


def _is_repeated(row: Row, width: int) -> bool:
    return row == row[:width] * (len(row) // width)


def _with_cells_parted(lines: list[Line]) -> list[Line]:
    """Parts two cells that nearly touch, where the second begins just where a cell does in many rows of the page."""
    starts = Counter((line.page, round(cell.left * 2)) for line in lines for cell in line.cells)
    heights = Counter(line.page for line in lines)

    def parted(cell: Cell, page: int) -> list[Cell]:
        groups = [[cell.words[0]]]
        for word in cell.words[1:]:
            if starts[page, round(word.left * 2)] > max(3, heights[page] / 5):
                groups.append([])
            groups[-1].append(word)
        return [cell] if len(groups) == 1 else list(map(cell_of, groups))

    return [
        replace(line, cells=[part for cell in line.cells for part in parted(cell, line.page)])
        if line.cells[1:]
        else line
        for line in lines
    ]


def _with_names_in_place(rows: list[Row]) -> list[Row]:
    """Joins a nameless column to the named one beside it, if no row has both: its cells are only aligned otherwise."""
    names, place = rows[0], 0
    has_figures = any(name and kind_of(name) == "figure" for name in names)
    while place < len(names) and len(rows) > 1:
        nameless = [
            other for other in (place + 1, place - 1) if 0 <= other < len(names) and names[other] == ""
        ]
        own = [row for row in rows[1:] if row[place]]
        if own:  # The first column is often nameless, and a first row with figures may be no header.
            nameless = [] if has_figures else [other for other in nameless if other]
        beside = [other for other in nameless if not any(row[other] for row in own)]
        if names[place] and beside:
            left = min(place, beside[0])
            for row in rows:
                row[left : left + 2] = [row[left] or row[left + 1] or row[left]]
        else:
            place += 1
    return rows


def _rows_as_lines(lines: list[Line], columns: Columns) -> list[list[Line]]:
    """The lines of each row."""
    figures = {id(line): _figure_columns(line, columns) for line in lines}
    bands: list[list[Line]] = []
    for line in lines:
        if not bands or line.page != bands[-1][-1].page or columns.is_ruled_off(line):
            bands.append([])
        bands[-1].append(line)
    if len(bands) > 1 and _ends_with_a_record(bands[0], lines[len(bands[0]) :]):
        bands[:1] = [bands[0][:-1], bands[0][-1:]]
    whole = [_is_one_row(band, figures) for band in bands]
    is_ruled = len(bands) > 2 and sum(whole) * 3 > len(bands) * 2
    pitches = [
        (below.baseline - above.baseline, bool(figures[id(above)] & figures[id(below)]))
        for band in bands
        for above, below in pairwise(band)
    ]
    between_rows = [pitch for pitch, are_two_rows in pitches if are_two_rows]
    usual = median(between_rows) if between_rows else max((pitch for pitch, _ in pitches), default=0)
    rows: list[list[Line]] = []
    for place, band in enumerate(bands):
        is_header = not place and len(bands) > 1 and len(band) <= 4 < len(lines) and not figures[id(band[0])]
        is_row = whole[place] and (is_ruled or (is_header and not any(figures[id(line)] for line in band)))
        rows += [band] if is_row else _by_spacing(band, usual, figures)
    return rows


def _ends_with_a_record(header: list[Line], below: list[Line]) -> bool:
    """Whether the lines above the first rule are names, and then a row whose figures look like those below."""
    *names, last = map(_forms, header)
    has_figures = any("9" in form for form in last) and last in map(_forms, below[:_SAMPLE])
    return has_figures and bool(names) and not any(form == "9" for line in names for form in line)


def _forms(line: Line) -> list[str]:
    """What the cells look like: "$9M" for $1.25M, and "" for words and dates."""
    forms = (re.sub(r"\d[\d.,]*", "9", cell.text) * (kind_of(cell.text) != "period") for cell in line.cells)
    return [form if "9" in form and len(form) <= 4 else "" for form in forms]


def _ruled_length(line: Line) -> float:
    length, reached = 0.0, float("-inf")
    for left, right in sorted(line.rules):
        length += max(0, right - max(left, reached))
        reached = max(reached, right)
    return length


def _figure_columns(line: Line, columns: Columns) -> set[int]:
    return {place for cell in line.cells if kind_of(cell.text) != "text" for place in columns.under(cell)}


def _is_one_row(lines: list[Line], figures: dict[int, set[int]]) -> bool:
    """Whether the lines may be one row: no figure stands above another, and they are not many whole lines."""
    places = [place for line in lines for place in figures[id(line)]]
    are_alike = len(lines) > 3 and len({len(line.cells) for line in lines}) == 1
    return len(places) == len(set(places)) and not are_alike


def _by_spacing(lines: list[Line], usual: float, figures: dict[int, set[int]]) -> list[list[Line]]:
    """The rows of lines with no rule between them. `usual` is the distance between two rows."""
    rows = [[lines[0]]]
    for before, line in pairwise(lines):
        pitch = line.baseline - before.baseline
        is_tight = pitch < min(usual * _TIGHTER, line.size * 1.5)
        is_rest = pitch < line.size * 1.5 and _reads_on(before, line) and not figures[id(line)]
        if (is_tight or is_rest) and _is_one_row([*rows[-1], line], figures):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _reads_on(before: Line, line: Line) -> bool:
    """Whether a line has fewer cells than the one before, and each begins in the middle of a phrase."""
    return len(line.cells) < len(before.cells) and all(
        cell.text.lstrip("(")[:1].islower() for cell in line.cells
    )
