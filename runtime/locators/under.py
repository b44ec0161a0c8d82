"""What stands in the section that a heading opens."""

from ..dom import Element, Node, text_of
from ..frozen import frozen
from ..page import Page
from .label import COLONS
from .locator import ElementLocator, inside

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ANY_HEADING = ", ".join(HEADINGS)
TITLES = f"{ANY_HEADING}, caption, legend, summary"

_LONGEST_BOLD_HEADING = 50


def is_heading(element: Element) -> bool:
    """A heading by its tag, or as people make one in an editor: a short paragraph, all in bold."""
    if element.tag != "p":
        return element.matches(TITLES)
    bold = element.select_one("b, strong")
    words = text_of(element).strip(COLONS) if bold else ""
    return bool(bold and 0 < len(words) < _LONGEST_BOLD_HEADING and words == text_of(bold).strip(COLONS))


@frozen
class Under(ElementLocator):
    """What matches `selector` in the section that the heading `heading` opens."""

    heading: str
    selector: str

    def elements(self, page: Page, scope: Node) -> list[Element]:
        for node in page.text_nodes(scope, max(self.heading.split(), key=len)):
            holder = node.parent
            heading = holder.closest(f"{TITLES}, p") if holder else None
            if (
                heading
                and is_heading(heading)
                and text_of(heading).strip(COLONS) == self.heading
                and (found := self._section(heading, scope))
            ):
                return found
        return []

    def _section(self, heading: Element, scope: Node) -> list[Element]:
        bold = heading.tag == "p"
        rank = HEADINGS.index(heading.tag) + 1 if heading.tag in HEADINGS else 0
        ends = TITLES if bold else ", ".join(HEADINGS[:rank] or [heading.tag])
        node: Node | None = heading
        while node is not None and node != scope:
            found: list[Element] = []
            for sibling in node.next_siblings:
                if isinstance(sibling, Element):
                    if sibling.matches(ends) or sibling.select_one(ends) or (bold and is_heading(sibling)):
                        return found
                    found += inside([sibling], self.selector)
            if found:
                return found
            node = node.parent
        return []
