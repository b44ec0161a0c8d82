"""The record that a page sets above its list, as a blog does its newest post."""

from itertools import islice

from ....runtime.document import ANY_HEADING, Document, Element, per_page, regions_of
from ..fields import classes_of

_LEVELS = 4  # from a record up to the block that follows the lead
_SIBLINGS = 12
_FEWEST_SHARED = 3
_MOSTLY = 0.7


@per_page
def lead_of(page: Document, first: Element) -> Element | None:
    """The block just before the list that `first` begins, if it is built like that record and is no copy of one."""
    if first.parent is None or (block := _block_before(page, first)) is None or block.parent == first.parent:
        return None
    words = block.text.split()
    for lead in [block, *block.select("*")[:_LEVELS]]:
        if lead.tag == first.tag and lead.text.split() == words and _is_built_like(lead, first):
            is_apart = regions_of(page, lead) - regions_of(page, first)
            return None if is_apart or _is_repeated(page, lead, first) else lead
    return None


def _block_before(page: Document, element: Element) -> Element | None:
    """The nearest one that shows a text, other than a heading."""
    for holder in islice((element, *element.ancestors), _LEVELS):
        for node in islice(holder.previous_siblings, _SIBLINGS):
            if isinstance(node, Element) and page.shows(node) and page.text(node) and not _is_a_title(node):
                return node
    return None


def _is_a_title(block: Element) -> bool:
    heading = block if block.matches(ANY_HEADING) else block.select_one(ANY_HEADING)
    return heading is not None and heading.text.split() == block.text.split()


def _is_built_like(lead: Element, record: Element) -> bool:
    """Whether most of its named parts are the record's too."""
    ours, theirs = (
        {(part.tag, name) for part in each.select("[class]") for name in classes_of(part)[:1]}
        for each in (lead, record)
    )
    return len(ours & theirs) >= max(_FEWEST_SHARED, _MOSTLY * len(ours))


def _is_repeated(page: Document, lead: Element, first: Element) -> bool:
    """Whether its first link, with the same words, also stands in the list."""
    link = next((each for each in lead.select("a[href]") if page.text(each)), None)
    if link is None:
        return False
    holder = next(each for each in first.ancestors if each in lead.ancestors)
    copies = (each for each in holder.select("a[href]") if each.attr("href") == link.attr("href"))
    return any(lead not in each.ancestors and page.text(each) == page.text(link) for each in copies)
