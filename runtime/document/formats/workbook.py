"""XLSX, XLS and ODS: a section for each sheet that is not hidden, with its cells' stored values."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Container
from decimal import Decimal
from html import escape
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ... import limits
from ...fetch import too_large
from .grid import Percentage, Row, html_of_rows
from .percentages import Position, percentages_in_ods, percentages_in_xls, percentages_in_xlsx, position_of
from .refusals import check_cells, damaged, locked, unknown_type

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_DIRECTORY = "Root Entry".encode("utf-16-le")
_XLS_STREAMS = ("Workbook".encode("utf-16-le"), "Book\0".encode("utf-16-le"))
_FILLED_CELL = rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>'


def html_of_workbook(body: bytes, url: str) -> str:
    try:
        parts = _parts_of(body, url)
        percentages = _percentages(body, parts)
        with CalamineWorkbook.from_filelike(_packed(parts) if parts else io.BytesIO(body)) as workbook:
            return "".join(_sections(workbook, percentages, "content.xml" not in parts, url))
    except (PasswordError, PermissionError):
        raise locked(url) from None
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        SyntaxError,
        ValueError,
        KeyError,
    ) as error:
        raise damaged(url, "workbook", error) from None
    except BaseException as error:
        if (
            type(error).__name__ != "PanicException"
        ):  # The reader's Rust code raises it, and it cannot be imported.
            raise
        raise damaged(url, "workbook", error) from None


def _parts_of(body: bytes, url: str) -> dict[str, bytes]:
    """The XML files of an XLSX or ODS file; none for XLS. Raises `Partial` for what is no workbook, or too large."""
    if not body.startswith(b"PK"):
        if _ENCRYPTED in body:
            raise locked(url)
        if not any(map(body.__contains__, _XLS_STREAMS)):
            raise unknown_type(url) if _DIRECTORY in body else damaged(url, "workbook", "it has no directory")
        return {}
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        members = archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise locked(url)
        if not any(member.filename.endswith(("workbook.xml", "content.xml")) for member in members):
            raise unknown_type(url)
        if sum(member.file_size for member in members) > limits.BODY_BYTES:
            raise too_large(url)
        parts = {
            each.filename: archive.read(each) for each in members if each.filename.endswith((".xml", ".rels"))
        }
    if "content.xml" in parts and b":spreadsheet" not in parts["content.xml"]:
        is_encrypted = b"encryption-data" in parts.get("META-INF/manifest.xml", b"")
        raise locked(url) if is_encrypted else unknown_type(url)
    for part in parts.values():
        if b"sheetData" in part:
            check_cells(_extent(part), url)
    return parts


def _packed(parts: dict[str, bytes]) -> io.BytesIO:
    """The parts in a plain archive. The reader refuses some that people can open, as ODS with no mimetype."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        if "content.xml" in parts:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        for name, part in parts.items():
            archive.writestr(name, part)
    file.seek(0)
    return file


def _extent(sheet: bytes) -> int:
    """The cells up to an XLSX sheet's last row and column. The reader sets memory aside for all of them."""
    columns, last = set[bytes](), 0
    for cell in re.finditer(_FILLED_CELL, sheet):
        columns.add(cell[1])
        last = max(last, int(cell[2]))
    return last * max((position_of(column + b"1")[1] + 1 for column in columns), default=0)


def _percentages(body: bytes, parts: dict[str, bytes]) -> dict[str, Container[Position]]:
    if not parts:
        return percentages_in_xls(body)
    return percentages_in_ods(parts["content.xml"]) if "content.xml" in parts else percentages_in_xlsx(parts)


def _sections(
    workbook: CalamineWorkbook, percentages: dict[str, Container[Position]], has_merges: bool, url: str
) -> list[str]:
    """The HTML of each sheet. The reader gives no merged ranges for ODS."""
    sections: list[str] = []
    cells = 0
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            check_cells(cells := cells + sheet.height * sheet.width, url)
            content = html_of_rows(_rows(sheet, percentages.get(about.name), has_merges))
            name = escape(about.name)
            sections.append(f'<section data-sheet="{name}"><h2>{name}</h2>{content}</section>')
    return sections


def _rows(sheet: CalamineSheet, percentages: Container[Position] | None, has_merges: bool) -> list[Row]:
    top, left = sheet.start or (0, 0)
    values = sheet.to_python(preserve_errors=True)
    rows: list[Row] = [list(map(_text_of, row)) for row in values]
    for down, row in enumerate(values if percentages else ()):
        for across, value in enumerate(row):
            if type(value) in (int, float) and percentages and (top + down, left + across) in percentages:
                rows[down][across] = _as_percentage(_text_of(value))
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges if has_merges else ():
        if 0 <= first_row - top < len(rows) and 0 <= first_column - left < sheet.width:
            _merge(rows[first_row - top : last_row - top + 1], first_column - left, last_column - left + 1)
    return rows


def _merge(rows: list[Row], start: int, end: int) -> None:
    """Gives the text of a merged range to each of its rows that has other cells."""
    if text := rows[0][start]:
        for row in filter(any, rows):
            row[start:end] = [text, *[None] * (len(row[start:end]) - 1)]


def _text_of(value: Any) -> str:
    """A number with the 15 digits that spreadsheets keep, and a date or a time as ISO 8601."""
    match value:
        case str():
            return value.strip().replace("\0", "")
        case bool():
            return str(value).upper()
        case float() | int():
            text = f"{value + 0:.15g}"
            return f"{Decimal(text):f}" if "e" in text else text
        case datetime.datetime():
            moment = (value + datetime.timedelta(seconds=0.5)).replace(microsecond=0)
            return moment.isoformat(" ")
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case datetime.time():
            return value.isoformat("seconds" if value.second else "minutes")
        case CellError():
            return value.value
        case _:
            return str(value)


def _as_percentage(stored: str) -> Percentage:
    shown = Percentage(f"{Decimal(stored).scaleb(2):f}%")
    shown.stored = stored
    return shown
