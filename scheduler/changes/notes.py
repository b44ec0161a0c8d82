"""What a user is shown of a run beside its data: its nulls and withheld records, its key, and what is ignored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from ...runtime.identity import identifiers
from .diff import flattened
from .keys import title_of
from .pairs import Noise

MOST_NOTED = 100  # nulls of a run, and withheld records


@dataclass(frozen=True, slots=True)
class Null:
    """A null value. `record` is its record's label, and `words` are what the page has in its place."""

    record: str
    field: str
    words: str | None

    @classmethod
    def of(cls, null: Mapping[str, Any]) -> Self:
        return cls(_label(null["record"]), null["field"], null["words"])


@dataclass(frozen=True, slots=True)
class Withheld:
    """A withheld record. `record` is its label, if it has a certain one, and `shows` its text."""

    record: str
    field: str | None
    why: str
    shows: str

    @classmethod
    def of(cls, withheld: Mapping[str, Any], label: str = "") -> Self:
        return cls(label or _label(withheld["record"]), withheld["field"], withheld["why"], withheld["shows"])


@dataclass(frozen=True, slots=True)
class Notes:
    """The notes on one run. The counts are of all nulls and withheld records, of which the lists have the first.

    `ignored` has the noise that was met so far, by field. In the fields of `random_parts`, any random part of a link
    counts as a token. `is_feed` says that the run read RSS, Atom or JSON Feed.
    """

    key: Sequence[str] = ()
    ignored: Mapping[str, Noise] = field(default_factory=dict[str, Noise])
    random_parts: Sequence[str] = ()
    nulls: Sequence[Null] = ()
    null_count: int = 0
    withheld: Sequence[Withheld] = ()
    withheld_count: int = 0
    is_feed: bool = False
    dates_from_ages: Sequence[str] = ()

    @classmethod
    def of(cls, stored: Mapping[str, Any] | None) -> Self:
        if not stored:
            return cls()
        fields: dict[str, Any] = dict(stored)
        fields["nulls"] = [Null(**null) for null in stored["nulls"]]
        fields["withheld"] = [Withheld(**record) for record in stored["withheld"]]
        return cls(**fields)

    @property
    def ignored_by_form(self) -> dict[str, Noise]:
        """The noise that stays noise, whatever later runs show."""
        return {name: kind for name, kind in self.ignored.items() if name not in self.random_parts}


def _label(record: Any) -> str:
    flat = {name: value for name, value in flattened(record).items() if value is not None}
    kinds = identifiers([flat])
    return title_of(flat) or (str(flat[min(kinds, key=kinds.__getitem__)]) if kinds else "")
