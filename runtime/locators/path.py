"""Values in JSON, by JMESPath."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

from ..document import Document, Node, items_of
from .locator import Locator


@cache
def searcher(expression: str) -> Callable[[Any], Any]:
    """A function that gives what a JMESPath expression finds in a value."""
    keys = expression.split(".")
    if not all(map(str.isidentifier, keys)):
        import jmespath

        from .json_functions import OPTIONS

        return partial(jmespath.compile(expression).search, options=OPTIONS)

    def by_keys(value: Any) -> Any:  # The common case, without JMESPath's interpreter and its import.
        for key in keys:
            value = cast("dict[str, Any]", value).get(key) if isinstance(value, dict) else None
        return value

    return by_keys


@dataclass(frozen=True)
class Path(Locator):
    """What a JMESPath expression gives in a JSON page or record. A list gives its items."""

    expression: str

    def value(self, page: Document, scope: Any) -> Any:
        """What the expression gives, a list as one value."""
        return None if isinstance(scope, Node) else searcher(self.expression)(scope)

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        return items_of(self.value(page, scope))
