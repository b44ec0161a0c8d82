"""Which fields tell one record from another, when nobody has said."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

from .document import is_picture, name_words
from .lexicon.identifiers import CODE_NAMES, ID_NAMES, OWN_NAMES, POSITION_NAMES
from .readers import is_quantity

_DISTINCT = 0.8


class Identifier(IntEnum):
    """The kinds of field that can identify a record, the likeliest first."""

    ID = 0
    LINK = 1
    NAME = 2
    CODE = 3
    PICTURE = 4
    DATE = 5


def identifiers(rows: Sequence[Mapping[str, Any]]) -> dict[str, Identifier]:
    """The fields of a kind that can identify a record. A price or a position can be unique too, and is none."""
    found: dict[str, Identifier] = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [value for row in rows if (value := row.get(name)) is not None]
        is_usable = 2 * len(values) >= len(rows) and all(type(value) in (str, int) for value in values)
        if is_usable and (kind := _kind_of(name, values)) is not None:
            found[name] = kind
    return found


def identifying_fields(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The ids, links, names and codes that differ in nearly all of these records, the likeliest first."""
    kinds = identifiers(rows)
    names: list[str] = []
    for name, kind in kinds.items():
        values = [row[name] for row in rows if row.get(name) is not None]
        if kind != Identifier.DATE and len(set(values)) >= _DISTINCT * len(values):
            names.append(name)
    return sorted(names, key=lambda name: (kinds[name], name not in OWN_NAMES))


def may_be_a_serial(name: str, values: Sequence[Any]) -> bool:
    """Whether a field is named or spelled like a ticket's number: `number`, "#12" or "WEB-12".

    Small numbers may as well be the rows' positions, which only another run can show.
    """
    if name in POSITION_NAMES or not all(re.fullmatch(r"\S*\d\S*", str(value)) for value in values):
        return False
    is_spelled_so = all(re.fullmatch(r"(?:#|[A-Z]{2,10}-)\d[\d-]*", str(value)) for value in values)
    return is_spelled_so or _last_word(name) in CODE_NAMES


def names_an_id(name: str) -> bool:
    """Whether a field, an attribute or a parameter of this name holds an id."""
    return _last_word(name) in ID_NAMES


def _last_word(name: str) -> str:
    return "".join(name_words(name)[-1:])


def _kind_of(name: str, values: list[Any]) -> Identifier | None:
    if names_an_id(name):
        return Identifier.ID
    texts = [value for value in values[:50] if isinstance(value, str)]
    if texts and all(text.startswith(("http://", "https://")) for text in texts):
        return Identifier.PICTURE if is_picture(texts[0]) else Identifier.LINK
    if texts and all(re.match(r"\d{4}-\d\d-\d\d", text) for text in texts):
        return Identifier.DATE
    if 2 * sum(not is_quantity(text) for text in texts) > len(texts):
        return Identifier.NAME
    return Identifier.CODE if _is_code(_last_word(name), values) else None


def _is_code(last_word: str, values: list[Any]) -> bool:
    """Whether figures are named or spelled like a code, and do not just count the records."""
    if last_word in CODE_NAMES:
        return not all(
            str(value).isdecimal() and len(str(value)) <= len(str(len(values))) for value in values
        )
    return all(re.fullmatch(r"(?=.{6})\w+(?:-\w+)+", str(value)) for value in values[:50])
