"""`OutputFile`: what `--output` and the options beside it do."""

import codecs
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ...fetch import Politeness
from ...files import destination
from ...outcome import Outcome, Usage
from ..output import FileFormat, Format, format_of, formatted, formatted_batch, rows_of, schema_columns
from ..records import Row
from ..workflow import Workflow
from .keys import inferred_key, key_of
from .merging import FIRST_SEEN, Merged, merge
from .table import SharedTable, Table, columns_of, locked
from .text_tables import CsvTable, JsonTable

Known = Callable[[Row], bool]

_PARAMS, _STATUS = "params.", "run.status"
_START = 1_000_000  # bytes of a text file, which hold its first record


class OutputFile:
    """A file for a workflow's data. The keywords are the options of `run`. Any fault in them or in the file is `Usage`.

    `merged` tells what the last merge did.
    """

    def __init__(
        self, workflow: Workflow, path: str | Path, *, format: FileFormat | None = None,
        table: str | None = None, merge: bool = False, key: str | Sequence[str] = (),
        stop_at_known: bool = False, plain_csv: bool = False,
    ) -> None:  # fmt: skip
        self._workflow, self.path = workflow, Path(path)
        self._format: FileFormat | None = format_of(self.path, format)
        self._table = table or workflow.folder.resolve().name[: 31 if self._format == "xlsx" else None]
        self._key = [key] if isinstance(key, str) else list(key)
        self._merges = merge or stop_at_known or bool(key)
        self._stops, self._plain = stop_at_known, plain_csv
        self._is_shared = self._format in ("sqlite", "xlsx")
        self.merged: Merged | None = None
        if table and not self._is_shared:
            raise Usage("--table names a table of an .sqlite file, or a sheet of an .xlsx file.")
        if (self._merges or self._is_shared) and self.path.exists() and not self.path.is_file():
            raise Usage(f"{path} is no ordinary file, so it cannot hold a database, a workbook or a merge.")
        if fields := schema_columns(workflow.schema):
            self._check_key([*fields, *(_PARAMS + name for name in workflow.parameters)])
        if self._merges or self._is_shared:
            with self._opened(writing=False) as held:
                self._check_columns(held.columns, fields)
        else:
            self._check_holds_no_merge()

    def run(
        self, params: Mapping[str, object] | None = None, *, politeness: Politeness | None = None
    ) -> Outcome:
        """Run the workflow once, and save its data."""
        outcome = self._workflow.run(params, politeness=politeness, known=self.known()({}))
        self.save(outcome)
        return outcome

    def known(self) -> Callable[[Mapping[str, object]], Known | None]:
        """For a row of a batch, or {}: the test of whether the file has a record, if paging is to stop at such."""
        if not self._stops:
            return lambda _params: None
        with self._opened(writing=False) as table:
            held, cell = table.rows(), table.cell
        if not held:
            return lambda _params: None
        fields = schema_columns(self._workflow.schema)
        own = [name for name in held[0] if not fields or name in fields or name.startswith(_PARAMS)]
        key = self._key or self._inferred([{name: row.get(name) for name in own} for row in held[:2_000]])
        keys = {key_of(row, key) for row in held} - {key_of({}, key)}

        def test_for(params: Mapping[str, object]) -> Known:
            def is_known(record: Row) -> bool:
                row = _named(params) | record
                return key_of({name: cell(row.get(name)) for name in key}, key) in keys

            return is_known

        return test_for

    def save(self, outcome: Outcome) -> None:
        """Replace the data with that of a run that is ok, or merge in what is certain."""
        if self._merges:
            self._merge([({}, outcome)])
        elif outcome.status != "ok":
            return
        elif self._format == "sqlite" or self._format == "xlsx":
            self._replace(rows_of(outcome.data))
        else:
            form: Format = self._format or "json"
            with destination(self.path) as file:
                file.write(formatted(outcome.data, form, self._workflow.schema, plain_csv=self._plain))

    def save_batch(self, results: Iterable[tuple[Row, Outcome]]) -> None:
        """Save each parameter set's outcome."""
        if self._merges:
            self._merge(results)
        elif self._format == "sqlite" or self._format == "xlsx":
            self._replace([
                _named(params) | {_STATUS: outcome.status} | row
                for params, outcome in results
                for row in rows_of(outcome.data) or [{}]
            ])  # fmt: skip
        else:
            form: Format = self._format or "jsonl"
            with destination(self.path) as file:
                file.writelines(formatted_batch(results, form, self._workflow.schema, plain_csv=self._plain))

    def _replace(self, rows: list[Row]) -> None:
        fields = schema_columns(self._workflow.schema)
        columns = columns_of(rows) or fields
        with self._opened_shared(writing=True) as table:
            self._check_columns(table.columns, [*columns, *fields])
            table.clear()
            table.write(columns, {}, [{name: table.cell(row[name]) for name in row} for row in rows])

    def _merge(self, results: Iterable[tuple[Row, Outcome]]) -> None:
        """A partial run is not merged if paging stops at known records: the next would stop before its gaps."""
        rows: list[Row] = []
        doubtful: set[int] = set()
        has_data = False
        for params, outcome in results:
            if outcome.data is None or (self._stops and outcome.status != "ok"):
                continue
            has_data, first, found = True, len(rows), rows_of(outcome.data)
            rows += [_named(params) | row for row in found] if params else found
            if outcome.status != "ok":
                doubtful.update(range(first, len(rows)))
        self.merged = None
        if not has_data:
            return
        key = self._key or (self._inferred(rows) if rows else [])
        if rows:
            self._check_key(columns_of(rows))
        with self._opened(writing=True) as table:
            held = table.rows()
            if held and (lacking := set(key).difference(table.columns)):
                raise self._lacks(min(lacking))
            self.merged = merge(table, held, rows, key, doubtful, self._workflow.dates_from_ages)

    def _inferred(self, rows: list[Row]) -> list[str]:
        """In a batch the parameters are part of the key, and all of it if each run gives one record."""
        params = [name for name in rows[0] if name.startswith(_PARAMS)]
        fields = schema_columns(schema := self._workflow.schema)
        if params and fields and fields == list(schema.get("properties", ())):
            return params
        first = [row for row in rows if key_of(row, params) == key_of(rows[0], params)] if params else rows
        return params + inferred_key(first, {*params, FIRST_SEEN, *self._workflow.dates_from_ages})

    def _check_key(self, fields: Sequence[str]) -> None:
        if unknown := [name for name in self._key if name not in fields]:
            raise Usage(f"The key {unknown[0]!r} is no field of the skill. It has: {', '.join(fields)}.")

    def _check_columns(self, held: Sequence[str], fields: Sequence[str]) -> None:
        """A merge needs the key's columns. A table is not replaced if it has any that no run would bring back."""
        if self._merges:
            if held and (lacking := set(self._key).difference(held)):
                raise self._lacks(min(lacking))
            return
        if FIRST_SEEN in held:
            raise self._holds_a_merge()
        others = [name for name in held if name not in (*fields, _STATUS) and not name.startswith(_PARAMS)]
        if fields and others:
            raise Usage(
                f"{self._table} in {self.path} has the column {others[0]!r}, which the skill does not give, so it "
                "is not replaced. Add --merge to keep that column, name another --table, or remove the column."
            )

    def _check_holds_no_merge(self) -> None:
        try:
            with self.path.open("rb") if self.path.is_file() else nullcontext() as file:
                start = file.read(_START).removeprefix(codecs.BOM_UTF8) if file else b""
        except OSError as error:
            raise Usage(f"{self.path} cannot be read: {error.strerror}.") from None
        is_json = start.lstrip().startswith((b"[", b"{"))
        mark, place = (f'"{FIRST_SEEN}":', start) if is_json else (FIRST_SEEN, start.partition(b"\n")[0])
        if mark.encode() in place:
            raise self._holds_a_merge()

    def _holds_a_merge(self) -> Usage:
        return Usage(
            f"{self.path} holds the merged records of earlier runs, which this run would replace. "
            "Add --merge, or name another file."
        )

    def _lacks(self, name: str) -> Usage:
        return Usage(
            f"The records in {self.path} have no {name!r} to be merged by. Give --key, or another file."
        )

    @contextmanager
    def _opened(self, *, writing: bool) -> Generator[Table, None, None]:
        if self._is_shared:
            with self._opened_shared(writing=writing) as table:
                yield table
            return
        with locked(self.path):
            if self._format == "csv":
                yield CsvTable(self.path, plain=self._plain)
            else:
                yield JsonTable(self.path, has_lines=self._format == "jsonl")

    @contextmanager
    def _opened_shared(self, *, writing: bool) -> Generator[SharedTable, None, None]:
        if self._format == "sqlite":
            from .sqlite import sqlite_table

            with sqlite_table(self.path, self._table, writing=writing) as table:
                yield table
        else:
            from .sheet import Sheet

            with locked(self.path):
                yield Sheet(self.path, self._table)


def _named(params: Mapping[str, object]) -> Row:
    return {_PARAMS + name: value for name, value in params.items()}
