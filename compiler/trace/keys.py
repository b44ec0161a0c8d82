"""Keeping a key that stands in an address, a parameter or a request's body out of traces and skills."""

import re
from collections.abc import Iterable, Iterator

from ...runtime.fetch import origin_text
from ...runtime.keys import fields_of, is_key, may_be_a_key
from ...runtime.outcome import Usage
from .events import Task


def check_no_key(task: Task, urls: Iterable[str], known: str = "") -> None:
    """Raises `Usage` if one of the addresses holds a key, other than one that is in the text `known`."""
    for url in urls:
        for name, value in keys_in(task, url):
            if value not in known:
                raise key_refusal(name, url)


def check_no_key_among(task: Task, fields: Iterable[tuple[str, object]], place: str) -> None:
    """Raises `Usage` if one of the named values is a key. `place` says where they stand, as "the parameters"."""
    for name, _ in keys_among(task, fields):
        raise Usage(
            f"The value of {name}= in {place} looks like a key, and would be stored in the skill. If it is secret, "
            "put it in an environment variable, write $NAME in the address or in a --header instead, and add "
            f"--secret NAME=ORIGIN. If it is public, add --public {name}."
        )


def keys_in(task: Task, url: str) -> Iterator[tuple[str, str]]:
    """The names and values of the keys in an address that the task has as no secret or public name."""
    return keys_among(task, fields_of(url))


def keys_among(task: Task, fields: Iterable[tuple[str, object]]) -> Iterator[tuple[str, str]]:
    """Those of the named values that are keys, and that the task has as no secret or public name."""
    for name, value in _suspects(task, fields):
        if is_key(name, value):
            yield name, value


def key_refusal(name: str, url: str) -> Usage:
    variable = re.sub(r"\W+", "_", name.upper(), flags=re.ASCII).strip("_")
    return Usage(
        f"The value of {name}= in the address looks like a key, and would be stored in the skill. If it is secret, "
        f"put it in an environment variable such as {variable}, write {name}=${variable} in the address (in single "
        f"quotes), and add --secret {variable}={origin_text(url)}. If it is public, add --public {name}."
    )


def key_notes(task: Task) -> Iterator[str]:
    for name in dict(pair for url in task.urls for pair in _suspects(task, fields_of(url))):
        yield (
            f"The address's {name} is written into workflow.py, SKILL.md and evidence/. If it is a secret, "
            f"learn again with {name}=$NAME, and declare that with --secret."
        )


def key_names(urls: Iterable[str]) -> list[str]:
    """The names in these addresses under which a key may stand."""
    return list(dict(pair for url in urls for pair in _suspects(Task(), fields_of(url))))


def _suspects(task: Task, fields: Iterable[tuple[str, object]]) -> Iterator[tuple[str, str]]:
    """The named values that may be a key, and that the user has said nothing about."""
    for name, given in fields:
        value = str(given)
        is_declared = name in task.public or (value[:1] == "$" and value[1:] in task.secrets)
        if may_be_a_key(name, value) and not is_declared:
            yield name, value
