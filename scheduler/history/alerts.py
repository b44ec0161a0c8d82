"""The alerts of a monitor's runs: what was sent, where and when, and what still waits."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import select

from ..alerts import receiver_names
from ..store import Store, monitor_row
from ..store.tables import outbox, past_alerts
from ..times import moment


@dataclass(frozen=True, slots=True)
class Delivery:
    """One alert to one receiver, by its name. `tries` counts failures. It is dropped if its receiver is removed."""

    run: int
    receiver: str
    title: str
    body: str
    state: Literal["sent", "waiting", "dropped"]
    created: datetime
    sent: datetime | None
    tries: int
    error: str | None


def deliveries(store: Store, name: str, runs: Sequence[int]) -> list[Delivery]:
    """Of the runs with these numbers, oldest first. A heal's alert belongs to the run before it."""
    with store.reading() as db:
        monitor = monitor_row(db, name)
        # The outbox is read first, so that one which leaves it meanwhile is not missed.
        waiting, past = [
            db.execute(select(table).where(table.c.monitor == monitor["id"], table.c.run.in_(runs))).all()
            for table in (outbox, past_alerts)
        ]  # fmt: skip
    names, found = receiver_names(monitor["settings"]), dict[int, Delivery]()
    for row in waiting:
        found[row.id] = Delivery(
            row.run, names.get(row.receiver, ""), row.title, row.body, "waiting", moment(row.created), None,
            row.tries, row.error,
        )  # fmt: skip
    for row in past:
        found[row.id] = Delivery(
            row.run, row.receiver, row.title, row.body, "sent" if row.sent else "dropped", moment(row.created),
            moment(row.sent), row.tries, None,
        )  # fmt: skip
    return [found[number] for number in sorted(found)]
