"""A page's running text."""

import re
from collections.abc import Sequence

from .document import Document, per_page
from .dom import Element, text_of
from .regions import regions_of

_INSETS = 'figure, aside, video, audio, [class*="caption" i], .twitter-tweet, .instagram-media'
_END_OF_A_SENTENCE = r"[.!?…:。؟।]\W*(?:\[\d+\]|\(?\w{2,4}\)?)?\Z|[\"”“»«’]\Z"
_USUAL_PARAGRAPH = 80  # characters, at the least
_LONGEST_LEAD_IN = 40


@per_page
def main_paragraphs(page: Document) -> list[Element]:
    """The visible paragraphs of running text in the block that holds the page's main content."""
    block = page.root.main_content() if page.kind == "html" else None
    if block is None:
        return []
    return [
        paragraph
        for paragraph in running_text(page, block.select("p"))
        if page.shows(paragraph)
        and page.text(paragraph)
        and regions_of(page, paragraph) <= regions_of(page, block)
    ]


def running_text(page: Document, paragraphs: Sequence[Element]) -> list[Element]:
    """Those that are no caption or aside, and do not only lead elsewhere as "Read more: LINK" does."""
    return [paragraph for paragraph in paragraphs if _is_running_text(page, paragraph)]


@per_page
def _is_running_text(page: Document, paragraph: Element) -> bool:
    inset = paragraph.closest(_INSETS)
    return (inset is None or _holds_the_headline(page, inset)) and not _is_teaser(paragraph)


@per_page
def _holds_the_headline(page: Document, inset: Element) -> bool:
    """Whether it has the <h1>. Then it is the story, although its class may be "has-caption"."""
    return inset.select_one("h1") is not None


def _is_teaser(paragraph: Element) -> bool:
    """Whether it is a link to another page, alone or after a few words and a colon."""
    if not (words := " ".join(map(text_of, paragraph.select("a[href]")))):
        return False
    lead, found, rest = text_of(paragraph).partition(words)
    return bool(found) and len(rest) < 2 and len(lead) < _LONGEST_LEAD_IN and lead.strip()[-1:] in ":："


def is_sentence(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return bool(re.search(_END_OF_A_SENTENCE, text))


def is_prose(texts: Sequence[object]) -> bool:
    """Whether these are the paragraphs of a text: several, long, and mostly sentences."""
    paragraphs = list(map(str, texts))
    is_long = sum(map(len, paragraphs)) > _USUAL_PARAGRAPH * len(paragraphs)
    return len(paragraphs) > 1 and is_long and 2 * sum(map(is_sentence, paragraphs)) > len(paragraphs)
