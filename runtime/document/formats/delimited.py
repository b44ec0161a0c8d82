"""CSV and TSV as people save them: in any character set, with any of the usual separators."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice

from ... import limits
from ..charsets import decoded
from .grid import RaggedRow, Row, html_of_rows
from .refusals import check_cells, damaged

_SEPARATORS = "\t;,|"  # Of two that fit equally, the first is taken: commas may be decimal marks.
_SAMPLE_CHARACTERS = 50_000
_SAMPLE_ROWS = 100
_CUT_CODE = 10**11  # Excel writes a number of twelve digits or more with an exponent.
_COLOUR = r"\x1b\[[0-9;]*m"  # A terminal's, in a file that was saved from a program's output.
_TAG = r"(?i)<(?:/?[a-z]+[ >/]|!--)"


def has_columns(body: bytes) -> bool:
    """Whether a text that is not called CSV is that: most of its lines have the same number of cells."""
    text = _text_of(
        body[:_SAMPLE_CHARACTERS].rpartition(b"\n")[0] if body[_SAMPLE_CHARACTERS:] else body, None
    )
    separator = _separator_of(text)
    rows = _sample(text, separator)
    width, count = _usual_width(rows)
    is_prose = width < 4 and separator in ",;" and not re.search(rf"{separator}\S", text)
    is_markup = sum(bool(re.search(_TAG, row[0])) for row in rows) * 3 > len(rows)
    return count > 1 and count * 2 > len(rows) and not is_prose and not is_markup


def html_of_csv(body: bytes, charset: str | None, url: str) -> str:
    text = re.sub(_COLOUR, "", _text_of(body, charset))
    if said := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's way to name the separator.
        text = text[said.end() :]
    separator = said[1] if said else _separator_of(text)
    rows: list[Row] = []
    width = 0
    try:
        for row in _reader(text, separator):
            rows.append(list(map(str.strip, row)))
            width = max(width, len(row))
            check_cells(width * len(rows), url)
    except csv.Error as error:
        raise damaged(url, "CSV file", f"row {len(rows) + 1}: {error}") from None
    if re.search(r"\d[eE][-+]\d", text):
        rows = [[cell and _without_exponent(cell) for cell in row] for row in rows]
    return html_of_rows(_with_ragged_rows(rows))


def _without_exponent(cell: str) -> str:
    """1.25E+03 as 1250. A long code that a spreadsheet has cut to this form stays, as its digits are lost."""
    if not re.fullmatch(r"-?\d(?:[.,]\d+)?[eE][-+]\d\d?", cell):
        return cell
    number = Decimal(cell.replace(",", "."))
    return cell if abs(number) >= _CUT_CODE else f"{number:f}".replace(".", "," if "," in cell else ".")


def _text_of(body: bytes, charset: str | None) -> str:
    return decoded(body, charset).rstrip("\x1a").replace("\0", "").replace("\r\r\n", "\n")


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    """The rows. Raises `csv.Error` where a quotation is not closed, as that would swallow the rows after it."""
    csv.field_size_limit(limits.BODY_BYTES)
    text = re.sub(rf'(?<=[^"{separator}]") +(?=[{separator}\r\n])', "", text) if '" ' in text else text
    # Files with tabs seldom quote their cells, so there a cell may begin with a quotation.
    is_unquoted = separator == "\t" and re.search(r'(?m)(?:^|\t)"[^"\t\n]*"[^"\t\r\n]', text)
    quoting = csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)


def _sample(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        for row in islice(filter(any, _reader(text[:_SAMPLE_CHARACTERS], separator)), _SAMPLE_ROWS):
            rows.append(row)
    return rows


def _usual_width(rows: list[list[str]] | list[Row]) -> tuple[int, int]:
    """The commonest number of cells, above one, and how many rows have it."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts.items(), key=lambda pair: pair[::-1], default=(0, 0))


def _separator_of(text: str) -> str:
    """The one that parts most lines into the same number of cells."""

    def fit(separator: str) -> tuple[int, int]:
        rows = _sample(text, separator)
        return sum(len(row) > 1 for row in rows) + _usual_width(rows)[1], len(rows)

    return max(_SEPARATORS, key=fit)


def _with_ragged_rows(rows: list[Row]) -> list[Row]:
    """The rows, with those marked that are longer than the header, as one is with a separator in an unquoted text."""
    header: Row | None = None
    usual = _usual_width(rows)[0]
    for place, row in enumerate(rows):
        if not any(row):
            header = header if header and len(header) == usual else None
        elif header is None or len(header) * 2 <= usual:
            header = row
        elif len(row) > len(header) and (len(row) > usual or any(row[len(header) :])):
            rows[place] = RaggedRow(row)
    return rows
