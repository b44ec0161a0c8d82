"""Reading the files that people bring, and replacing files whole."""

import csv
import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from ..outcome import Usage

_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|\xc2[\x80-\x9f]")  # in UTF-8


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Usage(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Usage(f"{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8).")
    return text


def parse_json(text: str, where: object) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is repeated")
        return found

    def refuse(name: str) -> None:
        raise ValueError(f"{name} is no number")

    try:
        return json.loads(text, object_pairs_hook=unique, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        raise Usage(f"{where} is not valid JSON: {error}.") from None


def table_rows(
    text: str, path: Path, is_known: Callable[[str], bool], wanted: str
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row of a CSV file with its line number. The header is the first row that has a known column.

    Commas, semicolons, tabs or bars may separate the cells. Lines above the header and blank rows are skipped.
    """
    lines = io.StringIO(text).readlines()
    for skipped, line in enumerate(lines[:20]):
        splits = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"}
        mark = max(
            splits, key=lambda mark: (sum(is_known(cell.strip()) for cell in splits[mark]), len(splits[mark]))
        )
        header = [cell.strip() for cell in splits[mark]]
        if any(map(is_known, header)):
            yield from _rows(lines, skipped + 1, mark, header, path)
            return
    raise Usage(f"{path} has no header row that names {wanted}.")


def _rows(
    lines: list[str], start: int, mark: str, header: list[str], path: Path
) -> Iterator[tuple[int, dict[str, str]]]:
    names = [name.casefold() for name in header if name]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise Usage(f"{path} has two columns named {repeated[0]!r}. Remove or rename one.")
    reader = csv.reader(lines[start:], delimiter=mark, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells, line = [cell.strip() for cell in row], start + reader.line_num
            if any(cell for place, cell in enumerate(cells) if place >= len(header) or not header[place]):
                raise Usage(
                    f"{path}, line {line}, has a cell under no header. Put quotes around values with {mark!r}."
                )
            if any(cells) and (cells != header or len(header) == 1):  # A lone word may be a value.
                cells += [""] * (len(header) - len(cells))
                yield line, {name: cell for name, cell in zip(header, cells, strict=False) if name}
    except csv.Error as error:
        raise Usage(f"{path}, line {start + reader.line_num}, is not valid CSV: {error}.") from None


@contextmanager
def replacing(path: Path) -> Generator[BinaryIO, None, None]:
    """A file that takes the place of `path` when the block ends well, and otherwise leaves no mark."""
    target = path.resolve()
    special = path.exists() and not path.is_file()  # such as /dev/stdout
    draft = path if special else target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            if not special and target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
        if not special:
            draft.replace(target)
    except OSError as error:
        raise Usage(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        if not special and draft.exists():
            draft.unlink()


@contextmanager
def destination(path: Path | None) -> Generator[BinaryIO, None, None]:
    """The file, or else stdout. A terminal is shown control characters as JSON spells them, and never gets one."""
    if path:
        with replacing(path) as file:
            yield _for_people(file)
        return
    try:
        yield _for_people(sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        raise Usage(f"The data cannot be written: {error.strerror}.") from None


def _for_people(file: BinaryIO) -> BinaryIO:
    return cast("BinaryIO", _Terminal(file)) if file.isatty() else file


class _Terminal(io.RawIOBase):
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, data: Any, /) -> int:
        self._file.write(_CONTROL.sub(lambda control: b"\\u%04x" % control[0][-1], data))
        return len(data)
