"""The fields by which a merge knows a record again."""

import re
from collections.abc import Collection, Sequence

import orjson

from ...identity import Identifier, identifiers
from ...lexicon.identifiers import OWN_NAMES
from ...link_tokens import without_named_tokens
from ...outcome import Usage
from ..output import without_apostrophe
from ..records import Row

Key = tuple[str, ...]

_SAMPLE = 2_000  # records, by which a field's kind is told
_DISTINCT = 0.8
_SURE = (Identifier.ID, Identifier.LINK, Identifier.CODE)
_MAY_HAVE_A_TOKEN = re.compile(r"[?;(]")


def inferred_key(rows: Sequence[Row], passing: Collection[str]) -> list[str]:
    """The record's own id or link; else all its ids, links and codes; else its only text. Raises `Usage`.

    A wrong key would write one record over another, so a title among other texts is not guessed to be one.
    `passing` are fields that cannot be the key.
    """
    sample = rows[:_SAMPLE]
    kinds = {
        name: kind
        for name, kind in identifiers(sample).items()
        if name not in passing and kind != Identifier.PICTURE
    }
    sure = sorted((name for name, kind in kinds.items() if kind in _SURE), key=kinds.__getitem__)
    own = [[name] for name in sure if name in OWN_NAMES]
    for names in (*own, sure, list(kinds) if len(kinds) == 1 else []):
        if names and len({key_of(row, names) for row in sample}) >= _DISTINCT * len(sample):
            return names
    fields = ", ".join(name for name in sample[0] if name not in passing)
    raise Usage(
        "No id or link tells these records apart. Name the field that does with --key, "
        f"or several with a --key each. The fields are: {fields}."
    )


def key_of(row: Row, names: Sequence[str]) -> Key:
    """What tells a row from others that are stored in the same way. A link counts without its tokens."""
    return tuple([_text_of(row.get(name)) for name in names])


def _text_of(value: object) -> str:
    if isinstance(value, str):
        return without_apostrophe(without_named_tokens(value) if _MAY_HAVE_A_TOKEN.search(value) else value)
    if isinstance(value, (int, float)):
        return str(int(value) if value % 1 == 0 else value)
    return "" if value is None else orjson.dumps(value, default=str).decode()
