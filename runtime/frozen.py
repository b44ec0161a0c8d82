"""Dataclasses that are values, and quick to define. Every replay defines some sixty as it starts."""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """As `@dataclass(frozen=True)`, but it is the type checker that refuses an assignment.

    That compiles six methods for each class, which took a fifth of a replay's start. This compiles `__init__` alone.
    """
    own = fields(cast("Any", dataclass(cls, eq=False, repr=False)))
    compared = attrgetter("__class__", *(each.name for each in own if each.compare))
    hashed = attrgetter("__class__", *(each.name for each in own if each.compare and each.hash is not False))

    def equals(self: T, other: object) -> bool:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    def hash_of(self: T) -> int:
        return hash(hashed(self))

    def described(self: T) -> str:
        values = (f"{each.name}={getattr(self, each.name)!r}" for each in own if each.repr)
        return f"{type(self).__qualname__}({', '.join(values)})"

    for name, method in (("__eq__", equals), ("__hash__", hash_of), ("__repr__", described)):
        if name not in vars(cls):
            setattr(cls, name, method)
    return cls
