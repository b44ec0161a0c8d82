"""What a page calls a value: its label, its column's header, or the words that lead up to it."""

import re
from itertools import islice

from .document import Document
from .dom import Element, Node, Text, text_of
from .tables import table_of

_LONGEST = 40  # characters
_COLONS = (":", "：")
_LEVELS = 3  # from a value up to what stands beside its label
_TAGS_OF_A_LABEL = 'dt, label, [class*="label" i], [class*="key" i], td:first-child:nth-last-child(2)'


def label_of(node: Node, scope: Node) -> str:
    """The label that a text or an element begins with or follows, if a colon or its markup says that it is one.

    Where the scope is a row, its first cell is data.
    """
    if own := re.match(r"([^\W\d][^:：\d]{1,30})[:：](?!//) ?\S", " ".join(node.text[:200].split())):
        return own[1].strip()
    for holder in islice((node, *node.ancestors), _LEVELS + 1):
        if holder == scope:
            break
        before = next((each for each in holder.previous_siblings if each.text.strip()), None)
        if before is not None and is_label(before, in_a_row=holder.parent == scope):
            return " ".join(before.text.split()).rstrip(":： ")
        if before is not None and isinstance(holder, Element) and holder.tag in ("td", "tr", "div", "p"):
            break
    return ""


def is_label(node: Node, *, in_a_row: bool = False) -> bool:
    """Whether it is a few words that a colon or their markup makes a label."""
    if len(words := node.text.strip()) > _LONGEST or not re.search(r"[^\W\d]", words):
        return False
    if words.endswith(_COLONS) or not isinstance(node, Element):
        return words.endswith(_COLONS)
    return not (in_a_row and node.tag in ("th", "td")) and node.matches(f"th, {_TAGS_OF_A_LABEL}")


def header_of(page: Document, element: Element) -> str:
    """The header of the column that an element stands in."""
    if (cell := element.closest("td, th")) is None or (table := cell.closest("table")) is None:
        return ""
    grid = table_of(page, table)
    row = grid.rows.get(cell.parent, []) if isinstance(cell.parent, Element) else []
    if grid.header is None or grid.header == cell.parent or cell not in row:
        return ""
    headers = grid.rows[grid.header]
    tags = {header.tag for header in headers if header and header.text.strip()}
    if tags != {"th"} and (tags != {"td"} or grid.width < 3):  # Then its rows are labels and their values.
        return ""
    header = next(islice(headers, row.index(cell), None), None)
    return text_of(header) if header else ""


def lead_in(element: Element) -> str:
    """The few words before an element in its line, as "Opened" or "Edited by", unless they have a figure."""
    before = [each for each in element.previous_siblings if isinstance(each, Text | Element)]
    words = " ".join(" ".join(each.text for each in reversed(before)).split())
    return words if len(words) <= _LONGEST and not any(map(str.isdigit, words)) else ""
