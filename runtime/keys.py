"""Knows a key by its name and its form."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from .lexicon.credentials import CREDENTIAL_NAMES, KEYED_THINGS, POSSIBLE_CREDENTIAL_NAMES
from .random_text import looks_random

_SHORTEST_CODE = 40  # of a key under the name "code", as Azure Functions has it. A thing's code is shorter.
_SHORTEST = 8


def fields_of(url: str) -> list[tuple[str, str]]:
    """The names and values in an address's query and fragment."""
    parts = urlsplit(url)
    return parse_qsl(parts.query) + parse_qsl(parts.fragment.rpartition("?")[2])


def keys_in_parameters(parameters: Mapping[str, object]) -> list[tuple[str, str]]:
    """The names and values of the keys among a skill's parameters, and in those that are addresses."""
    fields = [(name, str(value)) for name, value in parameters.items()]
    for value in map(str, parameters.values()):
        with suppress(ValueError):  # It is no address.
            fields += fields_of(value)
    return [(name, value) for name, value in fields if is_key(name, value)]


def is_key(name: str, value: str) -> bool:
    """Whether a named value is a credential: by its name, or by its form under a name that may mean one."""
    return may_be_a_key(name, value) and bool(CREDENTIAL_NAMES.fullmatch(name) or looks_random(value))


def may_be_a_key(name: str, value: str) -> bool:
    if name.lower() == "code":
        return len(value) >= _SHORTEST_CODE
    may_be_one = POSSIBLE_CREDENTIAL_NAMES.fullmatch(name) and not re.search(
        KEYED_THINGS.pattern, name.lower()
    )
    return bool(may_be_one or CREDENTIAL_NAMES.fullmatch(name)) and len(value) >= _SHORTEST
