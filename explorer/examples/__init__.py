"""Learns a skill from example values, with no model."""

from typing import TYPE_CHECKING

from .add import learn_more
from .browser_fallback import has_scripts, with_browser_fallback
from .fetching import open_page
from .files import read_examples
from .given import Given, GivenList, from_pairs, typed_rows
from .learn import learn

if TYPE_CHECKING:  # It is loaded only where it is needed.
    from . import proposed

__all__ = [
    "Given",
    "GivenList",
    "from_pairs",
    "has_scripts",
    "learn",
    "learn_more",
    "open_page",
    "proposed",
    "read_examples",
    "typed_rows",
    "with_browser_fallback",
]  # fmt: skip
