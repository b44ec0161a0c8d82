"""Rows of cells as HTML: a table for each header, and the titles and notes around it as lines."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import Literal, cast

# A cell's text; or None, where the cell to its left reaches over it.
Row = list[str | None]
CellKind = Literal["text", "period", "figure"]

_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-–/](?:\d\d){0,2})?|\d{4}[-/]\d\d(?:[-/T :\d]*)|\d\d?([./-])\d\d?\1\d{2,4}"
)
_FIGURE = re.compile(r"(?:[A-Z]{1,3} ?)?[^\w]{0,3}\d[\d\s.,'’]*(?:[eE][-+]?\d+)?[^\w]{0,3}(?:[A-Z]{3})?")
_CODE = re.compile(r"[A-Z]+(?:-?\d+| (?:19|20)\d\d)")  # as Q1, EU-15 and FY 2026 are
NOTE = re.compile(r"[#*†(\[]|\W+\Z|[^:]{1,30}: ")
_SAMPLE = 20  # rows that show what a table is like
_HEADER_ROWS = 4


class Percentage(str):
    """A cell that shows a fraction, which is `stored`, as a percentage."""

    stored: str


class RaggedRow(list[str | None]):
    """A row with more cells than its table has columns, so that they may stand under the wrong names."""


def kind_of(cell: str) -> CellKind:
    if _PERIOD.fullmatch(cell):
        return "period"
    return "figure" if _FIGURE.fullmatch(cell) and not _CODE.fullmatch(cell) else "text"


def html_of_rows(rows: Sequence[Row], title: str = "") -> str:
    """The HTML for a sheet, below the line `title`. Blank rows may part its tables."""
    return "".join(_Sheet(rows).blocks(title))


def html_of_line(row: Row) -> str:
    cells = [f"<p{_stored(cell)}>{escape(cell, quote=False)}</p>" for cell in row if cell]
    return cells[0] if len(cells) == 1 else f"<div>{''.join(cells)}</div>"


class _Sheet:
    """`rows` are those that are not blank, and `spaced` the places of those that follow a blank one."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows: list[Row] = []
        self.spaced = set[int]()
        for row in rows:
            if any(row):
                self.rows.append(row)
            else:
                self.spaced.add(len(self.rows))
        wide = sum(_filled(row) > 1 for row in self.rows[:1_000])
        self._is_one_column = not wide and len(self.rows) > 1

    def blocks(self, title: str) -> Iterator[str]:
        place = 0
        while place < len(self.rows):
            if self._is_a_line(place):
                yield html_of_line(self.rows[place])
                title = " ".join(filter(None, self.rows[place]))
                place += 1
            else:
                body = self._end_of_header(place)
                end = self._end_of_table(place, body)
                yield _table(self.rows[place:body], self.rows[body:end], title)
                place, title = end, ""

    def _is_a_line(self, place: int) -> bool:
        """Whether a row outside any table is a title, a note or a labelled value, rather than a table's first."""
        row, below = self.rows[place], self.rows[place + 1 : place + 1 + _SAMPLE]
        is_apart = place + 1 in self.spaced
        if self._is_one_column:
            return is_apart and place + 2 not in self.spaced and place < _HEADER_ROWS
        if self._groups_columns(place):
            return False
        if _filled(row) == 1 or (next(filter(None, row)).endswith(":") and not self._names_figures(place)):
            return True
        if not below:
            return False
        if _filled(row) * 2 <= sorted(map(_filled, below))[len(below) // 2] and not self._names_figures(
            place
        ):
            return True
        is_outdone = _filled(row) < _filled(below[0]) or is_apart or not self._is_header(place)
        is_header_next = self._names_figures(place + 1) > 0 or (is_apart and _filled(row) < _filled(below[0]))
        return is_outdone and is_header_next and self._is_header(place + 1)

    def _kinds_below(self, place: int) -> list[CellKind | None]:
        """What most cells are in each column of the rows after this one."""
        rows, kinds = self.rows[place + 1 : place + 1 + _SAMPLE], list[CellKind | None]()
        for column in range(len(self.rows[place])):
            found: list[CellKind] = [kind_of(c) for row in rows if column < len(row) and (c := row[column])]
            kinds.append(max(found, key=found.count, default=None))
        return kinds

    def _is_header(self, place: int) -> bool:
        """Whether a row has only words, or years and dates above other things."""
        kinds = [cell and kind_of(cell) for cell in self.rows[place]]
        if "figure" in kinds:
            return False
        return "period" not in kinds or ("period", "period") not in zip(
            kinds, self._kinds_below(place), strict=True
        )

    def _names_figures(self, place: int) -> int:
        """How many columns of figures or dates a row names, if it names them all and the next row has some."""
        if place + 1 >= len(self.rows) or not self._is_header(place) or self._is_header(place + 1):
            return 0
        pairs = zip(self.rows[place][1:], self._kinds_below(place)[1:], strict=True)
        names = [cell for cell, kind in pairs if kind in ("figure", "period")]
        named = len(list(filter(None, names)))
        return named if named * 2 > len(names) else 0

    def _groups_columns(self, place: int) -> bool:
        """Whether a row has names that each reach over some of the names in the next row, but not over all."""
        row = self.rows[place]
        if None not in row or place + 1 in self.spaced or place + 1 == len(self.rows):
            return False
        below = self.rows[place + 1]
        is_a_title = _filled(row) == 1 and not any(below[: row.index(None) - 1])
        return not is_a_title and _filled(below) > 1 and self._is_header(place + 1)

    def _end_of_header(self, start: int) -> int:
        last = start
        while last - start < _HEADER_ROWS and self._groups_columns(last):
            last += 1
        return last + 1 if self._is_header(last) else start

    def _end_of_table(self, start: int, body: int) -> int:
        """The place of the first row that belongs to the next table or its title, or to the notes at the end."""
        end = len(self.rows)
        if self._is_one_column:
            return end
        for gap in sorted(place for place in self.spaced if max(body, start) < place < end):
            wide = (place for place in range(gap, min(end, gap + _SAMPLE)) if _filled(self.rows[place]) > 1)
            if (following := next(wide, None)) is None or self._opens_a_table(
                following, start, following > gap
            ):
                return gap
        longest = max(
            (len(row[0] or "") for row in self.rows[body : body + 1_000] if _filled(row) > 1), default=0
        )
        while end > max(body, start + 1) and _is_a_note(self.rows[end - 1], longest):
            end -= 1
        return end

    def _opens_a_table(self, place: int, start: int, has_a_title: bool) -> bool:
        """Whether a row after a gap is the header of another table than the one at `start`."""
        row, first = self.rows[place], self.rows[start]
        if row == first or not self._is_header(place):
            return has_a_title and row == first
        if self._groups_columns(place) or not set(filter(None, row)).isdisjoint(first):
            return True
        # A record may have "n/a" for each of its figures, but not a different word for each.
        return self._names_figures(place) > (not has_a_title) and len(set(filter(None, row))) == _filled(row)


def _filled(row: Row) -> int:
    return len(row) - row.count("") - row.count(None)


def _is_a_note(row: Row, longest: int) -> bool:
    """Whether a row is one text that is marked as a note, is merged, or is much longer than its column's."""
    if _filled(row) > 1:
        return False
    text = next(filter(None, row))
    return None in row or bool(NOTE.match(text)) or len(text) > max(30, 2 * longest)


def _table(header: Sequence[Row], body: Sequence[Row], title: str) -> str:
    """The table, without the columns that are blank, and without its header where that is repeated."""
    rows = [*header, *body]
    width = max(map(len, rows))
    for row in rows:
        row += [""] * (width - len(row))
    if blank := {column for column in range(width) if not any(row[column] for row in rows)}:
        for row in rows:
            row[:] = [cell for column, cell in enumerate(row) if column not in blank]
    repeated = header if width - len(blank) > 1 else ()  # A lone word may be a value.
    head = "".join(_row(row, "th") for row in header)
    records = "".join([_row(row, "td") for row in body if row not in repeated])
    return (
        f"<table{_named(header, title)}>{head and f'<thead>{head}</thead>'}<tbody>{records}</tbody></table>"
    )


def _named(header: Sequence[Row], title: str) -> str:
    """The attribute by which a script tells a table from the others: its columns' names, or else the line above it."""
    if not header:
        return title and f' data-title="{escape(title)}"'
    names = (next((name for row in header[::-1] if (name := row[at])), "") for at in range(len(header[0])))
    folded = (" ".join(name.replace("|", " ").casefold().split()) for name in names)
    columns = "|".join(folded)
    return f' data-columns="|{escape(columns)}|"'


def _row(row: Row, tag: str) -> str:
    opening = "<tr data-ragged>" if isinstance(row, RaggedRow) else "<tr>"
    if set(map(type, row)) == {str}:
        cells = escape("\0".join(cast("list[str]", row)), quote=False).replace("\0", f"</{tag}><{tag}>")
        return f"{opening}<{tag}>{cells}</{tag}></tr>"
    parts = [opening]
    starts = [column for column, cell in enumerate(row) if cell is not None or not column]
    for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
        cell, span = row[start] or "", f' colspan="{end - start}"' if end - start > 1 else ""
        parts.append(f"<{tag}{span}{_stored(cell)}>{escape(cell, quote=False)}</{tag}>")
    return "".join([*parts, "</tr>"])


def _stored(cell: str) -> str:
    return f' data-value="{cell.stored}"' if isinstance(cell, Percentage) else ""
