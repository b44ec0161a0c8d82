"""Records that belong together by their order, with no element around them."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import groupby, pairwise, takewhile

from ..document import Document, Element, Node, Text, is_pager, per_page
from .locator import ElementLocator


@dataclass(frozen=True)
class Runs(ElementLocator):
    """Each match of `start` and its siblings, up to the next one or to `until`. The last one ends at a pager."""

    start: str
    until: str | None = None

    def elements(self, page: Document, scope: Node) -> list[Element]:
        starts = scope.select(self.start)
        ends = {*starts, *scope.select(self.until)} if self.until else set(starts)
        shown = (start for start in starts if self.hidden or page.shows(start, scope))
        return [_gathered_run(page, _run_from(start, ends)) for start in shown]


def _run_from(start: Element, ends: set[Element]) -> tuple[Node, ...]:
    rest: list[Node] = []
    for sibling in start.next_siblings:
        if sibling in ends:
            return start, *rest
        rest.append(sibling)
    return start, *takewhile(lambda node: not is_pager(node), rest)


@per_page
def _gathered_run(page: Document, run: tuple[Node, ...]) -> Element:
    return page.gather(run, at=run[0] if isinstance(run[0], Element) else None)


@dataclass(frozen=True)
class Parts(ElementLocator):
    """Records that begin with bare text: what lies between the `separator` children of `selector`.

    The separator "br br" is an empty line, and "\\n" takes the lines of a <pre>. A part with no element in it
    counts if its text has the pattern `bare`. `only` is a condition on the parts, such as ":not(:has(b))".
    """

    selector: str
    separator: str
    _: KW_ONLY
    bare: str | None = None
    only: str | None = None

    def elements(self, page: Document, scope: Node) -> list[Element]:
        parts = (
            part for holder in scope.select(self.selector) for part in _parts(page, holder, self.separator)
        )
        return list(filter(self._counts, parts))

    def _counts(self, part: Element) -> bool:
        if part.select_one("*") is None and not (self.bare and re.search(self.bare, part.text)):
            return False
        return self.only is None or part.matches(self.only)


@per_page
def _parts(page: Document, holder: Element, separator: str) -> list[Element]:
    """What lies between the separators, unless it is only spacing."""
    parts: list[Element] = []
    anchor = holder.select_one("*") or holder
    for is_separator, group in groupby(_children(holder, separator), lambda pair: pair[0]):
        nodes = [node for _, node in group]
        first = next((node for node in nodes if isinstance(node, Element)), None)
        anchor = first or anchor
        if not is_separator and (first or any(node.text.strip() for node in nodes)):
            parts.append(page.gather(nodes, at=anchor))
    return parts


def _children(holder: Element, separator: str) -> Iterator[tuple[bool, Node]]:
    """Each child, after whether it is a separator."""
    if separator == "br br":
        filled = [node for node in holder.children if isinstance(node, Element) or node.text.strip()]
        separators = {node for pair in pairwise(filled) if all(map(_is_a_line_break, pair)) for node in pair}
    else:
        separators = set(holder.select("hr" if separator == "\n" else separator))
    for node in holder.children:
        if separator == "\n" and isinstance(node, Text):
            yield from ((piece == "\n", Text(piece)) for piece in re.findall(r"\n|[^\n]+", node.data))
        else:
            yield node in separators, node


def _is_a_line_break(node: Node) -> bool:
    return isinstance(node, Element) and node.tag == "br"
