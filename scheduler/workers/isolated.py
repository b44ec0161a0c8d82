"""One call in a process of its own, which is the first to be killed when memory runs out."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from ..store import Store

T = TypeVar("T")


class NoAnswer(Exception):
    """The process died, or took too long."""


def spawn_isolated(store: Store) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.isolated_process"], stdin=subprocess.PIPE,
        stdout=subprocess.PIPE, env={**os.environ, "WELLWORN_DATABASE": store.address}, start_new_session=True,
    )  # fmt: skip


def call_in(
    child: subprocess.Popen[bytes], function: Callable[..., T], *arguments: Any, seconds: float | None
) -> T:
    """The result of `function(store, *arguments)` in that process, which then ends. A `Usage` there is raised here."""
    with child:
        try:
            answer, _ = child.communicate(pickle.dumps((function, arguments)), seconds)
        except subprocess.TimeoutExpired:
            child.kill()
            raise NoAnswer from None
    if child.returncode:
        raise NoAnswer
    if isinstance(result := pickle.loads(answer), Exception):
        raise result
    return result
