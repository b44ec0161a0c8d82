"""Telling the user that an address which they gave holds something like a key."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from ..runtime.outcome import Usage
from .events import Task

_CREDENTIAL = (
    r"(?i)(?:.*[_-])?(?:(?:api|access|auth|secret|private|subscription)[_-]?(?:key|token)|secret|password)"
)
_MAY_BE_ONE = r"(?i)(?!.*(?:page|next|sort))(?:.*(?:key|token|secret|password|signature)|auth|sig|app_?id)"
_SHORTEST = 8


def check_no_key(task: Task) -> None:
    """Raises `Usage` for what is plainly a credential, unless the user has made it a parameter."""
    for name, value in _named(task, _CREDENTIAL):
        if value not in task.params.values():
            raise Usage(
                f"The address's {name} would be stored in the skill. Write {name}=$NAME, in single quotes, and add "
                f"--secret NAME=ORIGIN. If it is public, add --param {_parameter(name)}=VALUE instead."
            )


def key_notes(task: Task) -> Iterator[str]:
    for name in dict(_named(task, _MAY_BE_ONE)):
        yield (
            f"The address's {name} is written into workflow.py, SKILL.md and evidence/. If it is a secret, "
            f"learn again with {name}=$NAME, and declare that with --secret."
        )


def _named(task: Task, pattern: str) -> Iterator[tuple[str, str]]:
    pairs = (pair for url in task.urls for pair in parse_qsl(urlsplit(url).query))
    for name, value in dict.fromkeys(pairs):
        if re.fullmatch(pattern, name) and len(value) >= _SHORTEST and value[1:] not in task.secrets:
            yield name, value


def _parameter(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower(), flags=re.ASCII).strip("_")
