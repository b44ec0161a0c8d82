"""One sheet of an XLSX workbook. Only the cells that change are written, so a person's own stay."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from datetime import date, time, timedelta
from functools import cache, cached_property
from html import escape
from pathlib import Path
from typing import Any

import orjson
from python_calamine import CalamineError, CalamineWorkbook

from ... import limits
from ...outcome import Usage
from ..records import Row
from .table import check_header, content_of, replacing_durably
from .workbook import Workbook

_LARGEST = 10**15  # A spreadsheet keeps 15 digits.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, ValueError)
_DATA = re.compile(r"<(\w+:|)sheetData\s*(?:/>|>(.*)</\1sheetData>)", re.DOTALL)
_ROW = re.compile(r"""<(?:\w+:)?row(?=[^>]*?\sr=["'](\d+))?\b""")
_CELL = re.compile(r"""<(\w+:|)c(?=[^>]*?\sr=["']([A-Z]+))[^>]*?(?:/>|>.*?</\1c>)""", re.DOTALL)
# What XML cannot hold is written as _x001B_, and so a text that looks like that needs an escape too.
_UNSPEAKABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Sheet:
    """Its first row names the columns."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name, self._where = path, name, f"The sheet {name} of {path}"
        self._part: str | None = None
        self._grid: list[list[Any]] = []
        self._is_cleared = False
        if not re.fullmatch(r"(?!')[^\\/?*:\[\]\x00-\x1f]{1,31}(?<!')", name):
            raise Usage(f"A sheet cannot be called {name!r}: give --table up to 31 letters and digits.")
        content = content_of(path)
        try:
            self._workbook = Workbook(content)
            if found := self._workbook.sheet(name):
                self._name, self._part = found
                with CalamineWorkbook.from_filelike(io.BytesIO(content)) as reader:
                    self._grid = reader.get_sheet_by_name(self._name, load_merged_cells=False).to_python(
                        skip_empty_area=False
                    )
        except _DAMAGE as error:
            raise Usage(
                f"{path} is no XLSX workbook, or is damaged or locked ({error}). Name another file."
            ) from None
        self._header = [str(_value_of(cell) or "") for line in self._grid[:1] for cell in line]
        self.columns = list(filter(None, self._header))
        check_header(self._header, self._where)
        if self._grid and not self.columns:
            raise Usage(f"{self._where} must name its columns in its first row.")

    @cached_property
    def _filled(self) -> list[int]:
        """The places in the grid of the rows that have a value under a header."""
        named = [place for place, name in enumerate(self._header) if name]
        return [n for n, line in enumerate(self._grid) if n and any(line[place] != "" for place in named)]

    def rows(self) -> list[Row]:
        return [dict(zip(self._header, map(_value_of, self._grid[n]), strict=True)) for n in self._filled]

    def cell(self, value: object) -> object:
        if isinstance(value, (list, dict)):
            return orjson.dumps(value).decode()
        if type(value) is int and abs(value) >= _LARGEST:
            return str(value)
        return None if value == "" else value

    def clear(self) -> None:
        for place, name in enumerate(self._header):
            if not name and any(line[place] != "" for line in self._grid):
                raise Usage(f"{self._where} has cells of its own in column {_letters(place)}. Move them.")
        self._is_cleared = True

    def write(self, columns: Sequence[str], changes: Mapping[int, Row], added: Sequence[Row]) -> None:
        part = self._part or self._workbook.add_sheet(self._name)
        xml = self._workbook[part]
        if not (data := _DATA.search(xml)):
            raise Usage(f"{self._where} is no worksheet. Name another with --table.")
        new = [name for name in columns if name not in self._header]
        letters = {name: _letters(place) for place, name in enumerate([*self._header, *new]) if name}
        rows = _Rows(data[2] or "", data[1], letters, self._where)
        if self._is_cleared:
            rows.keep_header()
        before = max(1, len(self._grid))
        first = 2 if self._is_cleared else before + 1
        last = first + len(added) - 1
        if last > limits.SHEET_ROWS:
            raise Usage(f"{self._where} would pass the limit of {limits.SHEET_ROWS:,} rows. Use .sqlite.")
        rows.set(1, {name: name for name in new})
        for place, cells in changes.items():
            rows.set(self._filled[place] + 1, cells)
        for number, row in enumerate(added, first):
            rows.set(number, row)
        corner = f"{_letters(max(0, len(self._header) + len(new) - 1))}{last}"
        head = re.sub(r'(?<=dimension ref=")[^"]*', f"A1:{corner}", xml[: data.start()])
        tail = _extended(xml[data.end() :], before, last)
        self._workbook[part] = f"{head}<{data[1]}sheetData>{rows.xml()}</{data[1]}sheetData>{tail}"
        for table in self._workbook.tables_in(part):
            self._workbook[table] = _extended(self._workbook[table], before, last)
        with replacing_durably(self._path) as file:
            self._workbook.save(file)


class _Rows:
    """The XML of a sheet's rows, whose tags have this `prefix`. `letters` has each named column's."""

    def __init__(self, xml: str, prefix: str, letters: Mapping[str, str], where: str) -> None:
        self._prefix, self._letters, self._where = prefix, letters, where
        starts = [(row[1], row.start()) for row in _ROW.finditer(xml)]
        if not all(number for number, _ in starts):
            raise self._unnumbered()
        ends = [start for _, start in starts[1:]] + [len(xml)]
        self._rows = {int(n): xml[start:end] for (n, start), end in zip(starts, ends, strict=False)}

    def keep_header(self) -> None:
        self._rows = {1: self._rows[1]} if 1 in self._rows else {}

    def set(self, number: int, values: Row) -> None:
        """Give cells of a row these values. They keep their styles."""
        tag = f"{self._prefix}row"
        if (old := self._rows.get(number)) is None:
            cells = [
                self._cell(f"{letters}{number}", "", value)
                for name, letters in self._letters.items()
                if (value := values.get(name)) is not None
            ]
            self._rows[number] = f'<{tag} r="{number}">{"".join(cells)}</{tag}>'
            return
        held = {cell[2]: cell[0] for cell in _CELL.finditer(old)}
        if len(held) != len(re.findall(r"<(?:\w+:)?c[\s/>]", old)):
            raise self._unnumbered()
        for name, value in values.items():
            letters = self._letters[name]
            style = re.match(r'<[^>]*?( s="\d+")', held.get(letters, ""))
            held[letters] = self._cell(f"{letters}{number}", style[1] if style else "", value)
        opening = re.sub(r'\sspans="[^"]*"|/\Z', "", old.partition(">")[0])
        cells = [held[letters] for letters in sorted(held, key=lambda each: (len(each), each))]
        self._rows[number] = f"{opening}>{''.join(cells)}</{tag}>"

    def xml(self) -> str:
        return "".join(self._rows[number] for number in sorted(self._rows))

    def _cell(self, position: str, style: str, value: object) -> str:
        """A text is an inline string, which is never taken for a formula, a number or a date."""
        x = self._prefix
        if isinstance(value, str):
            if (
                2 * len(value) > limits.CELL_CHARACTERS
                and len(value.encode("utf-16-le")) > 2 * limits.CELL_CHARACTERS
            ):
                raise Usage(
                    f"{self._where} cannot hold {value[:40]!r}..., as a cell's limit is "
                    f"{limits.CELL_CHARACTERS:,} characters. Use .sqlite."
                )
            text = _UNSPEAKABLE.sub(_code_of, escape(value, quote=False))
            string = f'<{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is>'
            return f'<{x}c r="{position}"{style} t="inlineStr">{string}</{x}c>'
        if isinstance(value, bool):
            return f'<{x}c r="{position}"{style} t="b"><{x}v>{value:d}</{x}v></{x}c>'
        if value is None:
            return f'<{x}c r="{position}"{style}/>'
        return f'<{x}c r="{position}"{style}><{x}v>{value}</{x}v></{x}c>'

    def _unnumbered(self) -> Usage:
        return Usage(f"{self._where} does not number its cells. Open it in a spreadsheet, and save it.")


def _code_of(character: re.Match[str]) -> str:
    return f"_x{ord(character[0]):04X}_"


def _extended(xml: str, before: int, last: int) -> str:
    """Tables and filters that went from the header to the last row do so still."""
    ranges = rf'(<(?:\w+:)?(?:table|autoFilter)\b[^>]*\sref="[A-Z]+1:[A-Z]+){max(2, before)}"'
    return re.sub(ranges, rf'\g<1>{max(2, last)}"', xml)


@cache
def _letters(place: int) -> str:
    """A column's name: A, B, ... Z, AA."""
    earlier, last = divmod(place, 26)
    return (_letters(earlier - 1) if earlier else "") + chr(ord("A") + last)


def _value_of(cell: Any) -> object:
    if type(cell) is str:
        return cell or None
    if isinstance(cell, (date, time)):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return str(cell)
    return int(cell) if type(cell) is float and cell.is_integer() else cell
