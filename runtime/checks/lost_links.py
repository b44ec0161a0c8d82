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
    area = _around_the_link(locator)
    holders: list[Element] = area.nodes(page, scope) if area else [scope]
    if holder.kind:
        inner = (each for top in holders for each in (top, *top.select("*")) if isinstance(each, Element))
        holders = [each for each in inner if kind_of(each) == holder.kind and page.shows(each, scope)]
    if len(holders) != 1:
        return None
    if named := [
        each for each in children_of(holders[0]) if holder.classes and _classes(each) == holder.classes
    ]:
        return page.text(named[0]) if len(named) == 1 else None
    text = _text_in(page, holders[0]) if holder.kind else page.text(holders[0])
    words = list(re.finditer(_WORD, text))
    starts = [word.end() for word in words if digest(word[0]) == holder.before] if holder.before else [0]
    if len(starts) != 1:
        return None
    later = (word for word in words if word.start() > starts[0])
    ends = (
        [word.start() for word in later if digest(word[0]) == holder.after] if holder.after else [len(text)]
    )
    value = text[starts[0] : ends[0]].strip() if len(ends) == 1 else ""
    return value if any(map(str.isalnum, value)) else None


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
