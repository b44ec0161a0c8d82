"""The kinds of place where a value can stand."""

from dataclasses import dataclass, field
from typing import Any

from ...runtime.document import Element
from .json_keys import Keys, value_at


@dataclass(frozen=True, slots=True)
class TextPlace:
    """The smallest element whose text has the value. `extras` are its children that are not part of it."""

    element: Element
    extras: tuple[Element, ...] = field(default=(), compare=False)

    @property
    def text(self) -> str:
        return self.element.text


@dataclass(frozen=True, slots=True)
class AttrPlace:
    element: Element
    name: str

    @property
    def text(self) -> str:
        return self.element.attr(self.name) or ""


@dataclass(frozen=True, eq=False, slots=True)
class JsonSource:
    """A JSON value: the scope itself, or in an element's text or attribute, perhaps after some code."""

    data: Any
    element: Element | None = None
    attr: str | None = None
    marker: str | None = None


@dataclass(frozen=True, slots=True)
class JsonPlace:
    source: JsonSource
    keys: Keys

    @property
    def text(self) -> str:
        return str(self.chain()[-1])

    def chain(self) -> list[Any]:
        """The values from the source's top down to this one."""
        values = [self.source.data]
        for key in self.keys:
            values.append(value_at(values[-1], key))
        return values


Place = TextPlace | AttrPlace | JsonPlace
