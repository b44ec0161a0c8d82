"""JSON as pages carry it: in scripts, after code, as JavaScript literals."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, cast

# Next.js's app router streams its data as strings, one "id:JSON" a line.
FLIGHT = "self.__next_f.push("

_decode = json.JSONDecoder(strict=False).raw_decode
_OPENING = r"""\s*(?:/\*.*?\*/\s*|//<!\[CDATA\[\s*|<!--\s*)*(JSON\.parse\(\s*)?(?=[\[{"'])"""
_NEXT_THING = r'\s*,?\s*(?=\{\s*"@)'


def items_of(value: Any) -> list[Any]:
    """A JSON value as a list: its items if it is one, nothing if it is null, else itself."""
    if isinstance(value, list):
        return cast("list[Any]", value)
    return [] if value is None else [value]


def entries_of(value: object) -> list[dict[str, Any]] | None:
    """An object as a list, with a `key` and a `value` for each member."""
    members = cast("dict[str, Any]", value).items() if isinstance(value, dict) else None
    return None if members is None else [{"key": key, "value": inner} for key, inner in members]


def json_of(value: object) -> Any:
    """The object or list that a string spells; None for anything else."""
    return _parsed(value) if isinstance(value, str) and value.lstrip()[:1] in ("[", "{") else None


@lru_cache(2)  # Each field of a record asks for it.
def _parsed(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    """Every object at any depth, in order."""
    pending: list[Iterator[Any]] = [iter([value])]
    while pending:
        for inner in pending[-1]:
            if (kind := inner.__class__) is dict:
                yield inner
                pending.append(iter(inner.values()))
                break
            if kind is list:
                pending.append(iter(inner))
                break
        else:
            pending.pop()


def json_in(texts: list[str], marker: str | None = None) -> list[Any]:
    """The JSON that each text is, or that follows each occurrence of the marker in it."""
    if marker == FLIGHT:
        return json_in(flight_lines(texts))
    found = map(json_at, texts) if marker is None else _after(marker, texts)
    return [value for value in found if value is not None]


def flight_lines(scripts: list[str]) -> list[str]:
    """The JSON texts that Next.js streams in these scripts, without their ids."""
    parts = (
        part for push in _after(FLIGHT, scripts) for part in items_of(push)[1:2] if isinstance(part, str)
    )
    return re.split(r"\n[0-9a-f]+:(?=[\[{])", "".join(["\n", *parts]))[1:]


def _after(marker: str, texts: list[str]) -> Iterator[Any]:
    return (json_at(text, at.end()) for text in texts for at in re.finditer(re.escape(marker), text))


def json_at(text: str, place: int = 0) -> Any:
    """The JSON value or JavaScript literal that begins here, or None."""
    if (opening := re.compile(_OPENING).match(text, place)) is None:
        return None
    start = opening.end()
    try:
        value = _decode(text, start)[0] if place else _one_or_several(text, start)
        return _decode(value)[0] if opening[1] and isinstance(value, str) else value
    except RecursionError:
        return None
    except ValueError:
        return _javascript_literal(text[start:]) if text[start] in "[{" else None


def _one_or_several(text: str, start: int) -> Any:
    """The value; or a list of them, where a template has set JSON-LD's things one after another."""
    first, end = _decode(text, start)
    values = [first]
    while gap := re.compile(_NEXT_THING).match(text, end):
        thing, end = _decode(text, gap.end())
        values.append(thing)
    return values if len(values) > 1 else first


def _javascript_literal(code: str) -> Any:
    import chompjs

    try:
        return cast("Any", chompjs).parse_js_object(code, loader_kwargs={"strict": False})
    except (ValueError, RecursionError):
        return None
