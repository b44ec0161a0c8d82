"""Finds the JSON that a page's scripts hold."""

import re
from typing import Any

from ...runtime.document import FLIGHT, Element, json_at, json_in, json_of
from ...runtime.readers import Raw
from .json_keys import FROM_JSON, Keys
from .places import JsonSource

# Code that hands over a literal: `window.STATE = {`, `dataLayer.push({`, `x = JSON.parse("`.
_HANDOVER = re.compile(
    r"""(?:(?<![\w$.])[\w$.]{1,60}(?:\[["'][\w-]{1,40}["']\])?\s{0,3}(?:=|\((?:["'][\w:-]{1,30}["'],\s{0,3}){0,2})"""
    r"""|(?<![\w$"'])[A-Za-z]{3,30}:)(?=\s*(?:(?:\[\s*)?\{\s*(?:["']|[\w$]+\s*:)|JSON\.parse\(\s*"))"""
)
_MOST_A_SCRIPT = 40
_DEEPEST = 60


def sources_in(script: Element) -> list[JsonSource]:
    text = script.text
    if (data := json_at(text)) is not None and not isinstance(data, str):
        return [JsonSource(data, script)]
    found: list[JsonSource] = []
    for handover in _HANDOVER.finditer(text):
        # Keys inside a literal that was read already need no reading of their own.
        if not (found and handover[0].endswith(":")) and (data := json_at(text, handover.end())) is not None:
            found.append(JsonSource(data, script, marker=handover[0].strip()))
        if len(found) == _MOST_A_SCRIPT:
            break
    return found


def flight_sources(scripts: list[Element]) -> list[JsonSource]:
    return [
        JsonSource(data, scripts[0], marker=FLIGHT) for data in json_in([s.text for s in scripts], FLIGHT)
    ]


def leaves(data: Any) -> list[tuple[Keys, Raw]]:
    """Each plain value in some JSON, with the keys that lead to it."""
    found: list[tuple[Keys, Raw]] = []
    _add_leaves(data, (), found)
    return found


def _add_leaves(value: Any, keys: Keys, found: list[tuple[Keys, Raw]]) -> None:
    if (kind := value.__class__) is dict or kind is list:
        if len(keys) < _DEEPEST:
            for key, child in value.items() if kind is dict else enumerate(value):
                _add_leaves(child, (*keys, key), found)
    elif value is not None:
        found.append((keys, value))
        if kind is str and (inner := json_of(value)) is not None:
            _add_leaves(inner, (*keys, FROM_JSON), found)
