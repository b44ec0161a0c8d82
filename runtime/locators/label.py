"""The value that follows a label, wherever on the page the pair has moved."""

import re
from dataclasses import KW_ONLY, dataclass

from ..document import (
    BLOCKS,
    HEADINGS,
    NO_TEXT,
    Document,
    Element,
    Node,
    Text,
    blocks_after,
    is_inflection,
    is_same_name,
    is_short_name,
    labels_near,
    marks_in,
    per_page,
    text_of,
)
from .locator import ElementLocator, inside

COLONS = ":： "
_HINTS = "?*ⓘℹ†"  # after a label, they open an explanation of it
_HEADINGS = (*HEADINGS[1:], "th", "dt")


@dataclass(frozen=True)
class Label(ElementLocator):
    """What follows the text `text` or "text:": the next cell or element, or the rest of the line.

    `selector` picks elements out of that. `spacers` is the number of cells between the label's and the value's.
    Where the label is missing, its plural or singular counts; and in a list, another wording of it.
    With `blocks`, a paragraph is one value with the paragraphs, lists and boxes after it.
    """

    text: str
    selector: str | None = None
    _: KW_ONLY
    spacers: int = 0

    def elements(self, page: Document, scope: Node) -> list[Element]:
        found = self._after_the_label(page, scope)
        if self.blocks and len(found) == 1 and (rest := blocks_after(page, found[0])):
            return [page.gather([found[0], *rest])]
        return found

    def _after_the_label(self, page: Document, scope: Node) -> list[Element]:
        if labels := self._in_any_case(page, scope):
            return inside(self._values(page, scope, labels), self.selector)
        found = self._in_another_number(page, scope)
        if not found and scope is not page.root and not self.within:
            found = self._in_another_wording(page, scope)
        return inside(found, self.selector)

    def places(self, page: Document, scope: Node) -> list[Element]:
        """The elements that hold the label."""
        holders = (
            node.parent for part in self._parts(page, scope) for node, _ in self._in_any_case(page, part)
        )
        return [holder for holder in holders if isinstance(holder, Element)]

    def _in_any_case(self, page: Document, scope: Node) -> list[tuple[Text, str]]:
        spellings = dict.fromkeys((self.text, self.text.upper(), self.text.capitalize(), self.text.title()))
        found = (self._labels(page, scope, spelling) for spelling in spellings)
        return next(filter(None, found), list[tuple[Text, str]]())

    def _in_another_number(self, page: Document, scope: Node) -> list[Element]:
        """The words after "Authors:" for "Author". Before a figure, "Ratings:" is another thing than "Rating:"."""
        values: list[Element] = []
        for other in _inflections(page, self.text):
            found = self._labels(page, scope, other)
            labels = [(node, rest) for node, rest in found if rest or _has_a_colon_after(node)]
            if other.endswith("(s)"):
                return self._values(page, scope, found)
            for value in self._values(page, scope, labels):
                if (said := value.text.strip())[:1].isalpha() or said == "1":
                    values.append(value)
        return values

    def _in_another_wording(self, page: Document, scope: Node) -> list[Element]:
        """The values, other than bare figures, after the labels that the page's records have for this one."""
        labels = [label for other in _wordings(page, self.text) for label in self._labels(page, scope, other)]
        values = self._values(page, scope, labels)
        return [value for value in values if not re.fullmatch(r"[\d.,]+", value.text.strip())]

    def stands_on(self, page: Document) -> bool:
        """Whether the page has this label, with a colon."""
        return any(rest for _, rest in self._labels(page, page.root, self.text))

    def _labels(self, page: Document, scope: Node, text: str) -> list[tuple[Text, str]]:
        """The text nodes that begin with this label, each with its rest: nothing, or a colon and what follows."""
        found: list[tuple[Text, str]] = []
        if not text.strip():
            return found
        for node in page.text_nodes(scope, max(text.split(), key=len)):
            holder, words = node.parent, " ".join(node.data.split())
            if not words.startswith(text) or not isinstance(holder, Element) or holder.tag in NO_TEXT:
                continue
            rest = words[len(text) :].lstrip()
            if rest[:1] in COLONS and (self.hidden or page.shows(holder, scope)):
                found.append((node, rest))
        return found

    def _values(self, page: Document, scope: Node, labels: list[tuple[Text, str]]) -> list[Element]:
        values: list[Element] = []
        for node, rest in labels:
            if rest.strip(COLONS):
                spacing = " " if node.data[-1].isspace() else ""
                values.append(page.gather([Text(rest[1:] + spacing), *_rest_of_line(node.next_sibling)]))
            elif self.spacers:
                values += _past_spacers(node, self.spacers)
            else:
                values += _following(page, node, scope)
        return values


def _has_a_colon_after(label: Text) -> bool:
    """Whether a colon follows the label's own element, as in `<b>Tags</b>:`."""
    following = label.parent and label.parent.next_sibling
    return isinstance(following, Text) and following.data.lstrip().startswith((":", "："))


@per_page
def _inflections(page: Document, label: str) -> list[str]:
    """The page's labels that are this one in another number."""
    words, found = label.split(), dict[str, None]()
    for node in page.text_nodes(page.root, label[:2]):
        others = re.split("[:：]", node.data, maxsplit=1)[0].split()
        if others != words and len(others) == len(words) and all(map(is_inflection, words, others)):
            found[" ".join(others)] = None
    return list(found)


@per_page
def _wordings(page: Document, label: str) -> list[str]:
    """The page's other labels that mean this one."""
    near = labels_near(page.root, label)
    short_or_long = [other for other in near if is_short_name(other, label)]
    if len(short_or_long) == 1 and not Label(label).stands_on(page):
        return short_or_long
    return [other for other in near if is_same_name(other, label)]


def is_spacer(cell: Node) -> bool:
    """Whether it is a table's cell with nothing in it but a colon."""
    return isinstance(cell, Element) and cell.tag == "td" and not cell.text.strip().strip(COLONS)


def _past_spacers(label: Text, count: int) -> list[Element]:
    cell = label.parent and label.parent.closest("td, th")
    cells = [node for node in cell.next_siblings if isinstance(node, Element)] if cell else []
    return cells[count : count + 1] if all(map(is_spacer, cells[:count])) else []


def _following(page: Document, label: Text, scope: Node) -> list[Element]:
    """The value beside a label, or beside what holds just the label. An empty one never slips to the next label's."""
    node: Node | None = label
    while node is not None and node != scope:
        if _has_only_a_remark_after(node):
            node = node.parent
            continue
        for sibling in node.next_siblings:
            if (value := _value_at(page, sibling, node)) is not None:
                return value
        node = node.parent
        if (
            not isinstance(node, Element)
            or node.tag in ("tr", "li")
            or _bare(text_of(node, None, marks_in(node))) != _bare(label.text)
        ):
            break
    return []


def _has_only_a_remark_after(label: Node) -> bool:
    """Whether the rest of its heading is words in brackets, such as "[edit]" or "(changed by Ann)"."""
    if not isinstance(heading := label.parent, Element) or heading.tag not in _HEADINGS:
        return False
    rest = " ".join(each.text for each in label.next_siblings).strip()
    return re.fullmatch(r"[(\[]\s*[^\W\d][^()\[\]]*[)\]]", rest) is not None


def _value_at(page: Document, node: Node, label: Node) -> list[Element] | None:
    """The value that begins at one of a label's siblings; None if that is only spacing."""
    if isinstance(node, Text):
        words = node.data.lstrip(COLONS + "\r\n\t")
        return (
            _unless_a_label(page.gather([Text(words), *_rest_of_line(node.next_sibling)])) if words else None
        )
    if not isinstance(node, Element) or node.tag in NO_TEXT:
        return None
    if node.tag not in BLOCKS and [mark.text for mark in marks_in(node)] == [node.text]:
        return None
    if node.tag in ("td", "dd") or _is_left_blank(node, label):
        return _with_further_definitions(node)
    if not node.text.strip().strip(COLONS + _HINTS):
        return None
    if node.tag in BLOCKS:
        return [] if node.tag in ("dt", "th") else _unless_a_label(node)
    rest = _rest_of_line(node.next_sibling)
    return _unless_a_label(page.gather([node, *rest]) if any(other.text.strip() for other in rest) else node)


def _bare(label: str) -> str:
    return " ".join(label.split()).strip(COLONS + _HINTS)


def _is_left_blank(element: Element, label: Node) -> bool:
    """Whether it is an empty block in the label's own markup, which is its value and not a spacer."""
    alike = isinstance(label, Element) and element.tag == label.tag and element.tag in BLOCKS
    return alike and not element.text.strip() and "clear" not in (element.attr("class") or "")


def _with_further_definitions(first: Element) -> list[Element]:
    """The element; if it is a <dd>, with those that follow it."""
    found = [first]
    for sibling in first.next_siblings:
        if isinstance(sibling, Element):
            if not first.tag == sibling.tag == "dd":
                break
            found.append(sibling)
    return found


def _rest_of_line(node: Node | None) -> list[Node]:
    """The node and its siblings, up to a block or the next label."""
    line: list[Node] = []
    while node is not None:
        if isinstance(node, Element) and (node.tag in BLOCKS or node.text.rstrip().endswith((":", "："))):
            break
        line.append(node)
        node = node.next_sibling
    return line


def _unless_a_label(value: Element) -> list[Element]:
    first = next(value.stripped_strings, "")
    return [] if first.endswith((":", "：")) else [value]
