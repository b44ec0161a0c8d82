"""Doing one job, in whichever process."""

import functools
import re
import time
from pathlib import Path
from urllib.parse import quote, quote_plus

from ...runtime import Failure, Outcome, Workflow, load_workflow
from ...runtime.fetch import Politeness, monitor_proxy
from ...runtime.files import parse_json
from ...runtime.keys import keys_in_parameters
from ...runtime.runner import SCHEMA, describe_bug, load_baselines
from .job import Job, Result
from .unchanged import ChangeDetectingFetcher, is_pure

_AUDIT = 10  # Every tenth run is made in full, which shows up a server whose validators lie.


@functools.lru_cache(1_000)
def _loaded(skill: str, script: str, schema: str, baselines: str) -> tuple[Workflow, bool]:
    workflow = load_workflow(skill, script)
    workflow.schema = parse_json(schema, Path(skill, SCHEMA))
    workflow.baselines = load_baselines(Path(skill), list(workflow.extractors.values()), baselines)
    return workflow, is_pure(script)


def replay(job: Job, politeness: Politeness) -> Result:
    started, clock = time.time(), time.monotonic()
    try:
        with monitor_proxy(job.proxy):
            result = _replayed(job, politeness, started)
    except Failure as failure:
        result = Result.failed(job, started, started, failure.status, failure.reason, str(failure))
        result.free = True
    except (Exception, SystemExit) as error:
        result = Result.failed(job, started, started, "bug", "bug", describe_bug(error))
    _hide_keys(result, job)
    result.seconds = time.monotonic() - clock
    return result


def _hide_keys(result: Result, job: Job) -> None:
    """Takes the keys in the monitor's parameters out of all that an alert or a listing may quote."""
    for _, key in keys_in_parameters(job.params):
        spellings = re.compile(
            "|".join(map(re.escape, (key, quote(key), quote(key, safe=""), quote_plus(key))))
        )
        result.url = "" if spellings.search(result.url) else result.url
        result.problems = [spellings.sub("…", problem) for problem in result.problems]
        result.drift = [spellings.sub("…", note) for note in result.drift]
        for record in result.withheld:
            record["why"] = spellings.sub("…", record["why"])


def _replayed(job: Job, politeness: Politeness, started: float) -> Result:
    workflow, pure = _loaded(job.skill, job.script, job.schema, job.baselines)
    fetcher = ChangeDetectingFetcher(workflow.fetcher(job.params, politeness, job.allowed), job.pages)
    try:
        if job.pages and job.number % _AUDIT:
            if fetcher.is_unchanged():
                pages = fetcher.pages_again() | {"drift": job.pages["drift"]}
                return Result(
                    job.ticket, started, 0, "ok", drift=job.pages["drift"], requests=fetcher.requests,
                    digest=job.digest, pages=pages, skipped=True, free=True,
                )  # fmt: skip
            if (
                fetcher.has_cookies and fetcher.requests > 1
            ):  # The site may remember where this client got to.
                fetcher = ChangeDetectingFetcher(
                    workflow.fetcher(job.params, politeness, job.allowed), job.pages
                )
        outcome: Outcome = workflow.run(job.params, fetcher=fetcher, politeness=politeness)
    finally:
        fetcher.fetcher.close()
    result = Result.of(job, outcome, started)
    if outcome.status == "ok" and pure and not workflow.writes and (pages := fetcher.pages()):
        result.pages = pages | {"drift": result.drift}
    result.free = not workflow.writes and not fetcher.is_paid
    result.dates_from_ages = workflow.dates_from_ages
    result.is_feed = fetcher.is_feed
    result.url = fetcher.start if result.data is not None and not workflow.secrets else ""
    return result
