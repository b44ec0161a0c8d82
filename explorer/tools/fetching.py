"""Getting a page by the cheapest fetcher that shows it: plain HTTP, then the browser, then Firecrawl."""

import re
from typing import Any

from ...runtime import Failure, Page
from ...runtime.checks import error_from_title
from ...runtime.document import RUNNING_SCRIPT, SITE_FRAME, blocks_of, is_consent_wall, text_of
from ...runtime.fetch import Request, Via
from ...runtime.fetch.firecrawl import has_firecrawl
from ...runtime.lexicon.regions import WAITING_FOR_SCRIPTS
from ..recording import Recorder, Tell

_SHELL = 40  # characters of content
_NOT_HERE = ("refused", "bot-check", "down")  # Another machine may fare better.


def open_by_cheapest_fetcher(recorder: Recorder, url: str, origin: dict[str, Any], tell: Tell) -> int:
    """Raises `Failure`. If the user picked a fetcher, no other is tried."""

    def instead(via: Via) -> int | None:
        if recorder.trace.task.fetcher != "auto" or (
            via == "firecrawl" and not suits_firecrawl(recorder, url)
        ):
            return None
        tell(f"Trying {url} in the browser." if via == "browser" else f"Trying {url} through Firecrawl.")
        try:
            return recorder.open(Request(url, via=via), **origin)
        except Failure as failure:
            tell(f"  {failure}")
            return None

    try:
        number = recorder.open(Request(url, via=recorder.via(url)), **origin)
    except Failure as failure:
        if failure.reason in _NOT_HERE and (other := instead("firecrawl")) is not None:
            return other
        raise
    notice = error_from_title(page := recorder.trace.page(number))
    if notice and notice.kind == "bot-check":
        return instead("firecrawl") or number
    if is_consent_wall(page):
        return instead("browser") or number
    return (is_empty_shell(page) and (instead("browser") or instead("firecrawl"))) or number


def suits_firecrawl(recorder: Recorder, url: str) -> bool:
    """It is on, and the address is public and takes no secret."""
    wanted = has_firecrawl() and recorder.trace.task.fetcher in ("auto", "firecrawl")
    return wanted and not recorder.private_zone_of(url)


def is_empty_shell(page: Page) -> bool:
    """Whether the page has next to nothing until its scripts have run."""
    if (
        page.kind != "html"
        or not page.root.select_one(RUNNING_SCRIPT)
        or not (body := page.root.select_one("body"))
    ):
        return False
    text = text_of(body, "h1", {*blocks_of(page, *SITE_FRAME, "notice"), *page.visibility.unread})
    return (len(text) < _SHELL and not re.search(r"\d", text)) or bool(WAITING_FOR_SCRIPTS.fullmatch(text))
