"""What each kind of file does for a merge."""

import os
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager
from glob import escape
from pathlib import Path
from typing import BinaryIO, Protocol

from ...files import replacing
from ...outcome import Usage
from ..records import Row

WAIT_SECONDS = 60  # for another program that is writing to the file


class Table(Protocol):
    """The records in a file. `write` is called once at most, and takes effect whole or not at all."""

    @property
    def columns(self) -> list[str]: ...

    def rows(self) -> list[Row]:
        """As they are stored."""
        ...

    def cell(self, value: object) -> object:
        """A value as it is stored."""
        ...

    def write(self, columns: Sequence[str], changes: Mapping[int, Row], added: Sequence[Row]) -> None:
        """Set cells in the `rows` at these places, and add rows after them. Other cells stay as they are."""
        ...


class SharedTable(Table, Protocol):
    """One of several in its file."""

    def clear(self) -> None:
        """Have `write` remove all rows first."""
        ...


def columns_of(rows: Iterable[Row]) -> list[str]:
    names: Row = {}
    for row in rows:
        names |= row
    return list(names)


def check_header(names: Sequence[str], where: object) -> None:
    seen: set[str] = set()
    for name in filter(None, names):
        if name in seen:
            raise Usage(f"{where} has two columns named {name!r}. Remove or rename one.")
        seen.add(name)


@contextmanager
def locked(path: Path) -> Generator[None, None, None]:
    """Keeps other runs from the file between reading it and replacing it, and clears up after killed ones."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    try:
        with FileLock(target.with_name(f".{target.name}.lock"), timeout=WAIT_SECONDS):
            for draft in target.parent.glob(f".{escape(target.name)}.*.tmp"):
                if draft.name.removeprefix(f".{target.name}.").removesuffix(".tmp").isdecimal():
                    draft.unlink()
            yield
    except Timeout:
        raise Usage(f"Another run has been writing {path} for {WAIT_SECONDS} seconds. Try again.") from None
    except OSError as error:
        raise Usage(f"{path} cannot be written: {error.strerror}.") from None


@contextmanager
def replacing_durably(path: Path) -> Generator[BinaryIO, None, None]:
    """As `replacing`. The new file is on the disk before the old one goes, as no run could make that again."""
    with replacing(path) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def content_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
