"""Keeps skills running: monitors, their history and alerts, and healing.

Each name is imported on first use, so that `status` loads no compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .changes import Change
    from .daemon import Daemon, add_run, run_now, send_alerts
    from .healing.approvals import Heal, approve, heals, reject, roll_back, rollback, script_of
    from .healing.diffs import script_diff
    from .healing.errors import NoProposal
    from .healing.heal import heal
    from .healing.monitored import heal_now
    from .healing.result import Healing
    from .healing.versions import Version, versions
    from .history import (
        Diff,
        NoSuchRun,
        Run,
        Series,
        all_runs,
        data_of,
        diff,
        exported,
        open_feed,
        revoke_feed,
        runs,
        series,
    )
    from .monitors import (
        Monitor,
        Status,
        Totals,
        Watching,
        count,
        pause,
        remove,
        resume,
        run_soon,
        settings_of,
        status,
        statuses,
        totals,
        watch,
        watched_skills,
    )
    from .monitors.pages import watch_page
    from .monitors.yaml_file import watch_file
    from .store import NoSuchMonitor, Store, StoreError, is_daemon_running

_MODULES = {
    "changes": "Change",
    "daemon": "Daemon add_run run_now send_alerts",
    "healing.approvals": "Heal approve heals reject roll_back rollback script_of",
    "healing.diffs": "script_diff",
    "healing.errors": "NoProposal",
    "healing.heal": "heal",
    "healing.result": "Healing",
    "healing.monitored": "heal_now",
    "healing.versions": "Version versions",
    "history": "Diff NoSuchRun Run Series all_runs data_of diff exported open_feed revoke_feed runs series",
    "monitors": "Monitor Status Totals Watching count pause remove resume run_soon settings_of status statuses "
    "totals watch watched_skills",
    "monitors.pages": "watch_page",
    "monitors.yaml_file": "watch_file",
    "store": "NoSuchMonitor Store StoreError is_daemon_running",
}

__all__ = [
    "Change", "Daemon", "Diff", "Heal", "Healing", "Monitor", "NoProposal", "NoSuchMonitor", "NoSuchRun",
    "Run", "Series", "Status", "Store", "StoreError", "Totals", "Version", "Watching", "add_run", "all_runs",
    "approve", "count", "data_of", "diff", "exported", "heal", "heal_now", "heals", "is_daemon_running",
    "open_feed", "pause", "reject", "remove", "resume", "revoke_feed",
    "roll_back", "rollback", "run_now", "run_soon", "runs",
    "script_diff", "script_of", "send_alerts", "series", "settings_of", "status", "statuses", "totals",
    "versions", "watch", "watch_file", "watch_page", "watched_skills",
]  # fmt: skip


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
