"""A login's session between runs: a file that only its owner can read, and a lock, so that one run logs in."""

import hashlib
import json
import os
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any

from .. import limits
from ..fetch import Cookie, current_loop
from ..files import home, writing_in_home
from ..outcome import Partial

_LONGEST_PAUSE = 86_400
_LOCK_SECONDS = 180


@dataclass(slots=True)
class Session:
    """A login's cookies and storage, and how often it has been refused.

    `marked` says that the site shows a way to log out, and only to those who are logged in.

    `guarded` has the pages that turn a stranger away, and until when that is believed.
    """

    cookies: list[Cookie] = field(default_factory=list[Cookie])
    storage: list[Any] = field(default_factory=list[Any])
    marked: bool = False
    guarded: dict[str, float] = field(default_factory=dict[str, float])
    began: float = 0.0
    refusals: int = 0
    refused: float = 0.0

    @property
    def pause(self) -> float:
        """The seconds that are left before a refused login may be tried again."""
        length = min(limits.LOGIN_PAUSE_SECONDS * 2 ** min(self.refusals - 1, 10), _LONGEST_PAUSE)
        return max(0.0, self.refused + length - time.time()) if self.refusals else 0.0


class SessionFile:
    """The file of a `Session`.

    One for each login page and what is typed there: other credentials have another session, and no pause.
    """

    def __init__(self, url: str, typed: list[str]) -> None:
        self.path = home("sessions") / f"{_slow_hash(url, json.dumps(sorted(typed)))}.json"

    def load(self) -> Session:
        try:
            return Session(**json.loads(self.path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return Session()

    def save(self, session: Session) -> None:
        draft = self.path.with_suffix(f".{os.urandom(4).hex()}")
        with writing_in_home(self.path):
            try:
                with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                    json.dump(asdict(session), file)
                draft.replace(self.path)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def locked(self) -> Generator[None]:
        from filelock import FileLock, Timeout

        lock, until = FileLock(self.path.with_suffix(".lock"), mode=0o600), time.monotonic() + _LOCK_SECONDS
        while not lock.is_locked:
            with writing_in_home(self.path), suppress(Timeout):
                lock.acquire(blocking=False)
            if not lock.is_locked:
                if time.monotonic() > until:
                    raise Partial("Another run is still logging in. Try again later.", "logged-out")
                current_loop().sleep(0.05)
        try:
            yield
        finally:
            lock.release()


@lru_cache(32)
def _slow_hash(url: str, typed: str) -> str:
    """A file's name must not be a quick way to try passwords."""
    return hashlib.scrypt(typed.encode(), salt=url.encode(), n=2**13, r=8, p=1, dklen=16).hex()
