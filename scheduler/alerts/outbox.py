"""Alerts that wait to be sent. One is written in the transaction of its run, and leaves once it has arrived."""

import shlex
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from ..store.tables import Row, monitors, outbox, past_alerts
from .messages import Alert
from .receivers import receiver_names

MOST_UNSENT = 1_000  # of one monitor to one receiver
_KEPT = ("id", "monitor", "run", "title", "body", "created", "tries")


def post(db: Connection, monitor: Row, alert: Alert, now: float) -> None:
    words = {"kind": alert.kind, "title": alert.title, "body": alert.body}
    own = {"monitor": monitor["id"], "run": monitor["runs"], "created": now}
    for receiver in monitor["settings"].get("notify", ()):
        db.execute(insert(outbox), words | own | {"receiver": receiver})


def note_sent(db: Connection, times: Mapping[int, float]) -> None:
    """Move the alerts with these ids to the history, each with the time at which it was accepted."""
    which = outbox.c.id.in_(times)
    owners = select(monitors).where(monitors.c.id.in_(select(outbox.c.monitor).where(which)))
    for monitor in db.execute(owners.order_by(monitors.c.id).with_for_update()).mappings().all():
        _move_to_history(db, dict(monitor), which)
    # One is there already if its receiver was removed while it was on its way.
    for alert, sent in times.items():
        db.execute(update(past_alerts).where(past_alerts.c.id == alert).values(sent=sent))


def readdress(db: Connection, monitor: Row, new: Sequence[str]) -> None:
    """What waits for a receiver that is replaced, as when a token is mended, goes to its successor."""
    old = monitor["settings"].get("notify", ())
    gone, come = [url for url in old if url not in new], [url for url in new if url not in old]
    for place, url in enumerate(gone):
        if place < len(come):
            waiting = update(outbox).where(outbox.c.monitor == monitor["id"], outbox.c.receiver == url)
            db.execute(waiting.values(receiver=come[place], tries=0, error=None))
        else:
            _move_to_history(db, monitor, outbox.c.receiver == url)


def _move_to_history(db: Connection, monitor: Row, which: ColumnElement[bool]) -> None:
    own, names = (outbox.c.monitor == monitor["id"], which), receiver_names(monitor["settings"])
    for row in db.execute(select(outbox).where(*own)).mappings().all():
        kept = {name: row[name] for name in _KEPT}
        db.execute(insert(past_alerts), kept | {"receiver": names.get(row["receiver"], "")})
    db.execute(delete(outbox).where(*own))


def collapse_overflow(db: Connection) -> None:
    """Where a receiver has been dead for very long, one alert takes the place of the oldest."""
    whose = outbox.c.monitor, outbox.c.receiver
    for monitor, receiver in db.execute(
        select(*whose).group_by(*whose).having(func.count() > MOST_UNSENT)
    ).all():
        own = outbox.c.monitor == monitor, outbox.c.receiver == receiver
        last = db.scalar(
            select(outbox.c.id).where(*own).order_by(outbox.c.id.desc()).offset(MOST_UNSENT - 1).limit(1)
        )
        name = db.execute(select(monitors.c.name).where(monitors.c.id == monitor)).scalar_one()
        body = (
            f"More than {MOST_UNSENT:,} were waiting. See `wellworn history {shlex.quote(name)} --changes`."
        )
        db.execute(delete(outbox).where(*own, outbox.c.id < last))
        words = {"kind": "overflow", "title": f"{name}: earlier alerts could not be sent", "body": body}
        db.execute(update(outbox).where(outbox.c.id == last).values(words))
