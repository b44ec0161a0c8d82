"""Host limits that hold across processes: lock files on one machine, Redis in a cluster."""

import os
from contextlib import suppress

from ...runtime import Usage
from ...runtime.fetch import HostQueue

BROKER = "WELLWORN_BROKER"


def share_host_limits() -> None:
    """From now on, this process counts its requests together with the other workers'."""
    if url := os.environ.get(BROKER):
        from .redis_slots import RedisSlots

        HostQueue.shared = RedisSlots(url)
    else:
        from ...runtime.fetch.file_slots import FileSlots

        with suppress(Usage):  # With no home to write in, each process keeps only its own limits.
            HostQueue.shared = FileSlots()
