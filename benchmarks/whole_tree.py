"""Runs a command and waits for every process under it, so that their CPU time counts as this one's. Linux only."""

import ctypes
import os
import subprocess
import sys
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36

ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
status = subprocess.call(sys.argv[1:])
with suppress(ChildProcessError):
    while True:
        os.wait()
sys.exit(status)
