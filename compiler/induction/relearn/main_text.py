"""Finding a page's running text again, for a field that was that."""

from collections import Counter

from ....runtime.document import (
    Document,
    Element,
    fold,
    is_furniture,
    is_prose,
    is_sentence,
    main_paragraphs,
    running_text,
    text_of,
)
from ....runtime.locators import JsonLd, Meta
from ....runtime.readers import is_near_duplicate
from .field_profile import FieldProfile, key_of

_EMPHASIS = "em, i, b, strong, small"
_MOST = 0.7
_OF_THE_BODY = 0.85  # that the page declares; the rest may be its headings


def main_text(profile: FieldProfile, page: Document) -> list[str] | None:
    """The page's paragraphs, if the field was the old page's, and these have no kind of note that those lacked."""
    if not (profile.field.many and is_prose(profile.values)) or profile.cases[0].is_record:
        return None
    old, wanted = profile.cases[0].page, set(map(key_of, profile.cases[0].items))
    before = _paragraphs(old)
    kept = [each for each in before if key_of(old.text(each)) in wanted]
    if len(kept) < _MOST * max(len(before), 1):
        return None
    taken = set(map(_style_of, kept)) | {"sentence"}
    left_out = set(map(_style_of, before)) - taken
    paragraphs = [each for each in _paragraphs(page) if _style_of(each) not in left_out]
    texts = [page.text(each) for each in paragraphs]
    if len(texts) < 3:
        return None
    if not (taken | left_out).issuperset(map(_style_of, [*paragraphs, *_among(page, paragraphs)])):
        return None
    is_whole = sum(len(fold(text)) for text in texts) >= _OF_THE_BODY * len(_declared_body(page))
    return texts if is_whole else None


def _among(page: Document, paragraphs: list[Element]) -> list[Element]:
    """The main text's paragraphs, in any markup, between the first and the last of these."""
    first, last = page.order[paragraphs[0]], page.order[paragraphs[-1]]
    return [each for each in main_paragraphs(page) if first < page.order[each] < last]


def _paragraphs(page: Document) -> list[Element]:
    """The paragraphs in the markup that most of the main text has, also where the text goes on in another block."""
    main = main_paragraphs(page)
    lengths = Counter[tuple[str, str]]()
    for paragraph in main:
        lengths[_markup(paragraph)] += len(paragraph.text)
    if not lengths or is_furniture(page, main[0]):
        return []
    usual = lengths.most_common(1)[0][0]
    found: list[Element] = []
    for paragraph in running_text(page, page.root.select("p")):
        is_alike = _markup(paragraph) == usual and (any(usual) or paragraph in main)
        if is_alike and page.shows(paragraph) and page.text(paragraph) and not is_furniture(page, paragraph):
            found.append(paragraph)
    if not found:
        return []
    opening = _opening(page, found[0])
    return opening + found if all(each.parent == found[0].parent for each in opening) else []


def _opening(page: Document, first: Element) -> list[Element]:
    """The sentences of the main text before this paragraph, such as one with a drop cap, but not the page's summary."""
    summaries = [*Meta("og:description").find(page, page.root), *Meta("description").find(page, page.root)]
    before = [each for each in main_paragraphs(page) if page.order[each] < page.order[first]]
    return [
        each
        for each in before
        if _style_of(each) == "sentence"
        and not any(is_near_duplicate(page.text(each), text) for text in summaries)
    ]


def _markup(paragraph: Element) -> tuple[str, str]:
    """The paragraph's first class, and its parent's."""
    parent = paragraph.parent if isinstance(paragraph.parent, Element) else paragraph
    own, above = ((each.attr("class") or "").strip().partition(" ")[0] for each in (paragraph, parent))
    return own, above


def _style_of(paragraph: Element) -> str:
    """Whether it is a sentence, or may be a credit or a heading: set in another type, or unfinished."""
    text = text_of(paragraph)
    if len(text_of(paragraph, _EMPHASIS)) < (1 - _MOST) * len(text):
        return "emphasised"
    return "sentence" if is_sentence(text) or len(text) > 100 else "unfinished"


def _declared_body(page: Document) -> str:
    return fold(" ".join(map(str, JsonLd("Article", "articleBody").unescaped().find(page, page.root))))
