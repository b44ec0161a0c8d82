"""Counts the tokens that people have asked for, by any interface. The store counts those of monitors' own heals."""

import logging
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from uuid import uuid4

from ..runtime import Usage
from ..runtime.files import home

log = logging.getLogger("wellworn")

DAY = 86_400
_TABLE = "CREATE TABLE IF NOT EXISTS spent (work TEXT PRIMARY KEY, time REAL, tokens INTEGER) WITHOUT ROWID"


@dataclass(frozen=True, slots=True)
class Asked:
    """`today` is the last 24 hours."""

    ever: int
    today: int


class TokenUsage:
    """The count, in a file that every process of one $WELLWORN_HOME shares."""

    def __init__(self) -> None:
        self._path = home("budget") / "asked.db"

    def counter(self) -> Callable[[int], None]:
        """For one piece of work, to be told its total as that grows. So work that is broken off counts too."""
        key = uuid4().hex

        def book(tokens: int) -> None:
            try:
                with closing(self._opened()) as db:
                    db.execute("REPLACE INTO spent VALUES (?, ?, ?)", (key, time.time(), tokens))
            except sqlite3.Error as error:  # The answer is being paid for, and is not given up for this.
                log.error("%s tokens could not be booked in %s: %s", tokens, self._path, error)

        return book

    def tokens(self) -> Asked:
        sums = "SELECT total(tokens), total(tokens * (time > ?)) FROM spent"
        try:
            with closing(self._opened()) as db:
                return Asked(*map(int, db.execute(sums, (time.time() - DAY,)).fetchone()))
        except sqlite3.Error as error:
            raise Usage(
                f"{self._path} cannot be used: {error}. Set WELLWORN_HOME to another folder."
            ) from None

    def _opened(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, isolation_level=None)
        db.execute(_TABLE)
        return db
