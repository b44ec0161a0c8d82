"""A monitor's history: its runs, their data, what changed, numbers over time, its alerts, and all of it as a file."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from tempfile import TemporaryFile
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from ... import scheduler
from ...runtime.lexicon.time_units import DAY
from ...runtime.runner.output import Format, formatted
from ...scheduler import Change, Run, Series
from ...scheduler.changes import Noise
from ...scheduler.history import Delivery, Plot, RecordEvent, deliveries, plot, record_history
from ..replies import Json
from ..service import Served
from .catalogue import NamedSkill, skill_of_monitor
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


@dataclass(frozen=True, slots=True)
class Changes:
    """`old` is None when `new` is the first run with data. `total` counts the changes on every page.

    `key` is what records were matched by, and `ignored` has the noise between the two runs, by field.
    """

    old: Run | None
    new: Run
    total: int
    changes: list[Change]
    key: list[str]
    ignored: dict[str, Noise]


@dataclass(frozen=True, slots=True)
class RecordEvents:
    """`total` counts the events on every page. If there are older ones still, ask with `earlier` as `until`.

    `label` is what the record was last called.
    """

    label: str
    total: int
    events: list[RecordEvent]
    earlier: int | None


def masked_run(skill: NamedSkill, run: Run) -> Run:
    if not (run.problems or run.drift):
        return run
    problems = list(map(skill.masked, run.problems))
    return replace(run, problems=problems, drift=list(map(skill.masked, run.drift)))


@router.get("/runs")
def list_runs(
    name: str, service: Served, limit: Limit = 50, before: Number = None, changes_only: bool = False
) -> list[Run]:
    """Newest first. For the next page, give the last one's number as `before`."""
    skill = skill_of_monitor(service, name)
    found = scheduler.runs(service.store, name, limit=limit, before=before, changes_only=changes_only)
    return [masked_run(skill, run) for run in found]


@router.get("/data", responses=_FILES)
def read_data(name: str, service: Served, run: Number = None, format: Format = "json") -> Response:
    """That of a run, or else the last good data. As JSON, it is null if there is none."""
    data = scheduler.data_of(service.store, name, run)
    if format == "json":
        return Json(data)
    return Response(b"" if data is None else formatted(data, format, {}), media_type=_TYPES[format])


@router.get("/diff", response_model=Changes)
def read_diff(
    name: str, service: Served, new: Number = None, old: Number = None, limit: Limit = 100, offset: Offset = 0
) -> Response:
    """From the run `old` to the run `new`. By default, the last change."""
    told, found = (
        partial(masked_run, skill_of_monitor(service, name)),
        scheduler.diff(service.store, name, new, old),
    )
    page = found.changes[offset : offset + limit]
    runs = found.old and told(found.old), told(found.new)
    return Json(Changes(*runs, len(found.changes), page, found.key, found.ignored))


@router.get("/plot", response_model=Plot)
def read_plot(
    name: str, service: Served, days: Days = None, until: Number = None, points: Points = 200,
    records: Records = 12, offset: Offset = 0, search: Sought = "", label: Line | None = None,
) -> Response:  # fmt: skip
    """For each numeric field, the `records` in which it has moved most and last, by turns, or those called `label`."""
    return Json(
        plot(
            service.store, name, since=_since(days), until=until, points=points, records=records, offset=offset,
            search=search, label=label,
        )
    )  # fmt: skip


@router.get("/series", response_model=list[Series])
def read_series(
    name: str, service: Served, days: Days = None, points: Points = 200, records: Records = 12, search: Sought = ""
) -> Response:  # fmt: skip
    """The lines of `plot` alone. A value holds until the next point."""
    return Json(
        scheduler.series(
            service.store, name, since=_since(days), points=points, records=records, search=search
        )
    )


@router.get("/record", response_model=RecordEvents)
def read_record(
    name: str, service: Served, label: Line, until: Number = None, limit: Limit = 100, offset: Offset = 0
) -> Response:
    """The changes of the record that a diff calls `label`, newest first."""
    found = record_history(service.store, name, label, until=until)
    page = found.events[offset : offset + limit]
    return Json(RecordEvents(found.label, len(found.events), page, found.earlier))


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
    skill = skill_of_monitor(service, name)
    runs = scheduler.all_runs(
        service.store, name, since=_since(days), changes_only=changes_only, with_data=data
    )
    with service.jobs:
        told = ((masked_run(skill, run), records) for run, records in runs)
        chunks = _buffered_on_disk(scheduler.exported(told, format, with_data=data))
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}-history.{format}"}
    return StreamingResponse(chunks, headers=saved_as, media_type=_TYPES[format])


def _since(days: float | None) -> float:
    return time.time() - days * DAY if days else 0


def _buffered_on_disk(lines: Iterable[bytes]) -> Iterator[bytes]:
    """So a slow reader holds no connection to the store, and a failure comes before the first byte."""
    file = TemporaryFile()  # noqa: SIM115
    file.writelines(lines)
    file.seek(0)

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, _CHUNK), b"")

    return chunks()
