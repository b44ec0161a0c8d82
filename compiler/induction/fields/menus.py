"""A site's menus, which name every topic on every page, whatever that page's own is."""

from itertools import islice

from ....runtime.document import BREADCRUMBS, Document, Element, children_of, per_page, regions_of, words_in

_CURRENT = "[aria-current], .active, .selected, [class*=current]"
_AROUND_THE_CONTENT = ("navigation", "header", "footer", "sidebar", "filters")
_FEWEST_LINKS = 3


@per_page
def link_list_of(page: Document, element: Element) -> Element | None:
    """The list of links of which the element is in one, unless that is marked as current, or they are breadcrumbs."""
    if page.kind != "html" or element.closest(BREADCRUMBS):
        return None
    item = element.closest("li") or element.closest("a")
    if item is None or not isinstance(item.parent, Element) or item.parent.tag == "ol":
        return None
    if item.matches(_CURRENT) or item.select_one(f":scope > :is({_CURRENT})"):
        return None
    links = [
        each for each in islice(children_of(item.parent), 40) if each.tag == item.tag and _is_a_link(each)
    ]
    return item.parent if len(links) >= _FEWEST_LINKS and _is_a_link(item) else None


def is_in_a_menu(page: Document, element: Element) -> bool:
    """Whether the element is in a list of links that stands around the page's content."""
    if (links := link_list_of(page, element)) is None:
        return False
    if not regions_of(page, links).isdisjoint(_AROUND_THE_CONTENT):
        return True
    heading = page.root.select_one(":is(main, [role=main], article) h1")
    content = heading and (heading.closest("main, [role=main]") or heading.closest("article"))
    return content is not None and content not in links.ancestors


def _is_a_link(item: Element) -> bool:
    """Whether it is a link, or holds one with nothing beside it but a count or a submenu."""
    if item.tag == "a":
        return True
    link = item.select_one("a")
    if link is None or item.select_one("ul"):
        return link is not None
    return all(word.isdigit() for word in set(words_in(item.text)) - set(words_in(link.text)))
