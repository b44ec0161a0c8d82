"""What a run gave, and that as JSON, CSV or Markdown."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from ...compiler import Skill, Trace
from ...compiler.emit import skill_name
from ...compiler.skill import MANUAL
from ...runtime import Row
from ...runtime.runner import SCHEMA, SCRIPT
from ...runtime.runner.output import as_json, formatted
from ..tools import lists_in, quoted_url
from .events import Spend, Step
from .inputs import Format


@dataclass(frozen=True, slots=True)
class ExportedSkill:
    """The skill's three files, as text. `folder` is where it was written, if it was."""

    name: str
    skill_md: str
    workflow: str
    schema: str
    folder: Path | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """What a run gave.

    `data` has the values, `text` the words, and `output` is the answer in `format`.

    With no `skill`, `problem` says why, and `fields` are the ones at fault, which the user may drop. `gaps` are
    what the answer is known to lack. `duration` is in seconds. `files` is what the run left in /data.
    """

    text: str
    data: Any = None
    format: Format
    sources: Sequence[str] = ()
    steps: Sequence[Step] = ()
    usage: Spend
    duration: float
    model: str
    exported_skill: ExportedSkill | None = None
    skill: Skill | None = field(default=None, repr=False)
    problem: str | None = None
    fields: Sequence[str] = ()
    gaps: Sequence[str] = ()
    notes: Sequence[str] = ()
    files: Mapping[str, bytes] = field(default_factory=dict[str, bytes], repr=False)
    cancelled: bool = False
    is_reviewed: bool = False  # whether the model accepted the skill's review
    diagnosis: str | None = None  # in a repair: its words on what is gone, or why nothing is broken
    trace: Trace = field(repr=False)

    @property
    def has_answer(self) -> bool:
        return self.data is not None or bool(self.text)

    @property
    def output(self) -> str:
        if not self.has_answer:
            return ""
        if self.format == "markdown":
            sources = "\n".join(f"- <{quoted_url(url)}>" for url in self.sources)
            parts = [
                self.text,
                "" if self.data is None else _as_markdown(self.data),
                sources and f"Sources:\n\n{sources}",
            ]
            return "\n\n".join(filter(None, parts)) + "\n"
        data = {"text": self.text, "sources": list(self.sources)} if self.data is None else self.data
        if self.format == "json":
            return as_json(data).decode()
        return formatted(data, "csv", self.trace.task.json_schema).decode()


def name_for(prompt: str, urls: Sequence[str]) -> str:
    """A skill's name: from the task's words, or else from its site."""
    words = re.sub(r"https?://\S+", " ", prompt)
    if not re.search("[A-Za-z]", words) and urls:
        words = (urlsplit(urls[0]).hostname or "").removeprefix("www.")
    return skill_name(skill_name(words)[:48])


def exported(skill: Skill, name: str, folder: Path | None) -> ExportedSkill:
    name = skill_name(folder.resolve().name) if folder else name
    files = skill.files(name)
    return ExportedSkill(name, files[MANUAL].decode(), files[SCRIPT].decode(), files[SCHEMA].decode(), folder)


def in_columns(data: Any, columns: Sequence[str]) -> Any:
    if not columns or not isinstance(data, list):
        return data
    return [{name: row.get(name) for name in columns} for row in cast("list[Row]", data)]


def _as_markdown(data: Any) -> str:
    if isinstance(data, dict):
        record, lists = cast("Row", data), lists_in(data)
        tables = {name: value for name, value in record.items() if any(value is rows for rows in lists)}
        lines = "\n".join(
            f"- {_cell(name)}: {_cell(value)}" for name, value in record.items() if name not in tables
        )
        parts = [lines, *(f"### {_cell(name)}\n\n{_as_markdown(rows)}" for name, rows in tables.items())]
        return "\n\n".join(filter(None, parts))
    if not isinstance(data, list):
        return _cell(data)
    items = cast("list[Any]", data)
    if not items or not all(isinstance(item, dict) for item in items):
        return "\n".join(f"- {_cell(item)}" for item in items)
    names = list(dict.fromkeys(name for row in items for name in row))
    table = [map(_cell, names), ["---"] * len(names), *([_cell(row.get(n)) for n in names] for row in items)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in table)


def _cell(value: Any) -> str:
    """A page's text stays text: no link, image, tag or column comes of it."""
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\\`*\[\]<>|~]|(?<!\w)_|&(?=#?\w+;)", r"\\\g<0>", " ".join(text.split()))
