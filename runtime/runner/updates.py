"""Replaces a skill's files as one thing, in a folder that may hold others and so is not itself replaced.

The new files wait in `.update/`. Moving the script from there is the one step at which the skill becomes the new one.
Whoever opens the skill afterwards moves the rest, if the writer did not live to.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .private_evidence import EVIDENCE

SCRIPT = "workflow.py"

_UPDATE, _NEW, _OBSOLETE = ".update", "new", "obsolete.json"


def write_skill(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write these files. If any is in evidence/, that folder keeps no others. Raises `OSError`."""
    import shutil
    import tempfile

    is_new = not folder.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    finish_update(folder)
    for abandoned in folder.glob(f"{_UPDATE}*"):
        shutil.rmtree(abandoned)
    near, prefix = (folder.parent, f".{folder.name}.") if is_new else (folder, f"{_UPDATE}-")
    with tempfile.TemporaryDirectory(prefix=prefix, dir=near) as scratch:
        draft = Path(scratch, "draft")
        for name, content in files.items():
            (path := draft / _NEW / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if (folder / name).is_file():
                shutil.copymode(folder / name, path)
        if is_new:
            (draft / _NEW).rename(folder)
            return
        old = _files_in(folder / EVIDENCE, folder) if (draft / _NEW / EVIDENCE).exists() else []
        (draft / _OBSOLETE).write_text(json.dumps([name for name in old if name not in files]))
        draft.rename(folder / _UPDATE)
    if SCRIPT in files:
        (folder / _UPDATE / _NEW / SCRIPT).replace(folder / SCRIPT)
    finish_update(folder)


def finish_update(folder: Path) -> None:
    """Put the rest of a new version beside its script. Several processes may do so at once."""
    update = folder / _UPDATE
    if not update.is_dir() or (update / _NEW / SCRIPT).exists():
        return
    import shutil

    with suppress(FileNotFoundError):  # Another process has finished it.
        obsolete = set(json.loads((update / _OBSOLETE).read_bytes()))
        for name in obsolete.intersection(_files_in(folder / EVIDENCE, folder)):
            (folder / name).unlink(missing_ok=True)
        for name in _files_in(update / _NEW, update / _NEW):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                (update / _NEW / name).replace(folder / name)
    shutil.rmtree(update, ignore_errors=True)


def _files_in(folder: Path, root: Path) -> list[str]:
    return [path.relative_to(root).as_posix() for path in folder.rglob("*") if path.is_file()]
