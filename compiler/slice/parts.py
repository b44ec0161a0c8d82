"""The share of the data that one reading is learned from."""

from dataclasses import dataclass, field
from typing import Any

from ...runtime.runner import Row
from ..values import rows_of

VALUE = "value"  # the field that holds an answer which is no record


@dataclass(slots=True)
class Part:
    """Examples for one reading, each with its page's number. The route is that of the first."""

    examples: list[tuple[int, Any]]
    key: str | None = None
    # For a list whose rows the agent read from pages of their own: each row's page.
    details: list[int] = field(default_factory=list[int])
    # The data is one record of the list: the first that is left after the steps.
    single: bool = False
    # For a list that only leads to other pages: the parts that are read there.
    inner: list["Part"] = field(default_factory=list["Part"])

    @property
    def first(self) -> int:
        return self.examples[0][0]

    @property
    def pages(self) -> list[int]:
        return [*(number for number, _ in self.examples), *self.details]

    @property
    def is_list(self) -> bool:
        return any(isinstance(expected, list) for _, expected in self.examples)

    @property
    def rows(self) -> list[Row]:
        return [row for _, expected in self.examples for row in rows_of(expected)]
