"""Frozen dataclasses that cost next to nothing to define.

`dataclass(frozen=True)` compiles six methods for each class. A replay defines about sixty such classes and
uses a dozen, so that would be a fifth of its start.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")


@overload
def frozen(cls: type[T], /) -> type[T]: ...
@overload
def frozen(*, kw_only: bool) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: Any = None, /, *, kw_only: bool = False) -> Any:
    """A dataclass that is compared and hashed by its fields. It is the type checker that keeps it unchanged."""
    if cls is None:
        return partial(frozen, kw_only=kw_only)
    cls.__doc__ = cls.__doc__ or cls.__name__  # Else `dataclass` writes one, slowly.
    dataclass(cls, init=False, repr=False, eq=False, kw_only=kw_only)
    key = attrgetter("__class__", *(each.name for each in fields(cls) if each.compare))

    def first_init(self: object, /, *arguments: object, **keywords: object) -> None:
        """Has `dataclass` write the real one, for a subclass with the same fields."""
        heir: Any = dataclass(type(cls.__name__, (cls,), {"__doc__": cls.__doc__}), repr=False, eq=False)
        cls.__init__ = heir.__init__
        cls.__init__(self, *arguments, **keywords)

    def equals(self: object, other: object) -> bool:
        return self is other or (type(self) is type(other) and key(self) == key(other))

    def hashed(self: object) -> int:
        return hash(key(self))

    cls.__init__, cls.__eq__, cls.__repr__ = first_init, equals, _spelled
    cls.__hash__ = cls.__dict__.get("__hash__", hashed)
    return cls


def _spelled(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
