"""A monitor's changes as an Atom feed, which anyone can read who has the secret in its address."""

import functools
import re
import secrets
import uuid
from contextlib import suppress
from datetime import datetime
from html import escape
from xml.etree.ElementTree import Element, SubElement, tostring

from sqlalchemy import select

from ..alerts import lines, tally
from ..store import NoSuchMonitor, Store, change_monitor, monitor_row
from ..store.tables import monitors
from ..store.tables import runs as table
from ..times import moment
from .long_lists import read_safely
from .runs import WAS_COMPARED, NoSuchRun, diff, runs

_ENTRIES, _LINES = 20, 100
_REMEMBERED = 2_000  # entries, of all feeds
_SECRET = re.compile(r"[\w-]{32}", re.ASCII)
_NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def open_feed(store: Store, name: str) -> str:
    """Turn a monitor's feed on, unless it is, and give its path on `wellworn serve`."""
    with store.writing() as db:
        row = monitor_row(db, name, lock=True)
        change_monitor(db, row["id"], feed=(secret := row["feed"] or secrets.token_urlsafe(24)))
    return f"/feeds/{secret}.atom"


def revoke_feed(store: Store, name: str) -> bool:
    """Turn it off, so that its address never works again. Gives whether it was on."""
    with store.writing() as db:
        row = monitor_row(db, name, lock=True)
        change_monitor(db, row["id"], feed=None)
    return row["feed"] is not None


def atom(store: Store, secret: str) -> bytes:
    """The feed with this secret: an entry for each of the last runs that found a change. Raises `NoSuchMonitor`."""
    with store.reading() as db:
        query = select(*monitors.c["id", "name", "anchor", "settings"]).where(monitors.c.feed == secret)
        if not (row := _SECRET.fullmatch(secret) and db.execute(query).first()):
            raise NoSuchMonitor("There is no feed at this address. It may have been revoked.")
        compared = select(table.c.number).where(table.c.monitor == row.id, WAS_COMPARED)
        oldest = db.scalar(compared.order_by(table.c.number).limit(1))
    changed = runs(store, row.name, limit=_ENTRIES, changes_only=True)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = changed[0].started if changed else moment(row.anchor)
    _add(
        feed, id=_id(row.name), title=f"Changes of {row.name}", updated=updated.isoformat(timespec="seconds")
    )
    _add(SubElement(feed, "author"), name="wellworn")
    for run in changed:
        # The run before the oldest that is kept has gone, and with it what this one changed.
        if run.number > (oldest or 0):
            with suppress(NoSuchRun):  # It was pruned just now.
                feed.extend(_entries(store, row.name, run.number, run.started, repr(row.settings)))
    return tostring(feed, encoding="utf-8", xml_declaration=True)


@functools.lru_cache(_REMEMBERED)
def _entries(store: Store, name: str, number: int, started: datetime, _settings: str) -> list[Element]:
    """A run's entry, or none. Readers ask again and again, and a diff takes as long as its list is."""
    return read_safely(store, name, _read_entries, number, started)


def _read_entries(store: Store, name: str, number: int, started: datetime) -> list[Element]:
    if not (changes := diff(store, name, number).changes):
        return []
    entry, time = Element("entry"), started.isoformat(timespec="seconds")
    _add(entry, id=_id(f"{name} {number} {time}"), title=f"{name}: {tally(changes)}", updated=time)
    told = list(lines(changes))
    told[_LINES:] = [f"… and {len(told) - _LINES:,} more"] if len(told) > _LINES else []
    _add(entry, content="".join(f"<p>{escape(line)}</p>" for line in told))
    entry[-1].set("type", "html")
    return [entry]


def _id(words: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"wellworn:{words}").urn


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _NOT_XML.sub("\ufffd", text)
