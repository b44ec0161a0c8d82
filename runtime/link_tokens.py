"""Random tokens, which belong to a visit and not to the page that a link leads to.

A token under a name such as `jsessionid` is surely one. Any other random part of a link may as well be a content
hash, and only a monitor's earlier runs can tell.
"""

import re
from functools import lru_cache
from typing import Any, cast

from .lexicon.parameters import CACHE_BUSTER, SIGNED_WITH, TRACKING, VERSION, VISIT_TOKEN
from .random_text import looks_random

_PARAMETER = re.compile(r"[?&;]([^=?&;#/]+)=([^?&;#]*)")
_IN_PATH = re.compile(r";([^=?&;#/]+)=([^?&;#/]*)")
_COOKIELESS_SESSION = re.compile(r"/\((?:[A-Z]\([\w-]+\))+\)(?=/)")  # ASP.NET's /(S(...))/
_DATE = re.compile(r"(?:19|20)\d\d-?[01]\d-?[0-3]\d(?:T[\d:]+Z?)?")
_FILE_ENDING = re.compile(r"\.[A-Za-z0-9]{2,4}\Z")
_SHORTEST = 8
_BLANK = "*"


def is_link(value: Any) -> bool:
    return type(value) is str and value.startswith(("http://", "https://", "/")) and " " not in value


def without_named_tokens(value: Any) -> Any:
    """A link, or a list of links, without what its name and its form show to be a token."""
    if type(value) is list:
        return [without_named_tokens(item) for item in cast("list[Any]", value)]
    return _without_named(value) if is_link(value) else value


def without_random_parts(value: Any, *, even_last: bool = False) -> Any:
    """A link, or a list of links, without its tokens and any other random part that could be one.

    The last part of a path mostly names the thing itself, and so stays unless `even_last`.
    """
    if type(value) is list:
        return [without_random_parts(item, even_last=even_last) for item in cast("list[Any]", value)]
    if not is_link(value):
        return value
    path, mark, query = _without_named(value).partition("?")
    segments = path.rstrip("/").split("/")
    for place in range(1 if path.startswith("/") else 3, len(segments) if even_last else len(segments) - 1):
        is_a_file = _FILE_ENDING.search(segments[place])  # Its name has a content hash, if anything.
        if _is_random(segments[place]) and not (is_a_file or VERSION.fullmatch(segments[place - 1])):
            segments[place] = _BLANK
    if _is_random(query) and "=" not in query:
        query = _BLANK
    return _PARAMETER.sub(_blanked, "/".join(segments) + mark + query)


def has_random_part(value: Any) -> bool:
    """Whether a link, or one of a list, has a random part with no token's name."""
    return str(without_random_parts(value, even_last=True)).count(_BLANK) > str(value).count(_BLANK)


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
    if " " in value or not _names_a_token(name):
        return False
    if len(name) == 1:  # It may as well be that of a search.
        return looks_random(value)
    return bool(re.fullmatch(r"(?i)(?=.*[a-f])[0-9a-f]{8,}", value)) or _is_random(value)


@lru_cache(1_024)
def _names_a_token(name: str) -> bool:
    return bool(VISIT_TOKEN.fullmatch(name) or TRACKING.fullmatch(name))


def _is_random(text: str) -> bool:
    """Whether it is long and random, or short with letters and digits in turn. A date or a version is neither."""
    text = _DATE.sub("", text)
    is_jumbled = len(text) >= _SHORTEST and text.isalnum() and len(re.findall(r"\d+|\D+", text)) >= 4
    return is_jumbled or looks_random(text)
