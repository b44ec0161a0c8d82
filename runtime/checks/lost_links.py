"""A value that was a link's text, and stands in the same place with no link around it."""

import re
from dataclasses import replace
from typing import Any

from ..document import Document, Element, Text, children_of, text_of
from ..extract import Field
from ..locators import Column, Css, ElementLocator, Label
from .baseline import LinkHolder
from .structure import digest, kind_of

# The last link in a selector, with what follows it.
_FROM_THE_LINK_ON = r"(?:\A|\s*>\s*|\s+)a(?![\w-])(?!.*[\s>]a(?![\w-])).*\Z"


def link_holder(page: Document, field: Field, scope: Any) -> LinkHolder | None:
    """Where a field's text would stand without its link, if it is the text of one."""
    elements = field.shown.nodes(page, scope) if field.shown and not field.many else []
    if len(elements) != 1 or (link := elements[0].closest("a")) is None or link == scope:
        return None
    if link != elements[0]:
        return LinkHolder(kind_of(elements[0]), 0, 0, digest(""))
    if not isinstance(parent := link.parent, Element):
        return None
    before = _bare_text(reversed(list(link.previous_siblings)))
    after = _bare_text(link.next_siblings)
    return LinkHolder(kind_of(parent), len(before), len(after), digest(before + after))


def unlinked_text(page: Document, field: Field, scope: Any, holder: LinkHolder) -> str | None:
    """The text that stands where the link stood, between the same words."""
    if (locator := field.shown) is None or locator.nodes(page, scope):
        return None
    areas = _around_the_link(locator)
    tops: list[Element] = areas.nodes(page, scope) if areas else [scope]
    inner = (each for top in tops for each in (top, *top.select("*")) if isinstance(each, Element))
    holders = [each for each in inner if kind_of(each) == holder.kind and page.shows(each, scope)]
    if len(holders) != 1:
        return None
    text = _text_in(page, holders[0], getattr(locator, "selector", None) or "")
    end = len(text) - holder.after
    value = text[holder.before : end].strip()
    is_in_place = end > holder.before and digest(text[: holder.before] + text[end:]) == holder.around
    return value if is_in_place and any(map(str.isalnum, value)) else None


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


def _text_in(page: Document, holder: Element, selector: str) -> str:
    """The holder's bare text; or that of the one element that has taken the link's place, or its class."""
    children = [child for child in children_of(holder) if page.text(child)]
    if len(children) == 1 and children[0].tag in ("span", "b", "strong", "em", "i"):
        return page.text(holder)
    classes = set(re.findall(r"\.([\w-]+)", selector.rpartition(" ")[2]))
    if named := [child for child in children if classes & set((child.attr("class") or "").split())]:
        return text_of(named[0]) if len(named) == 1 else ""
    return _bare_text(holder.children)


def _bare_text(nodes: Any) -> str:
    return " ".join("".join(node.data for node in nodes if isinstance(node, Text)).split())
