"""What is asked of a heal, and what comes of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ...explorer.recording import Tell
from ...runtime import Outcome, Row

Params = Mapping[str, object]
Healer = Literal["relearning", "the agent"]


@dataclass(frozen=True, slots=True)
class ForRun:
    """The run that a person wants mended: a `monitor`'s, or their own. Its `params` never become the defaults."""

    params: Params
    monitor: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Ask:
    """The arguments of `heal` that the search for a repair goes by. `kept` names the `params` of a `ForRun`."""

    params: Params
    kept: Collection[str]
    values: Sequence[Row]
    last_good: Any
    asked: bool
    model: str | None
    allowed: Sequence[str] | None
    public: Sequence[str]
    tell: Tell


@dataclass(slots=True)
class Healing:
    """The result of a heal. `outcome` is the run that decided it, and `reasons` say why it is not "healed".

    `found` is the run of the skill as it was. `unsettled` are the fields whose values a person could give, and
    `gone` those that seem to have left the site, both for these `params`. `guesses` has values that may be theirs.
    `files` are a repair's. `is_general` says that the skill is stale whatever its parameters, and `is_held_back`
    that a heal which a person asks for would do more.
    """

    status: Literal["healed", "proposed", "declined", "not-stale"]
    outcome: Outcome
    reasons: list[str] = field(default_factory=list[str])
    by: Healer | None = None
    old_script: str = ""
    new_script: str = ""
    old_data: Any = None
    files: dict[str, bytes] = field(default_factory=dict[str, bytes], repr=False)
    is_general: bool = False
    is_held_back: bool = False
    found: Outcome | None = None
    unsettled: list[str] = field(default_factory=list[str])
    gone: list[str] = field(default_factory=list[str])
    params: Params = field(default_factory=dict[str, object])
    guesses: dict[str, list[Any]] = field(default_factory=dict[str, list[Any]])

    @property
    def exit_code(self) -> int:
        """That of the skill as it is now. A skill that runs and still lacks its repair is partial."""
        if self.status in ("healed", "not-stale"):
            return self.outcome.exit_code
        return 1 if self.found and self.found.data is not None else 2
