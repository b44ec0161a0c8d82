"""Many parameter sets for one workflow: reading them, and running them side by side."""

import re
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from .. import limits
from ..fetch import Politeness
from ..files import parse_json, read_text, table_rows
from ..files.spreadsheet_numbers import decimal_marks, is_semicolon_table, is_shortened, plain_number
from ..outcome import Outcome, Usage
from .records import Row
from .workflow import Params, Workflow


def read_params(path: Path, workflow: Workflow, shared: Mapping[str, object]) -> list[Params]:
    """The rows of a CSV, JSON Lines or JSON file over `shared`, all checked before any is run."""
    names = {_plain(name): name for name in workflow.parameters}
    rows, unit = _numbered_rows(path, workflow, names)
    batch: list[Params] = []
    for number, row in rows:
        try:
            batch.append({**shared, **_params_of(row, workflow, names, shared)})
            workflow.arguments(batch[-1])
        except Usage as error:
            raise Usage(f"{path}, {unit} {number}: {error}") from None
    if not batch:
        raise Usage(f"{path} has no rows.")
    return batch


def _numbered_rows(
    path: Path, workflow: Workflow, names: Mapping[str, str]
) -> tuple[Iterable[tuple[int, Any]], str]:
    """The file's rows with their numbers, and what the numbers count: "item" or "line"."""
    text = read_text(path)
    if text.lstrip().startswith("["):
        return enumerate(cast("list[Any]", parse_json(text, path)), 1), "item"
    if text.lstrip().startswith("{"):
        lines = enumerate(text.split("\n"), 1)
        return ((n, parse_json(line, f"{path}, line {n},")) for n, line in lines if line.strip()), "line"
    wanted = f"the skill's parameters ({', '.join(workflow.parameters)})"
    rows = list(table_rows(text, path, lambda name: _plain(name) in names, wanted))
    numeric = {_plain(name) for name, value in workflow.defaults.items() if type(value) in (int, float)}
    _respell_numbers(rows, numeric, path, has_semicolons=is_semicolon_table(text, len(rows)))
    return rows, "line"


def _params_of(
    row: object, workflow: Workflow, names: Mapping[str, str], shared: Mapping[str, object]
) -> Params:
    """The parameters that one row sets, by the workflow's own spelling of their names. Raises `Usage`."""
    if not isinstance(row, dict):
        raise Usage('It is not an object such as {"url": "https://..."}.')
    params = {names.get(_plain(name), name): value for name, value in cast("Params", row).items()}
    if len(params) < len(cast("Params", row)):
        raise Usage("It sets one parameter twice, in two spellings.")
    params = _without_remarks(params, workflow, shared)
    if empty := [name for name, value in params.items() if value == ""]:
        raise Usage(f"{empty[0]} is empty. Fill it in, or remove the row.")
    if cut := [value for value in params.values() if isinstance(value, str) and is_shortened(value)]:
        raise Usage(
            f"{cut[0]} is a long code that a spreadsheet has rounded. Format its column as text, "
            "and enter it again."
        )
    return params


def _without_remarks(params: Params, workflow: Workflow, shared: Mapping[str, object]) -> Params:
    """An unknown name may be a misspelling of any parameter that is not set. Otherwise it is a remark."""
    known = workflow.parameters
    own = {name: value for name, value in params.items() if name in known}
    unknown = [name for name in params if name not in own and not name.startswith("#")]
    if unknown and any(name not in own and name not in shared for name in known):
        raise Usage(
            f"The skill has no parameter {unknown[0]!r}. It has: {', '.join(known)}. "
            "To have it passed over, put # before its name."
        )
    if not own:
        raise Usage("It sets no parameter.")
    return own


def _respell_numbers(
    rows: list[tuple[int, dict[str, str]]], numeric: set[str], path: Path, *, has_semicolons: bool
) -> None:
    """One decimal mark holds for the whole file. Where either fits, a point is taken only if commas separate."""
    columns = [name for _, row in rows[:1] for name in row if _plain(name) in numeric]
    cells = [(line, row, name) for line, row in rows for name in columns if decimal_marks([row[name]])]
    marks = decimal_marks(row[name] for _, row, name in cells)
    for line, row, name in cells:
        readings = [plain_number(row[name], mark) for mark in marks or decimal_marks([row[name]])]
        if len(set(readings)) > 1 and (has_semicolons or "," in row[name] or not marks):
            raise Usage(
                f"{path}, line {line}: {row[name]} could be {' or '.join(readings)}. "
                "Write it with no thousands mark, and with more or fewer than three decimals."
            )
        row[name] = readings[0]


@lru_cache(256)
def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def run_batch(
    workflow: Workflow,
    batch: Iterable[Params],
    concurrency: int | None = None,
    known: Callable[[Params], Callable[[Row], bool] | None] | None = None,
) -> Generator[tuple[Params, Outcome], None, None]:
    """Each parameter set with its outcome, in input order. `known` gives that argument of each run."""
    politeness = Politeness(concurrency)

    def run(params: Params) -> tuple[Params, Outcome]:
        return params, workflow.run(params, politeness=politeness, known=known and known(params))

    return politeness.loop.overlap(run, batch, concurrency or limits.CONCURRENCY)
