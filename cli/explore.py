"""wellworn explore"""

import shlex
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from ..compiler import check_destination
from ..explorer.agent import (
    MAIN_STEPS,
    MAX_CREDITS,
    MAX_SECONDS,
    MAX_TOKENS,
    Event,
    Result,
    Spend,
    Spent,
    create_agent,
    in_a_line,
    name_for,
)
from ..explorer.tools import urls_in
from ..runtime import Usage
from ..runtime.fetch.secrets import declared
from ..runtime.files import replacing
from ..runtime.runner.terminal import pairs, say
from .authoring import (
    FOLDER,
    access_options,
    confirmer,
    lookups_option,
    skill_options,
    tell_written,
    write_skill,
)
from .listing import write
from .task_options import task_options

_COUNT = click.IntRange(1)


@click.command("explore")
@task_options
@click.option("--columns", metavar="A,B", help="The fields of each record, in place of a schema. Prints CSV.")
@click.option("--format", "form", type=click.Choice(["json", "csv", "markdown"]), help="Of the answer.")
@click.option("--subagent-model", metavar="PROVIDER:ID", help="For the workers. Default: the same model.")
@click.option(
    "--max-steps", type=_COUNT, metavar="N",
    help=f"Ask the models at most N times in all. Default: {MAIN_STEPS}, and 60 for workers.",
)  # fmt: skip
@click.option("--max-tokens", type=_COUNT, default=MAX_TOKENS, metavar="N", show_default=True, help="In all.")
@click.option(
    "--max-credits", type=click.IntRange(0), default=MAX_CREDITS, envvar="WELLWORN_CREDITS", metavar="N",
    show_default=True, help="At Firecrawl.",
)  # fmt: skip
@click.option(
    "--max-seconds", type=_COUNT, default=MAX_SECONDS, metavar="N", show_default=True, help="In all."
)
@click.option(
    "--save-files", type=FOLDER, metavar="DIR", help="A new folder for the files that the agent made."
)
@access_options
@lookups_option
@skill_options
def command(
    *, task: str, urls: tuple[str, ...], schema: Path | None, skills: tuple[str, ...], files: tuple[Path, ...],
    playbooks: tuple[Path, ...], columns: str | None, form: Any, save_files: Path | None, secret: tuple[str, ...],
    yes: bool, out: Path | None, force: bool, param: tuple[str, ...], drop: tuple[str, ...], max_pages: int | None,
    ignore_robots: bool, rate: str | None, proxy: str | None, lookups: bool, **settings: Any,
) -> int:  # fmt: skip
    """Let an agent work a task out, and compile what it did into a skill that replays with no model.

    \b
      wellworn explore 'The name and price of every kettle' --url https://shop.example/

    It prints the answer. Exit 0 means that a verified skill was written.
    """
    folder = out or Path("workflows", name_for(task, [*urls, *urls_in(task)]))
    check_destination(folder, replace=force)
    if save_files and save_files.is_dir() and any(save_files.iterdir()):  # The model chooses the names.
        raise Usage(f"{save_files} is not empty. Give --save-files a new folder.")
    agent = create_agent(
        playbooks=playbooks,
        secrets=declared(secret),
        confirm=confirmer(yes),
        lookups=confirmer(lookups),
        **settings,
    )
    with _progress() as on_event:
        result = agent.run(
            task, on_event, urls=urls, params=pairs(param, "--param"), schema=schema, skills=skills, files=files,
            columns=None if columns is None else [name.strip() for name in columns.split(",")], format=form,
            max_pages=max_pages, ignore_robots=ignore_robots, rate=rate, proxy=proxy, drop=drop,
        )  # fmt: skip
    say(f"{result.usage}. The trace is in {result.trace.folder}")
    write([result.output.encode(errors="replace")])
    if save_files:
        for path, content in result.files.items():
            with replacing(save_files / path.removeprefix("/data/")) as file:
                file.write(content)
    for gap in result.gaps:
        say(f"note: {gap}")
    if result.skill is None:
        return _tell_failed(result)
    write_skill(result.skill, folder, replace=force)
    tell_written(result.skill, folder)
    return 0


@contextmanager
def _progress() -> Generator[Callable[[Event], None]]:
    """A line for each thing that is done, with what has been spent by then. Ctrl-C tells that too."""
    spent = Spend()

    def on_event(event: Event) -> None:
        nonlocal spent
        if isinstance(event, Spent):
            spent = event.usage
        elif line := in_a_line(event):
            say(f"{spent.total_tokens:>7,} tokens  {line}")

    try:
        yield on_event
    except KeyboardInterrupt:
        say(f"Stopped, after {spent}.")
        raise


def _tell_failed(result: Result) -> int:
    for note in result.notes:
        say(f"note: {note}")
    say(f"No skill was made. {result.problem}")
    if result.fields:
        options = " ".join(f"--drop {shlex.quote(name)}" for name in result.fields)
        say(
            f"A skill gives only what a page shows: no summary, judgement or guess. To go on without, add {options}."
        )
    if result.has_answer:
        sources = f" Its sources: {' '.join(result.sources)}" if result.sources else ""
        say(f"The agent's answer is printed.{sources}")
    return 1
