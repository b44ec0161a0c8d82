"""A register of building permits in Datasette, edited in its SQLite file."""

import sqlite3
import sys
from contextlib import closing

from content import PEOPLE
from program import PAGE_SIZE, Edit, Program, Record, Task
from servers import free_port, running

_DISTRICTS = ("Harbour", "Hillside", "Old town")
_TABLES = """
CREATE TABLE districts (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE permits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, applicant TEXT, filed TEXT, cost REAL, status TEXT,
    district INTEGER REFERENCES districts (id)
);
"""


class Site(Program):
    def start(self) -> None:
        port, file = free_port(), self.folder / "city.db"
        self.database = self.stack.enter_context(closing(sqlite3.connect(file, isolation_level=None)))
        self.database.row_factory = sqlite3.Row
        self.database.executescript(_TABLES)
        self.database.executemany("INSERT INTO districts VALUES (?, ?)", enumerate(_DISTRICTS, 1))
        settings = ["--port", str(port), "--setting", "default_page_size", str(PAGE_SIZE)]
        command = [sys.executable, "-P", "-m", "datasette", "serve", file, "--host", "127.0.0.1", *settings]
        self.stack.enter_context(running(command, port, self.folder / "datasette.log"))
        self.origin = f"http://127.0.0.1:{port}"

    def records(self) -> list[Record]:
        return [
            dict(row)
            | {"district": _DISTRICTS[row["district"] - 1], "url": f"{self.origin}/city/permits/{row['id']}"}
            for row in self.database.execute("SELECT * FROM permits ORDER BY id")
        ]

    def tasks(self, records: list[Record]) -> list[Task]:
        fields = "project applicant filed cost status"
        return [
            Task("permits", f"{self.origin}/city/permits", records, f"{fields} district"),
            Task("permit", None, records, fields),
        ]

    def add(self, title: str) -> None:
        values = (
            title,
            self.pick.choice(PEOPLE),
            self.content.later().date().isoformat(),
            self._cost(),
            self.pick.choice(["granted", "granted", "refused", "pending", None]),
            self.pick.randint(1, len(_DISTRICTS)),
        )
        self.database.execute("INSERT INTO permits VALUES (NULL, ?, ?, ?, ?, ?, ?)", values)

    def delete(self, record: Record) -> None:
        self.database.execute("DELETE FROM permits WHERE id = ?", [record["id"]])

    def rename(self, record: Record, title: str) -> None:
        self._update(record, "project", title)

    def edits(self) -> dict[str, Edit]:
        return {
            "new figure": lambda record: self._update(record, "cost", self._cost()),
            "close or reopen": lambda r: self._update(r, "status", self.pick.choice(["granted", "refused"])),
            "clear a value": lambda r: self._update(
                r, self.pick.choice(["applicant", "cost", "status"]), None
            ),
        }

    def _update(self, record: Record, column: str, value: object) -> None:
        self.database.execute(f"UPDATE permits SET {column} = ? WHERE id = ?", [value, record["id"]])

    def _cost(self) -> float:
        return self.pick.randrange(10**5, 10**7) / 100
