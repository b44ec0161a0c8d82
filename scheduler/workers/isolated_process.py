"""A process that makes one call with the store. It reads the function and its arguments, and answers, in pickles."""

import os
import pickle
import sys
from contextlib import suppress

from ...runtime import Usage
from ..logs import log_to_stderr
from ..store import Store
from .system import die_first


def _answer() -> object:
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        with Store() as store:
            return function(store, *arguments)
    except Usage as error:
        return error


if __name__ == "__main__":
    die_first()
    log_to_stderr(verbose=False)
    # Without all of its input, or anyone to answer, it has lost its parent.
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as out:
        os.dup2(2, 1)  # What a script prints is no part of the answer.
        pickle.dump(_answer(), out)
