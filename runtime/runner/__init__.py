"""Runs a workflow: from Python, as a command, or as a batch."""

from typing import TYPE_CHECKING

from .baselines import (
    BASELINE,
    baselines_as_text,
    baselines_of,
    load_baselines,
    parse_baselines,
    stored_baselines,
)
from .odd_records import naming, null_notes
from .private_evidence import (
    PRIVATE_DIGEST,
    evidence_folder,
    note_new_evidence,
    note_use,
    prune_private_evidence,
)
from .records import Member, Record, Records, Row
from .run import Run
from .updates import SCRIPT, finish_update, write_skill
from .workflow import (
    SCHEMA,
    Params,
    Workflow,
    describe_bug,
    is_url_parameter,
    load_workflow,
    workflow,
)

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import batch, command, env_file, output, saving, skill_folders, terminal

__all__ = [
    "BASELINE",
    "PRIVATE_DIGEST",
    "SCHEMA",
    "SCRIPT",
    "Member",
    "Params",
    "Record",
    "Records",
    "Row",
    "Run",
    "Workflow",
    "baselines_as_text",
    "baselines_of",
    "batch",
    "command",
    "describe_bug",
    "env_file",
    "evidence_folder",
    "finish_update",
    "is_url_parameter",
    "load_baselines",
    "load_workflow",
    "naming",
    "note_new_evidence",
    "note_use",
    "null_notes",
    "output",
    "parse_baselines",
    "prune_private_evidence",
    "saving",
    "skill_folders",
    "stored_baselines",
    "terminal",
    "workflow",
    "write_skill",
]  # fmt: skip
