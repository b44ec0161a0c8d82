"""Markup as a tree, and the text that a reader sees in it. No other module imports turbohtml."""

import re
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import compress, repeat
from typing import cast

from turbohtml import (
    Document,
    Element,
    Markdown,
    Node,
    NodeFilter,
    NodeIterator,
    Text,
    XPath,
    parse,
    parse_fragment,
)

__all__ = [
    "BLOCKS", "NO_TEXT", "Element", "Markdown", "Node", "Text", "XPath", "children_of", "likeliest_text", "lines_of",
        "parse_fragment", "parse_html", "sanitised", "text_of", "texts_in", "texts_of", "without_entities",
]  # fmt: skip

NO_TEXT = frozenset({"script", "style", "template", "noscript", "svg", "iframe", "rt"})
BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol option p pre section "
    "summary table tbody td tfoot th thead title tr ul".split()
)
_SET_APART = NO_TEXT | {"pre", "textarea"}
_TAKES_NO_ROOM = (
    '[hidden], [style*="display" i], sup, [role=doc-noteref], [class*="footnote" i], [class*="fnref" i]'
)
# Two of these side by side are two words, although no space stands between them in the markup.
_WORDS = frozenset({"a", "button", "label", "small", "time"})


def parse_html(body: bytes, charset: str | None) -> Document:
    """The tree that a browser would build."""
    try:
        return parse(body, encoding=charset, detect_encoding=True, positions=False)
    except LookupError:  # Browsers ignore a charset that they do not know.
        return parse(body, detect_encoding=True, positions=False)


def likeliest_text(raw: bytes) -> str:
    """The bytes as text, in the character set that a browser would guess."""
    from turbohtml.detect import detect

    return raw.decode(detect(raw).codec or "utf-8", errors="replace")


def sanitised(tree: Node) -> str:
    """A page's markup with no scripts, no handlers, and no addresses but data: and its own fragments."""
    from turbohtml.clean import OnDisallowed, Policy, sanitize_node

    styles = " ".join(element.attr("style") or "" for element in tree.select("[style]"))
    policy = Policy(
        tags=frozenset(element.tag for element in tree.iter_elements()) - {"script"},
        attributes={"*": frozenset({"*"})},
        css_properties=frozenset(re.findall(r"(?<![\w-])([\w-]+)\s{0,9}:", styles.lower())),
        url_schemes=frozenset({"data"}),
        on_disallowed_tag=OnDisallowed.REMOVE,
        allow_relative_urls=False,
        allow_fragment_urls=True,
    )
    return sanitize_node(tree, policy).html


def without_entities(text: str) -> str:
    """The text with "&" for "&amp;". What looks like a tag stays, and so does the "&copy=1" of an address."""
    return re.sub(r"&#?\w+;", lambda entity: parse_fragment(entity[0]).text, text)


def are_nested(scopes: Iterable[object]) -> bool:
    """Whether one of these holds another, as the row of a table that lays out the page holds a list's rows."""
    elements = {scope for scope in scopes if isinstance(scope, Element)}
    parents = {element.parent for element in elements if element.parent}
    return any(not elements.isdisjoint((parent, *parent.ancestors)) for parent in parents)


def children_of(node: Node) -> list[Element]:
    """The elements directly inside the node."""
    return [child for child in node.children if isinstance(child, Element)]


def matching(elements: Collection[Element], selector: str) -> list[Element]:
    """Those of the elements that match the selector."""
    return list(compress(elements, map(Element.matches, elements, repeat(selector))))


def texts_in(scope: Node) -> Iterator[tuple[str, Text]]:
    """Each text node, after what it says."""
    return zip(scope.strings, text_nodes_in(scope), strict=True)


def text_nodes_in(scope: Node) -> list[Text]:
    """The nodes of the scope's `strings`."""
    return cast("list[Text]", list(NodeIterator(scope, NodeFilter.SHOW_TEXT)))


def text_of(element: Node, without: str | None = None, unseen: Container[Element] = ()) -> str:
    """The text with single spaces, and no words glued together. It lacks what matches `without` or is `unseen`."""
    text = element.text if element.select_one("*") is None else _spaced(element, without, unseen, " ")
    if "\n" in text and element.closest("pre, textarea"):
        return text.strip()
    return _tidy(text)


def texts_of(elements: Sequence[Element], unseen: Container[Element] = ()) -> list[str]:
    """The text of each. It is quick where, as in most columns, they hold tidy text or one link around that."""
    only = [element[0] for element in elements if len(element) == 1]
    kinds = set(map(type, only)) if len(only) == len(elements) else None
    if kinds == {Text}:
        if _is_tidy(" ".join(["", *(texts := [node.text for node in only]), ""])):
            return texts
        if _is_tidy("".join(texts)):
            return list(map(str.strip, texts))
    inner = cast("list[Element]", only)
    is_wrapped = kinds == {Element} and _SET_APART.isdisjoint([each.tag for each in inner])
    if is_wrapped and not (unseen and any(map(unseen.__contains__, inner))):
        return texts_of(inner, unseen)
    return [text_of(element, None, unseen) for element in elements]


def _is_tidy(text: str) -> bool:
    return text.isprintable() and "  " not in text


def _tidy(text: str) -> str:
    """The text with single spaces, and without the invisible ones that come along when text is pasted."""
    if _is_tidy(text):
        return text.strip()
    return " ".join((text if text.isascii() else text.replace("\ufeff", "").replace("\u200b", "")).split())


def lines_of(element: Node, without: str | None = None, unseen: Container[Element] = ()) -> list[str]:
    """The text, split wherever a browser would begin a new line, and wherever something is left out."""
    return [line for part in _spaced(element, without, unseen, "\0").split("\0") if (line := _tidy(part))]


def _spaced(element: Node, without: str | None, unseen: Container[Element], line_end: str) -> str:
    parts: list[str] = []
    if without:
        unseen = {*element.select(without), *(inner for inner in element.select("*") if inner in unseen)}
    _gather_text(element, unseen, parts, line_end)
    return "".join(parts)


def _gather_text(parent: Node, left_out: Container[Element], parts: list[str], line_end: str) -> None:
    """Adds the parent's texts to `parts`, with `line_end` around blocks and a space between words."""
    previous: Element | None = None
    for node in parent.children:
        if isinstance(node, Text):
            parts.append(node.data)
            previous = None
        elif isinstance(node, Element) and (tag := node.tag) not in NO_TEXT:
            if node in left_out:
                parts.append(line_end if line_end != " " or _leaves_a_gap(node, parts) else "")
            elif tag in BLOCKS:
                parts.append(line_end)
                _gather_text(node, left_out, parts, line_end)
                parts.append(line_end)
            else:
                if parts and parts[-1][-1:].isalnum() and _starts_a_word(node, previous, parts[-1]):
                    parts.append(" ")
                _gather_text(node, left_out, parts, line_end)
            previous = node


def _leaves_a_gap(element: Element, parts: list[str]) -> bool:
    """Whether the texts on both sides of an element that is left out are two words."""
    follows_a_word = bool(parts) and parts[-1][-1:].isalnum()
    return element.tag in BLOCKS or (follows_a_word and not element.matches(_TAKES_NO_ROOM))


def _starts_a_word(element: Element, previous: Element | None, before: str) -> bool:
    """Whether an inline element's text is a new word, although no space stands between it and the text before."""
    tag, text = element.tag, element.text
    if before[-1].isdigit() and text[:1].isdigit():  # Small cents or a footnote must not lengthen the number.
        return tag in ("sup", "small") or (bool(element.attr("class")) and tag not in ("em", "mark"))
    is_a_drop_cap = len(before) == 1 and before.isupper()
    if tag == "sup" or previous is None or is_a_drop_cap or not text[:1].isalnum():
        return False
    return _are_two_words(previous, element, before)


def _are_two_words(left: Element, right: Element, left_text: str) -> bool:
    if left.tag == right.tag == "a":  # Editors split a link anywhere.
        return left.attr("href") != right.attr("href")
    if (
        left.tag == right.tag == "span"
        and left_text.lstrip()[:1].isdigit()
        and re.match(r"[^\W\d]{3}", right.text)
    ):
        return True  # An amount and its thing.
    return any(side.tag in _WORDS or side.attr("class") for side in (left, right))
