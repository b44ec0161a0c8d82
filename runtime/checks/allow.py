"""Turning off a check that a site's healthy pages would fail."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Allow:
    """Accept pages that end with tags still open, have record-like things among the records, have
    records under "You may also like", or are headed like an error page."""

    what: Literal["unclosed tags", "lookalikes", "suggestions", "error heading"]
