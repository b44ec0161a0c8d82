"""Tells a page that changed from one that is not the page at all, although its status is 200."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from ..document import SITE_FRAME, Document, Element, blocks_of, is_consent_wall, regions_of, text_of
from ..extract import Extraction, is_whole
from ..lexicon import error_pages as says
from ..lexicon.table import Phrases
from .baseline import Baseline
from .finding import Finding, PageKind

_ERRORS: dict[PageKind, tuple[Phrases, str]] = {
    "bot-check": (
        says.BOT_CHECK,
        "shows a bot check instead of the page. Run it less often, or ask the site for access.",
    ),
    "rate-limited": (says.RATE_LIMITED, "says that there were too many requests. Run it less often."),
    "down": (says.DOWN, "says that the site is down or busy. Try again later."),
    "logged-out": (says.LOGGED_OUT, "asks for a login."),
    "gone": (says.GONE, "says that the page is gone."),
}
_BREAKS: dict[PageKind, Phrases] = {"down": says.LOADING_FAILED, "logged-out": says.LOG_IN_FOR_THE_REST}
_CHALLENGES = (
    "#challenge-form, #cf-wrapper, #px-captcha, .g-recaptcha, .h-captcha, .cf-turnstile, [src*=captcha], "
    "[src*=_Incapsula_]"
)
_CONSENT_WALL = (
    "shows a consent wall that could not be refused. If its buttons need a browser, learn it with --fetcher browser. "
    "To accept it, use `wellworn explore --yes`."
)
_LAST_WORDS = 1_000  # bytes
# An error page says little. Above this many characters, a phrase in the running text means nothing.
_SHORT_PAGE = 1_500


def check_title(found: Extraction, _: Baseline) -> Iterator[Finding]:
    """What the page's title says that it is. A whole record may be called "Slow Down", but not "Page not found"."""
    values = found.rows[0].values() if found.rows else ()
    has_a_record = len(values) > 1 and is_whole(values)
    if error := error_from_title(found.page, ("gone",) if has_a_record else tuple(_ERRORS)):
        yield error


def check_payload(found: Extraction, _: Baseline) -> Iterator[Finding]:
    if error := error_from_payload(found.page):
        yield error


def error_from_title(page: Document, kinds: tuple[PageKind, ...] = tuple(_ERRORS)) -> Finding | None:
    """What a page is, if its title or heading says nothing but that. Safe to ask of any page."""
    if page.kind != "html":
        return None
    for heading in filter(None, map(page.root.select_one, ("head > title", "h1", "main h1"))):
        if (
            len(text := heading.text) < 200
            and (kind := _kind_of_heading(text, kinds))
            and page.shows(heading)
        ):
            return _error(page, kind)
    return None


@lru_cache(256)
def _kind_of_heading(heading: str, kinds: tuple[PageKind, ...]) -> PageKind | None:
    for part in re.split(r" [|–—·:-] ", " ".join(heading.replace("’", "'").split())):
        for kind in kinds:
            # A single word could as well be the name of a book.
            if " " in part and _ERRORS[kind][0].fullmatch(part.strip(".!…? ")):
                return kind
    return None


def error_from_body(page: Document) -> Finding | None:
    """What a page is, given that the workflow's fields were not on it."""
    if _is_blank(page):
        return Finding("cut-short", f"{page.url} came back empty. Try again later.")
    if is_consent_wall(page):
        return Finding("consent-wall", f"{page.url} {_CONSENT_WALL}")
    if page.kind == "html":
        content = page.root.select_one("main") or page.root.select_one("body") or page.root
        text = text_of(content, None, {*blocks_of(page, *SITE_FRAME), *page.visibility.unread})
        if kind := _kind_of_form(page, content, len(text)):
            return _error(page, kind)
    else:
        text = page.body[: _SHORT_PAGE + 1].decode(errors="replace")
    if len(text) > _SHORT_PAGE:
        return None
    text = text.replace("’", "'")
    said: dict[PageKind, int] = {
        k: m.start() for k, (table, _) in _ERRORS.items() if (m := table.search(text))
    }
    return _error(page, min(said, key=said.__getitem__)) if said else None


def _is_blank(page: Document) -> bool:
    if not page.body.strip():
        return True
    body = page.root.select_one("body") if page.kind == "html" else None
    return body is not None and not body.select_one("*") and not body.text.strip()


def _kind_of_form(page: Document, content: Element, length: int) -> PageKind | None:
    """What a page with little text is, by its captcha or its box for a password."""
    # A page that describes its content may still have a form with a captcha.
    is_described = page.root.select_one("meta[property='og:title']") is not None
    if length <= _SHORT_PAGE // (3 if is_described else 1) and content.select_one(_CHALLENGES):
        return "bot-check"
    boxes = content.select("input[type=password]")
    asks = any(page.shows(box) and regions_of(page, box).isdisjoint(SITE_FRAME) for box in boxes)
    return "logged-out" if asks and (length <= _SHORT_PAGE // 3 or page.url != page.request.url) else None


def error_from_payload(page: Document) -> Finding | None:
    """What a page says about itself, beside its records: an error, or that it is incomplete."""
    if page.kind == "html":
        return _broken_off(page)
    if page.kind != "json" or not isinstance(root := page.root, dict):
        return None
    for key, value in cast("dict[str, object]", root).items():
        if _says_failure(key.lower().replace("_", ""), value):
            said = error_from_body(page)
            message = f"{page.url} says that it failed ({key}: {value!r:.80}). Try again later."
            return said if said and said.kind != "gone" else Finding("down", message)
    return None


def _says_failure(key: str, value: object) -> bool:
    """Whether a member says so, as in JSend, GraphQL, and the APIs of Slack, Elasticsearch and GitHub."""
    if key in ("ok", "success"):
        return value is False
    if key == "status":
        return value in ("error", "fail")
    return key in ("error", "errors", "timedout", "incompleteresults") and bool(value)


def _broken_off(page: Document) -> Finding | None:
    """The notice where a list stops early. It is a short text, or the last thing on a page that crashed."""
    words = page.index.captions + page.body[-_LAST_WORDS:].decode(errors="replace").lower()
    if not any(map(words.__contains__, says.BREAK_HINTS.words)):
        return None
    for kind, table in _BREAKS.items():
        if said := table.search(page.text(page.root.select_one("body") or page.root)):
            return Finding(kind, f"{page.url} says {said[0]!r}, so its list is not whole.")
    return None


def _error(page: Document, kind: PageKind) -> Finding:
    return Finding(kind, f"{page.url} {_ERRORS[kind][1]}")
