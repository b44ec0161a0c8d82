"""A review: plain data, which the terminal, the agent and MCP all show."""

from dataclasses import dataclass
from typing import Any

from ...runtime.outcome import Usage
from ..ground import Address
from ..needs import Doubt


@dataclass(frozen=True, slots=True)
class Place:
    """A place on page number `fetch` of the trace, which a reviewer names by its `number`.

    `label` is what the page calls it, `around` the words beside it, and `where` its region, attribute or key.
    """

    number: int
    fetch: int
    url: str
    address: Address
    text: str
    label: str = ""
    around: str = ""
    where: str = ""


@dataclass(frozen=True, slots=True)
class FieldReview:
    """A field's first `value`, read at `place` by `locator`. `rivals` are the other places that have that value."""

    name: str
    value: Any
    locator: str
    place: Place | None
    rivals: list[Place]


@dataclass(frozen=True, slots=True)
class Choice:
    """Two readings of a field give different values in one record. Each option has its place, if it was found."""

    field: str
    record: dict[str, Any]
    fetch: int
    url: str
    options: list[tuple[Any, Place | None]]


@dataclass(frozen=True, slots=True)
class PageCount:
    url: str
    records: int


@dataclass(frozen=True, slots=True)
class Sample:
    """What is read in one record of a list, or on a page of its own. `unclear` says why fields have no one value."""

    url: str
    values: dict[str, Any]
    unclear: dict[str, str]
    place: Place | None = None  # of a list's record


@dataclass(frozen=True, slots=True)
class Review:
    """`rows` are the first few of the `count` that the script gives, and the last. `pages` are those of its lists.

    `odd` has the records that are least like the others, and `siblings` other pages that were read as one record.
    """

    procedure: list[str]
    rows: list[Any]
    count: int
    pages: list[PageCount]
    fields: list[FieldReview]
    odd: list[Sample]
    siblings: list[Sample]
    choices: list[Choice]
    doubts: list[Doubt]
    notes: list[str]
    places: list[Place]

    def place(self, number: int) -> Place:
        """Raises `Usage`."""
        if not 0 < number <= len(self.places):
            raise Usage(f"There is no place {number}. The review has 1 to {len(self.places)}.")
        return self.places[number - 1]
