"""Monitors: their settings and schedules, making and changing them, and their status."""

from typing import TYPE_CHECKING

from .condition_preview import Preview, preview
from .editing import NO_FAILURES, NameTaken, Watching, follow_move, pause, remove, resume, run_soon, watch
from .fields import Fields
from .overview import (
    Health,
    Order,
    Shown,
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
from .receivers import (
    MOST_RECEIVERS,
    NoSuchReceiver,
    ReceiverStatus,
    add_receiver,
    receivers,
    remove_receiver,
    replace_receiver,
    try_receiver,
)
from .schedule import Cron, Interval
from .settings import TIMEOUT, Monitor
from .skills import Sources, came_from_agent, folder_for, read_source, unzipped, zipped
from .tags import tag_monitors, tag_skills, tags_by_skill, tags_of_monitors

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import pages, yaml_file

__all__ = [
    "MOST_RECEIVERS",
    "NO_FAILURES",
    "TIMEOUT",
    "Cron",
    "Fields",
    "Health",
    "Interval",
    "Monitor",
    "NameTaken",
    "NoSuchReceiver",
    "Order",
    "Preview",
    "ReceiverStatus",
    "Shown",
    "Sources",
    "Status",
    "StatusFields",
    "Totals",
    "Watching",
    "add_receiver",
    "came_from_agent",
    "count",
    "folder_for",
    "follow_move",
    "pages",
    "pause",
    "preview",
    "read_source",
    "receivers",
    "remove",
    "remove_receiver",
    "replace_receiver",
    "resume",
    "run_soon",
    "settings_of",
    "skills_in_trouble",
    "status",
    "statuses",
    "tag_monitors",
    "tag_skills",
    "tags_by_skill",
    "tags_of_monitors",
    "totals",
    "try_receiver",
    "unzipped",
    "watch",
    "watched_skills",
    "yaml_file",
    "zipped",
]  # fmt: skip
