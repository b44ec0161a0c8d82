"""The skills that callers can name: the server's own, and those that monitors have elsewhere, as NAME~HASH."""

import hashlib
import os
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from ...runtime.outcome import Failure
from ...scheduler import Status, status, statuses, watched_skills
from ...scheduler.monitors import folder_for
from ..service import Service


@dataclass(frozen=True, slots=True)
class NamedSkill:
    """A skill by the name that callers know. `path` is as the skill's monitors have it."""

    service: Service
    name: str
    path: str

    @property
    def masked(self) -> Callable[[str], str]:
        """The server's own mask knows nothing of folders elsewhere. This one can be sent to another process."""
        return partial(self.service.mask.with_skill, self.path, self.name)

    def monitors(self, limit: int | None) -> list[Status]:
        """The worst first."""
        return statuses(self.service.store, skill=self.path, order="health", limit=limit)

    @contextmanager
    def masking(self) -> Generator[None, None, None]:
        try:
            yield
        except Failure as failure:
            failure.args = (str(failure).replace(self.path, self.name),)
            raise

    @contextmanager
    def opened(self) -> Generator[Path, None, None]:
        """Its folder, or on a machine without that, the store's copy."""
        with self.masking():
            if (path := Path(self.path)).is_dir():
                yield path
            else:
                with folder_for(self.service.store, path) as copy:
                    yield copy


def skill_at(service: Service, path: str) -> NamedSkill:
    parent, name = os.path.split(path)
    if _resolved(parent) != service.shelf.folder or not service.shelf.has(name):
        name = f"{name}~{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}"
    return NamedSkill(service, name, path)


@lru_cache(256)
def _resolved(folder: str) -> Path:
    return Path(folder).resolve()


def skill_of_monitor(service: Service, name: str) -> NamedSkill:
    return skill_at(service, status(service.store, name).skill)


def catalogue(service: Service) -> dict[str, tuple[NamedSkill, int]]:
    """By name, each with the number of its monitors."""
    shelf = service.shelf
    found = {name: (NamedSkill(service, name, f"{shelf.folder}{os.sep}{name}"), 0) for name in shelf.names()}
    for path, monitors in watched_skills(service.store).items():
        skill = skill_at(service, path)
        found[skill.name] = skill, monitors
    return found


def skill_named(service: Service, name: str) -> NamedSkill:
    """Raises `NoSuchSkill`."""
    ending = os.sep + (name.rpartition("~")[0] or name)
    watched = (skill_at(service, path) for path in watched_skills(service.store) if path.endswith(ending))
    found = next((skill for skill in watched if skill.name == name), None)
    return found or NamedSkill(service, name, str(service.shelf.path(name)))
