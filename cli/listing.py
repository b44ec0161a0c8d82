"""What the commands that show monitors share: printing tables and text that quote pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime.files import destination

if TYPE_CHECKING:
    from ..scheduler import Run, Status


def write(chunks: Iterable[bytes], output: Path | None = None) -> None:
    with destination(output) as file:
        file.writelines(chunks)


def show(lines: Iterable[str]) -> None:
    write(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", f"{line}\n").encode() for line in lines)


def gaps_of(run: "Run | Status", most: int) -> Iterator[str]:
    """A line for each of the first withheld records and nulls, and one for how many more there are."""
    from ..scheduler.alerts import null_line, withheld_line

    yield from map(withheld_line, run.withheld[:most])
    if (more := run.withheld_count - len(run.withheld[:most])) > 0:
        yield f"… and {more:,} more withheld"
    yield from map(null_line, run.nulls[:most])
    if (more := run.null_count - len(run.nulls[:most])) > 0:
        yield f"… and {more:,} more with no value"


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    show("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
