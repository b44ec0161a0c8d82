"""A monitor's past runs: reading, comparing, plotting, exporting and pruning them."""

from .export import exported
from .feed import atom, open_feed, revoke_feed
from .retention import prune_history
from .runs import Diff, NoSuchRun, Run, all_runs, data_of, diff, runs
from .series import Series, series

__all__ = [
    "Diff",
    "NoSuchRun",
    "Run",
    "Series",
    "all_runs",
    "atom",
    "data_of",
    "diff",
    "exported",
    "open_feed",
    "prune_history",
    "revoke_feed",
    "runs",
    "series",
]  # fmt: skip
