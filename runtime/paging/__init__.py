"""Goes through a list's pages, and tells its real end from a break."""

from .continuation import has_same_heading, share_of_new_records
from .controls import is_disabled, onward_controls, says_next
from .duplicates import joined_once
from .infinite_scroll import scripted_more, scroll_mark
from .list_end import check_only_page, outside_lists, sign_of_more
from .listing import End, Listing
from .neighbourhood import is_at_the_list
from .next_link import is_same_list, next_url, onward_links, page_number_of
from .page import Page
from .strategies import (
    AnyNext,
    Cursor,
    NextButton,
    NextClick,
    NextLink,
    Offset,
    PageNumber,
    Paging,
    pressable,
)
from .walk import Walk

__all__ = [
    "AnyNext", "Cursor", "End", "Listing", "NextButton", "NextClick", "NextLink", "Offset", "Page",
    "PageNumber", "Paging", "Walk", "check_only_page", "has_same_heading", "is_at_the_list", "is_disabled",
    "is_same_list", "joined_once",
    "next_url", "onward_controls", "onward_links", "outside_lists", "page_number_of",
    "pressable", "says_next", "scripted_more", "scroll_mark", "share_of_new_records", "sign_of_more",
]  # fmt: skip
