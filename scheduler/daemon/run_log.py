"""The daemon's log line for each run that it stores."""

import logging

from ..alerts import tally
from ..logs import log
from .recording import Recorded


def log_run(entry: Recorded) -> None:
    """A run that finds nothing new, or fails as the last ones did, is not worth a line for a year."""
    state, result = entry.state, entry.result
    is_news = entry.tally or (not result.reached_all and state["failures"] <= 3)
    what = f"{result.status}, {entry.tally or tally([])}" if result.reached_all else state["problem"]
    if result.reached_all and entry.withheld:
        what += f", {entry.withheld:,} withheld"
    log.log(logging.INFO if is_news else logging.DEBUG, "%s: %s", state["name"], what)
    for alert in entry.alerts:
        log.info("alert: %s", alert.title)
