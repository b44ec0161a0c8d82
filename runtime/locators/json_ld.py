"""A property of the things that a page declares in JSON-LD."""

import re
from dataclasses import dataclass
from typing import Any

from ..document import (
    Document,
    Node,
    json_ld_in,
    lines_of,
    parse_fragment,
    text_of,
    without_entities,
)
from .locator import Locator

# Not a tag that a sentence speaks of, as in "using <br> in tables".
_MARKUP = r"</\w+>|(?<![a-z] )<br ?/?>|<br ?/?>(?! [a-z])|<img [^<>]{0,500}="


@dataclass(frozen=True)
class JsonLd(Locator):
    """A property of the things of one type, as in ("Product", "offers.price"). Lists are looked into."""

    type: str
    keys: str = ""

    def nodes(self, page: Document, scope: Any) -> list[Any]:
        if not isinstance(scope, Node):
            return []
        graph = json_ld_in(page, scope)
        things = graph.of_type(self.type)
        found: list[list[Any]] = [[thing] for thing in (_subject(scope, things) if self.keys else things)]
        for key in filter(None, self.keys.split(".")):
            found = [[child for value in values for child in graph.children(value, key)] for values in found]
        # Two plug-ins may each describe the page's one thing.
        is_repeated = bool(self.keys) and 1 < len(found) < 4 and found.count(found[0]) == len(found)
        return [value for values in (found[:1] if is_repeated else found) for value in values]

    def values(self, page: Document, scope: Any) -> list[Any]:
        words = [word for node in self.nodes(page, scope) for word in json_ld_in(page, scope).words(node)]
        if self.keys.lower().endswith("price"):
            return list(map(_plain_price, words))
        return list(map(_plain, words))


def _subject(scope: Node, things: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Of a few things of one type, those that the page's one heading names."""
    if not 1 < len(things) < 4 or len(headings := scope.select("h1")) != 1:
        return things
    title = text_of(headings[0])
    return [thing for thing in things if title == _plain(thing.get("name", thing.get("headline")))] or things


def _plain_price(value: Any) -> Any:
    """A price without zeros after its cents."""
    return re.sub(r"\A(\d+\.\d\d)00+\Z", r"\1", value) if isinstance(value, str) else _plain(value)


def _plain(value: Any) -> Any:
    """The value without what a generator leaves in it: a float's error, HTML, brackets around brackets."""
    if isinstance(value, float) and len(rounded := f"{value:.15g}") < 12:
        return float(rounded)
    if not isinstance(text := value, str):
        return value
    for _ in range(2):  # It may have been escaped twice.
        if "<" in text and re.search(_MARKUP, text):
            text = "\n".join(lines_of(parse_fragment(text)))
        elif "&" in text and (plain := without_entities(text)) != text:
            text = "\n".join(" ".join(line.split()) for line in plain.split("\n") if line.strip())
    return re.sub(r" \((\([^()]*\))\)\Z", r" \1", text) if text.endswith("))") else text
