"""The lock under which a skill's files are replaced, and the skill's name in $WELLWORN_HOME."""

import hashlib
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ..runtime.files import home, writing_in_home


def key_of(skill: Path) -> str:
    """A name for the skill that no skill in another folder has."""
    path = skill.resolve()
    return f"{path.name[:40]}-{hashlib.sha256(bytes(path)).hexdigest()[:12]}"


@contextmanager
def lock(skill: Path) -> Generator[None, None, None]:
    with writing_in_home(path := home("locks") / f"{key_of(skill)}.lock"):
        held = FileLock(path).acquire()
    with held:
        yield
