"""One table of an SQLite database, changed in one transaction."""

import sqlite3
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import orjson

from ...outcome import Usage
from ..records import Row
from .table import WAIT_SECONDS

_INTEGERS = range(-(2**63), 2**63)


@contextmanager
def sqlite_table(path: Path, name: str, *, writing: bool) -> Generator["SqliteTable", None, None]:
    try:
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        source = path.resolve() if writing or path.exists() else ":memory:"
        with closing(sqlite3.connect(source, WAIT_SECONDS, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield SqliteTable(database, name)
            database.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        raise Usage(f"The table {name} of {path} cannot be written: {error}. It is as it was.") from None


class SqliteTable:
    """The table is never dropped, so its indexes, triggers and views stay."""

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database, self._name = database, _quoted(name)
        self.columns = [row[0] for row in database.execute("SELECT name FROM pragma_table_info(?)", [name])]
        self._ids: list[int] = []

    def rows(self) -> list[Row]:
        if not self.columns:
            return []
        names = ", ".join(map(_quoted, self.columns))
        rows: list[Row] = []
        for *cells, number in self._database.execute(f"SELECT {names}, _rowid_ FROM {self._name}"):
            rows.append(dict(zip(self.columns, cells, strict=True)))
            self._ids.append(number)
        return rows

    def cell(self, value: object) -> object:
        if isinstance(value, (list, dict)):
            return orjson.dumps(value).decode()
        return str(value) if type(value) is int and value not in _INTEGERS else value

    def clear(self) -> None:
        if self.columns:
            self._database.execute(f"DELETE FROM {self._name}")

    def write(self, columns: Sequence[str], changes: Mapping[int, Row], added: Sequence[Row]) -> None:
        rows = [*changes.values(), *added]
        new = [f"{_quoted(name)} {_type_of(name, rows)}" for name in columns if name not in self.columns]
        if self.columns:
            for column in new:
                self._database.execute(f"ALTER TABLE {self._name} ADD COLUMN {column}")
        elif new:
            self._database.execute(f"CREATE TABLE {self._name} ({', '.join(new)})")
        # OR ABORT outranks a table's own ON CONFLICT, which might delete a row or pass over one.
        for place, cells in changes.items():
            settings = ", ".join(f"{_quoted(name)} = ?" for name in cells)
            self._database.execute(
                f"UPDATE OR ABORT {self._name} SET {settings} WHERE _rowid_ = ?",
                [*cells.values(), self._ids[place]],
            )
        if added:
            names, blanks = ", ".join(map(_quoted, columns)), ", ".join("?" * len(columns))
            self._database.executemany(
                f"INSERT OR ABORT INTO {self._name} ({names}) VALUES ({blanks})",
                (list(map(row.get, columns)) for row in added),
            )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _type_of(name: str, rows: Sequence[Row]) -> str:
    """A column of mixed or unknown values gets no type, as SQLite would turn the text 007 into 7 to fit one."""
    values: list[object] = [row.get(name) for row in rows]
    kinds = {type(value) for value in values if value is not None}
    if kinds == {str}:
        return "TEXT"
    if not kinds or str in kinds:
        return ""
    return "NUMERIC" if float in kinds else "INTEGER"
