"""What worker processes need of the system: process groups, alarms and inherited sockets."""

import os
from contextlib import suppress
from pathlib import Path

from ...runtime import Missing

ADVICE = "On Windows, run it under WSL or in a container."


def can_run_workers() -> bool:
    return hasattr(os, "killpg")


def die_first() -> None:
    """Ask Linux to kill this process or its children, and not the daemon, when memory runs out."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def check_system(what: str) -> None:
    if not can_run_workers():
        raise Missing(f"{what} needs Linux or macOS. {ADVICE}")
