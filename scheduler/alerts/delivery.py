"""Sends the outbox's alerts: to each receiver in order and by itself, so that a dead one delays no other."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import partial

from sqlalchemy import func, select, update

from ...runtime import Usage
from ..store import Store
from ..store.tables import Row, monitors, outbox
from .background import in_background
from .messages import Alert
from .outbox import note_sent
from .receivers import UNANSWERED, Allowed, Receiver

log = logging.getLogger("wellworn")

_RECEIVERS_AT_ONCE = 200
_LONGEST_WAIT = 300
_LONGEST_WAIT_UNANSWERED = 6 * 3600  # Each try may be one more copy.
_BACKLOG = 10  # When more than this many wait for one receiver, several go in one message.
_AT_ONCE = 500
_SUSPECT = 3  # After so many tries it may be the alert that is refused, so the next one is tried too.
_PASSED_OVER = 5  # suspects in a row, before the receiver is taken to be down
_LATE = 300


class AlertSender:
    """Sends waiting alerts on threads, and backs off from a receiver that fails."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sending: dict[str, Future[str | None]] = {}
        self._backoffs: dict[str, tuple[float, float]] = {}  # the last back-off, and when it is over
        self._sent: dict[int, float] = {}  # when each arrived, if the store could not be told yet.
        self._stopping = False

    def start_sending(self) -> None:
        """Begin with each receiver that has alerts, and is neither busy nor being left alone."""
        now = time.monotonic()
        for url in [url for url, under_way in self._sending.items() if under_way.done()]:
            self._back_off(url, self._sending.pop(url))
        with self._store.reading() as db:
            urls = db.scalars(
                select(outbox.c.receiver).group_by(outbox.c.receiver).order_by(func.min(outbox.c.id))
            )
            for url in urls:
                is_due = url not in self._sending and self._backoffs.get(url, (0, 0))[1] <= now
                if is_due and len(self._sending) < _RECEIVERS_AT_ONCE and not self._stopping:
                    self._sending[url] = in_background(partial(self._send_all, url))

    def _back_off(self, url: str, ended: Future[str | None]) -> None:
        error = ended.exception() or ended.result()
        if not error:
            self._backoffs.pop(url, None)
            return
        if not isinstance(error, str | Usage):
            log.error("An alert could not be sent: %s. Please report this.", type(error).__name__)
        seconds = 2 * self._backoffs.get(url, (0.5, 0))[0]
        if str(error).endswith(UNANSWERED):
            seconds = min(max(seconds, _LONGEST_WAIT), _LONGEST_WAIT_UNANSWERED)
        else:
            seconds = min(seconds, _LONGEST_WAIT)
        self._backoffs[url] = seconds, time.monotonic() + seconds

    def finish(self, seconds: float | None = None) -> None:
        """Try every receiver once more, whatever its back-off. What is not sent stays for the next start."""
        until = None if seconds is None else time.monotonic() + seconds
        try:
            wait(self._sending.values(), seconds)
            self._sending = {
                url: under_way for url, under_way in self._sending.items() if not under_way.done()
            }
            self._backoffs.clear()
            self.start_sending()
            wait(self._sending.values(), until and max(until - time.monotonic(), 0))
        finally:
            self.stop()

    def stop(self) -> None:
        self._stopping = True

    def _send_all(self, url: str) -> str | None:
        """Gives the last thing that went wrong, if anything did."""
        after, last_error, failed = 0, None, 0
        while waiting := self._waiting(url, after):
            receivers: dict[Allowed, Receiver] = {}
            crowded = len(waiting) > _BACKLOG
            while waiting and not self._stopping:
                batch, allowed = waiting[:1], waiting[0]["allowed"]
                try:
                    receiver = receivers[allowed] = receivers.get(allowed) or Receiver(url, allowed)
                    batch = _batch_that_fits(waiting, receiver.room) if crowded else batch
                    error = receiver.send(_message(batch))
                except Usage as wrong:
                    error = str(wrong)
                self._store_outcome(batch, error)
                failed, last_error = failed + 1 if error else 0, error or last_error
                if error and (failed > _PASSED_OVER or batch[0]["tries"] < _SUSPECT):
                    return error
                after, waiting = batch[-1]["id"], waiting[len(batch) :]
            if self._stopping:
                break
        return last_error

    def _waiting(self, url: str, after: int) -> list[Row]:
        self._note_sent()
        query = (
            select(outbox, monitors.c.settings)
            .join(monitors)
            .where(outbox.c.receiver == url, outbox.c.id > after)
        )
        with self._store.reading() as db:
            rows = [dict(row) for row in db.execute(query.order_by(outbox.c.id).limit(_AT_ONCE)).mappings()]
        for row in rows:
            row["allowed"] = None if (allowed := row["settings"].get("allowed")) is None else tuple(allowed)
        return rows

    def _store_outcome(self, batch: Sequence[Row], error: str | None) -> None:
        if error is None:
            self._sent.update({row["id"]: time.time() for row in batch})
            self._note_sent()
            return
        if error != batch[0]["error"]:
            log.warning("An alert was not sent, and is kept: %s", error)
        with self._store.writing() as db:
            first = update(outbox).where(outbox.c.id == batch[0]["id"])
            db.execute(first.values(tries=outbox.c.tries + 1, error=error))

    def _note_sent(self) -> None:
        if sent := self._sent.copy():
            with self._store.writing() as db:
                note_sent(db, sent)
            for alert in sent:
                self._sent.pop(alert, None)


def _batch_that_fits(waiting: Sequence[Row], room: int) -> list[Row]:
    """As many as one message holds whole. One that is suspect goes alone."""
    batch, room = [waiting[0]], room - len(_message(waiting[:1]).body) - len(waiting[0]["title"]) - 40
    if waiting[0]["tries"] >= _SUSPECT:
        return batch
    for row in waiting[1:]:
        room -= len(row["title"]) + len(_message([row]).body) + 3
        if room < 0 or row["allowed"] != waiting[0]["allowed"]:
            break
        batch.append(row)
    return batch


def _message(batch: Sequence[Row]) -> Alert:
    if len(batch) > 1:
        parts = (f"{row['title']}\n{_message([row]).body}" for row in batch)
        return Alert(batch[-1]["kind"], f"{len(batch)} alerts", "\n\n".join(parts))
    row = batch[0]
    body = row["body"]
    if time.time() - row["created"] > _LATE:
        body += time.strftime("\nThis alert is from %Y-%m-%d %H:%M UTC.", time.gmtime(row["created"]))
    return Alert(row["kind"], row["title"], body)
