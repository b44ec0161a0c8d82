"""Healing a stale skill, by hand or for a monitor, and undoing that."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import (
        addresses,
        advice,
        answers,
        approvals,
        budget,
        details,
        diffs,
        errors,
        heal,
        heal_records,
        monitored,
        odd_records,
        pointing,
        proposals,
        result,
        versions,
    )

__all__ = [
    "addresses", "advice", "answers", "approvals", "budget", "details", "diffs", "errors", "heal", "heal_records",
    "monitored", "odd_records", "pointing", "proposals", "result", "versions",
]  # fmt: skip
