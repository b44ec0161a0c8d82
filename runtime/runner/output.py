"""Data as JSON, JSON Lines or CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal, cast

import orjson

from ..outcome import Outcome, Usage
from .records import Row

Format = Literal["json", "jsonl", "csv"]
FileFormat = Literal[Format, "sqlite", "xlsx"]

_ENDINGS: dict[str, FileFormat] = {
    ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".xlsx": "xlsx", ".sqlite": "sqlite",
    ".sqlite3": "sqlite", ".db": "sqlite",
}  # fmt: skip

# Spreadsheets in East Asian locales take the full-width signs too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_SIGNED_NUMBER = r"[+-]?(?:[\d.,]*|[\d.,]+(?:[eE][+-]?\d+|%))"


def format_of(path: Path, chosen: FileFormat | None) -> FileFormat | None:
    """The format that was chosen, or else the ending's. None if there is no ending, and `Usage` for an unknown one."""
    ending = path.suffix.lower()
    named = _ENDINGS.get(ending)
    if named in ("sqlite", "xlsx") and chosen not in (None, named):
        raise Usage(f"{path} is named as {named}, and --format says {chosen}. Leave out one of them.")
    if ending and not (chosen or named):
        raise Usage(
            f"{path} has the ending {ending}, which is not known. "
            "Use .json, .jsonl, .csv, .xlsx or .sqlite, or give --format."
        )
    return chosen or named


def as_json(data: object) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _as_line(data: object) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE)


def formatted(data: Any, form: Format, schema: Any, *, plain_csv: bool = False) -> bytes:
    if form == "json":
        return as_json(data)
    if form == "jsonl":
        lines = io.BytesIO()  # A join would hold every line, each with the spare room that orjson leaves it.
        lines.writelines(map(_as_line, cast("list[Any]", data) if isinstance(data, list) else [data]))
        return lines.getvalue()
    rows = rows_of(data)
    columns = list(dict.fromkeys(name for row in rows for name in row)) or schema_columns(schema)
    return b"".join(as_csv(rows, columns, plain=plain_csv))


def formatted_batch(
    results: Iterable[tuple[Row, Outcome]], form: Format, schema: Any, *, plain_csv: bool = False
) -> Iterator[bytes]:
    entries = (
        {"params": params, "status": outcome.status, "data": outcome.data} for params, outcome in results
    )
    if form == "jsonl":
        yield from map(_as_line, entries)
    elif form == "json":
        opening = b"["
        for entry in entries:
            yield opening + as_json([entry])[1:-3]
            opening = b","
        yield b"[]\n" if opening == b"[" else b"\n]\n"
    else:
        yield from records_as_csv(map(_with_params, entries), schema, plain=plain_csv)


def _with_params(entry: Row) -> tuple[Row, Any]:
    own = {f"params.{name}": value for name, value in entry["params"].items()}
    return own | {"run.status": entry["status"]}, entry["data"]


def records_as_csv(
    runs: Iterable[tuple[Row, Any]], schema: Any = None, *, plain: bool = False
) -> Iterator[bytes]:
    """A row for each record of each run, after the run's own cells. Rows wait on disk until the columns are known."""
    from tempfile import TemporaryFile

    own_columns: Row = {}
    columns: Row = {}
    with TemporaryFile() as waiting:
        for own, data in runs:
            own_columns |= own
            for row in rows_of(data) or [{}]:
                columns |= row
                waiting.write(_as_line(own | row))
        waiting.seek(0)
        own_columns.pop("run.status", None)
        names = [*own_columns, "run.status", *(columns or schema_columns(schema))]
        yield from as_csv(map(orjson.loads, waiting), names, plain=plain)


def rows_of(data: Any) -> list[Row]:
    """Data as rows. An object around one list of records gives a row for each, with its other fields."""
    if isinstance(data, list):
        return [
            cast("Row", row) if isinstance(row, dict) else {"value": row} for row in cast("list[Any]", data)
        ]
    if not isinstance(data, dict):
        return [] if data is None else [{"value": data}]
    record = cast("Row", data)
    lists = [
        name
        for name, value in record.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(lists) != 1:
        return [record]
    shared = {name: value for name, value in record.items() if name != lists[0]}
    return [
        shared | {f"{lists[0]}.{k}" if k in shared else k: v for k, v in row.items()}
        for row in record[lists[0]]
    ]


def schema_columns(schema: Any) -> list[str]:
    """The columns that `rows_of` gives for data of this schema, if it says."""
    try:
        fields: Row = schema.get("items", schema)["properties"]
        lists = [name for name, field in fields.items() if "properties" in field.get("items", ())]
        if "items" in schema or len(lists) != 1:
            return list(fields)
        inner = fields[lists[0]]["items"]["properties"]
        return [*fields, *(f"{lists[0]}.{k}" if k in fields and k != lists[0] else k for k in inner)]
    except (KeyError, TypeError, AttributeError):
        return []


def as_csv(rows: Iterable[Row], columns: list[str], *, plain: bool = False) -> Iterator[bytes]:
    writer = csv.writer(text := io.StringIO())
    for cells in chain([columns] if columns else [], (map(row.get, columns) for row in rows)):
        writer.writerow([csv_cell(cell, plain=plain) for cell in cells])
        yield text.getvalue().encode()
        text.seek(0)
        text.truncate()


def csv_cell(value: object, *, plain: bool) -> str:
    """Unless `plain`, a text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if not isinstance(value, str):
        return "" if value is None else orjson.dumps(value).decode()
    if plain or not _FORMULA.match(value) or re.fullmatch(_SIGNED_NUMBER, value):
        return value
    return f"'{value}"


def without_apostrophe(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
