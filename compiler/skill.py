"""A compiled skill, and putting it on disk whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..runtime.outcome import Usage
from ..runtime.runner import SCHEMA, SCRIPT, finish_update, note_use, write_skill
from ..runtime.runner.output import as_json
from .emit import describe
from .needs import Doubt, Question, Unsettled
from .plan import Plan
from .trace import Trace
from .verify import FOLDER, Evidence

MANUAL = "SKILL.md"


@dataclass(frozen=True, slots=True)
class Skill:
    """`data` is what the script gave on the trace's pages. `notes`, `questions` and `doubts` are for its author."""

    trace: Trace  # that it was compiled from
    plan: Plan
    script: str
    schema: dict[str, Any]
    evidence: Evidence
    data: Any
    notes: list[str]
    questions: list[Question]
    doubts: list[Doubt] = field(default_factory=list[Doubt], kw_only=True)
    # The fields for which a record of the trace's pages is withheld.
    withheld: frozenset[str] = field(default=frozenset(), kw_only=True)

    def check_settled(self) -> None:
        """Raises `Unsettled` while a doubt would leave the skill frozen or incomplete."""
        if blocking := [doubt for doubt in self.doubts if doubt.blocks]:
            raise Unsettled(blocking)

    def files(self, name: str) -> dict[str, bytes]:
        manual = describe(self.plan, self.evidence.trace.task, name, self.data)
        return {
            MANUAL: manual.encode(),
            SCHEMA: as_json(self.schema),
            **self.evidence.files(),
            SCRIPT: self.script.encode(),
        }

    def write(self, folder: str | Path, *, replace: bool = False) -> None:
        self.check_settled()
        check_destination(folder := Path(folder), replace=replace)
        install(folder, self.files(folder.resolve().name))


def check_destination(folder: Path, *, replace: bool = False) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        if not (folder / SCRIPT).is_file():
            raise Usage(f"{folder} exists, and is not a skill. Choose another folder with --out.")
        if not replace:
            raise Usage(
                f"{folder} already holds a skill. Choose another folder with --out, or replace it with --force."
            )


def install(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write a skill's files as one thing: after a kill at any step, it is the old skill or the new one."""
    folder = folder.resolve()
    try:
        note_use(folder)  # The pages that it had stay for a while, in case it is put back.
        write_skill(folder, files)
        note_use(folder)
    except OSError as error:
        raise Usage(f"{folder} cannot be written: {error.strerror}. Choose another with --out.") from None


def files_in(folder: Path) -> dict[str, bytes]:
    """The files of a skill that wellworn made, and no others."""
    finish_update(folder)
    paths = [folder / MANUAL, folder / SCHEMA, *sorted((folder / FOLDER).rglob("*")), folder / SCRIPT]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}
