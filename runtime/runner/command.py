"""The `run` command, which `wellworn run` and `python workflow.py` share."""

import os
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast

import click

from ..fetch import Politeness
from ..files import destination, replacing
from ..outcome import Failure, Outcome, Usage
from .odd_records import naming, null_notes
from .output import Format, as_json, formatted, formatted_batch
from .terminal import exit_with, pairs, say, with_progress
from .workflow import Params, Workflow, describe_bug

F = TypeVar("F", bound=Callable[..., Any])

# Given the parameters and outcome of a stale or odd run: the workflow that now fits, if one could be made.
Healer = Callable[[Params, Outcome], Workflow | None]

_FILE = click.Path(dir_okay=False, path_type=Path)
_PROBLEMS_SHOWN = 10
_PROBLEMS_REPORTED = 1_000


def run_options(command: F) -> F:
    options = (
        click.option("--url", help="Start from this address instead."),
        click.option("--param", multiple=True, metavar="K=V", help="Set a parameter."),
        click.option("--params", type=_FILE, help="Run once for each row of this CSV or JSON Lines file."),
        click.option(
            "--concurrency", type=click.IntRange(1, 256), metavar="N", help="Requests at a time (4 a host)."
        ),
        click.option(
            "--format", type=click.Choice(["json", "jsonl", "csv"]), help="Default: by --output, else json."
        ),
        click.option("--output", type=_FILE, help="Replace this file with the data."),
        click.option("--report", type=_FILE, help="Write how the run went to this JSON file."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The options of `run`, checked."""

    url: str | None
    param: Sequence[str]
    params: Path | None
    concurrency: int | None
    format: Format | None
    output: Path | None
    report: Path | None

    def __post_init__(self) -> None:
        paths = [path for path in (self.params, self.output, self.report) if path]
        files = [path.resolve() for path in paths if path.is_file() or not path.exists()]
        if len(set(files)) < len(files):
            raise Usage("--params, --output and --report must each name a file of its own.")

    def form(self, default: Format) -> Format:
        suffix = self.output.suffix.lower()[1:] if self.output else ""
        named = suffix in ("csv", "jsonl")
        return self.format or (cast("Format", suffix) if named else default)


def execute(load: Callable[[], Workflow], options: RunOptions, heal: Healer | None = None) -> int:
    """Run as the options say, print or write the data, and give the exit code."""
    started, outcome, skill, rows = time.monotonic(), Outcome(), None, 0
    is_own_address = not (options.url or options.param or options.params)
    try:
        workflow = load()
        skill, _ = workflow.folder, workflow.validator  # A broken schema is told before any request.
        url = [] if options.url is None else [f"url={options.url}"]
        given: Params = {**pairs([*options.param, *url], "--param")}
        if options.params:
            from .batch import read_params

            rows = len(batch := read_params(options.params, workflow, given))
            _run_all(workflow, batch, options, heal, outcome)
        else:
            outcome = _run_once(workflow, given, options, heal)
    except Failure as failure:
        outcome.fail(failure.status, failure.reason, str(failure))
    except Exception as error:  # An earlier run's report must not be left standing.
        outcome.fail("bug", "bug", describe_bug(error))
    outcome.seconds = time.monotonic() - started
    _print_problems(outcome, skill)
    if skill and not heal and (advice := _advice(outcome, skill, is_own_address=is_own_address)):
        say(advice)
    if options.report:
        with replacing(options.report) as file:
            file.write(as_json(outcome.report()))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        from .job_summary import add_job_summary

        add_job_summary(Path(summary), skill, outcome, rows)
    return outcome.exit_code


def _wants_a_heal(outcome: Outcome) -> bool:
    return outcome.status == "stale" or outcome.reason == "odd-records"


def _run_once(workflow: Workflow, params: Params, options: RunOptions, heal: Healer | None) -> Outcome:
    outcome = workflow.run(params, politeness=Politeness(options.concurrency))
    if _wants_a_heal(outcome) and heal and (healed := heal(params, outcome)):
        outcome = healed.run(params, politeness=Politeness(options.concurrency))
    if outcome.status == "ok" or (outcome.data is not None and not options.output):
        with destination(options.output) as file:
            file.write(formatted(outcome.data, options.form("json"), workflow.schema))
    return outcome


def _run_all(
    workflow: Workflow, batch: list[Params], options: RunOptions, heal: Healer | None, total: Outcome
) -> None:
    from .batch import run_batch

    def results() -> Iterator[tuple[Params, Outcome]]:
        current, healer = workflow, heal
        for row, (params, outcome) in enumerate(run_batch(workflow, batch, options.concurrency), 1):
            if healer and outcome.reason in ("changed", "odd-records"):
                current, healer = healer(params, outcome) or workflow, None  # One attempt a batch.
            if _wants_a_heal(outcome) and current is not workflow:
                outcome = current.run(params, politeness=Politeness(options.concurrency))
            total.requests += outcome.requests
            if len(total.drift) < _PROBLEMS_REPORTED:
                total.drift += [note for note in outcome.drift if note not in total.drift]
            for problem in outcome.problems:
                total.fail(outcome.status, outcome.reason, f"row {row} ({outcome.status}): {problem}")
            del total.problems[_PROBLEMS_REPORTED:]
            if outcome.reason == "changed" and total.reason == "gone":
                total.reason = "changed"
            total.nulls += outcome.nulls
            total.withheld += outcome.withheld
            yield params, outcome

    form = options.form("jsonl")
    # Rows that are printed on the terminal as they come are their own progress.
    is_printed = not options.output and form != "csv" and sys.stdout.isatty()
    rows = results() if is_printed else with_progress(results(), len(batch), "rows")
    with destination(options.output) as file:
        file.writelines(formatted_batch(rows, form, workflow.schema))


def _print_problems(outcome: Outcome, skill: Path | None) -> None:
    for note in outcome.drift:
        say(f"drift: {note}")
    for note in null_notes(outcome):
        say(f"null: {note}")
    for text in outcome.problems[:_PROBLEMS_SHOWN]:
        problem = naming(skill, text) if skill else text
        say(problem if problem.startswith("row ") else f"{outcome.status}: {problem}")
    if (more := len(outcome.problems) - _PROBLEMS_SHOWN) > 0:
        say(f"... and {more} more; --report lists them.")


def _advice(outcome: Outcome, skill: Path, *, is_own_address: bool) -> str | None:
    """What to do next, where the problems do not say. A page that the user named and that is gone needs no heal."""
    command = f"`wellworn heal {shlex.quote(str(skill))}`"
    if outcome.reason == "gone" and not is_own_address:
        return "Check the address and the parameters: the page may be mistyped, or deleted."
    if outcome.reason == "odd-records":
        return (
            f"This will not pass by itself. Run {command}, or give such a record with `wellworn learn --add`."
        )
    return f"Run {command} to repair it." if outcome.status == "stale" else None


def run_script(workflow: Workflow) -> NoReturn:
    @click.command(help="Collect the data and print it. Exits 0 (ok), 1 (partial) or 2 (stale).")
    @run_options
    def script(**options: Any) -> int:
        return execute(lambda: workflow, RunOptions(**options))

    exit_with(script)
