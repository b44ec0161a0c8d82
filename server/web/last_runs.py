"""What the runs that callers ask for have shown of a skill with its default parameters, kept in $WELLWORN_HOME.

Monitors have their history. This is for a skill that has none. It holds for one version of the skill.
"""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...runtime import Outcome, Usage
from ...runtime.files import home, replacing
from ...scheduler.monitors import read_source
from ...scheduler.skill_locks import key_of

_GOOD, _STALE = "good", "stale"


@dataclass(frozen=True, slots=True)
class Staleness:
    """The runs have been stale `since` this time, and the last had this `problem`."""

    since: float
    problem: str
    reason: str | None


def note_run(skill: Path, outcome: Outcome, began: float | None = None) -> None:
    with suppress(Usage, OSError):  # The run's result does not depend on it.
        if outcome.status == "stale":
            since = earlier.since if (earlier := staleness(skill)) else began or time.time()
            _write(skill, _STALE, asdict(Staleness(since, " ".join(outcome.problems[:1]), outcome.reason)))
        elif outcome.data is not None:
            _file(skill, _STALE).unlink(missing_ok=True)
        if outcome.status == "ok":
            _write(skill, _GOOD, outcome.data)


def staleness(skill: Path) -> Staleness | None:
    return Staleness(**noted) if (noted := _read(skill, _STALE)) else None


def last_good_data(skill: Path) -> Any:
    return _read(skill, _GOOD)


def forget_runs(skill: Path) -> None:
    for kind in (_GOOD, _STALE):
        _file(skill, kind).unlink(missing_ok=True)


def _file(skill: Path, kind: str) -> Path:
    return home("last-runs") / f"{key_of(skill)}.{kind}.json"


def _write(skill: Path, kind: str, content: Any) -> None:
    with replacing(_file(skill, kind)) as file:
        file.write(json.dumps([read_source(skill).version, content]).encode())


def _read(skill: Path, kind: str) -> Any:
    with suppress(Usage, OSError, ValueError):
        version, content = json.loads(_file(skill, kind).read_bytes())
        return content if version == read_source(skill).version else None
    return None
