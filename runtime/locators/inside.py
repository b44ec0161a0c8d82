"""HTML that JSON carries in a string, as the answer to a "load more" button often does."""

import re
from dataclasses import dataclass
from typing import Any

from ..document import Document, Element, parse_fragment, per_page
from ..readers import Raw
from .locator import Locator
from .path import Path

# Outside a table the parser would drop the tags of rows.
_ROW_FIRST = r"(?i)\s*(?:<!--[^>]*>\s*)*<(?:tr|tbody|thead)\b"


@dataclass(frozen=True)
class Inside(Locator):
    """What `locator` finds in the HTML of the strings that a JMESPath expression gives."""

    expression: str
    locator: Locator

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        return self.locator.nodes(page, markup_at(page, scope, self.expression))

    def contents(self, page: Document, scope: Any) -> list[Raw]:
        return self.locator.find(page, markup_at(page, scope, self.expression))

    def is_empty(self, page: Document) -> bool:
        """Whether the page has the string, or the list of them, with nothing in it."""
        value = Path(self.expression).value(page, page.root)
        return value == [] or (isinstance(value, str) and not value.strip())

    def __str__(self) -> str:
        return f"{self.locator} in the HTML of {self.expression}"


def markup_at(page: Document, scope: Any, expression: str) -> Element:
    """One tree for the strings that the expression gives."""
    return _tree(page, "".join(each for each in Path(expression).nodes(page, scope) if isinstance(each, str)))


@per_page
def _tree(page: Document, markup: str) -> Element:
    tree = parse_fragment(f"<table>{markup}</table>" if re.match(_ROW_FIRST, markup) else markup)
    page.take_in(tree)
    return tree
