"""The index of one scope, a page or a record, which finds the places of a value in it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import Any

from ...runtime.document import (
    FLIGHT,
    NO_TEXT,
    Document,
    Element,
    Node,
    Text,
    json_at,
    normalise,
    per_page,
    text_of,
)
from ...runtime.fetch.interruption import checkpoint
from ...runtime.readers import Raw, dates_in, zone_in
from .json_keys import ENTRIES, Keys, maps_in
from .places import AttrPlace, JsonPlace, JsonSource, Place, TextPlace
from .scripts import flight_sources, leaves, sources_in
from .targets import ISO_DATE, Kind, Target
from .texts import Texts

MOST_PLACES = 400  # of each kind
_LONGEST_SKIP = 6  # text nodes inside a value that are not part of it
_LINK_ATTRIBUTES = re.compile(r"href|src|url|link|action|poster|image|content")
# A drawing's other attributes are its geometry, which has every small figure.
_TELLING_IN_A_DRAWING = re.compile(r"href|label|title|^data-|^class$|^id$")
_LAYOUT_ATTRIBUTES = frozenset(
    "style width height colspan rowspan tabindex viewbox d x y points fill stroke transform sizes role target "
    "cellpadding cellspacing border align valign loading type".split()
)


def area_of(page: Document, scope: Any) -> "Area":
    """The index of a scope: an element, a value in JSON, or the page's root."""
    areas, key = _areas(page), scope if isinstance(scope, Node) else id(scope)
    if key not in areas:
        areas[key] = Area(page, scope)
    return areas[key]


@per_page
def _areas(page: Document) -> "dict[object, Area]":
    return {}


def _is_small(node: Node) -> bool:
    return next(islice(node.descendants, 40, None), None) is None and len(node.text.strip()) < 200


class Area:
    def __init__(self, page: Document, scope: Any) -> None:
        self.page, self.scope = page, scope
        self._found: dict[tuple[Target, type], list[Place]] = {}
        self._leaves: dict[object, list[tuple[JsonSource, list[tuple[Keys, Raw]]]]] = {}
        self._leaf_texts: dict[JsonSource, Texts] = {}
        self._small_texts: dict[Node, str | None] = {}

    def places(self, target: Target) -> list[Place]:
        """Where the value stands: in text, then in attributes, then in JSON."""
        checkpoint()
        if (key := (target, type(target.value))) not in self._found:
            kinds = self._in_text(target), self._in_attributes(target), self._in_json(target)
            self._found[key] = [place for kind in kinds for place in dict.fromkeys(islice(kind, MOST_PLACES))]
        return self._found[key]

    def texts(self) -> Iterator[tuple[Place, str]]:
        """Every place of the scope with its text: the text nodes, the attributes, and the values in JSON."""
        for node, _ in self.nodes:
            if isinstance(node.parent, Element):
                yield TextPlace(node.parent), node.data.strip()
        for element, name, text in self.attributes:
            yield AttrPlace(element, name), text
        for source, keys, raw in self.json_leaves():
            yield JsonPlace(source, keys), str(raw)

    def has(self, value: Raw) -> bool:
        """Like `places`, but it stops at the first."""
        target = Target(value, self.kind_of(value))
        if (key := (target, type(value))) in self._found:
            return bool(self._found[key])
        return any(chain(self._in_text(target), self._in_attributes(target), self._in_json(target)))

    def _is_link(self, value: str) -> bool:
        if re.fullmatch(r"https?://\S.*", value):
            return True
        if not re.search(r"[/?]|\.\w{2,4}\Z", value) or len(value) > 2_000:
            return False
        holders = [
            element
            for element, name, text in self.attributes
            if text == value and _LINK_ATTRIBUTES.search(name) and name != "content"
        ]
        if holders:  # A link that shows its own address, as in a list of files, is wanted for what it shows.
            return all(text_of(element) != value for element in holders)
        places = self.places(Target(value, "link")) if re.fullmatch(r"\.{0,2}/\S+", value) else []
        return any(self.page.kind == "xml" or not isinstance(place, TextPlace) for place in places)

    def kind_of(self, value: Raw) -> Kind:
        """What an example is, by its type and by how the scope holds it."""
        if not isinstance(value, str):
            return "boolean" if isinstance(value, bool) else "number"
        if ISO_DATE.fullmatch(value):
            return "text" if self._is_kept_as_text(value) else "date"
        return "link" if self._is_link(value) else "text"

    def _is_kept_as_text(self, date: str) -> bool:
        """Whether it is a timestamp that the scope spells just so, with no time zone after it, or is no real day."""
        if "T" not in date and any(dates_in(date, None, "en")):
            return False
        texts = [place.text for place in self.places(Target(date, "text"))]
        return any(zone_in(text[max(0, text.find(date)) :]) == zone_in(date) for text in texts)

    @cached_property
    def nodes(self) -> list[tuple[Text, str]]:
        """The text nodes that a reader could see, each with its normalised text."""
        if not isinstance(self.scope, Node):
            return []
        mute = {node for top in self.scope.iter_elements(NO_TEXT) for node in top.descendants}
        texts = (node for node in self.scope.descendants if isinstance(node, Text) and node not in mute)
        return [(node, text) for node in texts if (text := normalise(node.data))]

    @cached_property
    def _flat(self) -> tuple[str, list[int]]:
        """All the text in one, and where each node starts in it."""
        texts = [text for _, text in self.nodes]
        return "".join(texts), list(accumulate(map(len, texts), initial=0))

    @cached_property
    def attributes(self) -> list[tuple[Element, str, str]]:
        """The attributes that may hold a value, each with its element and its text."""
        if not isinstance(self.scope, Node):
            return []
        found: list[tuple[Element, str, str]] = []
        drawn = set(self.scope.select("svg, svg *")) if self.page.kind == "html" else set[Element]()
        for element in self.scope.iter_elements(include_self=True):
            for name in element.attrs:
                if element in drawn and not _TELLING_IN_A_DRAWING.search(name):
                    continue
                text = (element.attr(name) or "").strip()
                if text and (name not in _LAYOUT_ATTRIBUTES or self.page.kind == "xml" or "url(" in text):
                    found.append((element, name, text))
        return found

    def _in_text(self, target: Target) -> Iterator[TextPlace]:
        if target.kind in ("text", "link"):
            yield from self._spelled_out(target)
        if target.kind != "text" or target.amounts:
            yield from self._spelled_otherwise(target)

    def _spelled_out(self, target: Target) -> Iterator[TextPlace]:
        (flat, starts), wanted, at, whole = self._flat, target.normalised, -1, False
        while wanted and (at := flat.find(wanted, at + 1)) >= 0:
            first, last = bisect_right(starts, at) - 1, bisect_right(starts, at + len(wanted) - 1) - 1
            place = self._around([node for node, _ in self.nodes[first : last + 1]])
            aligned = starts[first] == at and starts[last + 1] == at + len(wanted)
            if place and (aligned or any(target.spans(text_of(place.element), self.page))):
                whole = whole or aligned
                yield place
        if not whole and len(wanted) > 3:
            for first, (_, text) in enumerate(self.nodes):
                if text != wanted and wanted.startswith(text) and (place := self._with_gaps(first, wanted)):
                    yield place

    def _with_gaps(self, first: int, wanted: str) -> TextPlace | None:
        """The place of a value that begins at this node, and has a few other texts inside it."""
        used: list[Text] = []
        at = skipped = 0
        for index in range(first, len(self.nodes)):
            node, text = self.nodes[index]
            if wanted.startswith(text, at):
                used.append(node)
                if (at := at + len(text)) == len(wanted):
                    return self._around(used)
            elif (skipped := skipped + 1) > _LONGEST_SKIP:
                break
        return None

    def _around(self, used: list[Text]) -> TextPlace | None:
        above_last = set(used[-1].ancestors)
        element = next(above for above in used[0].ancestors if above in above_last)
        if not isinstance(element, Element):
            return None
        holders = {above for node in used for above in node.ancestors}
        inner = [element, *(holder for holder in holders if element in holder.ancestors)]
        children = (
            child for holder in inner for child in islice(holder.children, 400) if child not in holders
        )
        extras = [c for c in children if isinstance(c, Element) and c.tag not in NO_TEXT and c.text.strip()]
        return TextPlace(element, tuple(sorted(extras, key=lambda extra: extra.html[:80])[:20]))

    def _spelled_otherwise(self, target: Target) -> Iterator[TextPlace]:
        for node, _ in map(self.nodes.__getitem__, self._likely_nodes(target)):
            if target.is_in(node.data, self.page):
                yield from filter(None, [self._around([node])])
                continue
            # A price or a date is often spread over a few small elements.
            for element, whole in self._small_around(node):
                if target.is_in(whole, self.page):
                    # Else it only holds another text, which is the place.
                    if not any(target.is_in(text, self.page) for text in element.strings):
                        yield TextPlace(element)
                    break

    def _likely_nodes(self, target: Target) -> Iterable[int]:
        """The indexes of the nodes that may have the value, or a part of it."""
        if target.kind != "date":
            return self._node_texts.likely(target)
        found = self._node_texts.with_a_day(target)
        if target.may_be_an_age(self.page):  # Any word may be a part of one, so that goes by what is around.
            texts, owners = self._surroundings
            found.update(owner for at in texts.ages(target) for owner in owners[at])
        return sorted(found)

    @cached_property
    def _node_texts(self) -> Texts:
        return Texts(self.page, (node.data for node, _ in self.nodes))

    @cached_property
    def _surroundings(self) -> tuple[Texts, list[list[int]]]:
        """The texts of the nodes and of the small elements around them, and for each text the indexes of its nodes."""
        owners: dict[str, list[int]] = defaultdict(list)
        for at, (node, _) in enumerate(self.nodes):
            owners[node.data].append(at)
            for _, text in self._small_around(node):
                owners[text].append(at)
        return Texts(self.page, owners), list(owners.values())

    def _small_around(self, node: Text) -> Iterator[tuple[Element, str]]:
        """The nearest few elements around the node, for as long as they are small, each with its text."""
        element = node.parent
        for _ in range(3):
            if not isinstance(element, Element):
                return
            if element not in self._small_texts:
                self._small_texts[element] = text_of(element) if _is_small(element) else None
            if (text := self._small_texts[element]) is None:
                return
            yield element, text
            element = None if element == self.scope else element.parent

    @cached_property
    def _attribute_texts(self) -> Texts:
        return Texts(self.page, (text for _, _, text in self.attributes))

    def _in_attributes(self, target: Target) -> Iterator[AttrPlace]:
        for at in self._attribute_texts.plainly_likely(target):
            element, name, text = self.attributes[at]
            if text[0] not in "[{" and target.is_in(text, self.page):
                yield AttrPlace(element, name)

    def _in_json(self, target: Target) -> Iterator[JsonPlace]:
        for source, own in self._leaves_by_source("" if target.kind == "date" else target.needle):
            if source not in self._leaf_texts:
                self._leaf_texts[source] = Texts(self.page, (str(raw) for _, raw in own))
            for keys, raw in map(own.__getitem__, self._leaf_texts[source].plainly_likely(target)):
                if target.is_in(raw, self.page):
                    yield JsonPlace(source, keys)
        if self.scope is self.page.root and self.page.kind == "json":
            yield from self._in_keys(target)

    def _in_keys(self, target: Target) -> Iterator[JsonPlace]:
        """The keys that are the value as a whole, in objects whose keys may be data."""
        source, text = JsonSource(self.scope), str(target.value)
        for keys, members in self._maps:
            for index, key in enumerate(members):
                if key == text or (target.kind == "date" and target.is_in(key, self.page)):
                    yield JsonPlace(source, (*keys, ENTRIES, index, "key"))

    @cached_property
    def _maps(self) -> list[tuple[Keys, dict[str, Any]]]:
        return list(maps_in(self.scope))

    def json_leaves(self, needle: str = "") -> Iterator[tuple[JsonSource, Keys, Raw]]:
        """The values in all JSON of the scope. Scripts that lack the needle are not even parsed."""
        return ((source, keys, raw) for source, own in self._leaves_by_source(needle) for keys, raw in own)

    def _leaves_by_source(self, needle: str) -> Iterator[tuple[JsonSource, list[tuple[Keys, Raw]]]]:
        for holder, text in self._holders:
            if needle in text or holder is None:
                if holder not in self._leaves:
                    self._leaves[holder] = [(source, leaves(source.data)) for source in self._sources(holder)]
                yield from self._leaves[holder]

    @cached_property
    def _holders(self) -> list[tuple[Any, str]]:
        if not isinstance(self.scope, Node):
            return [(None, "")]
        scripts = [(script, script.text) for script in self.scope.select("script")]
        flight = tuple(script for script, text in scripts if FLIGHT in text)
        return [
            *((script, text) for script, text in scripts if FLIGHT not in text),
            *([(flight, "".join(script.text for script in flight))] if flight else []),
            *((AttrPlace(element, name), text) for element, name, text in self.attributes if text[0] in "[{"),
        ]

    def _sources(self, holder: Any) -> list[JsonSource]:
        if holder is None:
            return [JsonSource(self.scope)]
        if isinstance(holder, AttrPlace):
            return [JsonSource(json_at(holder.element.attr(holder.name) or ""), holder.element, holder.name)]
        return sources_in(holder) if isinstance(holder, Element) else flight_sources(list(holder))
