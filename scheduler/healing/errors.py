"""Why a heal, or one of its steps, gave up."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...runtime import Usage


class NoRepair(Exception):
    """A step found no repair. The message says why, as a clause with no full stop.

    `fields` are those that it could not find, and `gone` those of which the page has no trace. `guesses` has values
    that may be theirs.
    """

    def __init__(
        self, message: str, fields: Sequence[str] = (), gone: Sequence[str] = (),
        guesses: Mapping[str, list[Any]] | None = None,
    ) -> None:  # fmt: skip
        super().__init__(message)
        self.fields, self.gone, self.guesses = list(fields), list(gone), dict(guesses or {})


class NoProposal(Usage):
    """No repair awaits approval, or the one that did has lapsed."""
