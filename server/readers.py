"""What the routes read of a monitor's data. For a long list these run in another process, so they need no FastAPI."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..runtime.runner.output import Format, formatted
from ..scheduler import Change, Monitor, Run, Store, all_runs, data_of, diff, exported
from ..scheduler.changes import Noise
from ..scheduler.history import RecordEvent, record_history
from ..scheduler.monitors import Preview, preview


@dataclass(frozen=True, slots=True)
class Changes:
    """`old` is None when `new` is the first run with data. `total` counts the changes on every page.

    `key` is what records were matched by, and `ignored` has the noise between the two runs, by field.
    """

    old: Run | None
    new: Run
    total: int
    changes: list[Change]
    key: list[str]
    ignored: dict[str, Noise]


@dataclass(frozen=True, slots=True)
class RecordEvents:
    """`total` counts the events on every page. If there are older ones still, ask with `earlier` as `until`.

    `label` is what the record was last called.
    """

    label: str
    total: int
    events: list[RecordEvent]
    earlier: int | None


def masked_run(masked: Callable[[str], str], run: Run) -> Run:
    if not (run.problems or run.drift):
        return run
    return replace(run, problems=list(map(masked, run.problems)), drift=list(map(masked, run.drift)))


def page_of_changes(store: Store, name: str, new: int | None, old: int | None, page: slice) -> Changes:
    found = diff(store, name, new, old)
    return Changes(found.old, found.new, len(found.changes), found.changes[page], found.key, found.ignored)


def page_of_events(store: Store, name: str, label: str, until: int | None, page: slice) -> RecordEvents:
    found = record_history(store, name, label, until=until)
    return RecordEvents(found.label, len(found.events), found.events[page], found.earlier)


def formatted_data(store: Store, name: str, run: int | None, form: Format) -> bytes:
    data = data_of(store, name, run)
    return b"" if data is None else formatted(data, form, {})


def previewed_conditions(store: Store, name: str, monitor: Monitor, conditions: Sequence[str]) -> Preview:
    return preview(monitor, conditions, data_of(store, name))


def write_history(
    store: Store, name: str, path: Path, *, form: Format, since: float, changes_only: bool, with_data: bool,
    masked: Callable[[str], str],
) -> None:  # fmt: skip
    runs = all_runs(store, name, since=since, changes_only=changes_only, with_data=with_data)
    told = ((masked_run(masked, run), records) for run, records in runs)
    with path.open("wb") as file:
        file.writelines(exported(told, form, with_data=with_data))
