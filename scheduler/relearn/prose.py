"""A page's running text. It is evidence only where the same rule gave the field on the old page."""

import re
from typing import Any

from ...runtime.checks.witnesses import gist
from ...runtime.dom import Element, Node, text_of
from ...runtime.frozen import frozen
from ...runtime.locators import Css, ElementLocator, JsonLd
from ...runtime.page import Page

_SHARE = 0.6  # of the text in all paragraphs
_OF_THE_BODY = 0.85  # that the page declares; the rest may be its headings
_EMPHASIS = ":is(em, i, b, strong, a, small):not(:is(em, i, b, strong, a, small) *)"
_SET_APART = re.compile(
    r"(?i)(?<![a-z])(?:bold|italic|lead|intro|summary|teaser|note|caption|credit|byline)(?![a-z])"
)
_ENDS_A_SENTENCE = re.compile(r"[.!?…:。؟।]\W*(?:\[\d+\])?\Z|[\"”“»«]\Z")


@frozen
class Prose(ElementLocator):
    """The paragraphs of the block that holds most of the text. It never goes into a script."""

    def elements(self, page: Page, scope: Node) -> list[Element]:
        blocks: dict[object, list[Element]] = {}
        for paragraph in Css("p", running_text=True).nodes(page, scope):
            if paragraph.text.strip() and isinstance(paragraph.parent, Element):
                kind = len(list(paragraph.ancestors)), paragraph.parent.attr("class")
                blocks.setdefault(kind, []).append(paragraph)
        block = max(blocks.values(), key=_length, default=list[Element]())
        if len(block) < 3 or _length(block) < _SHARE * sum(map(_length, blocks.values())):
            return []
        marks = [set((paragraph.attr("class") or "").split()) for paragraph in block]
        usual = {
            mark for own in marks for mark in own if 2 * sum(mark in other for other in marks) > len(marks)
        }
        return [p for p, own in zip(block, marks, strict=True) if own >= usual]


def _length(paragraphs: list[Element]) -> int:
    return sum(len(paragraph.text) for paragraph in paragraphs)


def is_prose(values: list[Any]) -> bool:
    return len(values) > 2 and sum(len(str(value)) for value in values) > 120 * len(values)


def is_plain(page: Page, paragraphs: list[Element]) -> bool:
    """Whether they are the declared body, and none is a credit or a heading: set apart, or no sentence."""
    body = str(gist(" ".join(map(str, JsonLd("Article", "articleBody").unescaped().find(page, page.root)))))
    texts = [text_of(paragraph) for paragraph in paragraphs]
    if 2 * len(body) > sum(map(len, texts)) and any(str(gist(text)) not in body for text in texts):
        return False
    if sum(len(str(gist(text))) for text in texts) < _OF_THE_BODY * len(body):
        return False
    return not any(map(_is_note, paragraphs, texts))


def _is_note(paragraph: Element, text: str) -> bool:
    marked = sum(len(text_of(inner)) for inner in paragraph.select(_EMPHASIS)) > 0.7 * len(text)
    marked = marked or bool(_SET_APART.search(paragraph.attr("class") or ""))
    return marked or (len(text) < 100 and not _ENDS_A_SENTENCE.search(text))
