"""The parts of a page that stand around its content: menus, a basket, advertisements, suggestions."""

from collections.abc import Container, Iterable
from itertools import filterfalse
from typing import Literal

from ..lexicon.regions import ADVERT_LABELS, PAGER_WORDS, SUGGESTION_HEADINGS
from .document import Document, per_page
from .dom import Element, Node, children_of, lines_of, matching, text_of, texts_in
from .elements import SUBHEADING
from .folding import words_in

Region = Literal[
    "navigation", "header", "footer", "sidebar", "advert", "suggestions", "comments", "basket", "notice",
    "filters", "carousel", "pager",
]  # fmt: skip

# What every page of a site has, whatever it is about.
SITE_FRAME: tuple[Region, ...] = ("navigation", "header", "footer")
# What tells of something other than the page's own subject, even where it stands amid the content.
OTHER_THINGS: tuple[Region, ...] = ("suggestions", "comments", "advert", "notice", "pager")
# How a menu, a pager or a set of tabs marks the item that the visitor is at.
CURRENT_MARKS = ("[aria-current]", ".selected", ".active", "[class*=current]")
CURRENT = ", ".join(CURRENT_MARKS)


def _named(*names: str) -> str:
    """A selector for the elements that have one of these names as a class or an id."""
    return ", ".join(f".{name}, #{name}" for name in names)


def _partly_named(*parts: str) -> str:
    """A selector for the elements that have one of these in a class."""
    return ", ".join(f'[class*="{part}" i]' for part in parts)


ADVERT = (
    '.ad, .ads, .advert, .advertisement, .sponsored, .is-ad, .is-sponsored, [class*="--ad "], [class$="--ad"], '
    '[class*="--sponsored"], [data-sponsored=true], [data-ad=true]'
)
BREADCRUMBS = (
    ':is([class*="crumb" i], [id*="crumb" i], [aria-label*="crumb" i], [itemtype$=BreadcrumbList])'
    ":not(body, :has(main, footer))"
)
# As in HTML, a header or footer inside one of these is that part's own, and not the page's.
_IN_A_PART = ":is(article, aside, main, nav, section, li) *"
_SELECTORS: dict[Region, str] = {
    "navigation": f"nav, [role=navigation], [itemtype$=BreadcrumbList], {_partly_named('breadcrumb')}, "
    + _named("navbar", "navigation", "main-menu"),
    "header": f"header:not({_IN_A_PART}), [role=banner], #header, {_named('site-header', 'masthead')}",
    "footer": f"footer:not({_IN_A_PART}), [role=contentinfo], #footer, {_named('site-footer')}",
    "sidebar": f"aside, [role=complementary], {_named('sidebar')}",
    "advert": ADVERT,
    "suggestions": _partly_named("related", "recommend", "upsell", "recently"),
    "comments": f"[itemprop=comment], [itemprop=review], {_named('comments', 'comment', 'comment-list')}",
    "basket": f"{_named('cart', 'basket', 'wishlist')}, "
    + _partly_named("minicart", "mini-cart", "mini_cart", "header-cart", "cart-total", "cart-drawer"),
    "notice": f"dialog, [role=dialog], [role=alertdialog], {_named('newsletter')}, "
    + _partly_named("cookie-", "consent", "newsletter-", "announcement", "promo-bar", "promo-banner"),
    "filters": f"select, [role=search], {_named('filter', 'filters')}, {_partly_named('facet')}",
    "carousel": _partly_named("carousel", "slider", "swiper", "slick"),
    "pager": _partly_named("pagin", "pager"),
}
_ANY_REGION = ", ".join(_SELECTORS.values())
_NOWHERE = frozenset[Region]()
_MENUS = "header, footer, [class*=menu], [class*=gallery], [class*=filter]"
_CONTENT = "main, [role=main], h1:not(:has(a[href='/']))"  # A heading that leads home is the site's logo.
_HEADING = f":is({SUBHEADING})"
_HEADING_OR_WRAPPER = f"{_HEADING}, :has(> {_HEADING}:only-child)"


def regions_of(page: Document, node: Node) -> frozenset[Region]:
    """The regions that an element or a text is, or stands in."""
    known, unknown = _known_regions(page), list[Element]()
    above = node if isinstance(node, Element) else node.parent
    while isinstance(above, Element) and above not in known:
        unknown.append(above)
        above = page.place_of(above).parent  # A copy stands where its original does.
    regions = known.get(above, _NOWHERE)
    for element in reversed(unknown):
        regions = known[element] = regions.union(_own_regions(page, element))
    return regions


@per_page
def _known_regions(_: Document) -> dict[Node | None, frozenset[Region]]:
    return {}


def is_furniture(page: Document, node: Node, but: Container[Region] = ()) -> bool:
    """Whether an element or a text stands in some region, other than those in `but`."""
    return any(region not in but for region in regions_of(page, node))


def is_beside_the_list(page: Document, control: Element) -> bool:
    """Whether a link or button belongs to a menu, a gallery, a filter or another region where no pager stands.

    This is wider than `is_furniture`: any header or footer counts, and so does a part of a class's name.
    """
    in_a_menu = control.closest(_MENUS) is not None
    return in_a_menu or is_furniture(page, control, but=("pager", "navigation", "comments"))


def blocks_of(page: Document, *regions: Region) -> list[Element]:
    """The elements that are these regions, region by region. With none named, those of every region."""
    blocks: list[Element] = []
    for region in regions or _SELECTORS:
        blocks += (block for block in page.index.select(_SELECTORS[region]) if not _holds_the_content(block))
        if region == "suggestions":
            blocks += _all_suggested(page)
    return list(dict.fromkeys(blocks))


def blocks_around(elements: Iterable[Element], *regions: Region) -> set[Element]:
    """The elements that hold some of these, and are one of the regions by their markup."""
    parents = {element.parent for element in elements}
    holders = {
        each
        for parent in parents
        if parent
        for each in (parent, *parent.ancestors)
        if isinstance(each, Element)
    }
    named = matching(holders, ", ".join(_SELECTORS[region] for region in regions))
    return set(filterfalse(_holds_the_content, named))


def may_have_inside(page: Document, holder: Node, *regions: Region) -> bool:
    """Whether something inside the holder may be one of these regions. If not, none need be looked at."""
    marks = page.index.in_any_order(", ".join(_SELECTORS[region] for region in regions))
    if "suggestions" in regions:
        marks += holder.select(f"{_HEADING}:not(:has(a[href]))")
    return any(holder in list(mark.ancestors) for mark in marks)


def content_lines(page: Document, scope: Node | None = None) -> list[str]:
    """The lines that a visitor reads in the scope, or in the page's body, outside every region."""
    if page.kind == "json":
        return []
    body: Node = page.root.select_one("body") or page.root
    return lines_of(scope or body, None, {*blocks_of(page), *page.visibility.hidden_roots})


def is_pager(node: Node) -> bool:
    """Whether it is a block of links to a list's other pages: a <nav>, or one of numbers and words such as "Next"."""
    if not isinstance(node, Element) or node.tag == "a" or not (links := node.select("a[href]")):
        return False
    words = words_in(text_of(node))
    has_only_those = all(word in PAGER_WORDS or (word.isdecimal() and len(word) < 4) for word in words)
    is_more_than_a_figure = len(words) > 1 and (len(links) > 2 or not all(map(str.isdecimal, words)))
    return node.tag == "nav" or (has_only_those and is_more_than_a_figure)


def advert_label(element: Element) -> Element | None:
    """What in the element says just that it is paid for, such as "Sponsored". The word may as well be data."""
    for text, node in texts_in(element):
        if text.strip() in ADVERT_LABELS and isinstance(node.parent, Element):
            return node.parent
    return None


def _own_regions(page: Document, element: Element) -> list[Region]:
    if page.kind != "html":
        return []
    regions: list[Region] = []
    if element.matches(_ANY_REGION) and not _holds_the_content(element):
        regions = [region for region, selector in _SELECTORS.items() if element.matches(selector)]
    if element.parent is not None and element in _suggested_in(page, element.parent):
        regions.append("suggestions")
    return regions


def _holds_the_content(element: Element) -> bool:
    """Whether it is the page's own despite its name, as a wrapper with the class "has-related" is."""
    if element.tag == "nav":
        return False
    return element.matches("html, body, main") or element.select_one(_CONTENT) is not None


def _all_suggested(page: Document) -> list[Element]:
    headings = page.index.select(SUBHEADING)
    holders = dict.fromkeys(holder for heading in headings for holder in list(heading.ancestors)[:2])
    return [block for holder in holders for block in _suggested_in(page, holder)]


@per_page
def _suggested_in(page: Document, parent: Node) -> dict[Element, None]:
    """The children that stand under a heading such as "You may also like"."""
    blocks: dict[Element, None] = {}
    for heading in [child for child in children_of(parent) if child.matches(_HEADING_OR_WRAPPER)]:
        if SUGGESTION_HEADINGS.fullmatch(text_of(heading)[:200]) and not heading.select_one("a[href]"):
            blocks.update(dict.fromkeys(_blocks_under(heading)))
    return blocks


def _blocks_under(heading: Element) -> list[Element]:
    """The first block after a heading, and those after it that are built alike."""
    blocks: list[Element] = []
    for sibling in heading.next_siblings:
        if not isinstance(sibling, Element):
            continue
        if sibling.matches(_HEADING) or _holds_the_content(sibling):
            break
        if blocks and (sibling.tag, sibling.attr("class")) != (blocks[0].tag, blocks[0].attr("class")):
            break
        if sibling.select_one("*"):  # Else it is a line of introduction.
            blocks.append(sibling)
    return blocks
