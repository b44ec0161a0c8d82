"""What a person can do about a heal that did not mend the skill."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from .result import Healing


def advice(healing: Healing, skill: Path) -> Iterator[str]:
    """Sentences, with the commands that settle the fields which the heal could not."""
    if not healing.unsettled:
        return
    options = [word for name, value in healing.params.items() for word in ("--param", f"{name}={value}")]
    command = ["wellworn", "heal", str(skill), *options]
    for name in healing.gone:
        yield f"{name} seems to have left the site. To go on without it: {shlex.join([*command, f'{name}=null'])}"
    given = [f"{name}=VALUE" for name in healing.unsettled]
    yield f"To settle it, give what the page shows now for one record: {shlex.join([*command, *given])}"
