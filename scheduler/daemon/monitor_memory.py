"""What a monitor remembers from one comparison to the next, beside the data itself."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from ...runtime.lexicon.time_units import DAY

# So many runs in a row must renew the random part of links that once stayed the same, to make it a token.
_RENEWALS = 3
_FORGOTTEN_AFTER = DAY  # A record that is withheld again sooner is not told again.


@dataclass(slots=True)
class Memory:
    """A monitor's memory, as it is stored."""

    seen: str | None = None  # the fingerprint of the last run that was compared
    # How many runs in a row have renewed each field's links. None until there have been two runs.
    renewals: dict[str, int] | None = None
    unreached: list[str] | None = None  # the last run's problems, as long as no run has reached every record
    held: list[str] = field(default_factory=list[str])  # the keys of the known records that are withheld
    nameless: int = 0  # how many withheld records could be any record
    # The withheld records that the user was told of, each with the time since when it is no longer withheld.
    told: dict[str, float | None] = field(default_factory=dict[str, float | None])
    skipped: list[str] = field(default_factory=list[str])  # the nulls that a sum or a rank leaves out

    @classmethod
    def of(cls, stored: Mapping[str, Any] | None) -> Self:
        return cls(**stored or {})

    def note_renewals(self, fields: Collection[str]) -> list[str]:
        """Count these fields' links as renewed, and give the fields where that is a token and no content hash.

        It is a token if it has never stayed the same, or has been new for several runs in a row.
        """
        before = dict.fromkeys(fields, _RENEWALS) if self.renewals is None else self.renewals
        self.renewals = {name: min(before.get(name, 0) + 1, _RENEWALS) for name in fields}
        return sorted(name for name, count in self.renewals.items() if count == _RENEWALS)

    def note_withheld(self, names: Iterable[str], now: float, *, are_all: bool) -> set[str]:
        """Remember these withheld records, and give those that the user has yet to be told of."""
        recent = {name: at for name, at in self.told.items() if at is None or now - at < _FORGOTTEN_AFTER}
        present: dict[str, float | None] = dict.fromkeys(names)
        gone = {name: at or now for name, at in recent.items()} if are_all else recent
        self.told = gone | present
        return present.keys() - recent.keys()
