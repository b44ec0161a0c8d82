"""A monitor's data: stored once however often it recurs, and if it is long, as a delta from earlier data.

The snapshots since the last whole one are numbered as steps. The base of a step is the step with its lowest 1 bit
cleared, as in Subversion's skip-deltas. So most deltas span a change or two, and step N takes log2(N) of them to read.
"""

import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
    update,
)

from ..bulk import bulk_of
from .deltas import applied, delta
from .tables import snapshots

_SHORT = 8_000  # bytes of JSON, which are stored whole

BULK = func.coalesce(snapshots.c.bulk, 40 * func.length(snapshots.c.data))  # An older release noted none.

_WHICH = snapshots.c.monitor == bindparam("monitor"), snapshots.c.digest == bindparam("digest")
_HAS, _PUT = select(1).where(*_WHICH), insert(snapshots)


def _chain_query(*wanted: ColumnElement[bool]) -> Select[Any]:
    """A snapshot and its bases, the whole one first. As one query, it cannot see half of a pruning."""
    links = snapshots.c.digest, snapshots.c.base, snapshots.c.step, snapshots.c.data
    chain = select(*links, literal_column("0", Integer).label("depth")).where(*_WHICH).cte(recursive=True)
    bases = select(*links, chain.c.depth + 1).where(_WHICH[0], snapshots.c.digest == chain.c.base, *wanted)
    chain = chain.union_all(bases)
    return select(chain).order_by(chain.c.depth.desc())


_CHAIN = _chain_query()
_REST_OF_CHAIN = _chain_query(snapshots.c.digest.not_in(bindparam("held", expanding=True)))


def save(db: Connection, monitor: int, digest: str, data: Any, like: str | None = None) -> None:
    """`like` names the snapshot that this one follows, and probably differs little from."""
    if db.execute(_HAS, which := {"monitor": monitor, "digest": digest}).first():
        return
    text = orjson.dumps(data)
    chain = _chain(db, monitor, like) if len(text) > _SHORT else []
    step = chain[-1].step + 1 if chain else 0
    while len(chain) > 1 and chain[-1].step > step & (step - 1):
        chain.pop()
    row = _as_delta(text, chain, step) or _as_whole(text)
    db.execute(_PUT, which | row | {"bulk": bulk_of(text)})


def load(db: Connection, monitor: int, digest: str | None) -> Any:
    return orjson.loads(json_of(db, monitor, digest))


def json_of(db: Connection, monitor: int, digest: str | None) -> bytes:
    chain = _chain(db, monitor, digest)
    return _text_of(chain) if chain else b"null"


def each_json(db: Connection, monitor: int, digests: Iterable[str | None]) -> Iterator[bytes]:
    """As `json_of` each. The bases of one are held for the next, so that neighbours cost about one delta each."""
    held: dict[str | None, bytes] = {}  # each the base of the next
    for digest in digests:
        if digest not in held:
            links = db.execute(
                _REST_OF_CHAIN, {"monitor": monitor, "digest": digest, "held": list(held)}
            ).all()
            for link in links:
                while held and next(reversed(held)) != link.base:
                    held.popitem()
                data = zlib.decompress(link.data)
                held[link.digest] = data if link.base is None else applied(held[link.base], data)
        yield held.get(digest, b"null")


def keep_only(db: Connection, monitor: int, digests: Collection[str]) -> None:
    """Delete a monitor's other snapshots. Those that had one of them as their base are stored anew."""
    own = snapshots.c.monitor == monitor
    links = select(snapshots.c.digest, snapshots.c.base, snapshots.c.step).where(own)
    stored = db.execute(links.order_by(snapshots.c.step)).all()
    whole = None  # the latest that has been made whole, by this pruning or an earlier one
    for digest, base, step in stored:
        if digest not in digests or not step:
            continue
        if base is not None and base not in digests:
            text = json_of(db, monitor, digest)
            row = _as_delta(text, _chain(db, monitor, whole), step) or _as_whole(text, step)
            db.execute(update(snapshots).where(own, snapshots.c.digest == digest).values(row))
            base = row["base"]
        if base is None:
            whole = digest
    if unused := [{"monitor": monitor, "digest": digest} for digest, _, _ in stored if digest not in digests]:
        db.execute(delete(snapshots).where(*_WHICH), unused)


def _chain(db: Connection, monitor: int, digest: str | None) -> list[Any]:
    return list(db.execute(_CHAIN, {"monitor": monitor, "digest": digest})) if digest else []


def _text_of(chain: Sequence[Any]) -> bytes:
    text = zlib.decompress(chain[0].data)
    for link in chain[1:]:
        text = applied(text, zlib.decompress(link.data))
    return text


def _as_whole(text: bytes, step: int = 0) -> dict[str, Any]:
    return {"base": None, "step": step, "data": zlib.compress(text)}


def _as_delta(text: bytes, chain: Sequence[Any], step: int) -> dict[str, Any] | None:
    """The row for a delta from the chain's last snapshot, unless that saves little."""
    if not chain or 2 * len(change := delta(_text_of(chain), text)) > len(text):
        return None
    return {"base": chain[-1].digest, "step": step, "data": zlib.compress(change)}
