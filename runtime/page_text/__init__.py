"""Reads all of a page's text, or a feed's items, with no locators: what `wellworn watch URL` compares."""

from .columns import possible_headers
from .feeds import FeedItems, is_feed
from .forms import LENGTH_OF_TIME, Form, form_of
from .noise import PLACEHOLDER, ROTATING, Noise, Span, text_before
from .page_text import PageText
from .passages import Passage, as_html, passages_in, with_script_data
from .recognition import BASELINE_NAME, baseline_of_text, trouble_with

__all__ = [
    "BASELINE_NAME",
    "LENGTH_OF_TIME",
    "PLACEHOLDER",
    "ROTATING",
    "FeedItems",
    "Form",
    "Noise",
    "PageText",
    "Passage",
    "Span",
    "as_html",
    "baseline_of_text",
    "form_of",
    "is_feed",
    "passages_in", "possible_headers",
    "text_before",
    "trouble_with",
    "with_script_data",
]  # fmt: skip
