"""How a run gets from page to page: routes, paging, links to follow, and what a browser did."""

from .browser_lists import BrowserList, open_page, sample_list, whole_list
from .browser_requests import check_covers, check_lasting, plain_parts, without_browser
from .browser_states import as_shown, join_turned_pages, needs_a_browser, typed_text
from .detail_links import detail_link, link_beside, link_to
from .forms import form_selector, form_with
from .listed_links import ListedLinks, doubts_about, listed_links, remedy_for
from .made_addresses import ids_held
from .page_walk import WalkedList, follow, walk, walk_alike
from .pagination import below_the_list
from .routes import parameters_used, route_to
from .scrolling import can_go_on, note_size
from .siblings import earlier_pages, followable_links, siblings_of
from .writes import Unconfirmed, acts, check_writes, is_a_write, leads_on, says_more, says_search, says_write

__all__ = [
    "BrowserList", "ListedLinks", "Unconfirmed", "WalkedList", "acts", "as_shown", "below_the_list", "can_go_on",
    "check_covers", "check_lasting", "check_writes", "detail_link", "doubts_about", "earlier_pages", "follow",
    "followable_links", "form_selector", "form_with", "ids_held", "is_a_write", "join_turned_pages", "leads_on",
    "link_beside",
    "link_to", "listed_links",
    "needs_a_browser", "note_size", "open_page", "parameters_used", "plain_parts", "remedy_for", "route_to",
    "sample_list", "says_more", "says_search", "says_write", "siblings_of", "typed_text", "walk", "walk_alike",
    "whole_list", "without_browser",
]  # fmt: skip
