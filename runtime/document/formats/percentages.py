"""Which cells of each sheet show a percentage. Their stored value is a fraction, and says nothing of that."""

import io
import re
from bisect import bisect_right
from collections.abc import Container
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, cast
from xml.etree.ElementTree import Element, fromstring

Position = tuple[int, int]  # a row and a column, from 0

_BUILT_IN = ("9", "10")  # ECMA-376, 18.8.30: 0% and 0.00%
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def position_of(reference: bytes) -> Position:
    """The position of a cell such as B7."""
    letters, column = reference.rstrip(b"0123456789"), 0
    for letter in letters:
        column = column * 26 + letter - ord("A") + 1
    return int(reference[len(letters) :]) - 1, column - 1


def _is_percentage(code: str) -> bool:
    """Whether a number format multiplies by 100. A quoted or escaped sign does not."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", code)


def percentages_in_xlsx(parts: dict[str, bytes]) -> dict[str, Container[Position]]:
    folder = "xl/" if "xl/workbook.xml" in parts else ""
    styles = fromstring(parts.get(f"{folder}styles.xml", b"<none/>"))
    codes: dict[str, str] = dict.fromkeys(_BUILT_IN, "%")
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[each.get("numFmtId", "")] = each.get("formatCode", "")
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    if not (numbers := [b"%d" % number for number, code in enumerate(used) if _is_percentage(code)]):
        return {}
    cell = re.compile(rb'<(?:\w+:)?c (?=[^>]*?\bs="(?:%s)")[^>]*?\br="([A-Z]+\d+)"' % b"|".join(numbers))
    files = {
        each.get("Id"): each.get("Target", "")
        for each in fromstring(parts[f"{folder}_rels/workbook.xml.rels"])
    }
    found: dict[str, Container[Position]] = {}
    for sheet in fromstring(parts[f"{folder}workbook.xml"]).iterfind("{*}sheets/{*}sheet"):
        file = next((files.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        part = parts.get(file[1:] if file.startswith("/") else folder + file, b"")
        found[sheet.get("name", "")] = set(map(position_of, cell.findall(part)))
    return found


def percentages_in_xls(body: bytes) -> dict[str, Container[Position]]:
    """Raises `PermissionError` for a file that needs a password, and `ValueError` for a damaged one."""
    import xlrd

    try:
        book = cast("Any", xlrd).open_workbook(
            file_contents=body, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # It fails in many ways on a damaged file.
        raise (PermissionError if "encrypted" in str(error) else ValueError)(error) from None
    codes = {key: each.format_str or "" for key, each in book.format_map.items()}
    styles = {style.xf_index for style in book.xf_list if _is_percentage(codes.get(style.format_key, ""))}
    return {
        sheet.name: {
            (row, column)
            for row in range(sheet.nrows if styles else 0)
            for column in range(sheet.row_len(row))
            if sheet.cell_xf_index(row, column) in styles
        }
        for sheet in book.sheets()
    }


def percentages_in_ods(content: bytes) -> dict[str, Container[Position]]:
    if b'"percentage"' not in content:
        return {}
    return {
        table.get(f"{_TABLE}name", ""): _ranges_in(table)
        for table in fromstring(content).iter(f"{_TABLE}table")
    }


@dataclass
class _Ranges:
    """The ranges of columns in each row. A few bytes of ODS can repeat a cell millions of times."""

    rows: list[tuple[int, list[range]]] = field(default_factory=list[tuple[int, list[range]]])

    def __contains__(self, position: object) -> bool:
        row, column = cast("Position", position)
        place = bisect_right(self.rows, row, key=itemgetter(0)) - 1
        return any(column in columns for columns in self.rows[place][1])


def _ranges_in(table: Element) -> _Ranges:
    found, down = _Ranges(), 0
    for row in table.iter(f"{_TABLE}table-row"):
        columns, across = list[range](), 0
        for cell in row:
            start, across = across, across + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if cell.get(_VALUE_TYPE) == "percentage":
                columns.append(range(start, across))
        found.rows.append((down, columns))
        down += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return found
