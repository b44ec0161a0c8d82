"""Alerts: their conditions, their words, and delivering them."""

from typing import TYPE_CHECKING

from .conditions import hints_of, parse
from .delivery import AlertSender
from .evaluation import Marks, evaluate_conditions, holding
from .failures import failure_alert, noted_alert, recovery_alert, stale_alert
from .messages import (
    Alert,
    News,
    change_alert,
    ignored_line,
    lines,
    null_line,
    one_line,
    tally,
    unclear_alert,
    withheld_line,
)
from .receivers import check_receiver, free_name, masked, receiver_names, send_test, unset_variables

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import outbox

__all__ = [
    "Alert",
    "AlertSender",
    "Marks",
    "News",
    "change_alert",
    "check_receiver",
    "evaluate_conditions",
    "failure_alert",
    "free_name",
    "hints_of",
    "holding",
    "ignored_line",
    "lines",
    "masked",
    "noted_alert",
    "null_line",
    "one_line",
    "outbox",
    "parse",
    "receiver_names",
    "recovery_alert",
    "send_test",
    "stale_alert",
    "tally",
    "unclear_alert",
    "unset_variables",
    "withheld_line",
]  # fmt: skip
