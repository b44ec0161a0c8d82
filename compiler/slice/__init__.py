"""Keeps the pages that the values stand on, and says which values are whose."""

from .grounding import check_grounded, count_on, holds_all, is_on, not_found
from .parts import VALUE, Part
from .slicing import slice_trace
from .source_pages import best_page, first_page_of, from_first_page, is_about, is_listed, seen_pages

__all__ = [
    "VALUE", "Part", "best_page", "check_grounded", "count_on", "first_page_of", "from_first_page", "holds_all",
    "is_about", "is_listed", "is_on", "not_found", "seen_pages", "slice_trace",
]  # fmt: skip
