"""The drafts that a server holds, and the snapshots that are waiting to be shown. Both are in its memory only."""

import secrets
import time
from threading import Lock

from ..explorer.teaching import Draft
from ..runtime import Usage

MOST = 8
SNAPSHOT_SECONDS = 60


class NoSuchDraft(Usage):
    """The server has no draft, or no snapshot, at that address."""


class Drafts:
    """Keeps the drafts that were used last."""

    def __init__(self) -> None:
        self._drafts, self._lock = dict[str, Draft](), Lock()
        self._snapshots: dict[str, tuple[float, bytes]] = {}

    def all(self) -> dict[str, Draft]:
        """By their ids, the one that was used last first."""
        with self._lock:
            return dict(reversed(self._drafts.items()))

    def add(self, draft: Draft) -> str:
        with self._lock:
            self._drafts[key := secrets.token_urlsafe(9)] = draft
            for old in list(self._drafts)[:-MOST]:
                self._drafts.pop(old).close()
        return key

    def get(self, key: str) -> Draft:
        with self._lock:
            if key not in self._drafts:
                raise NoSuchDraft(
                    f"There is no such draft. A server keeps the last {MOST}, until it is stopped."
                )
            self._drafts[key] = self._drafts.pop(key)
            return self._drafts[key]

    def remove(self, key: str) -> None:
        with self._lock:
            if draft := self._drafts.pop(key, None):
                draft.close()

    def offer(self, snapshot: bytes) -> str:
        """The secret for which the snapshot is given once, within a minute. A frame cannot send the token."""
        with self._lock:
            fresh = [pair for pair in self._snapshots.items() if pair[1][0] > time.monotonic()]
            self._snapshots = dict(fresh[-MOST:])
            self._snapshots[secret := secrets.token_urlsafe(32)] = (
                time.monotonic() + SNAPSHOT_SECONDS,
                snapshot,
            )
        return secret

    def take(self, secret: str) -> bytes:
        with self._lock:
            until, snapshot = self._snapshots.pop(secret, (0, b""))
        if until < time.monotonic():
            raise NoSuchDraft("A snapshot's address works once, within a minute. Ask for a new one.")
        return snapshot
