"""Tells whether a monitor is due, and builds its job."""

import secrets
from pathlib import Path

from ...runtime import Usage
from ...runtime.files import parse_json
from ...runtime.runner import SCHEMA, describe_bug
from ..monitors import TIMEOUT, Fields, Monitor, Sources
from ..store import StoreError
from ..store.tables import Row
from ..times import seconds_in
from ..workers import Job, Result

SLACK = 60
_EARLY = 0.01  # The clock may be corrected between falling due and being sent.


def is_due(moment: float | None, now: float) -> bool:
    return moment is not None and moment <= now + _EARLY


def is_nearly_due(row: Row, now: float) -> bool:
    """For a single pass, which cannot wait: a first run, or one that the pass's own cron job has just missed."""
    if "every" not in row["settings"]:
        return False
    slack = min(0.05 * seconds_in(row["settings"]["every"]), SLACK)
    return row["next_run"] == row["anchor"] or row["next_run"] <= now + slack


def job_without_skill(row: Row, now: float, *, scheduled: bool) -> Job:
    settings = row["settings"]
    seconds = seconds_in(settings.get("timeout", TIMEOUT))
    if not scheduled and row["health"] == "failing":  # A retry gives way to the next scheduled run.
        seconds = min(seconds, max(row["next_run"] - now, 1))
    return Job(
        secrets.token_hex(8), row["id"], row["subject"], row["runs"] + 1, 0 if scheduled else row["attempt"] + 1,
        row["next_run"] if scheduled else row["retry_at"] or now, now, seconds, row["skill"],
        settings.get("params", {}), settings.get("allowed"), row["digest"], proxy=settings.get("proxy"),
    )  # fmt: skip


def with_skill(job: Job, row: Row, sources: Sources) -> Result | None:
    """Put the skill into the job. If that cannot be, gives the job's result."""
    try:
        source = sources.of(job.skill)
        if row["version"] != source.version and "when" in row["settings"]:
            _check_conditions(Monitor.of(row), source.schema)
    except StoreError:
        raise
    except Usage as problem:
        return Result.failed(job, job.sent, job.sent, "usage", "usage", str(problem))
    except Exception as error:  # No skill may take the daemon down.
        return Result.failed(job, job.sent, job.sent, "bug", "bug", describe_bug(error))
    job.script, job.schema, job.baselines = source.script, source.schema, source.baselines
    job.version, job.writes = source.version, source.writes
    job.pages = row["pages"] if row["version"] == source.version else None
    return None


def _check_conditions(monitor: Monitor, schema: str) -> None:
    """A condition on a field that the skill has lost would be silent for ever."""
    fields = Fields(parse_json(schema, Path(monitor.skill, SCHEMA)))
    try:
        fields.check_conditions(monitor)
    except Usage as problem:
        raise Usage(f"The skill has changed. {problem} Edit the monitor's condition.") from None
