"""What stands in the section that a heading opens."""

import re
from dataclasses import dataclass

from ..document import ANY_HEADING, HEADINGS, Document, Element, Node, text_of
from .label import COLONS
from .locator import ElementLocator, inside

TITLES = f"{ANY_HEADING}, caption, legend, summary"

_LONGEST_BOLD_HEADING = 50
_COUNT = r"(?<= [a-zü]{3} )\d\d?(?![\d.])|(?<![\d.])\d\d?(?= [^\W\d])"


def is_heading(element: Element) -> bool:
    """Whether it is a heading: by its tag, or as people make one in an editor, a short paragraph all in bold."""
    if element.tag != "p":
        return element.matches(TITLES)
    bold = element.select_one("b, strong")
    words = text_of(element).strip(COLONS) if bold else ""
    return bool(bold and 0 < len(words) < _LONGEST_BOLD_HEADING and words == text_of(bold).strip(COLONS))


def _wording(heading: str) -> str:
    """A heading without its case, its remark in brackets, and a count such as "for 4"."""
    words = heading.partition("(")[0].casefold()
    return " ".join(re.findall(r"\w+", re.sub(_COUNT, "", words)))


@dataclass(frozen=True)
class Under(ElementLocator):
    """What matches `selector` in the section that the heading `heading` opens.

    Where that is missing, a lone heading counts that differs only in its case, a count or a remark.
    """

    heading: str
    selector: str

    def elements(self, page: Document, scope: Node) -> list[Element]:
        titles = [each for each in scope.select(f"{TITLES}, p:has(b, strong)") if is_heading(each)]
        headings = [each for each in titles if text_of(each).strip(COLONS) == self.heading]
        if not headings:  # "Room for 4" may be for 6, but "Version 2" is not "Version 3".
            wanted = _wording(self.heading)
            alike = [each for each in titles if _wording(text_of(each)) == wanted]
            if remark := re.search(r"\(\D+\)", self.heading.casefold()):  # such as "(included)"
                alike = [each for each in alike if remark[0] in text_of(each).casefold()]
            headings = alike if len(alike) == 1 else []
        for heading in headings:
            if found := self._section(heading, scope):
                return found
        return []

    def _section(self, heading: Element, scope: Node) -> list[Element]:
        """The matches after the heading, or after what holds it, up to the next heading of its rank."""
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
