"""Why a heal, or one of its steps, gave up."""

from collections.abc import Sequence

from ...runtime import Usage


class NoRepair(Exception):
    """A step found no repair. The message says why, as a clause with no full stop.

    `fields` are those that it could not find, and `gone` those of which the page has no trace.
    """

    def __init__(self, message: str, fields: Sequence[str] = (), gone: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.fields, self.gone = list(fields), list(gone)


class NoProposal(Usage):
    """No repair awaits approval, or the one that did has lapsed."""
