"""A draft's thread, which fetches and compiles: one job at a time, and each can be stopped."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread

from ...runtime.fetch.interruption import Interrupted, unless


@dataclass(slots=True, eq=False)
class Job:
    """`work` is given its job, so that it can see whether its result is still wanted. It raises nothing."""

    doing: str
    work: "Callable[[Job], None]"
    is_stopped: bool = False


class Worker:
    """Runs the latest job. One that is stopped ends at its next wait or checkpoint."""

    def __init__(self) -> None:
        self.job: Job | None = None
        self._waiting = SimpleQueue[Job | None]()
        Thread(target=self._serve, name="wellworn-draft", daemon=True).start()

    def start(self, job: Job) -> None:
        self.stop()
        self.job = job
        self._waiting.put(job)

    def stop(self) -> None:
        if self.job:
            self.job.is_stopped, self.job = True, None

    def close(self) -> None:
        self.stop()
        self._waiting.put(None)

    def _serve(self) -> None:
        for job in iter(self._waiting.get, None):
            with suppress(Interrupted):
                unless(lambda job=job: job.is_stopped, lambda job=job: job.work(job))
