"""Monitors: their settings and schedules, making and changing them, and their status."""

from typing import TYPE_CHECKING

from .editing import NO_FAILURES, NameTaken, Watching, follow_move, pause, remove, resume, run_soon, watch
from .fields import Fields
from .overview import (
    Health,
    Order,
    Status,
    StatusFields,
    Totals,
    count,
    settings_of,
    skills_in_trouble,
    status,
    statuses,
    totals,
    watched_skills,
)
from .schedule import Cron, Interval
from .settings import TIMEOUT, Monitor
from .skills import Sources, came_from_agent, folder_for, read_source, unzipped, zipped

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import pages, yaml_file

__all__ = [
    "NO_FAILURES",
    "TIMEOUT",
    "Cron",
    "Fields",
    "Health",
    "Interval",
    "Monitor",
    "NameTaken",
    "Order",
    "Sources",
    "Status",
    "StatusFields",
    "Totals",
    "Watching",
    "came_from_agent",
    "count",
    "folder_for",
    "follow_move",
    "pages",
    "pause",
    "read_source",
    "remove",
    "resume",
    "run_soon",
    "settings_of",
    "skills_in_trouble",
    "status",
    "statuses",
    "totals",
    "unzipped",
    "watch",
    "watched_skills",
    "yaml_file",
    "zipped",
]  # fmt: skip
