"""Puts the page's words for each null beside it, so that a comparison sees them."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from ...runtime.document import objects_in
from .diff import WORDS
from .pairs import Flat, fingerprint


def with_words(data: Any, nulls: Sequence[Flat]) -> tuple[Any, list[Flat]]:
    """A copy of the data that has the nulls' words, and the nulls of records that it lacks, as a sum or rank does."""
    data = orjson.loads(orjson.dumps(data))
    if not nulls:
        return data, []
    holders: dict[str, list[dict[str, Any]]] = {null["field"]: [] for null in nulls}
    by_content: dict[tuple[str, bytes], list[dict[str, Any]]] = {}
    for record in objects_in(data):
        for field in holders.keys() & record.keys():
            if record[field] is None:
                holders[field].append(record)
                by_content.setdefault((field, fingerprint(record)), []).append(record)
    skipped: list[Flat] = []
    for null in nulls:
        field = null["field"]
        equal = by_content.get((field, fingerprint(null["record"])))
        # The script may have added fields to the record, or dropped some.
        record = (
            equal.pop(0) if equal else next((r for r in holders[field] if _agree(r, null["record"])), None)
        )
        if record is None:
            skipped.append(null)
        elif null["words"]:
            record.setdefault(WORDS, {})[field] = null["words"]
    return data, skipped


def _agree(record: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    return all(record[name] == other[name] for name in record.keys() & other.keys())
