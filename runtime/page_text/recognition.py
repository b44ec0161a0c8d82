"""Tells a page whose text has changed from an error page in its place, by how much of the learned page is left.

Words alone cannot tell: "Scheduled maintenance" is an outage on one site, and the news that is watched on another.
"""

from collections.abc import Iterator, Sequence

from ..checks import (
    Baseline,
    Finding,
    check_redirect,
    digest,
    error_from_body,
    error_from_payload,
    error_from_title,
    is_truncated,
    leads_elsewhere,
)
from ..document import Document, is_furniture
from .passages import Passage, as_html

BASELINE_NAME = "text"

_HEADINGS = ("title", "h1")
_MOST_NAMES = 200
_SHORT_PAGE = 300  # characters
_SHRUNK = 0.2  # of the learned page's length
_TELLING = 0.2  # of the length of the longest passage
_WALLS = ("logged-out", "bot-check")
_REDIRECTED, _UNCLOSED = "redirected", "unclosed"


def baseline_of_text(page: Document, passages: Sequence[Passage]) -> Baseline:
    """Its `names` are those of the content, `titles` its title and heading, and `text_if_empty` its length.

    `kinds` has the page's kind, and each sign of trouble that it showed when all was well.
    """
    content = _content(page, passages)
    kinds = {page.kind, *(finding.kind for finding in _signs(page))}
    kinds |= {_UNCLOSED} if is_truncated(page) else set[str]()
    kinds |= {_REDIRECTED} if leads_elsewhere(page.request.url, page.url) else set[str]()
    return Baseline(
        names=frozenset(sorted(_names(page, _most_telling(content)))[:_MOST_NAMES]),
        titles=frozenset([_title(passages)]), kinds=frozenset(kinds), text_if_empty=_length(content),
    )  # fmt: skip


def trouble_with(page: Document, passages: Sequence[Passage], learned: Baseline | None) -> Finding | None:
    """What the page is, if it is not the learned one. With no baseline, only its title can say so."""
    if not passages:
        return Finding("cut-short", f"{page.url} has no text. Try again later.")
    if learned is None:
        return error_from_title(page)
    if _UNCLOSED not in learned.kinds and is_truncated(page):
        return Finding("cut-short", f"{page.url} stops in the middle. Try again later.")
    has_its_title = _title(passages) in learned.titles
    if not has_its_title and (said := error_from_title(page)):
        return said
    if 2 * len(learned.names & _names(page, passages)) > len(learned.names):
        return None
    length = _length(_content(page, passages))
    is_whole = has_its_title and page.kind in learned.kinds and 2 * length >= learned.text_if_empty
    for sign in _signs(page):
        if sign.kind not in learned.kinds and (sign.kind in _WALLS or not is_whole or page.kind == "json"):
            return sign
    if _REDIRECTED not in learned.kinds and not has_its_title:
        for finding in check_redirect(page.request.url, page):
            return finding
    has_shrunk = not has_its_title and length < min(_SHORT_PAGE, _SHRUNK * learned.text_if_empty)
    if has_shrunk or (page.kind not in learned.kinds and length < _SHORT_PAGE):
        words = " ".join(each.text for each in _content(page, passages) or passages)
        return Finding("down", f"{page.url} shows only {words[:_SHORT_PAGE]!r} in place of the page.")
    return None


def _signs(page: Document) -> Iterator[Finding]:
    yield from filter(None, (error_from_title(page), error_from_payload(page), error_from_body(page)))


def _content(page: Document, passages: Sequence[Passage]) -> list[Passage]:
    html = as_html(page)
    return [each for each in passages if not (each.is_hidden or is_furniture(html, each.block))]


def _most_telling(content: Sequence[Passage]) -> list[Passage]:
    """The longest passages that are not just links. An error page may keep a menu that has no name as one."""
    texts = [each for each in content if each.block.tag not in _HEADINGS]
    plain = [
        each for each in texts if 2 * sum(len(a.text) for a in each.block.select("a")[:50]) < len(each.text)
    ]
    longest = sorted(plain or texts, key=lambda each: -len(each.text))[:_MOST_NAMES]
    return [each for each in longest if len(each.text) >= _TELLING * len(longest[0].text)]


def _names(page: Document, passages: Sequence[Passage]) -> set[str]:
    """The digests of the passages below the heading; in JSON or XML, those of the keys."""
    if page.kind != "html":
        return {
            digest(each.attr("data-key"))
            for each in as_html(page).root.select("[data-key]:not([data-key=''])")
        }
    return {digest(each.text) for each in passages if each.block.tag not in _HEADINGS}


def _title(passages: Sequence[Passage]) -> str:
    return digest(" ".join([each.text for each in passages if each.block.tag in _HEADINGS][:2]))


def _length(passages: Sequence[Passage]) -> int:
    return sum(len(each.text) for each in passages)
