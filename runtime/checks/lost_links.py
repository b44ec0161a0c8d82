"""A value that was a link's text, and stands in the same place with no link around it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..document import Document, Element, Node, Text, children_of
from ..extract import Field
from ..locators import Column, Css, ElementLocator, Label
from .baseline import LinkHolder
from .structure import digest, kind_of

_WORD = r"\w+[:：]?|\S"
# The last link in a selector, with what follows it.
_FROM_THE_LINK_ON = r"(?:\A|\s*>\s*|\s+)a(?![\w-])(?!.*[\s>]a(?![\w-])).*\Z"


def link_holder(page: Document, field: Field, scope: Any) -> LinkHolder | None:
    """Where a field's text would stand without its link, if it is the text of one."""
    if (locator := field.shown) is None or field.many or len(elements := locator.nodes(page, scope)) != 1:
        return None
    if (link := elements[0].closest("a")) is None or link == scope or not isinstance(link.parent, Element):
        return None
    text = page.text(elements[0])
    area = None if isinstance(locator, Css) else _around_the_link(locator)
    if area and list(map(page.text, area.nodes(page, scope))) == [text]:
        return LinkHolder("")
    if inner := [each for each in link.select("*") if page.text(each) == text]:
        return LinkHolder(kind_of(inner[0]))
    before = re.findall(_WORD, _bare_text(reversed(list(link.previous_siblings))))
    after = re.findall(_WORD, _bare_text(link.next_siblings))
    return LinkHolder(
        kind_of(link.parent), _digest("".join(before[-1:])), _digest("".join(after[:1])), _classes(link)
    )


def unlinked_text(page: Document, field: Field, scope: Any, holder: LinkHolder) -> str | None:
    """The text that stands where the link stood, between the same words."""
    if (locator := field.shown) is None or locator.nodes(page, scope):
        return None
    holders = _holders(page, locator, scope, holder.kind)
    if len(holders) != 1:
        return None
    if holder.classes and (
        heirs := [each for each in children_of(holders[0]) if _classes(each) == holder.classes]
    ):
        return page.text(heirs[0]) if len(heirs) == 1 else None
    text = _between(_text_in(page, holders[0]) if holder.kind else page.text(holders[0]), holder)
    return text if any(map(str.isalnum, text)) else None


def _holders(page: Document, locator: ElementLocator, scope: Any, kind: str) -> list[Element]:
    """The elements of this kind in what was around the link; with no kind, that itself."""
    area = _around_the_link(locator)
    tops: list[Element] = area.nodes(page, scope) if area else [scope]
    if not kind:
        return tops
    inner = [each for top in tops for each in top.select("*")]
    inner += filter(Element.__instancecheck__, tops)
    return [each for each in inner if kind_of(each) == kind and page.shows(each, scope)]


def _between(text: str, holder: LinkHolder) -> str:
    """What stands between the words that were on each side of the link, if each is there once."""
    words = list(re.finditer(_WORD, text))
    starts = [word.end() for word in words if digest(word[0]) == holder.before] if holder.before else [0]
    if len(starts) != 1:
        return ""
    if not holder.after:
        return text[starts[0] :].strip()
    ends = [word.start() for word in words if word.start() > starts[0] and digest(word[0]) == holder.after]
    return text[starts[0] : ends[0]].strip() if len(ends) == 1 else ""


def _around_the_link(locator: ElementLocator) -> ElementLocator | None:
    """The locator of what holds the link, or None if only the record does."""
    if not isinstance(locator, Css | Column | Label):
        return None
    selector, is_cut = re.subn(_FROM_THE_LINK_ON, "", locator.selector or "")
    if isinstance(locator, Css):
        return Css(selector) if selector and is_cut and _is_whole(selector) else None
    return replace(locator, selector=None)


def _is_whole(selector: str) -> bool:
    return selector.count("(") == selector.count(")") and selector[-1] not in "+~,"


def _text_in(page: Document, holder: Element) -> str:
    """The holder's bare text, with that of a plain element which may have taken the link's place."""
    children = [child for child in children_of(holder) if page.text(child)]
    is_plain = len(children) == 1 and children[0].matches(":is(span, b, strong, em, i):not([class])")
    return page.text(holder) if is_plain else _bare_text(holder.children)


def _classes(element: Element) -> str:
    return _digest(element.attr("class") or "")


def _digest(text: str) -> str:
    return digest(text) if text else ""


def _bare_text(nodes: Iterable[Node]) -> str:
    return " ".join("".join(node.data for node in nodes if isinstance(node, Text)).split())
