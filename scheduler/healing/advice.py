"""What a person can do about a heal that did not mend the skill."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from .result import Healing


def heal_command(healing: Healing, skill: Path, *words: str) -> str:
    """The `wellworn heal` line with this heal's parameters, and these words."""
    options = [word for name, value in healing.params.items() for word in ("--param", f"{name}={value}")]
    return shlex.join(["wellworn", "heal", str(skill), *options, *words])


def advice(healing: Healing, skill: Path) -> Iterator[str]:
    """Sentences, with the commands that settle the fields which the heal could not."""
    if not healing.unsettled:
        return
    for name in healing.gone:
        yield f"{name} seems to have left the site. To go on without it: {heal_command(healing, skill, f'{name}=null')}"
    given = [f"{name}=VALUE" for name in healing.unsettled]
    yield f"To settle it, give what the page shows now for one record: {heal_command(healing, skill, *given)}"
