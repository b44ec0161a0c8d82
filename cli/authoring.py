"""What the commands that make a skill share: its folder, the questions, and the closing words."""

import json
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import click

from ..compiler import Declined, Question, Skill
from ..compiler.emit import secrets_used, skill_name, words_for
from ..compiler.selection import parse_value
from ..runtime.fetch import Picked
from ..runtime.runner.terminal import say

F = TypeVar("F", bound=Callable[..., Any])

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several of click's decorators as one."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _as_headers(_context: object, _option: object, lines: tuple[str, ...]) -> dict[str, str]:
    return {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in lines)}


skill_options = together(
    click.option("--out", type=FOLDER, metavar="DIR", help="The skill's folder. Default: workflows/NAME."),
    click.option("--force", is_flag=True, help="Replace the skill that is there."),
    click.option("--param", multiple=True, metavar="K=V", help="Make the value V a parameter called K."),
    click.option("--drop", multiple=True, metavar="FIELD", help="Leave out a field that cannot be compiled."),
    click.option("--max-pages", type=click.IntRange(1), metavar="N", help="Read at most N pages of a list."),
    click.option("--ignore-robots", is_flag=True, help="Do not obey robots.txt. Recorded in the skill."),
    click.option(
        "--rate",
        metavar="N/s",
        help="Send a site at most N requests a second (or N/m, N/h), now and in every run.",
    ),
    click.option(
        "--proxy", metavar="URL", help="Use this proxy, now and in every run. '$NAME' is a variable."
    ),
)

access_options = together(
    click.option(
        "--fetcher", type=click.Choice(get_args(Picked)), default="auto",
        help="auto: plain HTTP where that gives the same data, else a browser. firecrawl costs credits.",
    ),
    click.option(
        "--secret", multiple=True, metavar="NAME=ORIGIN", help="The variable NAME may be sent to ORIGIN only."
    ),
    click.option(
        "--public", multiple=True, metavar="NAME", help="The value of NAME= in an address is no secret: store it."
    ),
    click.option("--login", metavar="URL", help="Log in at this page first, with the --secret for its password."),
    click.option("--user", metavar="NAME", help="The user's name for --login, unless it is a --secret too."),
    click.option(
        "--header", "headers", multiple=True, callback=_as_headers, metavar="'NAME: VALUE'",
        help="Send this to the site. $NAME is a --secret.",
    ),
    click.option("--yes", is_flag=True, help="Allow a click or POST that is no login, search or paging."),
)  # fmt: skip

lookups_option = click.option(
    "--lookups",
    is_flag=True,
    help="Let the agent look up words from your files or private pages on other sites.",
)


def confirmer(yes: bool) -> Callable[[str], bool]:
    def confirm(question: str) -> bool:
        if yes or not (sys.stdin.isatty() and sys.stderr.isatty()):
            return yes
        say(question)
        return click.confirm("Allow it?", err=True)

    return confirm


def default_folder(words: str) -> Path:
    if "://" in words and " " not in words:
        words = words_for(words)
    return Path("workflows", skill_name(skill_name(words)[:48]))


def ask_on_terminal(question: Question) -> int | None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return None
    say(f"{question} Which is right?")
    for number, option in enumerate(question.options, 1):
        say(f"  {number}. {'nothing' if option is None else f'{option!r:.200}'}")
    choice = click.prompt(
        "Number, or 0 if none is", type=click.IntRange(0, len(question.options)), default=1, err=True
    )
    return choice - 1 if choice else None


def tell_declined(declined: Declined) -> int:
    say(f"No skill was made. {declined}" if "\n" not in str(declined) else f"No skill was made.\n{declined}")
    if declined.fields:
        options = " ".join(f"--drop {shlex.quote(name)}" for name in declined.fields)
        say(f"Give each value as the page shows it, or leave the field out with {options}.")
    return 1


def _example_words(question: Question) -> str:
    """The question's record as the command line takes it, with the first option that is a plain value."""
    option = next((option for option in question.options if isinstance(option, str | int | float)), "VALUE")
    values = (question.record if question.in_list else {}) | {question.field: option}
    spelled = {
        name: value if isinstance(value, str) and parse_value(value) == value else json.dumps(value)
        for name, value in values.items()
    }
    return " ".join([shlex.quote(question.url), *(shlex.quote(f"{n}={v}") for n, v in spelled.items())])


def write_skill(skill: Skill, folder: Path, *, replace: bool) -> None:
    from ..scheduler.healing.versions import forget_removed

    forget_removed(folder)
    skill.write(folder, replace=replace)


def tell_written(skill: Skill, folder: Path) -> None:
    place = shlex.quote(str(folder))
    for note in skill.notes:
        say(f"note: {note}")
    for question in skill.questions:
        say(
            f"note: {question} To settle it, put the right one in:\n"
            f"  wellworn learn --add --out {place} {_example_words(question)}"
        )
    data = skill.data
    records = cast("list[Any]", data) if isinstance(data, list) else [data]
    count = f"{len(records)} record{'' if len(records) == 1 else 's'}"
    say(f"Wrote {folder}, verified on {count}" + (f": {records[0]!r:.300}" if records else "."))
    if names := ", ".join(secrets_used(skill.plan, skill.evidence.trace.task)):
        say(f"Runs need {names} in the environment. The saved pages are in $WELLWORN_HOME, not in the skill.")
    say(f"Run it with `wellworn run {place}`.")
