"""Where a control stands to a list's records. A page may have several lists, each with a pager."""

import re
from collections.abc import Container, Iterator
from itertools import islice, takewhile

from ..addresses import is_same_list
from ..document import ANY_HEADING, Document, Element, Node, leads_nowhere, per_page, regions_of
from ..extract import ListExtractor
from .page import Page

_PAGERS = "nav, [role=navigation], [class*=pagin i], [class*=pager i]"
_MAY_HOLD_A_PAGER = frozenset({"pager", "navigation", "filters"})
_LEADING = "a, option, [onclick], [hx-get], [data-href], [data-url], [formaction]"
_FEWEST_RECORDS = 3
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


def is_each_records_link(page: Page, link: Element, url: str) -> bool:
    """Whether it is a record's link to its own page, such as ?p=2: most records have one that looks like a page's."""
    if len(cards := records_on(page)) < _FEWEST_RECORDS or not is_same_list(page.url, url):
        return False
    while len(around := {each.parent for each in cards if isinstance(each.parent, Element)}) == len(cards):
        cards = list(around)  # The link may stand beside its record, in a wrapper.
    if set(cards).isdisjoint([link, *link.ancestors]):
        return False
    addresses = (
        [page.absolute(each.attr("href") or "") for each in card.select("a[href]")] for card in cards
    )
    own = {next((each for each in some if is_same_list(page.url, each)), None) for some in addresses} - {None}
    return len(own) >= _FEWEST_RECORDS and 2 * len(own) > len(cards)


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


def _up_to(ends: Container[Node], nodes: list[Node]) -> list[Node] | None:
    """The nodes before the first of the `ends`, or None if none is among them."""
    return next((nodes[:place] for place, node in enumerate(nodes) if node in ends), None)


def _have_other_content(page: Page, blocks: list[Node], control: Element) -> bool:
    """Whether the blocks show a heading or the items of a list, outside pagers and the control's own row."""
    row, around, items = control.closest("ul, ol, tr"), set(control.ancestors), 0
    for block in blocks:
        if not isinstance(block, Element):
            continue
        selector = f"{ANY_HEADING}, li, tr, article"
        for part in [block] if block.matches(selector) else block.select(selector):
            is_of_a_pager = part in around or part.closest(_PAGERS) or (row and part.parent == row)
            if not is_of_a_pager and page.shows(part):
                items += 2 if part.matches(ANY_HEADING) else 1
    return items > 1


def links_below(page: Page) -> Iterator[tuple[Element, str]]:
    """The links and controls that closely follow the last record and are no part of it, each with its address."""
    if not (records := records_on(page)):
        return
    own = {link.attr("href") for link in records[-1].select("a")}
    last = page.place_of(records[-1])
    lineage: list[Node] = [last, *last.ancestors]
    if len(records) > 1:  # What stands beside a title in its card is not below the list.
        before = set(page.place_of(records[-2]).ancestors)
        lineage = [node for node in lineage if node.parent in before]
    blocks = [block for node in lineage for block in node.next_siblings if isinstance(block, Element)]
    holders = (block for block in blocks if block.matches(f"{_LEADING}, :has({_LEADING})"))
    for block in islice(holders, _MOST_BLOCKS):
        if block.matches("footer, aside"):
            continue
        for control in [block] if block.matches(_LEADING) else block.select(_LEADING):
            if (address := _address_in(control)) and address not in own:
                yield control, address


def _address_in(control: Element) -> str | None:
    """Where a control leads: by its href, or by an address that it holds for a script."""
    if not leads_nowhere(href := (control.attr("href") or "#").strip()):
        return href
    held = " ".join(f"'{control.attr(name)}'" for name in control.attrs)
    found = re.search(r"""['"]((?:https?:)?[/?][^\s'"]+)""", held)
    return found[1] if found else None


def headings_around(page: Page) -> list[Element]:
    """The page's headings and captions outside its pagers and the block that holds the records."""
    places = [page.place_of(record) for record in records_on(page)]
    shared = set(places[-1].ancestors) if places else set[Node]()
    block = next((node for node in places[0].ancestors if node in shared), None) if places else None
    headings = page.root.select(f"{ANY_HEADING}, caption")
    return [each for each in headings if block not in each.ancestors and not each.closest(_PAGERS)]
