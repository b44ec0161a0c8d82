"""Runs a script on saved pages, and keeps a sample of them as the skill's evidence."""

from .changes import Change, changed_records
from .difference import differences
from .evidence import (
    FOLDER,
    Evidence,
    accept_output,
    gather,
    is_edited,
    load_evidence,
    replay_evidence,
    script_hash,
)
from .reads import PageRead, observe
from .replay import (
    as_learned,
    data_of,
    first_pages,
    loaded,
    notes_on_withheld,
    replayed,
    verified,
    verify_linked,
)

__all__ = [
    "FOLDER",
    "Change",
    "Evidence",
    "PageRead",
    "accept_output",
    "as_learned",
    "changed_records",
    "data_of",
    "differences",
    "first_pages",
    "gather",
    "is_edited",
    "load_evidence",
    "loaded",
    "notes_on_withheld",
    "observe",
    "replay_evidence",
    "replayed",
    "script_hash",
    "verified",
    "verify_linked",
]  # fmt: skip
