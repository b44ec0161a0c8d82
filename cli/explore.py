"""wellworn explore"""

import re
import shlex
from pathlib import Path

import click

from ..compiler import Steps, check_destination, read_schema
from ..explorer import Explored, explore
from ..explorer.agent.explore import MAX_STEPS, MAX_TOKENS, urls_in
from ..runtime.output import as_json
from ..runtime.terminal import pairs, say
from .authoring import FILE, default_folder, skill_options, tell_written


@click.command("explore")
@click.argument("task")
@click.option(
    "--url", "urls", multiple=True, metavar="URL", help="Where to start. May be given several times."
)
@click.option("--schema", type=FILE, help='A JSON Schema, or an example such as {"name": "", "price": 0}.')
@click.option(
    "--model", metavar="PROVIDER:ID", help="openai:ID, anthropic:ID or google:ID. Default: $WELLWORN_MODEL."
)
@click.option(
    "--max-steps", type=click.IntRange(1), default=MAX_STEPS, metavar="N",
    help=f"Ask the model at most N times. Default: {MAX_STEPS}.",
)  # fmt: skip
@click.option(
    "--max-tokens",
    type=click.IntRange(1),
    metavar="N",
    help=f"Stop at about N tokens. Default: {MAX_TOKENS:,}.",
)
@skill_options
def command(
    *, task: str, urls: tuple[str, ...], schema: Path | None, model: str | None, max_steps: int,
    max_tokens: int | None, out: Path | None, force: bool, param: tuple[str, ...], drop: tuple[str, ...],
    max_pages: int | None, ignore_robots: bool,
) -> int:  # fmt: skip
    """Let an agent work a task out, and compile what it did into a skill that replays with no model.

    \b
      wellworn explore 'The name and price of every kettle' --url https://shop.example/

    It prints the data. Exit 0 means that a verified skill was written.
    """
    words = re.sub(r"https?://\S+", " ", task)
    folder = out or default_folder(
        words if re.search("[A-Za-z]", words) else [*urls, *urls_in(task), task][0]
    )
    check_destination(folder, replace=force)
    explored = explore(
        task, urls=urls, params=pairs(param, "--param"), schema=read_schema(schema) if schema else None, model=model,
        max_steps=max_steps, max_tokens=max_tokens, max_pages=max_pages, ignore_robots=ignore_robots, drop=drop,
        tell=say,
    )  # fmt: skip
    say(
        f"{explored.steps} step{'s' * (explored.steps != 1)}, {explored.input_tokens:,} tokens in and "
        f"{explored.output_tokens:,} out. The trace is in {explored.trace.folder}"
    )
    if explored.skill is None:
        return _tell_failed(explored)
    explored.skill.write(folder, replace=force)
    click.echo(as_json(explored.skill.data), nl=False)
    tell_written(explored.skill, folder)
    return 0


def _tell_failed(explored: Explored) -> int:
    say(f"No skill was made. {explored.problem}")
    if explored.fields:
        options = " ".join(f"--drop {shlex.quote(name)}" for name in explored.fields)
        say(
            f"A skill gives only what a page shows: no summary, judgement or guess. To go on without, add {options}."
        )
    if explored.answer is not None:
        sample = ", but they may be only examples of the list" * bool(explored.trace.all(Steps))
        say(f"The agent's answer is printed. Its values are on the pages{sample}.")
        click.echo(as_json(explored.answer), nl=False)
    return 1
