"""Replacing a skill's files under a lock, and keeping the versions before."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ...compiler.skill import MANUAL, files_in, install
from ...runtime import Usage
from ...runtime.files import home
from ...runtime.runner import SCHEMA, SCRIPT
from ..skill_locks import key_of, lock

_KEPT = 10
_SUCCESSORS = {SCRIPT: "healed.py", MANUAL: "healed.md"}  # the files that took the place of a version's


def folder_of(skill: str | Path) -> Path:
    path = Path(skill)
    return path.parent if path.suffix == ".py" and path.is_file() else path


def _versions(skill: Path) -> list[Path]:
    """Oldest first. The newest does not count if the skill is that version, as after a heal that was killed."""
    kept = sorted((home("versions") / key_of(skill)).glob("[0-9]*"))
    return kept[:-1] if kept and files_in(kept[-1]) == files_in(skill) else kept


@dataclass(frozen=True, slots=True)
class Version:
    """A script that a heal replaced, and the one that it put there."""

    number: int
    replaced: datetime
    script: str
    successor: str


def versions(skill: str | Path) -> list[Version]:
    """The heals on this machine that can be rolled back, newest first."""
    return [
        Version(
            int(kept.name), datetime.fromtimestamp(kept.stat().st_mtime, UTC),
            *((kept / name).read_text("utf-8", "replace") for name in (SCRIPT, _SUCCESSORS[SCRIPT])),
        )
        for kept in reversed(_versions(folder_of(skill)))
    ]  # fmt: skip


def install_version(skill: Path, files: Mapping[str, bytes]) -> None:
    """Replace a skill's files, and keep the old ones as a version. The caller holds the lock."""
    versions = _versions(skill)
    number = int(versions[-1].name) + 1 if versions else 1
    successors = {kept: files[name] for name, kept in _SUCCESSORS.items() if name in files}
    install(home("versions") / key_of(skill) / f"{number:06}", files_in(skill) | successors)
    install(skill, files)
    for version in versions[: 1 - _KEPT]:
        shutil.rmtree(version)


def forget_versions(skill: Path) -> None:
    shutil.rmtree(home("versions") / key_of(skill), ignore_errors=True)


def forget_removed(folder: Path) -> None:
    """Before a skill is written: if one that was healed has been removed from there, the new one inherits nothing."""
    with suppress(Usage):  # A home that cannot be written has no versions.
        if not (folder / SCRIPT).is_file() and (home("versions") / key_of(folder)).is_dir():
            from ..store import Store
            from .approvals import forget_heals

            with Store() as store:
                forget_heals(store, folder)


def check_is_a_skill(skill: Path) -> None:
    if not (skill / SCRIPT).is_file():
        raise Usage(f"There is no skill at {skill}. Give the folder that holds its {SCRIPT}.")


def restore_version(skill: Path, *, force: bool = False) -> tuple[str, str]:
    """Put back the files from before the last heal. Gives the script that was there, and the one that is now."""
    with lock(skill):
        if not (versions := _versions(skill)):
            raise Usage(f"{skill} has no heal on this machine to undo. If it is committed, use git instead.")
        current, files = (skill / SCRIPT).read_bytes(), files_in(versions[-1])
        files.pop(SCHEMA, None)  # What the heal did not write stays as it is now.
        for name, kept in _SUCCESSORS.items():
            path, healed = skill / name, versions[-1] / kept
            if not healed.is_file():
                files.pop(name, None)
            elif path.is_file() and path.read_bytes() != healed.read_bytes() and not force:
                raise Usage(f"{path} has changed since its last heal. Add --force to lose those changes.")
        install(skill, files)
        shutil.rmtree(versions[-1])
    return current.decode(errors="replace"), files[SCRIPT].decode(errors="replace")
