"""A monitor's past runs: reading, comparing, plotting, exporting and pruning them."""

from .alerts import Delivery, deliveries
from .export import exported
from .feed import atom, open_feed, revoke_feed
from .long_lists import TooLong, read_safely, run_safely
from .record_history import RecordEvent, record_history
from .retention import prune_history
from .runs import Diff, NoSuchRun, Run, all_runs, data_of, diff, json_of, runs
from .series import Plot, Series, plot, series

__all__ = [
    "Delivery",
    "Diff",
    "NoSuchRun",
    "Plot",
    "RecordEvent",
    "Run",
    "Series",
    "TooLong",
    "all_runs",
    "atom",
    "data_of",
    "deliveries",
    "diff",
    "exported",
    "json_of",
    "open_feed",
    "plot",
    "prune_history",
    "read_safely",
    "record_history",
    "revoke_feed",
    "run_safely",
    "runs",
    "series",
]  # fmt: skip
