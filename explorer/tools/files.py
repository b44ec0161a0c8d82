"""/data: the user's files, and what the tools have saved. It exists only in memory."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal, cast

from ...compiler import Skill, Steps, Through, Trace
from ...compiler.pipeline import for_task
from ...compiler.trace import Days

ROOT = "/data/"
FILE_BYTES = 10_000_000  # the most that the shell takes


@dataclass(frozen=True, slots=True)
class Recipe:
    """What `extract` made a file from, and the `skill` that it compiled when the trace had so many `fetches`."""

    page: int
    examples: list[Any]
    steps: Steps
    through: Through
    skill: Skill
    fetches: int

    def skill_for(self, trace: Trace) -> Skill | None:
        """That skill, if compiling the same examples for the whole task would give it again."""
        is_same = self.fetches == len(trace.fetches) and not trace.all(Days)
        return for_task(self.skill, trace.task) if is_same else None


@dataclass(frozen=True, slots=True)
class File:
    """One file of /data."""

    content: bytes
    made_by: Literal["user", "extract", "worker", "shell"]
    about: str = ""  # what is in it, or the command that wrote it
    recipe: Recipe | None = None
    worker: str | None = None

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig", "replace")


class Files(dict[str, File]):
    """The files of /data, by path."""

    def add(self, stem: str, suffix: str, file: File) -> str:
        """Save under a name that is still free, and give the path."""
        stem = re.sub(r"[^\w-]+", "-", stem).strip("-")[:40] or "data"
        names = [f"{ROOT}{stem}{suffix}", *(f"{ROOT}{stem}-{n}{suffix}" for n in range(2, len(self) + 2))]
        self[path := next(name for name in names if name not in self)] = file
        return path

    def listing(self, worker: str | None = None) -> list[str]:
        """All files, or one worker's. Another thread may be adding to them."""
        return [
            f"{path} ({file.about if file.made_by == 'extract' else f'{len(file.content):,} bytes'})"
            for path, file in self.copy().items()
            if worker in (None, file.worker)
        ]


def dumped(data: Any) -> bytes:
    """JSON with a record a line, which `head` and `grep` can work with."""
    if not isinstance(data, list):
        return json.dumps(data, ensure_ascii=False).encode() + b"\n"
    lines = (json.dumps(item, ensure_ascii=False) for item in cast("list[Any]", data))
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()
