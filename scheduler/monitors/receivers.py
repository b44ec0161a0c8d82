"""A monitor's receivers, one by one. Each is known by a name, as its URL holds secrets."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import func, select

from ...runtime import Usage
from ..alerts import check_receiver, free_name, masked, receiver_names, send_test
from ..alerts.outbox import readdress
from ..store import Store, change_monitor, monitor_row
from ..store.tables import outbox, past_alerts
from ..times import moment
from .overview import settings_of
from .settings import Monitor

MOST_RECEIVERS = 20


class NoSuchReceiver(Usage):
    """The monitor has no receiver of this name."""


@dataclass(frozen=True, slots=True)
class ReceiverStatus:
    """`url` has no more than the scheme. `waiting` counts its unsent alerts, and `error` says why one failed."""

    name: str
    url: str
    last_sent: datetime | None
    waiting: int
    error: str | None


def receivers(store: Store, name: str) -> list[ReceiverStatus]:
    with store.reading() as db:
        row = monitor_row(db, name)
        query = select(outbox.c.receiver, func.count(), func.max(outbox.c.error))
        found = db.execute(query.where(outbox.c.monitor == row["id"]).group_by(outbox.c.receiver))
        unsent = {url: (count, error) for url, count, error in found}
        sent = select(past_alerts.c.sent).where(past_alerts.c.monitor == row["id"], past_alerts.c.sent > 0)
        last = sent.order_by(past_alerts.c.run.desc(), past_alerts.c.id.desc()).limit(1)
        return [
            ReceiverStatus(
                called, masked(url), moment(db.scalar(last.where(past_alerts.c.receiver == called))),
                *unsent.get(url, (0, None)),
            )
            for url, called in receiver_names(row["settings"]).items()
        ]  # fmt: skip


def add_receiver(store: Store, name: str, url: str, called: str = "") -> None:
    """A name that is taken gets a number."""
    with _editing(store, name, url) as names:
        if len(names) >= MOST_RECEIVERS:
            raise Usage(f"{name} has {MOST_RECEIVERS} receivers already. Remove one first.")
        _check_is_new(names, url)
        names[url] = free_name(called, url, names.values())


def replace_receiver(store: Store, name: str, called: str, url: str) -> None:
    """The alerts that wait for it go to the new URL."""
    with _editing(store, name, url) as names:
        del names[_url_of(names, called)]
        _check_is_new(names, url)
        names[url] = called


def remove_receiver(store: Store, name: str, called: str) -> None:
    """The alerts that wait for it are not sent."""
    with _editing(store, name) as names:
        del names[_url_of(names, called)]


def try_receiver(store: Store, name: str, called: str) -> str | None:
    """Send it a test alert. Gives what went wrong, if anything."""
    monitor = settings_of(store, name)
    return send_test(_url_of(receiver_names(monitor.stored()), called), monitor.allowed)


@contextmanager
def _editing(store: Store, name: str, new_url: str | None = None) -> Generator[dict[str, str], None, None]:
    """Gives the receivers' names by URL, and stores them as they are left."""
    if new_url is not None:
        allowed = settings_of(store, name).allowed
        check_receiver(new_url, None if allowed is None else tuple(allowed))
    with store.editing() as (db, revision):
        row = monitor_row(db, name, lock=True)
        yield (names := receiver_names(row["settings"]))
        monitor = replace(Monitor.of(row), notify=list(names), notify_names=names)
        readdress(db, row, monitor.notify)
        change_monitor(db, row["id"], settings=monitor.stored(), revision=revision)


def _url_of(names: dict[str, str], called: str) -> str:
    for url, name in names.items():
        if name == called:
            return url
    raise NoSuchReceiver(f"There is no receiver called {called!r:.60}. It may have been removed.")


def _check_is_new(names: dict[str, str], url: str) -> None:
    if url in names:
        raise Usage(f"Alerts go there already, under the name {names[url]}.")
