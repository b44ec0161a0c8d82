"""What the benchmark needs of a program. A module in programs/ defines one subclass of `Program`, named `Site`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from content import Content

PAGE_SIZE = 5

Record = dict[str, Any]
Edit = Callable[[Record], object]


@dataclass(frozen=True)
class Either:
    """A value with two true readings, such as null or 0 where a page shows no count. Examples give the first."""

    first: object
    second: object


@dataclass(frozen=True)
class Task:
    """What a user collects, and its truth at this moment.

    With a `url`, it is the list there, in the page's order. With none, it is each record's own page, at the
    record's `url`. `fields` names what is collected, and `also_shown` what else its pages show of a record.
    """

    name: str
    url: str | None
    records: list[Record]
    fields: str
    also_shown: str = ""


class Program(ABC):
    """A running program whose lists have `PAGE_SIZE` records a page. All of its choices come from `pick`."""

    origin: str  # Set by `start`.
    themes: tuple[str, ...] = ()

    def __init__(self, folder: Path, pick: Random, stack: ExitStack) -> None:
        self.folder, self.pick, self.stack = folder, pick, stack
        self.content = Content(pick)

    @abstractmethod
    def start(self) -> None:
        """Installs the site in `folder`, and serves it on loopback until `stack` closes."""

    @abstractmethod
    def records(self) -> list[Record]:
        """Every record, as the program's API gives it, in an order that the seed decides."""

    @abstractmethod
    def tasks(self, records: list[Record]) -> list[Task]: ...

    @abstractmethod
    def add(self, title: str) -> None:
        """Adds a record with random values."""

    @abstractmethod
    def delete(self, record: Record) -> None: ...

    @abstractmethod
    def rename(self, record: Record, title: str) -> None: ...

    @abstractmethod
    def edits(self) -> dict[str, Edit]:
        """The program's own edits of one record, by kind. One that changes nothing is not counted."""

    def set_theme(self, name: str) -> None:
        """Switches to one of `themes`."""
        raise NotImplementedError
