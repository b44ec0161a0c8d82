"""Data as JSON, JSON Lines or CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, cast

import orjson

from .outcome import Outcome

Format = Literal["json", "jsonl", "csv"]
Row = dict[str, Any]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]?[\d.,]*")


def as_json(data: object) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _as_line(data: object) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE)


def formatted(data: Any, form: Format, schema: Any) -> bytes:
    if form == "json":
        return as_json(data)
    if form == "jsonl":
        return b"".join(map(_as_line, cast("list[Any]", data) if isinstance(data, list) else [data]))
    return _as_csv(_table(data), _columns(schema))


def formatted_batch(results: Iterable[tuple[Row, Outcome]], form: Format, schema: Any) -> Iterator[bytes]:
    entries = (
        {"params": params, "status": outcome.status, "data": outcome.data} for params, outcome in results
    )
    if form == "jsonl":
        yield from map(_as_line, entries)
    elif form == "json":
        yield as_json(list(entries))
    else:
        rows: list[Row] = []
        for entry in cast("Iterator[Row]", entries):
            own = {f"params.{name}": value for name, value in entry["params"].items()} | {
                "run.status": entry["status"]
            }
            rows += (own | row for row in _table(entry["data"]) or [{}])
        yield _as_csv(rows, _columns(schema))


def _table(data: Any) -> list[Row]:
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


def _columns(schema: Any) -> list[str]:
    try:
        return list(schema["items"]["properties"])
    except (KeyError, TypeError):
        return []


def _as_csv(rows: list[Row], columns_if_empty: list[str]) -> bytes:
    columns = list(dict.fromkeys(name for row in rows for name in row)) or columns_if_empty
    writer = csv.writer(text := io.StringIO())
    writer.writerows([map(_cell, columns)] if columns else [])
    writer.writerows((_cell(row.get(name)) for name in columns) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    """A text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) and not _SIGNED_NUMBER.fullmatch(value) else value
    return "" if value is None else orjson.dumps(value).decode()
