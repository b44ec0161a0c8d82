"""A process that compares and stores one run. It reads the job and result from the daemon, and answers, in pickles."""

import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import replace

from ..store import Store, StoreError
from ..workers import Job, Result, die_first
from .recording import Recorded, record_alone


def _answer(job: Job, result: Result) -> Recorded | StoreError | None:
    try:
        with Store() as store:
            entry = record_alone(store, job, result)
    except StoreError as error:
        return error
    if entry:
        entry.result = replace(entry.result, data=None, nulls=[], withheld=[])
        entry.state.pop("marks", None)
    return entry


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda _number, _frame: None)  # The daemon decides how long it may go on.
    die_first()
    # Without all of its input, or anyone to answer, it has lost its daemon.
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), open(1, "wb") as out:
        pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), out)
