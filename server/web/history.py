"""A monitor's history: its runs, their data, what changed, numbers over time, its alerts, and all of it as a file."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from ... import scheduler
from ...runtime.lexicon.time_units import DAY
from ...runtime.runner.output import Format
from ...scheduler import Run, Series
from ...scheduler.history import Delivery, Plot, deliveries, json_of, plot, read_safely
from ..readers import (
    Changes,
    RecordEvents,
    formatted_data,
    masked_run,
    page_of_changes,
    page_of_events,
    write_history,
)
from ..replies import Json
from ..service import Served
from .catalogue import skill_of_monitor
from .request_limits import HIGHEST, Limit, Line, Number, Offset

router = APIRouter(prefix="/v1/monitors/{name}", tags=["history"])

_TYPES: dict[Format, str] = {"json": "application/json", "jsonl": "application/jsonl", "csv": "text/csv"}
_FILES: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in _TYPES.values()}}}
_CHUNK = 2**18

Days = Annotated[float | None, Query(gt=0, le=36_500, description="Only the last so many days")]
Points = Annotated[int, Query(ge=2, le=1_000, description="Past so many, a line keeps its highs and lows")]
Records = Annotated[int, Query(ge=1, le=100)]
Sought = Annotated[str, Query(max_length=100, description="Only the records that have this text")]
RunNumbers = Annotated[list[Annotated[int, Field(ge=1, le=HIGHEST)]], Query(max_length=100)]


@router.get("/runs")
def list_runs(
    name: str, service: Served, limit: Limit = 50, before: Number = None, changes_only: bool = False
) -> list[Run]:
    """Newest first. For the next page, give the last one's number as `before`."""
    skill = skill_of_monitor(service, name)
    found = scheduler.runs(service.store, name, limit=limit, before=before, changes_only=changes_only)
    return [masked_run(skill.masked, run) for run in found]


@router.get("/data", responses=_FILES)
def read_data(name: str, service: Served, run: Number = None, format: Format = "json") -> Response:
    """That of a run, or else the last good data. As JSON, it is null if there is none."""
    if format == "json":
        return Response(json_of(service.store, name, run), media_type=_TYPES[format])
    return Response(read_safely(service.store, name, formatted_data, run, format), media_type=_TYPES[format])


@router.get("/diff", response_model=Changes)
def read_diff(
    name: str, service: Served, new: Number = None, old: Number = None, limit: Limit = 100, offset: Offset = 0
) -> Response:
    """From the run `old` to the run `new`. By default, the last change."""
    told = partial(masked_run, skill_of_monitor(service, name).masked)
    found = read_safely(service.store, name, page_of_changes, new, old, slice(offset, offset + limit))
    return Json(replace(found, old=found.old and told(found.old), new=told(found.new)))


@router.get("/plot", response_model=Plot)
def read_plot(
    name: str, service: Served, days: Days = None, until: Number = None, points: Points = 200,
    records: Records = 12, offset: Offset = 0, search: Sought = "", label: Line | None = None,
) -> Response:  # fmt: skip
    """For each numeric field, the `records` in which it has moved most and last, by turns, or those called `label`."""
    read = partial(
        plot, since=_since(days), until=until, points=points, records=records, offset=offset, search=search,
        label=label,
    )  # fmt: skip
    return Json(read_safely(service.store, name, read))


@router.get("/series", response_model=list[Series])
def read_series(
    name: str, service: Served, days: Days = None, points: Points = 200, records: Records = 12, search: Sought = ""
) -> Response:  # fmt: skip
    """The lines of `plot` alone. A value holds until the next point."""
    read = partial(scheduler.series, since=_since(days), points=points, records=records, search=search)
    return Json(read_safely(service.store, name, read))


@router.get("/record", response_model=RecordEvents)
def read_record(
    name: str, service: Served, label: Line, until: Number = None, limit: Limit = 100, offset: Offset = 0
) -> Response:
    """The changes of the record that a diff calls `label`, newest first."""
    return Json(read_safely(service.store, name, page_of_events, label, until, slice(offset, offset + limit)))


@router.get("/alerts")
def list_alerts(name: str, service: Served, run: RunNumbers) -> list[Delivery]:
    """What these runs sent, where and when, and what still waits."""
    masked = skill_of_monitor(service, name).masked
    return [
        replace(each, body=masked(each.body), error=each.error and masked(each.error))
        for each in deliveries(service.store, name, run)
    ]


@router.get("/export", responses=_FILES)
def export_history(
    name: str, service: Served, format: Format = "csv", data: bool = False, days: Days = None,
    changes_only: bool = False,
) -> Response:  # fmt: skip
    """Every run, oldest first. With `data`, each has its records too."""
    write = partial(
        write_history, form=format, since=_since(days), changes_only=changes_only, with_data=data,
        masked=skill_of_monitor(service, name).masked,
    )  # fmt: skip
    with service.jobs:
        chunks = _buffered_on_disk(partial(read_safely, service.store, name, write))
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}-history.{format}"}
    return StreamingResponse(chunks, headers=saved_as, media_type=_TYPES[format])


def _since(days: float | None) -> float:
    return time.time() - days * DAY if days else 0


def _buffered_on_disk(write: Callable[[Path], None]) -> Iterator[bytes]:
    """So a slow reader holds no connection to the store, and a failure comes before the first byte."""
    folder = TemporaryDirectory()
    write(path := Path(folder.name, "history"))

    def chunks() -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            yield from iter(partial(file.read, _CHUNK), b"")

    return chunks()
