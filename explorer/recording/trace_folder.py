"""Where full traces are kept."""

import tempfile
import time
from datetime import date
from pathlib import Path

from ...compiler import Task, Trace
from ...runtime.files import home, writing_in_home


def new_trace(task: Task) -> Trace:
    """An empty trace, made today unless its task goes on from an earlier day's pages."""
    task = task.model_copy(update={"today": task.today or str(date.today())})
    with writing_in_home(traces := home("traces")):
        return Trace(task, Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=traces)))
