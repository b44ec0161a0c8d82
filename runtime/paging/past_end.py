"""What a site shows past a list's last page. A page that is broken or ignored must not pass for that."""

import re

from ..checks import Empty, error_from_body, error_from_title
from ..document import Document, content_lines
from .listing import End

_FEW_TEXTS = 3
_EXPLANATIONS = {
    "blank": "has no records, and does not say so",
    "text": "shows something other than records",
    "gone": "is gone",
    "repeat": "repeats an earlier page",
}


def end_shown(page: Document, previous: Document) -> End:
    """What a page with no records is."""
    if (error := error_from_title(page) or error_from_body(page)) and error.kind == "gone":
        return "gone"
    if Empty(within="body").is_announced(page):
        return "notice"
    return "text" if len(_texts(page) - _texts(previous)) > _FEW_TEXTS else "blank"


def _texts(page: Document) -> set[str]:
    if page.kind == "json":
        return set(re.findall(r'"(?:[^"\\]|\\.)*"', page.body.decode(errors="replace")))
    return set(content_lines(page))


def doubt_about(shown: End, learned: End | None) -> str | None:
    """In words, why this is not how the list ends. Where that is not known, only a text is in doubt."""
    if shown in ("notice", learned) or learned == "any" or (shown, learned) == ("blank", "text"):
        return None
    return _EXPLANATIONS[shown] if learned or shown == "text" else None
