"""What a text has beside its paragraphs: lists, tables, quotations and boxes."""

from collections import Counter
from collections.abc import Sequence

from ..lexicon.regions import ADVERT_LABELS
from .document import Document
from .dom import BLOCKS, NO_TEXT, Element, Text, children_of
from .elements import SUBHEADING
from .main_text import is_sentence, running_text
from .regions import regions_of

_LONGEST_LINE = 60  # characters
_OF_A_TEXT = ("p", "ul", "ol", "dl", "table", "blockquote", "pre")
_MEDIA = ":is(img:not([class*=icon i], [src*=icon i], [src$='.svg'], .emoji), video, audio, iframe, input)"
_NO_TEXT_OF_IT = (
    f"h1, {SUBHEADING}, header, footer, form, button, video, audio, figure:not(:has(table, blockquote)), figcaption, "
    f'[class*="caption" i], .twitter-tweet, .instagram-media, :is(div, section, aside):has({_MEDIA})'
)


def are_paragraphs(page: Document, elements: Sequence[Element]) -> bool:
    """Whether they are a text's: one of them at least is a paragraph with a sentence, or a long one."""
    texts = (page.text(element) for element in elements if element.tag in ("p", "div"))
    return any(len(text) > _LONGEST_LINE or is_sentence(text) for text in texts)


def blocks_among(page: Document, paragraphs: Sequence[Element]) -> list[Element]:
    """The rest of the text whose paragraphs these are: its lists' items, its tables' rows, its quotations and boxes.

    Headings, pictures, links and regions such as advertisements are no part of it. A choice of a few paragraphs
    among others has no rest.
    """
    parents = Counter(each.parent for each in paragraphs if each.tag in ("p", "div"))
    if not parents or not isinstance(holder := parents.most_common(1)[0][0], Element):
        return []
    read = set(paragraphs)
    tags = {each.tag for each in paragraphs if each.parent == holder}
    alike = [child for child in children_of(holder) if child.tag in tags and child not in read]
    if len(running_text(page, [each for each in alike if each.text.strip()])) >= parents[holder]:
        return []
    blocks = [block for block in _span_of_text(holder, read) if block.tag not in tags]
    return [part for block in blocks for part in _unread_parts(page, block, read, regions_of(page, holder))]


def _span_of_text(holder: Element, read: set[Element]) -> list[Element]:
    """The holder's children that are a part of the text. Beside a headline, only those at its paragraphs are."""
    children = children_of(holder)
    places = [place for place, child in enumerate(children) if child in read]
    if len(places) > 1 and not holder.matches("body, :has(h1)"):
        return children
    before, after = children[: places[0]][-1:], children[places[-1] + 1 :][:1]
    within = children[places[0] : places[-1]]
    return [*(each for each in before + after if each.tag in _OF_A_TEXT), *within]


def blocks_after(page: Document, paragraph: Element) -> list[Element]:
    """The blocks that go on with a lone paragraph's text: those that follow it, up to a heading or anything else."""
    if paragraph.tag != "p" or not are_paragraphs(page, [paragraph]):
        return []
    blocks: list[Element] = []
    for sibling in paragraph.next_siblings:
        if not isinstance(sibling, Element) or not sibling.text.strip() or sibling.tag in NO_TEXT:
            continue
        is_alike = sibling.attr("class") == paragraph.attr("class") and are_paragraphs(page, [sibling])
        is_a_box = (
            sibling.tag == "div" and not sibling.select_one(SUBHEADING) and is_sentence(page.text(sibling))
        )
        if not (is_alike or is_a_box or sibling.tag in (*_OF_A_TEXT[1:], "figure")):
            break
        if _unread_parts(page, sibling, set(), regions_of(page, paragraph)):
            blocks.append(sibling)
    return blocks


def _unread_parts(page: Document, block: Element, read: set[Element], usual: frozenset[str]) -> list[Element]:
    """The innermost items, rows and paragraphs of a block that have text of their own, and are not `read`."""
    if block in read or block.tag not in BLOCKS or block.matches(_NO_TEXT_OF_IT) or not page.shows(block):
        return []
    text = page.text(block)
    if regions_of(page, block) - usual - {"sidebar"} or not any(map(str.isalnum, text)):
        return []
    if text in ADVERT_LABELS or 2 * sum(len(page.text(link)) for link in block.select("a, button")) > len(
        text
    ):
        return []
    if _only_wraps(block) or not read.isdisjoint(block.select("*")):
        return [found for part in children_of(block) for found in _unread_parts(page, part, read, usual)]
    return [block]


def _only_wraps(block: Element) -> bool:
    if block.tag in ("li", "tr") or any(
        isinstance(node, Text) and node.data.strip() for node in block.children
    ):
        return False
    return all(part.tag in BLOCKS or not part.text.strip() for part in children_of(block))
