"""Learning and replay on PDFs and workbooks that others made.

    python benchmarks/files.py FOLDER... [--misses]

A PDF's truth is the ICDAR 2013 table competition's NAME-str.xml beside it. A workbook's is what openpyxl, xlrd or,
for ODS, the standard library reads in it. Each regular table is learned from its first and its middle row, and
replayed on the same file. It is right if the run gives all of its rows, totals aside, and no others; flagged if no
skill is made or the run does not exit 0, and otherwise wrong.
"""

import datetime
import io
import re
import sys
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import openpyxl
import xlrd

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

from learning import Learned

from wellworn.compiler import Declined
from wellworn.runtime import Failure

Table = list[list[Any]]

FEWEST_ROWS, MOST_ROWS = 4, 5_000


def pdf_tables(file: Path) -> Iterator[Table]:
    """The rows under each table's header, if they all have a cell in every column."""
    for table in ElementTree.parse(file.with_name(f"{file.stem}-str.xml")).iter("table"):
        rows: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
        for number, region in enumerate(table.iter("region")):
            for cell in region.iter("cell"):
                if text := " ".join((cell.findtext("content") or "").split()):
                    rows[number, int(cell.attrib["start-row"])][int(cell.attrib["start-col"])] = text
        body = [[text for _, text in sorted(cells.items())] for _, cells in sorted(rows.items())][1:]
        if len({len(row) for row in body}) == 1:
            yield body


def sheets(file: Path) -> Iterator[Table]:
    if file.suffix == ".xlsx":
        book = openpyxl.load_workbook(file, data_only=True)
        yield from (
            [list(row) for row in each.values] for each in book.worksheets if each.sheet_state == "visible"
        )
    elif file.suffix == ".xls":
        old = xlrd.open_workbook(file, logfile=io.StringIO())
        for sheet in (each for each in old.sheets() if not each.visibility):
            yield [[cell.value if cell.ctype < 3 else ... for cell in row] for row in sheet.get_rows()]
    else:
        content = ElementTree.fromstring(zipfile.ZipFile(file).read("content.xml"))
        for table in content.iterfind(".//{*}table"):
            rows = table.iterfind(".//{*}table-row")
            yield [
                [ods_value(cell) for cell in row for _ in repeats(cell)] for row in rows for _ in repeats(row)
            ]


def repeats(element: ElementTree.Element) -> range:
    return range(
        min(50, next((int(value) for key, value in element.items() if key.endswith("-repeated")), 1))
    )


def ods_value(cell: ElementTree.Element) -> Any:
    said = {key.rpartition("}")[2]: value for key, value in cell.items()}
    if said.get("value-type") in ("float", "currency", "percentage"):
        return float(said["value"])
    lines = ("".join(line.itertext()) for line in cell.iterfind("{*}p"))
    return " ".join(lines) if said.get("value-type", "string") == "string" else ...


def workbook_tables(file: Path) -> Iterator[Table]:
    """Each sheet's longest block of rows with two cells or more, under its first row, which must be all words."""
    for rows in sheets(file):
        blocks = groupby(rows, lambda row: sum(cell not in (None, "") for cell in row) > 1)
        header, *body = max((list(block) for is_filled, block in blocks if is_filled), key=len, default=[[]])
        if all(isinstance(name, str | None) for name in header):
            columns = (
                column for name, *column in zip(header, *body, strict=False) if name and is_plain(column)
            )
            yield [list(row) for row in zip(*columns, strict=True)]


def is_plain(column: list[Any]) -> bool:
    """Whether all cells are texts, or all are numbers, or all are days."""
    if all(isinstance(cell, datetime.datetime) and cell.time() == datetime.time() for cell in column):
        column[:] = [str(cell.date()) for cell in column]
    return all(type(cell) in (int, float) for cell in column) or all(
        type(c) is str and c.strip() for c in column
    )


def comparable(value: Any) -> str:
    """A value without its spaces and capitals, in which PDFs and their truth differ."""
    return f"{value:.12g}" if isinstance(value, int | float) else re.sub(r"\s", "", str(value)).casefold()


def verdict(body: bytes, table: Table) -> tuple[str, str]:
    records = [dict(zip(("first", "second", "third", "fourth", "fifth"), row, strict=False)) for row in table]
    try:
        outcome = Learned(body, [records[0], records[len(records) // 2]]).on(body)
    except (Declined, Failure) as refusal:
        return "flagged", str(refusal)
    if outcome.status != "ok":
        return "flagged", str(outcome.problems)
    wanted, got = (
        Counter(tuple(map(comparable, row.values())) for row in rows) for rows in (records, outcome.data)
    )
    if not got - wanted and all(row[0].startswith("total") for row in wanted - got):
        return "right", ""
    missing, extra = list(wanted - got), list(got - wanted)
    kind = "wrong" if missing else "wrong: only more rows"
    return kind, f"of {len(records)}, lacks {len(missing)} {missing[:1]}, adds {len(extra)} {extra[:2]}"


def tables_in(file: Path) -> list[Table]:
    try:
        tables = list(pdf_tables(file) if file.suffix == ".pdf" else workbook_tables(file))
    except Exception:  # The other reader cannot open it, so there is no truth.
        return []
    return [table for table in tables if FEWEST_ROWS <= len(table) <= MOST_ROWS and len(table[0]) > 1]


def main() -> None:
    warnings.simplefilter("ignore")
    for folder in (Path(word) for word in sys.argv[1:] if word != "--misses"):
        counts = Counter[str]()
        for file in sorted(
            each for each in folder.iterdir() if each.suffix in (".pdf", ".xlsx", ".xls", ".ods")
        ):
            for number, table in enumerate(tables := tables_in(file)):
                kind, why = verdict(file.read_bytes(), table)
                counts[kind] += 1
                if why and "--misses" in sys.argv:
                    print(f"{file.name} #{number}: {kind}: {why:.300}", flush=True)
            counts["files"] += bool(tables)
        print(folder.name, dict(sorted(counts.items())), flush=True)


if __name__ == "__main__":
    main()
