"""Knows a key, or another random text, by its name and its form."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from .lexicon.credentials import CREDENTIAL_NAMES, KEYED_THINGS, POSSIBLE_CREDENTIAL_NAMES

_SHORTEST_CODE = 40  # of a key under the name "code", as Azure Functions has it. A thing's code is shorter.
_SHORTEST = 8

_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"  # what lies between two changes of case, or to and from digits
_WORD = r"(?=.{3})[A-Z]?(?i:(?!.*[^aeiouy]{5}))[a-z]*(?:[aeiouy]|(?<=[AEIOU]))[a-z]*"
_UNSPEAKABLE = r"(?i)[^aeiouy\d]{7}|q[^u\d]|(?:j|(?<!e)x)[^aeiouy\d]{2}"
# The shortest unbroken value that counts as random. Product codes and numeric ids are shorter.
_MIXED_CASE, _ONE_CASE, _DIGITS = 12, 16, 21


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


def looks_random(value: str) -> bool:
    """Whether a value has a UUID in it, or a long stretch of letters and digits that is neither words nor a code."""
    stretches = re.findall(r"[A-Za-z0-9]+", value)
    if len(value) >= len(stretches) * _SHORTEST:  # Base64 has a mark here and there.
        stretches.append("".join(stretches))
    return bool(re.search(_UUID, value)) or any(map(_is_random, stretches))


def _is_random(stretch: str) -> bool:
    if stretch.isdecimal():
        return len(stretch) >= _DIGITS
    if stretch.islower() or stretch.isupper():
        is_jumbled = len(re.findall(r"\d+", stretch)) > 1 or bool(re.search(_UNSPEAKABLE, stretch))
        return len(stretch) >= _ONE_CASE and is_jumbled
    if len(stretch) < _MIXED_CASE:
        return False
    # Words in camel case change case seldom. The longer the stretch, the less likely is it a name.
    pieces: list[str] = re.findall(_PIECE, stretch)
    if len(stretch) < len(pieces) * (2.6 if len(stretch) < _DIGITS else 3.6):
        return True
    in_words = sum(len(piece) for piece in pieces if re.fullmatch(_WORD, piece))
    return len(re.findall(r"[a-z][A-Z]", stretch)) > 1 and 2 * in_words < len(stretch)
