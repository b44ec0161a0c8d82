"""An attribute that is worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """`cached_property` without the lock that Python 3.11 takes, which all pages of all threads would share."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name, self.__doc__ = work_out, work_out.__name__, work_out.__doc__

    def __get__(self, owner: object, _kind: type | None = None) -> T:
        if owner is None:
            return self  # pyright: ignore[reportReturnType]
        setattr(owner, self._name, value := self._work_out(owner))
        return value
