"""History as JSON, JSON Lines or CSV, in constant memory."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

import orjson

from ...runtime.runner.output import Format, as_csv, records_as_csv
from .runs import Run

_FIELDS = [field.name for field in fields(Run)]


def exported(history: Iterable[tuple[Run, Any]], form: Format, *, with_data: bool) -> Iterator[bytes]:
    """`history` is what `all_runs` gives. With data, CSV has a row for each record of each run."""
    if form == "csv":
        rows = ({name: _cell(getattr(run, name)) for name in _FIELDS} for run, _ in history)
        yield from (
            records_as_csv((_own(run), data) for run, data in history) if with_data else as_csv(rows, _FIELDS)
        )
        return
    entries = (
        {n: getattr(run, n) for n in _FIELDS} | {"data": data} if with_data else run for run, data in history
    )
    if form == "jsonl":
        yield from (orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE) for entry in entries)
        return
    opening = b"[\n"
    for entry in entries:
        yield opening + orjson.dumps(entry)
        opening = b",\n"
    yield b"[]\n" if opening == b"[\n" else b"\n]\n"


def _own(run: Run) -> dict[str, Any]:
    return {"run.number": run.number, "run.started": run.started, "run.status": run.status}


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return orjson.loads(orjson.dumps(value)) or None
    return value.isoformat() if hasattr(value, "isoformat") else value
