"""A value that the page has only in pieces: a first and a last name, or the id in a document's address."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from ..document import Document
from ..readers import Raw
from .locator import Locator


@dataclass(frozen=True)
class Filled(Locator):
    """The template with what each part finds in place of a {}. It gives nothing if a part is missing."""

    template: str
    first: Locator
    second: Locator | None = None
    third: Locator | None = None

    @property
    def parts(self) -> list[Locator]:
        return [part for part in (self.first, self.second, self.third) if part]

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        start, *rest = self.template.split("{}")
        found = [list(dict.fromkeys(part.find(page, scope)))[:2] for part in self.parts]
        return [
            start + "".join(f"{text}{words}" for text, words in zip(texts, rest, strict=True))
            for texts in product(*found)
        ]

    def __str__(self) -> str:
        return f"{self.template!r} filled with {' and '.join(map(str, self.parts))}"
