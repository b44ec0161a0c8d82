"""The server's folder of skills. Callers know a skill by its name, and never by a path."""

import itertools
import os
import re
from collections.abc import Callable
from pathlib import Path
from threading import Lock

from ..compiler import Skill
from ..compiler.emit import skill_name
from ..compiler.page_text import TextSkill
from ..runtime import Usage
from ..runtime.runner import SCRIPT

_NAME = re.compile(r"\w[\w .-]{0,99}")


class NoSuchSkill(Usage):
    """The server has no skill of that name."""

    pass


class SkillStore:
    """Lists, finds and adds the skills in one folder. `forget` is given the folder of each new or removed one."""

    def __init__(self, folder: Path, forget: Callable[[Path], None]) -> None:
        self.folder, self.forget = folder.resolve(), forget
        self._adding = Lock()

    def names(self) -> list[str]:
        return sorted(filter(self.has, os.listdir(self.folder))) if self.folder.is_dir() else []  # noqa: PTH208

    def path(self, name: str) -> Path:
        if not self.has(name):
            raise NoSuchSkill(f"This server has no skill called {name!r:.80}.")
        return self.folder / name

    def add(self, skill: Skill, words: str) -> str:
        """Write a skill under a name made of `words`, and give that name. None is replaced: the next is NAME-2."""
        stem = skill_name(skill_name(words)[:56])
        with self._adding:
            names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
            name = next(name for name in names if not os.path.lexists(self.folder / name))
            skill.write(self.folder / name)
            self.forget(self.folder / name)
        return name

    def put(self, skill: Skill | TextSkill, name: str) -> None:
        """Write a skill under this name, in place of any that has it."""
        with self._adding:
            skill.write(self.folder / name, replace=True)
            self.forget(self.folder / name)

    def has(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and os.path.isfile(self.folder / name / SCRIPT)  # noqa: PTH113
