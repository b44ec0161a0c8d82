"""Links that each run has to read anew: a search's first hit, the first of a list, or one with a token."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qsl, unquote, urlsplit

from ...runtime.document import Document, Element, text_of
from ...runtime.lexicon.parameters import TOKEN
from ...runtime.locators import Css, Locator
from ...runtime.paging import is_same_list
from ..ground import AttrPlace, Place, Target, area_of
from ..induction.fields import Case, choose_field, classes_of, identifier, selectors
from ..needs import Declined
from ..prompt import said_in
from ..trace import Fetch, Fixed, Task, Trace
from .listed_links import FIRST_LINK, listed_links
from .placeholders import placeholders_of, url_template
from .tokens import is_first_in_json, is_long_token, is_token, not_first_hit

_LEVELS = 6  # from a link up to its item
_SELECTORS = 40


@dataclass(frozen=True, slots=True)
class FollowedLink:
    """`words` describe the step, and `tokens` are values in today's address that evidence must not hold."""

    locator: Locator
    words: str
    tokens: list[str]


def places_of_link(trace: Trace, fetch: Fetch) -> list[Place]:
    """Where the page before links to this one. Nothing if the user gave the address, or it only turns a page."""
    if (
        fetch.source == "user"
        or fetch.parent is None
        or fetch.method != "GET"
        or fetch.url in trace.task.urls
    ):
        return []
    page = trace.page(fetch.parent)
    return (
        []
        if is_same_list(page.url, fetch.url)
        else area_of(page, page.root).places(Target(fetch.url, "link"))
    )


def link_to_follow(
    trace: Trace, fetch: Fetch, page: Document, searched: set[str], *, is_list: bool
) -> FollowedLink | None:
    """How to find the link to `fetch` on `page`, or None if its address is fixed. Raises `Declined`.

    `searched` has the values of the parameters that lead to the page. `is_list` says that the link leads to a list.
    """
    task, places = trace.task, places_of_link(trace, fetch)
    tokens = {value: key for key, value in parse_qsl(urlsplit(fetch.url).query) if is_token(value, task)}
    secrets = [value for value, key in tokens.items() if re.search(TOKEN.pattern, key, re.IGNORECASE)]
    if not secrets and _is_filled_in(task, page, fetch, searched):
        return None
    hidden = [value for value in tokens if value in secrets or is_long_token(value)]
    may_be_first = searched or _may_be_meant_as_first(trace, page, fetch.url, is_list=is_list)
    if may_be_first and (found := _first_link(page, fetch.url, places)):
        return FollowedLink(*found, hidden)
    if not searched and not tokens:
        return None
    locator = _own_link(page, fetch, places, is_search=bool(searched), has_secret=bool(secrets))
    return FollowedLink(locator, "Follow its link.", hidden) if locator else None


def _own_link(
    page: Document, fetch: Fetch, places: list[Place], *, is_search: bool, has_secret: bool
) -> Locator | None:
    """The locator for a link that leads no list. Raises `Declined` if there is none and the address cannot stay."""
    if chosen := choose_field("link", [Case(page, page.root, fetch.url)]):
        is_alone = not chosen.picks_one and is_first_in_json(places)
        if is_alone or (has_secret and not is_search):
            return chosen.field.locators[0]
    if is_search:
        raise not_first_hit(fetch, page)
    if has_secret:
        raise Declined(f"No lasting way was found to pick the link to {fetch.url} on {page.url}.")
    return None


def _is_filled_in(task: Task, page: Document, fetch: Fetch, searched: set[str]) -> bool:
    """Whether the parameters alone give the address, as from /product/42 to /product/42/specs."""
    if not searched:
        return bool(url_template(fetch.url, placeholders_of(task))[1])
    return all(
        searched <= set(map(unquote, urlsplit(url).path.split("/"))) for url in (page.request.url, fetch.url)
    )


def _may_be_meant_as_first(trace: Trace, page: Document, url: str, *, is_list: bool) -> bool:
    """Whether a link of a list is one that nobody has named. A first category is seldom meant as the first."""
    listed = None if trace.all(Fixed) else listed_links(page, [url])
    if listed is None or listed.is_menu or listed.is_named(url, said_in(trace.task)):
        return False
    return listed.is_series or not is_list


def _first_link(page: Document, url: str, places: list[Place]) -> tuple[Locator, str] | None:
    """The locator and words for a link that leads its list."""
    links = [place.element for place in places if isinstance(place, AttrPlace)]
    if page.kind == "json" and is_first_in_json(places):
        chosen = choose_field("link", [Case(page, page.root, url)])
        return (chosen.field.locators[0], FIRST_LINK) if chosen else None
    alike = _links_led_by(page, links) if page.kind == "html" else None
    if alike:
        return alike.nth(0), FIRST_LINK
    return None


def _links_led_by(page: Document, links: Sequence[Element]) -> Css | None:
    """A locator for the links of a list that one of these links leads, even if the list has one item today."""
    found: list[tuple[bool, float, str]] = []
    for link in links:
        if link.tag != "a" or not page.shows(link) or _follows_its_like(link):
            continue
        for selector in selectors(page, link, page.root, avoid=text_of(link), repeated=True)[:_SELECTORS]:
            alike = [] if selector.positional else Css(selector.css).nodes(page, page.root)
            if alike and alike[0] in links:
                # One that names a class or an id will not find a menu's link on a page with no hits.
                found.append((not re.search(r"[.#\[]", selector.css), selector.cost, selector.css))
    return Css(min(found)[2], attr="href") if found else None


def _follows_its_like(link: Element) -> bool:
    """Whether an earlier item has a link in the same place, whatever extra class this item has."""
    path = ":scope"
    for item in islice((link, *(above for above in link.ancestors if isinstance(above, Element))), _LEVELS):
        for twin in item.previous_siblings:
            if isinstance(twin, Element) and _is_twin(twin, item):
                other = twin if item == link else twin.select_one(path)
                if other and other.attr("href") != link.attr("href"):
                    return True
        path = path.replace(":scope", f":scope > {identifier(item.tag)}", 1)
    return False


def _is_twin(one: Element, other: Element) -> bool:
    ours, theirs = set(classes_of(one)), set(classes_of(other))
    return one.tag == other.tag and (
        bool(ours & theirs) or ours == theirs or one.tag in ("li", "tr", "article")
    )
