"""Running jobs in worker processes, so that no workflow can harm the daemon or another monitor."""

from .isolated import NoAnswer, call_in, spawn_isolated
from .job import Job, Result, Workers, digest_of, size_of
from .pool import DRAIN_SECONDS, WORKERS, Pool
from .replay import replay
from .shared_limits import BROKER, share_host_limits
from .system import ADVICE, can_run_workers, check_system, die_first

__all__ = [
    "ADVICE",
    "BROKER",
    "DRAIN_SECONDS",
    "WORKERS",
    "Job",
    "NoAnswer",
    "Pool",
    "Result",
    "Workers",
    "call_in",
    "can_run_workers",
    "check_system",
    "die_first",
    "digest_of",
    "replay",
    "share_host_limits",
    "size_of",
    "spawn_isolated",
]  # fmt: skip
