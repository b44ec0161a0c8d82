"""Records in a section or a tab that the list has gained, where its locator does not look."""

from collections.abc import Iterator
from functools import lru_cache

from ..document import Document, Element, says_total
from ..extract import Extraction, Row, is_whole
from .baseline import Baseline
from .finding import Finding
from .lookalikes import is_set_apart, missed

_MOST_TRIED = 50


def check_missed_records(found: Extraction, _: Baseline) -> Iterator[Finding]:
    """The whole records that stand as the others do, were not selected, and are no copies of those that were."""
    if len(found.own_fields) < 2 or not (others := _in_the_same_markup(found)):
        return
    read = {other: _values(found, row) for other, row in zip(others, found.read(others), strict=True)}
    whole = [other for other in others if is_whole(read[other]) and not _is_no_record(found, other)]
    if not whole or (len(whole) == 1 and _is_a_template(found.page, whole[0])):
        return
    rows = [_values(found, row) for row in found.rows]
    yield from (missed(found, other) for other in whole if read[other] not in rows)


def _values(found: Extraction, row: Row) -> list[object]:
    return [row[name] for name in found.own_fields]


def _is_no_record(found: Extraction, other: Element) -> bool:
    return says_total(other) or is_set_apart(found, other)


def _is_a_template(page: Document, lone: Element) -> bool:
    return not page.shows(lone) and lone not in page.visibility.struck


def _in_the_same_markup(found: Extraction) -> list[Element]:
    """Table rows, or elements of the records' class, with the same way down; not the siblings that show."""
    page, records = found.page, found.records
    if not records or page.kind != "html" or records[0] in page.anchors:
        return []
    selector = _selector_of(records[0].tag, records[0].attr("class") or "")
    if selector is None or (alike := page.root.select(selector)) == records:
        return []
    selected, parents = {*records, *found.left_out}, {record.parent for record in records}
    apart = [o for o in alike if o not in selected and (o.parent not in parents or not page.shows(o))]
    way = _way_to(records[0])
    return [other for other in apart[:_MOST_TRIED] if _way_to(other) == way]


@lru_cache(256)
def _selector_of(tag: str, classes: str) -> str | None:
    if tag == "tr":
        return "tr:not(:first-child), tbody:not(:first-child) > tr"
    name = "".join(classes.split()[:1])
    if not name or "'" in name or "\\" in name:
        return None
    return f"{tag if tag.isalnum() else ''}[class~='{name}']"


def _way_to(element: Element) -> list[str]:
    return [node.tag for node in (element, *element.ancestors) if isinstance(node, Element)]
