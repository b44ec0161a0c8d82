"""Locators for things that belong together by their order, with no element around them."""

from bisect import bisect_left
from dataclasses import dataclass

from ..dom import Element, Node, text_nodes, text_of
from ..page import Page
from .label import COLONS
from .locator import ElementLocator, inside

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
TITLES = ", ".join((*HEADINGS, "caption", "legend", "summary"))


@dataclass(frozen=True)
class Runs(ElementLocator):
    """Records with no wrapper: each match of `start` and its siblings, up to the next one or to `until`."""

    start: str
    until: str | None = None

    def elements(self, page: Page, scope: Node) -> list[Element]:
        starts = scope.select(self.start)
        ends = {*starts, *(scope.select(self.until) if self.until else ())}
        records: list[Element] = []
        for start in starts:
            if self.hidden or page.shows(start, scope):
                run: list[Node] = [start]
                for sibling in start.next_siblings:
                    if sibling in ends:
                        break
                    run.append(sibling)
                if (key := (Runs, start, len(run))) not in page.cache:
                    page.cache[key] = page.gather(run)
                    page.anchors[page.cache[key]] = start
                records.append(page.cache[key])
        return records


@dataclass(frozen=True)
class Above(ElementLocator):
    """The nearest match that begins before the record, such as the heading of its group."""

    selector: str

    def elements(self, page: Page, scope: Node) -> list[Element]:
        if (key := (Above, self.selector)) not in page.cache:
            matches = [m for m in page.root.select(self.selector) if self.hidden or page.shows(m)]
            page.cache[key] = matches, [page.order[match] for match in matches]
        matches, places = page.cache[key]
        place = page.order.get(page.anchors.get(scope, scope) if isinstance(scope, Element) else scope, 0)
        return matches[max(0, (index := bisect_left(places, place)) - 1) : index]


@dataclass(frozen=True)
class Under(ElementLocator):
    """What matches `selector` in the section that the heading `heading` opens."""

    heading: str
    selector: str

    def elements(self, page: Page, scope: Node) -> list[Element]:
        for node in text_nodes(scope, max(self.heading.split(), key=len)):
            holder = node.parent
            heading = holder.closest(TITLES) if holder else None
            if (
                heading
                and text_of(heading).strip(COLONS) == self.heading
                and (found := self._section(heading, scope))
            ):
                return found
        return []

    def _section(self, heading: Element, scope: Node) -> list[Element]:
        ends = ", ".join(
            HEADINGS[: HEADINGS.index(heading.tag) + 1] if heading.tag in HEADINGS else [heading.tag]
        )
        node: Node | None = heading
        while node is not None and node != scope:
            found: list[Element] = []
            for sibling in node.next_siblings:
                if isinstance(sibling, Element):
                    if sibling.matches(ends) or sibling.select_one(ends):
                        return found
                    found += inside([sibling], self.selector)
            if found:
                return found
            node = node.parent
        return []
