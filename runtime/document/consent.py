"""Notices that ask for consent to cookies: their buttons, and whether one stands in place of the page."""

import re
from typing import Literal
from urllib.parse import urlsplit

from ..lexicon.consent import ACCEPT, COOKIES, REFUSE
from .document import Document, per_page
from .dom import Element, lines_of, text_of
from .elements import CLICKABLE
from .regions import SITE_FRAME, blocks_of

Answer = Literal["refuse", "accept"]

_LONGEST_NOTICE = 5_000  # characters
_LONGEST_LABEL = 60
_LARGEST_WALL = 20_000  # bytes, of one that is served at the page's own address
_A_FEW_WORDS = 200  # characters


def answer_of(page: Document, label: str) -> Answer | None:
    """What a click on the button with this label tells a notice. Nothing, if it may be another thing's "Decline"."""
    if (answer := _says(label)) is None or page.kind != "html":
        return None
    named = [
        button for button in page.root.select(CLICKABLE) if _plain(label) in map(_plain, _labels(button))
    ]
    is_sure = all if answer == "refuse" else any
    return answer if named and is_sure(map(_is_in_a_notice, named)) else None


@per_page
def notice_buttons(page: Document, answer: Answer) -> list[Element]:
    """The buttons by which a notice is given this answer."""
    buttons: list[Element] = page.root.select(CLICKABLE) if page.kind == "html" else []
    return [each for each in buttons if answer in map(_says, _labels(each)) and _is_in_a_notice(each)]


def may_be_a_wall(asked: str, landed: str, body: bytes) -> bool:
    """A quick test, which spares most pages a second parse: a wall is redirected to, or is a short page."""
    if landed == asked and len(body) > _LARGEST_WALL:
        return False
    text = body.lower()
    return b"cookie" in text or b"consent" in text


def is_consent_wall(page: Document) -> bool:
    """Whether a notice is all that the page has, or the request was sent on to a page for such a notice."""
    body = page.root.select_one("body") if page.kind == "html" else None
    if body is None or not (notice_buttons(page, "refuse") or notice_buttons(page, "accept")):
        return False
    landed = urlsplit(page.url)
    if _is_about_cookies(landed.netloc + landed.path) and not _is_about_cookies(page.request.url):
        return True
    lines = lines_of(body, None, {*blocks_of(page, *SITE_FRAME, "notice"), *page.visibility.unread})
    rest = " ".join(line for line in lines if not _is_about_cookies(line))
    return len(rest) < _A_FEW_WORDS and not re.search(r"\d", rest)


def _says(label: str) -> Answer | None:
    if len(label := _plain(label)) > _LONGEST_LABEL:
        return None
    return "refuse" if REFUSE.fullmatch(label) else "accept" if ACCEPT.fullmatch(label) else None


def _labels(button: Element) -> list[str]:
    shown = button.attr("value") if button.tag == "input" else text_of(button)
    return [label for label in (shown, button.attr("aria-label")) if label]


def _plain(label: str) -> str:
    return " ".join(label.casefold().split()).strip(" .!>›→")


def _is_about_cookies(text: str) -> bool:
    return bool(re.search(COOKIES.pattern, text, re.IGNORECASE))


def _is_in_a_notice(button: Element) -> bool:
    """Whether a short block around it speaks of cookies, within the nearest record or part with a heading."""
    for block in button.ancestors:
        if not isinstance(block, Element) or len(text := text_of(block)) > _LONGEST_NOTICE:
            break
        if _is_about_cookies(f"{text} {block.attr('id')} {block.attr('class')}"):
            return True
        if block.select_one("h1, h2, h3") or block.matches("li, tr, article"):
            break
    return False
