"""A record in markup of its own, such as a featured one, that stands beside the others and was not read."""

from collections.abc import Iterator
from typing import cast

from ..document import ADVERT, Element, Text, XPath, children_of, lines_of, regions_of
from ..extract import Doubt, Extraction
from ..readers import mask_of
from .baseline import Baseline
from .finding import Finding, quoted
from .structure import outline_of

_SAMPLE = 12
_LONGEST_FIGURE = 24  # characters
_CHILDREN = XPath("count(*)")


def check_lookalikes(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """The neighbours that have a record's fields, its markup, or the same kinds of figure as all the records."""
    others = neighbours_of(found)
    if baseline.neighbours:
        others = [other for other in others if outline_of(other) not in baseline.neighbours]
    if not others:
        return
    records = found.records
    figures = set[str].intersection(*map(_figures, records[:_SAMPLE]))
    for other in others:
        is_alike = (
            _reads_as_record(found, other)
            or _is_built_alike(other, records[0])
            or _has_figures(other, figures)
        )
        if is_alike and not is_set_apart(found, other):
            yield missed(found, other)


def missed(found: Extraction, other: Element) -> Finding:
    """The finding that an element is a record which was not read."""
    message = f"{quoted(other)} on {found.page.url} looks like a record, and does not fit {found.locator}."
    return Finding("missed-record", message, element=other)


def is_set_apart(found: Extraction, other: Element) -> bool:
    """Whether the markup says that an element is no record: an advertisement, a header, or in a region of its own."""
    if other.select_one(f"th:first-child + th, {ADVERT}"):
        return True
    return bool(regions_of(found.page, other) - regions_of(found.page, found.records[0]) - {"carousel"})


def neighbours_of(found: Extraction) -> list[Element]:
    """What shows among the records and gave no row: their siblings, and what has none of the fields."""
    if not found.records:
        return []
    others = dict.fromkeys([*found.blanks, *_siblings(found)])
    return [o for o in others if o.tag not in ("thead", "tfoot", "script") and found.page.shows(o)]


def _siblings(found: Extraction) -> list[Element]:
    if found.records[0] in found.page.anchors:
        return []
    parents = dict.fromkeys(record.parent for record in found.records if record.parent is not None)
    if sum(cast("Iterator[float]", map(_CHILDREN, parents))) == len(found.records):
        return []
    selected = {*found.records, *found.left_out}
    holders = [parent for parent in parents if isinstance(parent, Element) and parent.parent in parents]
    selected.update(
        [holder for holder in holders if holder.tag == "details" or _only_wraps(holder, selected)]
    )
    return [child for parent in parents for child in children_of(parent) if child not in selected]


def _only_wraps(holder: Element, records: set[Element]) -> bool:
    has_text = any(isinstance(node, Text) and node.data.strip() for node in holder.children)
    return not has_text and records.issuperset(children_of(holder))


def _reads_as_record(found: Extraction, other: Element) -> bool:
    [row] = found.read([other])
    clean = sum(row[name] not in (None, []) and not isinstance(row[name], Doubt) for name in found.own_fields)
    return clean >= 2 and 3 * clean > 2 * len(found.own_fields)


def _is_built_alike(other: Element, record: Element) -> bool:
    """Whether it is the same element with about as many texts in it: a record whose inner markup differs."""
    if (other.tag, other.attr("class")) != (record.tag, record.attr("class")) or not children_of(other):
        return False
    more = len(list(other.stripped_strings)) - len(list(record.stripped_strings))
    if other.attr("class"):
        return other.tag != "tr" and 0 <= more <= 2
    return other.tag in ("li", "article") and more == 0


def _has_figures(other: Element, figures: set[str]) -> bool:
    return bool(figures) and figures <= _figures(other) and len(lines_of(other)) + len(children_of(other)) > 2


def _figures(element: Element) -> set[str]:
    """The masks of the texts that are figures, such as "$9.9" for a price."""
    masks = {mask_of(text) for text in element.stripped_strings if len(text) < _LONGEST_FIGURE}
    return {mask for mask in masks if "9" in mask and mask.strip("9a")}
