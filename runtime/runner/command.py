"""The `run` command, which `wellworn run` and `python workflow.py` share."""

import os
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast, get_args

import click

from ..fetch import Politeness
from ..files import destination, replacing
from ..outcome import Failure, Outcome, Usage
from .odd_records import naming, null_notes
from .output import FileFormat, Format, as_json, format_of, formatted, formatted_batch
from .terminal import exit_with, pairs, say, with_progress
from .workflow import Params, Workflow, describe_bug

if TYPE_CHECKING:
    from .saving import OutputFile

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
            "--format", type=click.Choice(get_args(FileFormat)), help="Default: by --output, else json."
        ),
        click.option("--output", type=_FILE, help="Write the data to this file, in its ending's format."),
        click.option("--table", metavar="NAME", help="The table or sheet in it. Default: the skill's name."),
        click.option("--merge", is_flag=True, help="Add to what the file holds, and update known records."),
        click.option("--key", multiple=True, metavar="FIELD", help="Merge by this field."),
        click.option("--print-new", is_flag=True, help="Merge, and print the new records as JSON Lines."),
        click.option("--stop-at-known", is_flag=True, help="Merge, and stop at a page with nothing new."),
        click.option("--plain-csv", is_flag=True, help="Put no apostrophe before a text such as =1 in CSV."),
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
    format: FileFormat | None
    output: Path | None
    table: str | None
    merge: bool
    key: Sequence[str]
    print_new: bool
    stop_at_known: bool
    plain_csv: bool
    report: Path | None

    def __post_init__(self) -> None:
        paths = [path for path in (self.params, self.output, self.report) if path]
        files = [path.resolve() for path in paths if path.is_file() or not path.exists()]
        if len(set(files)) < len(files):
            raise Usage("--params, --output and --report must each name a file of its own.")
        if self.output:
            format_of(self.output, self.format)
        elif self.merges or self.table or self.format in ("sqlite", "xlsx"):
            raise Usage("Name the file with --output: a merge, a database or a workbook is not printed.")

    @property
    def merges(self) -> bool:
        return self.merge or self.print_new or self.stop_at_known or bool(self.key)

    def file_for(self, workflow: Workflow) -> "OutputFile | None":
        if not self.output:
            return None
        from .saving import OutputFile

        return OutputFile(
            workflow, self.output, format=self.format, table=self.table, merge=self.merges, key=self.key,
            stop_at_known=self.stop_at_known, plain_csv=self.plain_csv,
        )  # fmt: skip


def execute(load: Callable[[], Workflow], options: RunOptions, heal: Healer | None = None) -> int:
    """Run as the options say, print or write the data, and give the exit code."""
    started, outcome, skill, rows = time.monotonic(), Outcome(), None, 0
    is_own_address = not (options.url or options.param or options.params)
    try:
        workflow = load()
        skill, _ = workflow.folder, workflow.validator  # A broken schema is told before any request.
        url = [] if options.url is None else [f"url={options.url}"]
        given: Params = {**pairs([*options.param, *url], "--param")}
        file = options.file_for(workflow)
        if options.params:
            from .batch import read_params

            rows = len(batch := read_params(options.params, workflow, given))
            _run_all(workflow, batch, options, heal, outcome, file)
        else:
            outcome = _run_once(workflow, given, options, heal, file)
            if file:
                file.save(outcome)
            else:
                _print(outcome, workflow, options)
        if file and options.merges:
            _tell_merge(file, outcome, options)
    except Failure as failure:
        outcome.fail(failure.status, failure.reason, str(failure))
    except Exception as error:  # An earlier run's report must not be left standing.
        outcome.fail("bug", "bug", describe_bug(error))
    outcome.seconds = time.monotonic() - started
    _print_problems(outcome, skill)
    if skill and not heal and (advice := _advice(outcome, skill, is_own_address=is_own_address)):
        say(advice)
    if options.report:
        with replacing(options.report) as report:
            report.write(as_json(outcome.report()))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        from .job_summary import add_job_summary

        add_job_summary(Path(summary), skill, outcome, rows)
    return outcome.exit_code


def _wants_a_heal(outcome: Outcome) -> bool:
    return outcome.status == "stale" or outcome.reason == "odd-records"


def _run_once(
    workflow: Workflow, params: Params, options: RunOptions, heal: Healer | None, file: "OutputFile | None"
) -> Outcome:
    known = file.known()({}) if file else None
    outcome = workflow.run(params, politeness=Politeness(options.concurrency), known=known)
    if _wants_a_heal(outcome) and heal and (healed := heal(params, outcome)):
        outcome = healed.run(params, politeness=Politeness(options.concurrency), known=known)
    return outcome


def _print(outcome: Outcome, workflow: Workflow, options: RunOptions) -> None:
    if outcome.status == "ok" or outcome.data is not None:
        form = cast("Format", options.format or "json")
        with destination(None) as out:
            out.write(formatted(outcome.data, form, workflow.schema, plain_csv=options.plain_csv))


def _tell_merge(file: "OutputFile", outcome: Outcome, options: RunOptions) -> None:
    if not (merged := file.merged):
        say(f"Nothing was merged: {file.path} is as it was.")
        return
    by = f", by {' and '.join(merged.key)}" if merged.key else ""
    say(
        f"Merged into {file.path}{by}: {len(merged.new):,} new, {merged.changed:,} changed, {merged.total:,} in all."
    )
    if outcome.status != "ok" and not options.stop_at_known:
        say("The file may have gaps, which a later run fills unless it has --stop-at-known.")
    if options.print_new:
        with destination(None) as out:
            out.write(formatted(merged.new, "jsonl", None))


def _run_all(
    workflow: Workflow, batch: list[Params], options: RunOptions, heal: Healer | None, total: Outcome,
    file: "OutputFile | None",
) -> None:  # fmt: skip
    from .batch import run_batch

    def results() -> Iterator[tuple[Params, Outcome]]:
        current, healer = workflow, heal
        runs = run_batch(workflow, batch, options.concurrency, file.known() if file else None)
        for row, (params, outcome) in enumerate(runs, 1):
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

    form = cast("Format", options.format or "jsonl")
    # Rows that are printed on the terminal as they come are their own progress.
    is_printed = not options.output and form != "csv" and sys.stdout.isatty()
    rows = results() if is_printed else with_progress(results(), len(batch), "rows")
    if file:
        file.save_batch(rows)
        return
    with destination(None) as out:
        out.writelines(formatted_batch(rows, form, workflow.schema, plain_csv=options.plain_csv))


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
