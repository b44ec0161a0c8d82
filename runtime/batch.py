"""Many parameter sets for one workflow: reading them, and running them side by side."""

import re
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from . import limits
from .fetch import Manners
from .files import parse_json, read_text, table_rows
from .outcome import Outcome, Usage
from .script import Workflow

Params = dict[str, object]


def read_params(path: Path, workflow: Workflow, shared: Mapping[str, object]) -> list[Params]:
    """The rows of a CSV, JSON Lines or JSON file over `shared`, all checked before any is run."""
    text, names = read_text(path), {_plain(name): name for name in workflow.parameters}
    rows: Iterable[tuple[int, Any]]
    if text.lstrip().startswith("["):
        rows, unit = enumerate(parse_json(text, path), 1), "item"
    elif text.lstrip().startswith("{"):
        lines = enumerate(text.split("\n"), 1)
        rows, unit = (
            ((n, parse_json(line, f"{path}, line {n},")) for n, line in lines if line.strip()),
            "line",
        )
    else:
        wanted = f"the skill's parameters ({', '.join(workflow.parameters)})"
        rows, unit = table_rows(text, path, lambda name: _plain(name) in names, wanted), "line"
    batch: list[Params] = []
    for number, row in rows:
        try:
            if not isinstance(row, dict):
                raise Usage('It is not an object such as {"url": "https://..."}.')
            params = {names.get(_plain(name), name): value for name, value in cast("Params", row).items()}
            if len(params) < len(cast("Params", row)):
                raise Usage("It sets one parameter twice, in two spellings.")
            if empty := [name for name, value in params.items() if value == ""]:
                raise Usage(f"{empty[0]} is empty. Fill it in, or remove the row.")
            batch.append({**shared, **params})
            workflow.arguments(batch[-1])
        except Usage as error:
            raise Usage(f"{path}, {unit} {number}: {error}") from None
    if not batch:
        raise Usage(f"{path} has no rows.")
    return batch


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def run_batch(
    workflow: Workflow, batch: Iterable[Params], concurrency: int | None = None
) -> Generator[tuple[Params, Outcome], None, None]:
    """Each parameter set with its outcome, in input order."""
    manners = Manners(concurrency)

    def run(params: Params) -> tuple[Params, Outcome]:
        return params, workflow.run(params, manners=manners)

    return manners.hub.overlap(run, batch, concurrency or limits.CONCURRENCY)
