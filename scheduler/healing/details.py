"""What is stored with a heal so that a person can take it further later, on any machine."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Details:
    """`params` are those of the run that it was for, which had this `problem` and `reason`.

    `why` is why there is no repair, without advice. `unsettled` are the fields that were not found, `gone` those of
    them that seem to have left the site, and `guesses` has values that may be theirs.
    """

    params: dict[str, str] = field(default_factory=dict[str, str])
    problem: str | None = None
    reason: str | None = None
    why: list[str] = field(default_factory=list[str])
    unsettled: list[str] = field(default_factory=list[str])
    gone: list[str] = field(default_factory=list[str])
    guesses: dict[str, list[Any]] = field(default_factory=dict[str, list[Any]])
