"""Random tokens, which belong to a visit and not to the page that a link leads to.

A token under a name such as `jsessionid` is surely one. Any other random part of a link may as well be a content
hash, and only a monitor's earlier runs can tell.
"""

import re
from functools import lru_cache
from typing import Any

from ...runtime.keys import looks_random
from ...runtime.lexicon.parameters import CACHE_BUSTER, SIGNED_WITH, TRACKING, VERSION, VISIT_TOKEN

_PARAMETER = re.compile(r"[?&;]([^=?&;#/]+)=([^?&;#]*)")
_IN_PATH = re.compile(r";([^=?&;#/]+)=([^?&;#/]*)")
_COOKIELESS_SESSION = re.compile(r"/\((?:[A-Z]\([\w-]+\))+\)(?=/)")  # ASP.NET's /(S(...))/
_DATE = re.compile(r"(?:19|20)\d\d-?[01]\d-?[0-3]\d(?:T[\d:]+Z?)?")
_SHORTEST = 8
_BLANK = "*"


def is_link(value: Any) -> bool:
    return type(value) is str and value.startswith(("http://", "https://", "/")) and " " not in value


def without_named_tokens(field: str, value: Any) -> Any:
    """A field's value without what its name and its form show to be a token."""
    if type(value) is list:
        return [without_named_tokens(field, item) for item in value]  # pyright: ignore[reportUnknownVariableType]
    if is_link(value):
        return _without_named(value)
    return _BLANK if type(value) is str and _is_named_token(field, value) else value


def without_random_parts(field: str, value: Any) -> Any:
    """A field's value without tokens, nor any other random part of a link that could be one."""
    if type(value) is list:
        return [without_random_parts(field, item) for item in value]  # pyright: ignore[reportUnknownVariableType]
    if not is_link(value):
        return without_named_tokens(field, value)
    path, mark, query = _without_named(value).partition("?")
    segments = path.split("/")
    # The last segment names the thing itself.
    last = len(segments) - (2 if path.endswith("/") else 1)
    for place in range(1 if path.startswith("/") else 3, last):
        if _is_random(segments[place]) and not VERSION.fullmatch(segments[place - 1]):
            segments[place] = _BLANK
    if _is_random(query) and "=" not in query:
        query = _BLANK
    return _PARAMETER.sub(_blanked, "/".join(segments) + mark + query)


def _blanked(parameter: re.Match[str]) -> str:
    name, value = parameter.groups()
    busts_caches = name in CACHE_BUSTER and re.fullmatch(r"\d{10}|\d{13}|0\.\d{8,}", value)
    if busts_caches or (_is_random(value) and not VERSION.fullmatch(name)):
        return f"{parameter[0][0]}{name}={_BLANK}"
    return parameter[0]


def _without_named(link: str) -> str:
    address, hash_sign, fragment = link.partition("#")
    path, _, query = address.partition("?")
    path = _COOKIELESS_SESSION.sub("", path)
    path = _IN_PATH.sub(lambda found: "" if _is_named_token(found[1], found[2]) else found[0], path)
    parameters = [part.partition("=") for part in re.split("[&;]", query) if part]
    kept = [part for part in parameters if not _is_named_token(part[0], part[2])]
    if len(kept) < len(parameters):
        kept = [part for part in kept if not (SIGNED_WITH.fullmatch(part[0]) and len(part[2]) >= _SHORTEST)]
    return f"{path}{'?' if kept else ''}{'&'.join(map(''.join, kept))}{hash_sign}{fragment}"


def _is_named_token(name: str, value: str) -> bool:
    if not _names_a_token(name):
        return False
    # A name of one letter may as well be that of a search.
    is_mixed = len(name) > 1 and len(value) >= _SHORTEST and re.search(r"\d[A-Za-z]|[A-Za-z]\d", value)
    return " " not in value and bool(is_mixed or looks_random(value))


@lru_cache(1_024)
def _names_a_token(name: str) -> bool:
    return bool(VISIT_TOKEN.fullmatch(name) or TRACKING.fullmatch(name))


def _is_random(text: str) -> bool:
    """Whether it is long and random, or short with letters and digits in turn. A date or a version is neither."""
    text = _DATE.sub("", text)
    is_jumbled = len(text) >= _SHORTEST and text.isalnum() and len(re.findall(r"\d+|\D+", text)) >= 4
    return is_jumbled or looks_random(text)
