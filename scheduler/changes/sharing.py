"""Parses the earlier of two long lists so that both hold the same object for a record that has not changed."""

from collections.abc import Iterator
from typing import Any, cast

import orjson

from .pairs import fingerprint

_STRETCH = 1_000_000  # bytes that are parsed at a time


def parsed_beside(text: bytes, other: Any) -> Any:
    """The data of this compact JSON. A long list takes little memory for the records that `other` has too."""
    if len(text) < _STRETCH or not (text.startswith(b"[") and isinstance(other, list)):
        return orjson.loads(text)
    known = {fingerprint(record): record for record in cast("list[Any]", other)}
    # Each is taken once, as records are told apart by their identity.
    return [known.pop(fingerprint(record), record) for record in _records_in(text)]


def _records_in(text: bytes) -> Iterator[Any]:
    """A cut inside a record or a string leaves no valid JSON, and then a longer stretch is tried."""
    start, length = 1, _STRETCH
    while (cut := text.find(b"},{", start + length)) >= 0:
        try:
            records = orjson.loads(b"[%b}]" % text[start:cut])
        except orjson.JSONDecodeError:
            length = 2 * (cut - start)
        else:
            yield from records
            start, length = cut + 2, _STRETCH
    yield from orjson.loads(b"[" + text[start:])
