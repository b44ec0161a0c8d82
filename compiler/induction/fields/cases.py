"""What a field is learned from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from ....runtime.document import Document, Node, items_of
from ....runtime.locators import Locator
from ...ground import Area, Kind, Target, area_of

UNKNOWN: Any = object()


@dataclass(frozen=True, slots=True)
class Case:
    """A scope and the field's value in it: None if it has none, UNKNOWN if nobody has said."""

    page: Document
    scope: Any
    value: Any = UNKNOWN
    # A page that only may be of the same kind: what it lacks does not make a field optional.
    stranger: bool = False
    # The example's other fields.
    others: Mapping[str, Any] = field(default_factory=dict[str, Any])

    @property
    def beside(self) -> list[str]:
        """The example's other texts, which are data and so cannot mark where this one begins or ends."""
        return [value for value in self.others.values() if isinstance(value, str)]

    @property
    def twins(self) -> frozenset[str]:
        """The example's other fields that have this very value."""
        return frozenset(name for name, value in self.others.items() if value == self.value)

    @property
    def key(self) -> object:
        """Equal for cases that say the same of one scope."""
        scope = self.scope if isinstance(self.scope, Node) else id(self.scope)
        return self.page, scope, repr(self.value), self.stranger, repr(self.others)

    @property
    def area(self) -> Area:
        return area_of(self.page, self.scope)

    @property
    def is_record(self) -> bool:
        return self.scope is not self.page.root

    @property
    def fields(self) -> dict[str, Any]:
        value: object = self.value
        return cast("dict[str, Any]", value) if isinstance(value, dict) else {}

    @property
    def items(self) -> list[Any]:
        return (
            [] if self.value is UNKNOWN else [item for item in items_of(self.value) if item not in ("", None)]
        )

    def with_value(self, value: Any) -> "Case":
        return Case(self.page, self.scope, value, self.stranger, self.others)

    def targets(self, kind: Kind) -> list[Target]:
        return [Target(item, kind) for item in self.items]


@dataclass(frozen=True, slots=True)
class FieldSpec:
    """What is known of a field without an example. The value of one that is `many` is a list."""

    name: str
    kind: Kind
    many: bool = False
    taken: tuple[Locator, ...] = ()  # what the record's earlier fields are read by
