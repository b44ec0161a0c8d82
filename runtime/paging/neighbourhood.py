"""Where a control stands to a list's records. A page may have several lists, each with a pager."""

from collections.abc import Iterator
from itertools import takewhile

from ..document import Document, Element, Node, per_page, regions_of
from ..extract import ListExtractor
from .page import Page

_HEADINGS = "h1, h2, h3, h4, h5, h6"
_PAGERS = "nav, [role=navigation], [class*=pagin i], [class*=pager i]"
_MAY_HOLD_A_PAGER = frozenset({"pager", "navigation", "filters"})
_MOST_BLOCKS = 4  # after a list, among which its pager stands


def records_on(page: Page) -> list[Element]:
    """The elements of the list's records on an HTML page, as far as the script has read any."""
    reader = page.listing.reader
    return _records(page, reader) if reader and page.kind == "html" else []


@per_page
def _records(page: Document, reader: ListExtractor) -> list[Element]:
    return [scope for scope in reader.scopes(page, page.root) if isinstance(scope, Element)]


def is_in_a_record(page: Page, control: Element) -> bool:
    """Whether it is a record's own, as the page numbers beside a forum's topic are."""
    return not set(records_on(page)).isdisjoint([control, *control.ancestors])


def is_at_the_list(page: Page, element: Element) -> bool:
    """Whether it stands with the records: in no other region, and with no heading or list between it and them."""
    if not (records := records_on(page)) or element.tag == "link":
        return True
    first, last = page.place_of(records[0]), page.place_of(records[-1])
    if regions_of(page, element) - regions_of(page, last) - _MAY_HOLD_A_PAGER:
        return False
    lineage: list[Node] = [element, *element.ancestors]
    holders = {first, last, *first.ancestors, *last.ancestors}
    outside = list(takewhile(lambda node: node not in holders, lineage))
    if not outside:
        return True
    block = outside[-1]  # It is a sibling of what holds the records.
    before, after = (_up_to(holders, list(side)) for side in (block.previous_siblings, block.next_siblings))
    if before is not None and after is not None:  # It stands among the records.
        return True
    return not _have_other_content(page, [block, *(before or after or [])], element)


def _up_to(ends: set[Node], nodes: list[Node]) -> list[Node] | None:
    """The nodes before the first of the `ends`, or None if none is among them."""
    return next((nodes[:place] for place, node in enumerate(nodes) if node in ends), None)


def _have_other_content(page: Page, blocks: list[Node], control: Element) -> bool:
    """Whether the blocks show a heading or the items of a list, outside pagers and the control's own row."""
    row, around, items = control.closest("ul, ol, tr"), set(control.ancestors), 0
    for block in blocks:
        if not isinstance(block, Element):
            continue
        selector = f"{_HEADINGS}, li, tr, article"
        for part in [block] if block.matches(selector) else block.select(selector):
            is_of_a_pager = part in around or part.closest(_PAGERS) or (row and part.parent == row)
            if not is_of_a_pager and page.shows(part):
                items += 2 if part.matches(_HEADINGS) else 1
    return items > 1


def links_below(page: Page) -> Iterator[Element]:
    """The links that closely follow the last record, and are not a part of it."""
    if not (records := records_on(page)):
        return
    own = {link.attr("href") for link in records[-1].select("a")}
    last = page.place_of(records[-1])
    lineage: list[Node] = [last, *last.ancestors]
    if len(records) > 1:  # What stands beside a title in its card is not below the list.
        before = set(page.place_of(records[-2]).ancestors)
        lineage = [node for node in lineage if node.parent in before]
    blocks = [block for node in lineage for block in node.next_siblings if isinstance(block, Element)]
    for block in [block for block in blocks if block.matches("a[href], :has(a[href])")][:_MOST_BLOCKS]:
        if block.matches("footer, aside"):
            continue
        for link in [block] if block.tag == "a" else block.select("a[href]"):
            if link.attr("href") not in own:
                yield link


def headings_around(page: Page) -> list[Element]:
    """The page's headings and captions outside its pagers and the block that holds the records."""
    places = [page.place_of(record) for record in records_on(page)]
    shared = set(places[-1].ancestors) if places else set[Node]()
    block = next((node for node in places[0].ancestors if node in shared), None) if places else None
    headings = page.root.select(f"{_HEADINGS}, caption")
    return [each for each in headings if block not in each.ancestors and not each.closest(_PAGERS)]
