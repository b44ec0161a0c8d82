"""Saved pages that were read with a secret: where they are in $WELLWORN_HOME, and when they are deleted.

Skills are folders anywhere, so each one that is written or run leaves its path with the evidence that it names.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from ..files import home, read_text
from ..lexicon.time_units import DAY
from ..outcome import Failure

EVIDENCE = "evidence"
PRIVATE_DIGEST = "private.sha256"  # in a skill's evidence/: the name of its folder in $WELLWORN_HOME/evidence

_UNUSED_DAYS = 90
_USERS = ".skills"


def evidence_folder(skill: Path) -> Path:
    """Where a skill's saved pages and their data are: in $WELLWORN_HOME if they were read with a secret."""
    if (key := skill / EVIDENCE / PRIVATE_DIGEST).is_file():
        return home(EVIDENCE) / Path(read_text(key).strip()).name
    return skill / EVIDENCE


def note_use(skill: Path) -> None:
    """Keep the skill's private evidence, if it has any, for as long as it stays in this folder and names it."""
    with suppress(Failure, OSError):
        if (folder := evidence_folder(skill)) != skill / EVIDENCE:
            path = bytes(skill.resolve())
            (folder / _USERS).mkdir(exist_ok=True)
            user = folder / _USERS / f"{crc32(path):08x}"
            if not user.is_file() or user.read_bytes() != path:
                user.write_bytes(path)
            user.touch()


def note_new_evidence(folder: Path) -> None:
    """Let this folder be pruned even if no skill comes to name it, as when a repair is rejected."""
    with suppress(OSError):
        (folder / _USERS).mkdir(exist_ok=True)
        (folder / _USERS).touch()


def prune_private_evidence() -> None:
    """Delete what none of its skills names any more, and none has used for long. With no note of users, it stays."""
    import shutil

    for users in list(home(EVIDENCE).glob(f"*/{_USERS}")):
        with suppress(Failure, OSError):
            notes = list(users.iterdir())
            last_use = max(path.stat().st_mtime for path in (users, *notes))
            named = (evidence_folder(Path(os.fsdecode(note.read_bytes()))) for note in notes)
            if last_use < time.time() - _UNUSED_DAYS * DAY and users.parent not in named:
                shutil.rmtree(users.parent)
