"""Values in JSON, by JMESPath."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

from ..document import Document, Node, items_of
from ..readers import Raw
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

    def one_in_each(self, page: Document, scopes: Sequence[Any]) -> list[Raw] | None:
        """The same, for a whole column at once where it is all numbers, or all texts that need no mending."""
        if self.chain or not scopes or isinstance(scopes[0], Node):
            return super().one_in_each(page, scopes)
        values = list(map(searcher(self.expression), scopes))
        kinds = set(map(type, values))
        if kinds <= {int, float, bool} and all(math.isfinite(each) for each in values if type(each) is float):
            return values
        if kinds == {str} and self._is_clean("".join(values)):
            texts = [value.strip() for value in values]
            return texts if all(texts) else None
        return super().one_in_each(page, scopes)

    def _is_clean(self, text: str) -> bool:
        """Whether it has no half of a surrogate pair, and no entity that is to be decoded."""
        return not (self.decoded and "&" in text) and text.encode(errors="replace").decode() == text
