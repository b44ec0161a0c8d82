"""Numeric fields over time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, cast

from sqlalchemy import Connection, select

from ...runtime.readers import PRICE, DecimalMark, Unreadable
from ..changes import Keys, Pair, amount, decimal_mark_in, paired
from ..store import Store, monitor_row, snapshots
from ..store.tables import Row, runs
from ..times import moment
from .runs import KNOWN, WAS_COMPARED, is_fresh

_CHANGES_READ = 50_000
_RECORDS_READ = 50_000  # A long list gets fewer points, so that the answer stays quick.
_CODE = re.compile(r"[A-Z]{3} ?\d+|\d+ ?[A-Z]{3}")


@dataclass(frozen=True, slots=True)
class Series:
    """One numeric field of one record over time.

    A value holds until the next point, so draw steps. None is a record that was missing, or had no number.
    """

    field: str
    label: str
    points: list[tuple[datetime, float | None]]


def series(
    store: Store, name: str, *, since: float = 0, points: int = 200, records: int = 12, search: str = ""
) -> list[Series]:
    """One for each numeric field of the first `records` of the newest data, and their count if it is a list.

    With `search`, they are the first that have it in a text, in any letter case. A price in a text is a number too.
    Past `points` changes since the Unix time `since`, an even sample of them is taken.
    """
    with store.reading() as db:
        monitor = monitor_row(db, name)
        if monitor["known"] is None:
            return []
        most = max(2, min(points, _RECORDS_READ // max(monitor["records"], 1)))
        moments = _moments(db, monitor, since, most)
        digests = {digest for _, digest in moments}
        data = {digest: snapshots.load(db, monitor["id"], digest) for digest in digests}
    latest = data[monitor["known"]]
    selection = _Selection(monitor["settings"], data[moments[0][1]], latest, records, search)
    known = {digest: selection.pairs(whole) for digest, whole in data.items()}
    found: list[Series] = []
    if isinstance(latest, list):
        found.append(Series("records", "", [(moment(at), _length(data[digest])) for at, digest in moments]))
    for pair in islice(filter(selection.is_plotted, known[monitor["known"]].values()), records):
        then = {digest: selection.numbers(own.get(pair.key)) for digest, own in known.items()}
        for field in selection.numbers(pair):
            found.append(Series(field, pair.label, [(moment(at), then[d].get(field)) for at, d in moments]))
    return found


class _Selection:
    """The records of the `latest` data that are plotted. It finds them, and their numbers, in any run's data."""

    def __init__(self, settings: Row, first: Any, latest: Any, records: int, search: str) -> None:
        self._records, self._search, self._ignore = records, search.casefold(), settings.get("ignore", ())
        rows = _rows(latest)
        self._key: Sequence[str] = settings.get("key") or Keys(_rows(first), rows).inferred()
        self._sample, self._marks = rows or _rows([latest]), dict[str, DecimalMark | None]()
        sought = (row for row in rows if self._is_sought(row, [str(row.get(name)) for name in self._key]))
        self._wanted = set(map(self._identity, islice(sought, records)))

    def pairs(self, data: Any) -> dict[str, Pair]:
        """The selected records in one run's data, by key."""
        if isinstance(data, list):
            data = [row for row in _rows(data) if self._identity(row) in self._wanted][: self._records]
        return {pair.key: pair for pair in paired(None, data, self._key, self._ignore)}

    def is_plotted(self, pair: Pair) -> bool:
        return self._is_sought(pair.label, pair.new) and bool(self.numbers(pair))

    def numbers(self, pair: Pair | None) -> dict[str, float]:
        """A record's numeric fields, other than its key."""
        if pair is None or pair.new is None:
            return {}
        read = ((field, _number(value, self._mark(field))) for field, value in pair.new.items())
        return {field: number for field, number in read if number is not None and field not in self._key}

    def _identity(self, row: Row) -> str:
        return repr([row.get(name) for name in self._key])

    def _is_sought(self, *values: Any) -> bool:
        return not self._search or any(self._search in text.casefold() for text in _texts(values))

    def _mark(self, field: str) -> DecimalMark | None:
        if field not in self._marks:
            self._marks[field] = decimal_mark_in(row.get(field) for row in self._sample)
        return self._marks[field]


def _number(value: Any, mark: DecimalMark | None) -> float | None:
    """A text counts if it is a price and no more. Three capitals and some digits may as well be a code."""
    if isinstance(value, str) and (not re.fullmatch(PRICE, value[:60]) or _CODE.fullmatch(value)):
        return None
    try:
        return amount(value, mark)
    except Unreadable:
        return None


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in cast("Iterable[Any]", cast("Row", value).values() if isinstance(value, dict) else value):
            yield from _texts(inner)


def _length(data: Any) -> int | None:
    return len(cast("list[Any]", data)) if isinstance(data, list) else None


def _moments(db: Connection, monitor: Row, since: float, most: int) -> list[tuple[float, str]]:
    """The time and data of the first run that was compared, of those with fresh data, and of the last one."""
    own = runs.c.monitor == monitor["id"], runs.c.started >= since, WAS_COMPARED
    good = select(runs.c.started, KNOWN).where(*own)
    newest = good.where(is_fresh(monitor["id"])).order_by(runs.c.number.desc()).limit(_CHANGES_READ)
    found = list(reversed(db.execute(newest).all()))
    if len(found) < _CHANGES_READ:
        found[:0] = db.execute(good.order_by(runs.c.number).limit(1)).all()
    latest = select(runs.c.started).where(runs.c.monitor == monitor["id"], WAS_COMPARED)
    last = db.execute(latest.order_by(runs.c.number.desc()).limit(1)).scalar_one(), monitor["known"]
    moments = list(dict.fromkeys([*((at, digest) for at, digest in found), last]))
    if len(moments) <= most:
        return moments
    return [moments[round(n * (len(moments) - 1) / (most - 1))] for n in range(most)]


def _rows(data: Any) -> list[dict[str, Any]]:
    return [row for row in cast("list[Any]", data) if isinstance(row, dict)] if isinstance(data, list) else []
