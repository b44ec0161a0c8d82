"""The SKILL argument, which a shell completes with the skills that are there."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..runtime.runner.skill_folders import skills_under

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_DEPTH = 2  # As far as workflows/NAME, since a key press must not search a whole disk.


class _Skill(click.Path):
    """A path that completes to the folders of skills."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        typed = incomplete[: incomplete.rfind(os.sep) + 1]
        found = [f"{typed}{skill.relative_to(typed)}" for skill in skills_under(Path(typed), _DEPTH)]
        skills = [skill for skill in found if skill.startswith(incomplete) and skill != f"{typed}."]
        # bash would insert a name with a space or a $ unquoted. Its own completion of folders quotes them.
        if skills and all(shlex.quote(skill) == skill for skill in skills):
            return [CompletionItem(skill) for skill in skills]
        return [CompletionItem(incomplete, type="dir")]


SKILL = _Skill(path_type=Path)
SKILL_OR_URL = _Skill(path_type=str)  # A path would lose one of the slashes of https://.
