"""What learning a record or a list gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from ....runtime.document import Document
from ....runtime.runner import Record, Records
from ..features import NONE, Features
from ..fields import Case

T = TypeVar("T", Record, Records)


@dataclass(frozen=True, slots=True)
class Unread:
    """A field that has no locator. `value` is an example that is not on `page`, or None if all are there."""

    name: str
    page: Document
    value: Any
    cases: Sequence[Case] = field(default=(), compare=False)  # what it was to be learned from


@dataclass(frozen=True, slots=True)
class Ambiguity:
    """Readings that agree on the examples, and differ in this scope. The first option is the chosen one."""

    name: str
    page: Document
    scope: Any
    options: tuple[Any, ...]


@dataclass(slots=True)
class Learned(Generic[T]):
    """An extractor, with the mean features of its fields, and what could not be settled."""

    extractor: T
    features: Features = NONE
    unread: list[Unread] = field(default_factory=list[Unread])
    ambiguities: list[Ambiguity] = field(default_factory=list[Ambiguity])
    # Whether a field is one of several that look alike, picked by its position.
    picks_one: bool = False
    # For a field that is read by a label: another one, which the examples fit as well.
    other_labels: dict[str, str] = field(default_factory=dict[str, str])
