"""The ways to read a value from its element: an attribute, the lines, or the text without some parts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....runtime.document import Document, Element, Node, Text, normalise, text_of
from ...ground import AttrPlace, TextPlace
from ..features import NONE, F, Features
from ..ranker import Candidate
from .atoms import atoms, identifier
from .selectors import ancestors_in

# Arguments of an element's locator, such as `attr` or `lines`, with their features.
Option = tuple[dict[str, object], Features]

IN_UTC = r"T(?!00:00:00)\d\d:[\d:.]+(?:Z|\+00:?00)\Z|\A\d{10}(?:\d{3})?\Z"
_LONGEST_STRUCK = 200
_LONGEST_SIGN = 3
_VALUE_ATTRIBUTES = ("href", "src", "content", "value")


def same_text(page: Document, place: TextPlace | AttrPlace, scope: Node) -> list[Element]:
    """The element, and those around it that add no text but a currency sign or an old price."""
    found = [place.element]
    if isinstance(place, AttrPlace) or place.element == scope:
        return found
    length = len(normalise(place.element.text))
    for above in [*ancestors_in(place.element, scope), scope][:3]:
        if not isinstance(above, Element) or (more := len(normalise(above.text)) - length) > _LONGEST_STRUCK:
            break
        if not page.visibility.struck.isdisjoint(above.select("*")):
            more = len(normalise(page.text(above))) - length
        if more > _LONGEST_SIGN:
            break
        found.append(above)
    return found


def with_options(candidate: Candidate, options: list[Option]) -> Iterator[Candidate]:
    """The candidate's locator with each of the options."""
    for arguments, features in options:
        locator = replace(candidate.locator, **arguments) if arguments else candidate.locator
        yield Candidate(locator, candidate.features + features, candidate.place)


def options_for(page: Document, scope: Node, place: TextPlace | AttrPlace, element: Element) -> list[Option]:
    """The ways to read the place from this element, which is the place's own or one around it."""
    is_hidden = not page.shows(element, scope)
    if isinstance(place, AttrPlace):
        options: list[Option] = [({"attr": place.name}, _attribute_features(place))]
    else:
        options = list(_text_options(page, scope, place, element, is_hidden))
    if not is_hidden:
        return options
    hidden = F.hidden.when(element.tag != "meta")
    return [(arguments | {"hidden": True}, features + hidden) for arguments, features in options]


def _text_options(
    page: Document, scope: Node, place: TextPlace, element: Element, is_hidden: bool
) -> Iterator[Option]:
    yield {}, NONE
    if not is_hidden and page.text(element) != text_of(element):
        yield {"hidden": True}, F.hidden
    if element.select_one("*") is None:
        return
    if element.select_one("br, p, div, li"):
        yield {"lines": True}, F.cut + F.extra_part
    if extras := [extra for extra in place.extras if is_hidden or page.shows(extra, scope)]:
        yield from _without(page, element, extras)


def _without(page: Document, element: Element, extras: list[Element]) -> Iterator[Option]:
    """Ways to leave out the children that are no part of the value."""
    by_name = dict.fromkeys(atoms(page, extra)[0].css for extra in extras)
    by_tag = dict.fromkeys(identifier(extra.tag) for extra in extras)
    for rank, parts in enumerate(dict.fromkeys(map(tuple, (by_name, by_tag, ["*"])))):
        if len(parts) < 4:
            yield {"without": ", ".join(parts)}, F.cut + F.ready + F.longer * rank
    if sum(isinstance(node, Text) and not node.data.isspace() for node in element.children) > 1:
        yield {"without": "*", "lines": True}, F.cut * 2


def _attribute_features(place: AttrPlace) -> Features:
    if place.name == "datetime":  # The text beside it may turn into "2 hours ago", but is of the local day.
        return F.longer if re.search(IN_UTC, place.element.attr(place.name) or "") else F.ready
    if place.name in _VALUE_ATTRIBUTES:
        return NONE
    return F.attribute + F.incidental.when(place.name in ("id", "class"))
