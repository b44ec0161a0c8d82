"""When withheld records are worth a heal that nobody asked for, and when they are worth the agent."""

import re
import time
import zlib
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, select

from ...runtime.lexicon.time_units import DAY
from ..store.tables import heals

# What a heal's row says of the records that set it off: their "fields", and a checksum of each of the "records".
Note = dict[str, list[Any]]

_TRIES = 2  # in a week: one at once, and one a day later
_WEEK = 7 * DAY
_MOST_RECORDS = 20


def note_of(withheld: Iterable[tuple[str | None, str]]) -> Note:
    """The note on withheld records, each given by its field and its text. Figures in that change, and do not count."""
    records = list(withheld)
    checksums = {zlib.crc32(re.sub(r"\d", "", shows).encode()) for _, shows in records}
    return {
        "fields": sorted({field or "" for field, _ in records}),
        "records": sorted(checksums)[:_MOST_RECORDS],
    }


def is_due(db: Connection, skill: str, version: str, odd: Note) -> bool:
    """Whether this script has not been tried on such records lately."""
    now = time.time()
    tries = [
        each.started
        for each in _earlier(db, skill, version)
        if each.odd["fields"] == odd["fields"] and each.started > now - _WEEK
    ]
    return len(tries) < _TRIES and all(started < now - DAY for started in tries)


def agent_refusal(db: Connection, skill: str, version: str, odd: Note) -> str | None:
    """Why the agent is not asked about these records: it gets one attempt, once they have lasted a day."""
    earlier = _earlier(db, skill, version)
    if any(each.tokens and each.odd["fields"] == odd["fields"] for each in earlier):
        return "it has tried such records, and now only `wellworn heal` asks it"
    old = {record for each in earlier if each.started < time.time() - DAY for record in each.odd["records"]}
    return "the odd records have not lasted a day" if old.isdisjoint(odd["records"]) else None


def _earlier(db: Connection, skill: str, version: str) -> list[Any]:
    own = heals.c.skill == skill, heals.c.version == version
    return [
        row for row in db.execute(select(heals.c.started, heals.c.tokens, heals.c.odd).where(*own)) if row.odd
    ]
