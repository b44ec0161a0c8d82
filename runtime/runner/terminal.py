"""What every command shares: messages on stderr, a progress bar, and exit codes."""

import gc
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from typing import NoReturn, TypeVar

import click

from ..outcome import EXIT_CODES, Failure, Usage
from .env_file import read_dotenv

T = TypeVar("T")

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_LARGE_BLOCK = 8_000_000
_REDRAW_SECONDS = 0.1


def say(message: str, *, err: bool = True) -> None:
    """Print to stderr, or else to stdout. Messages quote pages, so control characters are taken out."""
    message = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", message)
    if os.environ.get("GITHUB_ACTIONS"):  # Its runner obeys "::" at the start of a line, and "##[" anywhere.
        message = re.sub(r"(?m)^([^\S\n]*:)(?=:)|(##)(?=\[)", r"\1\2 ", message)
    click.echo(message, err=err)


def with_progress(items: Iterable[T], length: int, label: str) -> Iterator[T]:
    """The items, with a bar on stderr if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(length=length, label=label, show_pos=True, file=sys.stderr) as bar:
        shown = 0.0
        for done, item in enumerate(items, 1):
            if done == length or time.monotonic() - shown > _REDRAW_SECONDS:
                bar.update(done - bar.pos)
                shown = time.monotonic()
            yield item


def pairs(words: Iterable[str], option: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not name or not equals:
            raise Usage(f"{option} takes NAME=VALUE, not {word!r}.")
        if found.setdefault(name, value) != value:
            raise Usage(f"{option} {name} is given twice, with different values.")
    return found


def exit_with(command: click.Command) -> NoReturn:
    """Run a command. click's own exit 2 for a typo, and Python's 1 for a crash, would read as stale and partial."""
    gc.freeze()  # What was imported stays, and need not be searched for garbage again and again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    # Once it has freed a block of this size, glibc keeps twice as much for reuse (mallopt(3)). Otherwise it
    # gives each page's tree back to the system, and has the next one's memory zeroed anew.
    bytes(_LARGE_BLOCK)
    try:
        if sys.argv[-1] not in ("-h", "--help", "--version"):  # A fault in .env must not hide the help.
            read_dotenv()
        code = command.main(standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        code = EXIT_CODES["usage"]
    except click.Abort:
        code = _INTERRUPTED
    except Failure as failure:
        say(f"{failure.status}: {failure}")
        code = EXIT_CODES[failure.status]
    except Exception as error:
        from .workflow import describe_bug

        say(f"bug: {describe_bug(error)}")
        code = EXIT_CODES["bug"]
    gc.freeze()  # Nor on the way out.
    sys.exit(code)
