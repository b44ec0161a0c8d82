"""A site's menus, which name every topic on every page, whatever that page's own is."""

from itertools import islice

from ....runtime.document import (
    BREADCRUMBS,
    CURRENT,
    SITE_FRAME,
    Document,
    Element,
    children_of,
    leads_nowhere,
    per_page,
    regions_of,
    words_in,
)

_AROUND_THE_CONTENT = (*SITE_FRAME, "sidebar", "filters")
_FEWEST_LINKS = 3


@per_page
def link_list_of(page: Document, element: Element) -> Element | None:
    """The list of links or options of which the element is in one, unless that is the current one, or a breadcrumb."""
    if page.kind != "html" or element.closest(BREADCRUMBS):
        return None
    item = element.closest("li") or element.closest("a, option")
    if item is None or not isinstance(item.parent, Element) or item.parent.tag == "ol":
        return None
    if not _is_a_link(item) or _is_current(page, item):
        return None
    links = [
        each for each in islice(children_of(item.parent), 40) if each.tag == item.tag and _is_a_link(each)
    ]
    return item.parent if len(links) >= _FEWEST_LINKS else None


def is_in_a_menu(page: Document, element: Element) -> bool:
    """Whether the element is in a list of links that stands around the page's content."""
    if (links := link_list_of(page, element)) is None:
        return False
    if not regions_of(page, links).isdisjoint(_AROUND_THE_CONTENT):
        return True
    heading = page.root.select_one(":is(main, [role=main], article) h1")
    content = heading and (heading.closest("main, [role=main]") or heading.closest("article"))
    return content is not None and content not in links.ancestors


def _is_current(page: Document, item: Element) -> bool:
    """Whether it is marked as the current one, or leads to the page itself."""
    if item.matches(f"{CURRENT}, [selected]") or item.select_one(f":scope > :is({CURRENT})"):
        return True
    href = (item.select_one("a") or item).attr("href")
    return bool(href) and not leads_nowhere(href) and page.absolute(href) == page.url


def _is_a_link(item: Element) -> bool:
    """Whether it is a link, or holds one with nothing beside it but a count or a submenu."""
    if item.tag in ("a", "option"):
        return True
    link = item.select_one("a")
    if link is None or item.select_one("ul"):
        return link is not None
    return all(word.isdigit() for word in set(words_in(item.text)) - set(words_in(link.text)))
