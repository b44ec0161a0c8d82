"""What a reader is, and the two that need no format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..document import Document, is_placeholder_link

Raw = str | int | float | bool


class Unreadable(ValueError):
    """The text is not in the learned format. The message completes "... is 'TEXT', which"."""


class NoValue(Unreadable):
    """The text is words that hold no value: no figure or date at all, or a yes or no that is not known."""


class Reader(Protocol):
    def __call__(self, raw: Raw, page: Document, /) -> Raw | None:
        """The value; None if the text stands for no value. Raises `Unreadable`."""
        ...


@dataclass(frozen=True)
class Text:
    """The text as the page spells it."""

    def __call__(self, raw: Raw, _page: Document, /) -> str:
        return str(raw).lower() if isinstance(raw, bool) else str(raw)


@dataclass(frozen=True)
class Link:
    """An address, made absolute."""

    def __call__(self, raw: Raw, page: Document, /) -> str | None:
        link = str(raw)
        if is_placeholder_link(link):
            return None
        if absolute := page.absolute(link):
            return absolute
        raise Unreadable("is not an address")

    def all_plain(self, texts: Sequence[Raw], page: Document, /) -> list[str] | None:
        """The addresses, if none needs resolving, as in most columns."""
        return page.plain_addresses(list(map(str, texts)))
