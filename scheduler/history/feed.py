"""A monitor's changes as an Atom feed, which anyone can read who has the secret in its address."""

import re
import secrets
import uuid
from contextlib import suppress
from html import escape
from xml.etree.ElementTree import Element, SubElement, tostring

from sqlalchemy import select

from ..alerts import lines, tally
from ..store import NoSuchMonitor, Store, change_monitor, monitor_row
from ..store.tables import monitors
from ..times import moment
from .runs import NoSuchRun, diff, runs

_ENTRIES, _LINES = 20, 100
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
        query = select(monitors.c.name, monitors.c.anchor).where(monitors.c.feed == secret)
        if not (row := _SECRET.fullmatch(secret) and db.execute(query).first()):
            raise NoSuchMonitor("There is no feed at this address. It may have been revoked.")
    changed = runs(store, row.name, limit=_ENTRIES, changes_only=True)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = changed[0].started if changed else moment(row.anchor)
    _add(
        feed, id=_id(row.name), title=f"Changes of {row.name}", updated=updated.isoformat(timespec="seconds")
    )
    _add(SubElement(feed, "author"), name="wellworn")
    for run in changed:
        with suppress(NoSuchRun):  # It was pruned just now.
            # The run before the oldest that is kept has gone, and with it what this one changed.
            if changes := diff(store, row.name, run.number).changes:
                entry, started = SubElement(feed, "entry"), run.started.isoformat(timespec="seconds")
                title = f"{row.name}: {tally(changes)}"
                _add(entry, id=_id(f"{row.name} {run.number} {started}"), title=title, updated=started)
                told = list(lines(changes))
                told[_LINES:] = [f"… and {len(told) - _LINES:,} more"] if len(told) > _LINES else []
                _add(entry, content="".join(f"<p>{escape(line)}</p>" for line in told))
                entry[-1].set("type", "html")
    return tostring(feed, encoding="utf-8", xml_declaration=True)


def _id(words: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"wellworn:{words}").urn


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _NOT_XML.sub("\ufffd", text)
