"""The marks that point to a footnote, which are no part of the text that they follow."""

import re

from ..lexicon.numbers import UNITS
from ..lexicon.regions import NOTE_WORDS
from .dom import BLOCKS, Element, Node, lines_of, texts_in

MAYBE_MARKS = 'sup, [role=doc-noteref], [class*="footnote" i], [class*="fnref" i]'
# What a text ends in, if it ends in a mark that is typed.
LAST_CHARACTERS = frozenset("*†‡]¹²³⁴⁵⁶⁷⁸⁹")

_NAME = rf"(?:(?i:{NOTE_WORDS.pattern})\.? ?)?(?:\d{{1,3}}|[a-z])"
_PLAIN_MARK = rf"(?:\[(?:{_NAME}|[a-z ]{{8,30}}\??)\]|\({_NAME}\)|\d\d?\)|[*†‡§¶※]{{1,3}}\d?|[, ])+"
_BARE_MARK = rf"{_NAME}(?:[,–-] ?{_NAME})*"
_TYPED = r"(?P<word>[^\W\d_]*)[.)]?(?P<mark> ?[†‡]{1,2}|\*{1,3}|(?: ?\[(?:\d\d?|[a-z])\])+|[¹²³⁴⁵⁶⁷⁸⁹])\Z"
_TYPED_ON_A_FIGURE = (
    r"(?<=\S)\s?\[(?:[^\W\d]{1,4}\.? ?)?\d{1,3}\]|(?<=\d)\(\d\)|\s?[*※]\d(?![\d.,])|(?<=[\d%)])¹\)?(?!\w)|"
    r"(?:(?<=[.,]\d)|(?<=\d{3})|(?<=[.,]\d\d)|(?<=%))[²³⁴⁵⁶⁷⁸⁹]\)?(?!\w)"
)
_LONGEST_NAME = 50  # characters. In a longer text, a typed mark is part of what its writer says.
_SHORTEST_WORD = 4  # letters. A shorter one may be a unit or a variable, as in km² and mc².


def is_a_mark(element: Element) -> bool:
    """Whether an element that matches `MAYBE_MARKS` is one: [1], †, a link to a note, a figure after a word."""
    text = element.text.strip()
    if not 0 < len(text) < 40 or element.tag in BLOCKS or not (before := _text_before(element)):
        return False
    if re.fullmatch(_PLAIN_MARK, text):
        return True
    if not re.fullmatch(_BARE_MARK, text):
        return False
    if element.tag != "sup" or _leads_to_a_note(element):
        return True
    if before[-1].isdigit():
        return _is_no_part_of_the_number(text, before)
    return _ends_in_a_word(before) and (text[0].isdigit() or _is_explained(element, text))


def _leads_to_a_note(mark: Element) -> bool:
    link = mark.closest("a") or mark.select_one("a")
    return link is not None and link.text.strip() == mark.text.strip() and "#" in (link.attr("href") or "")


def _is_no_part_of_the_number(raised: str, before: str) -> bool:
    """Whether raised figures are neither the cents of the number before them, nor its power."""
    may_be_cents = len(raised) == 2 and not re.search(r"[.,]\d\d?\Z", before)
    return not may_be_cents and (raised == "1" or bool(re.search(r"\d[.,]\d+\Z|\d{3}\Z", before)))


def marks_in(element: Element) -> list[Element]:
    """The marks in an element, or the element itself if it is one."""
    own = [element] if element.matches(MAYBE_MARKS) else []
    return list(filter(is_a_mark, own or element.select(MAYBE_MARKS)))


def without_typed_mark(text: str, element: Node) -> str:
    """The element's text without a mark that is typed at its end, as in "Italy†". But "A*" and "m²" keep theirs."""
    found = re.search(_TYPED, text) if len(text) < _LONGEST_NAME else None
    if not found or not any(map(str.isalpha, rest := text[: found.start("mark")])):
        return text
    word, mark = found["word"], found["mark"].strip()
    if mark[0] in "†‡":
        return rest
    is_a_name = len(word) > 2 and rest[0].isupper() and rest.count("*") == 0
    if not (is_a_name or word >= "\u3040") or (mark.isdigit() and not _ends_in_a_word(rest)):
        return text
    is_in_a_table = element.closest("td, th, dd") is not None
    is_plainly_one = word[0].isupper() and " " not in found["mark"] and (mark[0] != "*" or is_in_a_table)
    return rest if is_plainly_one or _is_explained(element, mark) else text


def without_marks_on_figures(text: str) -> str:
    """The text without the marks that are typed after its figures, as in "1,204[3]" and "12.5²"."""
    return re.sub(_TYPED_ON_A_FIGURE, "", text)


def _ends_in_a_word(text: str) -> bool:
    """Whether it ends in something that has no power: a word that is no unit, or a sentence's end."""
    word = re.search(rf"([^\W\d_]{{{_SHORTEST_WORD},}}|[\u3040-\ud7af]{{2}})[.,;]?\Z", text)
    if not word or re.search(r"\d ?\w+\Z", text):
        return False
    return not any(units.fullmatch(word[1]) for units in UNITS.values())


def _text_before(element: Element) -> str:
    """The text before the element in its block."""
    before = ""
    for node in (element, *element.ancestors):
        if not isinstance(node, Element) or node.tag in BLOCKS:
            break
        for sibling in node.previous_siblings:
            if isinstance(sibling, Element) and sibling.tag in BLOCKS:
                return before.strip()
            if len(before := sibling.text + before) > _LONGEST_NAME:
                return before.strip()
    return before.strip()


def _is_explained(element: Node, mark: str) -> bool:
    """Whether a line of the element's page begins with the mark, and goes on in words."""
    *_, top = element, *element.ancestors
    for text, node in texts_in(top):
        if text.lstrip().startswith(mark) and (not mark.isalnum() or text.strip() == mark):
            block = node.parent and node.parent.closest(", ".join(BLOCKS))
            if block and any(re.match(rf"{re.escape(mark)}\W*\w.{{3}}", line) for line in lines_of(block)):
                return True
    return False
