"""JSON, JSON Lines and CSV files, for a merge."""

import codecs
import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import orjson

from ...outcome import Usage
from ..output import as_json, csv_cell, formatted, without_apostrophe
from ..records import Row
from .table import check_header, columns_of, content_of, replacing_durably

_LONGEST_CELL = 2**31 - 1


class JsonTable:
    def __init__(self, path: Path, *, has_lines: bool) -> None:
        self._path, self._has_lines = path, has_lines
        content = content_of(path).removeprefix(codecs.BOM_UTF8)
        try:
            if has_lines:
                held: Any = [orjson.loads(line) for line in content.splitlines() if line.strip()]
            else:
                held = orjson.loads(content.strip() or b"[]")
        except ValueError as error:
            kind = "JSON Lines" if has_lines else "JSON"
            raise Usage(f"{path} is not valid {kind} ({error}). Mend it, or name another file.") from None
        self._rows = cast("list[Row]", held if isinstance(held, list) else [held])
        if not all(type(row) is dict for row in self._rows):
            raise Usage(f"{path} is not a list of records. Name another file.")

    @property
    def columns(self) -> list[str]:
        return columns_of(self._rows)

    def rows(self) -> list[Row]:
        return self._rows

    def cell(self, value: object) -> object:
        return value

    def write(self, columns: Sequence[str], changes: Mapping[int, Row], added: Sequence[Row]) -> None:
        for place, cells in changes.items():
            self._rows[place] |= cells
        rows = [*self._rows, *added]
        with replacing_durably(self._path) as file:
            file.write(formatted(rows, "jsonl", None) if self._has_lines else as_json(rows))


class CsvTable:
    """It keeps the separator and the byte order mark with which a spreadsheet has saved it."""

    def __init__(self, path: Path, *, plain: bool) -> None:
        self._path, self._plain = path, plain
        content = content_of(path)
        self._codec = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        try:
            text = content.decode(self._codec)
        except UnicodeDecodeError:
            raise Usage(
                f"{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8)."
            ) from None
        csv.field_size_limit(_LONGEST_CELL)
        header = text.partition("\n")[0].splitlines()[:1]
        self._mark = max(",;\t", key=lambda mark: len(next(csv.reader(header, delimiter=mark), "")))
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=self._mark, strict=True)
        try:
            self.columns, *self._lines = [line for line in reader if any(line)] or [[]]
        except csv.Error as error:
            raise Usage(f"{path}, line {reader.line_num}, is not valid CSV: {error}.") from None
        self.columns = list(map(without_apostrophe, self.columns))
        check_header(self.columns, path)
        if any(any(line[len(self.columns) :]) for line in self._lines):
            raise Usage(f"{path} has a cell under no header. Its first line must name all the columns.")

    def rows(self) -> list[Row]:
        return [
            {name: cell or None for name, cell in zip(self.columns, line, strict=False)}
            for line in self._lines
        ]

    def cell(self, value: object) -> object:
        return csv_cell(value, plain=self._plain) or None

    def write(self, columns: Sequence[str], changes: Mapping[int, Row], added: Sequence[Row]) -> None:
        names = [*self.columns, *(name for name in columns if name not in self.columns)]
        for line in self._lines:
            line += [""] * (len(names) - len(line))
        for place, cells in changes.items():
            for name, cell in cells.items():
                self._lines[place][names.index(name)] = cell
        writer = csv.writer(text := io.StringIO(), delimiter=self._mark)
        writer.writerow(map(self.cell, names))
        writer.writerows(self._lines)
        writer.writerows(map(row.get, names) for row in added)
        with replacing_durably(self._path) as file:
            file.write(text.getvalue().encode(self._codec))
