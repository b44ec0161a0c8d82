"""A monitor's settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from ..store.tables import Row
from ..times import seconds_in
from .schedule import Cron, Interval

TIMEOUT = "10m"


@dataclass(frozen=True, slots=True)
class Monitor:
    """A skill to run on a schedule. The fields are the options of `wellworn watch`. Give `every` or `cron`.

    `allowed` is for a monitor that someone else asked for, as through the API. Then only these origins may be
    private, for its pages and its receivers, and its notify URLs cannot name variables or files. `notify_names` has
    what the web app calls each of those URLs.
    """

    skill: Path
    name: str = ""
    every: str | None = None
    cron: str | None = None
    timezone: str | None = None
    params: Mapping[str, str] = field(default_factory=dict[str, str])
    notify: Sequence[str] = field(default=(), repr=False)
    when: Sequence[str] = ()
    key: Sequence[str] = ()
    ignore: Sequence[str] = ()
    keep: str | None = None
    timeout: str = TIMEOUT
    heal: bool = True
    agent: bool = True
    model: str | None = None
    approve: bool = False
    allowed: Sequence[str] | None = None
    public: Sequence[str] = ()
    proxy: str | None = None
    notify_names: Mapping[str, str] = field(default_factory=dict[str, str], repr=False)

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(Path(row["skill"]), row["name"], **row["settings"])

    def stored(self) -> dict[str, Any]:
        """The settings that are not defaults, as JSON would give them back."""
        usual = Monitor(self.skill, self.name)
        pairs = ((each.name, _plain(getattr(self, each.name))) for each in fields(self))
        return {name: value for name, value in pairs if value != _plain(getattr(usual, name))}

    def schedule(self, anchor: float) -> Interval | Cron:
        if self.cron is not None:
            return Cron(self.cron, self.timezone or "UTC")
        return Interval(seconds_in(self.every or "", "every"), anchor)

    @property
    def times(self) -> str:
        return f"every {self.every}" if self.cron is None else f"at {self.cron} ({self.timezone})"


def _plain(value: Any) -> Any:
    return [*value] if type(value) is tuple else value  # pyright: ignore[reportUnknownVariableType]
