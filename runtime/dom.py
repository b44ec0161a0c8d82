"""Markup as a tree, and the text that a reader sees in it. The only module that imports turbohtml."""

import copy
from collections.abc import Iterable
from typing import cast

from turbohtml import Document, Element, Markdown, Node, SelectorSyntaxError, Text, parse, parse_fragment

__all__ = [
    "BLOCKS", "HIDDEN", "NO_TEXT", "STRUCK", "UNSEEN", "Document", "Element", "Markdown", "Node",
    "SelectorSyntaxError", "Text", "children_of", "gathered", "lines_of", "parse_fragment", "parse_html",
    "text_nodes", "text_of",
]  # fmt: skip

HIDDEN = (
    '[hidden], [style*="display:none" i], [style*="display: none" i], [style*="visibility:hidden" i], '
    '[style*="visibility: hidden" i], template, '
    # Utility classes hide an element unless another one shows it at some screen width.
    '.hidden:not([class*=":"]), .d-none:not([class*="d-sm-"], [class*="d-md-"], [class*="d-lg-"])'
)
STRUCK = (
    'del, s, strike, [style*="line-through"], [class*="line-through"], [class*="strike" i], .was, .old, '
    '[class*="price" i]:is([class*="old-"]:not([class*="bold-"], [class*="sold-"], [class*="gold-"]), '
    '[class*="-old"], [class*="_old"], [class*="oldprice" i], [class*="was"], [class*="compare"], '
    '[class*="original" i], [class*="crossed"])'
)
UNSEEN = f"{HIDDEN}, {STRUCK}"

NO_TEXT = frozenset({"script", "style", "template", "noscript", "svg", "iframe", "rt"})
BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol option p pre section "
    "summary table tbody td tfoot th thead title tr ul".split()
)
# Two of these side by side are two words, although no space stands between them in the markup.
_WORDS = frozenset({"a", "button", "label", "small", "time"})


def parse_html(body: bytes, charset: str | None) -> Document:
    try:
        return parse(body, encoding=charset, positions=False)
    except LookupError:  # Browsers ignore a charset that they do not know.
        return parse(body, positions=False)


def children_of(node: Node) -> list[Element]:
    return [child for child in node.children if isinstance(child, Element)]


def gathered(nodes: Iterable[Node]) -> Element:
    """Copies of some siblings under one new element, for things that have no wrapper on the page."""
    return Element("div", children=[copy.deepcopy(node) for node in nodes])


def text_nodes(scope: Node, containing: str) -> list[Text]:
    holders = cast(
        "list[Node]", scope.xpath("descendant-or-self::*[text()[contains(., $part)]]", part=containing)
    )
    return [
        node
        for holder in holders
        for node in holder.children
        if isinstance(node, Text) and containing in node.data
    ]


def text_of(element: Node, without: str | None = UNSEEN) -> str:
    """The text with single spaces, and no words glued together. Descendants matching `without` are left out."""
    text = element.text if element.select_one("*") is None else _spaced(element, without, " ")
    if "\n" in text and element.closest("pre, textarea"):
        return text.strip()
    return " ".join(text.split())


def lines_of(element: Node, without: str | None = UNSEEN) -> list[str]:
    """The text, split wherever a browser would begin a new line."""
    return [line for part in _spaced(element, without, "\0").split("\0") if (line := " ".join(part.split()))]


def _spaced(element: Node, without: str | None, line_end: str) -> str:
    parts: list[str] = []
    _gather_text(element, set(element.select(without)) if without else set(), parts, line_end)
    return "".join(parts)


def _gather_text(parent: Node, left_out: set[Element], parts: list[str], line_end: str) -> None:
    previous: Element | None = None
    for node in parent.children:
        if isinstance(node, Text):
            parts.append(node.data)
            previous = None
        elif isinstance(node, Element) and (tag := node.tag) not in NO_TEXT:
            if node in left_out:
                parts.append(line_end if tag in BLOCKS else " " if parts and parts[-1][-1:].isalnum() else "")
            elif tag in BLOCKS:
                parts.append(line_end)
                _gather_text(node, left_out, parts, line_end)
                parts.append(line_end)
            else:
                if parts and _starts_a_word(node, previous, parts[-1]):
                    parts.append(" ")
                _gather_text(node, left_out, parts, line_end)
            previous = node


def _starts_a_word(node: Element, previous: Element | None, before: str) -> bool:
    if not before[-1:].isalnum():
        return False
    if node.tag == "sup":  # Raised cents or a footnote must not lengthen the number.
        return before[-1].isdigit() and node.text[:1].isdigit()
    if previous is None or (len(before) == 1 and before.isupper()) or not node.text[:1].isalnum():
        return False
    return any(side.tag in _WORDS or side.attr("class") for side in (previous, node))
