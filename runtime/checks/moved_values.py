"""Whether a record that lacks a value may show it somewhere else. If it does, null would be a wrong value."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..document import SITE_FRAME, Element, Node, labels_near, name_likeness, regions_of, text_of
from ..extract import Column, Extraction
from ..locators import Above, Button, ElementLocator, Label, Locator, Nth
from ..locators import Column as ColumnLocator
from ..readers import Boolean, Date, Link, Number, Reader, Unreadable, is_price, shape_of, usual_shape
from .baseline import Baseline
from .empty_boxes import denial_in, is_denial
from .own_place import TEXTS_OF_A_THING, areas_on, block_without, is_in_an_entry, lineage_of, words_before
from .placeholders import is_placeholder
from .structure import digest, surroundings_of
from .unread import (
    LONGEST_TEXT,
    Part,
    PartKind,
    alternatives,
    captions_in,
    counts_of,
    is_of_kind,
    label_digest,
    new_parts,
    parts_shown,
    texts_read,
    unread_parts,
    without,
)

_SAMPLE = 20  # records that have the value
_SHORTEST_PROSE = 25  # characters
_STANDS_FOR_A_TEXT = "img, svg, canvas, script, iframe"


def kinds_of(column: Column) -> tuple[PartKind, ...]:
    """The kinds of part that could be this field's value."""
    field = column.field
    values: list[object] = [value for value in column.values if type(value) in (str, list)][:_SAMPLE]
    if isinstance(field.read, Boolean):
        return ("text", "yes", "no")
    if isinstance(field.read, Link):
        return ("link",)
    if field.is_price:
        return ("price",)
    if isinstance(field.read, Number | Date) or usual_shape(values) in ("amount", "date"):
        return ("figure",)
    return ("prose",) if any(2 * len(str(value)) > LONGEST_TEXT for value in values) else ("text",)


class Search:
    """Looks for one field's value in the records of a page that lack it."""

    def __init__(self, found: Extraction, column: Column, baseline: Baseline) -> None:
        self._page, self._column, self._baseline = found.page, column, baseline
        self._known = baseline.of(column.name)
        self._fields = found.fields_beside(column)
        shown = [locator for locator in column.field.locators if locator.is_shown]
        self._locators = alternatives([*shown, *column.field.locators][0])
        self._locator = self._locators[-1]
        self._filled = column.filled_scopes[:_SAMPLE]
        self.kinds = self._known.kinds or kinds_of(column)
        self._is_words = self.kinds[0] in ("text", "prose") and self._known.shape == "words"

    def denial(self, scope: Any, words: str | None) -> str | None:
        """The words with which the value's own place on a lone page says that there is none.

        What is new elsewhere is then another thing. A price or a yes or no may still stand there.
        """
        if scope is not self._page.root or self.kinds == ("price",) or "yes" in self.kinds:
            return None
        if words and isinstance(self._locator, Label) and is_denial(words):
            return words
        if not words and isinstance(label := self._locator, Label) and label.selector:
            own = [str(text) for text in replace(label, selector=None).contents(self._page, scope)]
            if len(own) == 1 and (is_denial(own[0]) or is_placeholder(own[0])):
                return own[0]
        return denial_in(self._page, self._known.boxes, self._column.name) if self._known.boxes else None

    def doubt(self, scope: Any, words: str | None) -> str | None:
        """Why the value may be in this record after all. `words` are what a reader found in its place."""
        if isinstance(self._locator, Above):
            return "stands outside its record, and was not found there"
        for locator in self._locators:
            if words is None and (why := self._in_its_place(locator, scope)):
                return why
        if words is not None and self.kinds in (("text",), ("prose",)):
            return None
        if isinstance(self._locator, Label) and self._lacks_the_label(self._locator, scope):
            # Other records still have the label, so a value under an unlike one is another fact.
            near = labels_near(scope, self._locator.text)
            return f"may stand under {near[0]!r}" if near else None
        return self.doubt_about_new_parts(scope, words)

    def doubt_about_new_parts(self, scope: Any, words: str | None = None) -> str | None:
        """Why something that the learned records lacked may be the value."""
        parts = unread_parts(self._page, scope, self._fields, self._known.regions)
        if words is not None:  # The page's other copies of the value may lag behind these words.
            parts = [part for part in parts if part.place not in self._known.places]
        new = [part for kind in self.kinds for part in new_parts(parts, kind, self._usual[kind])]
        if self.kinds[0] in ("text", "prose", "figure") and self._has_left_its_table(parts):
            new = list(filter(self._may_be_a_fact, new))
        if new and scope is self._page.root and self._known.areas and self.kinds[0] not in ("price", "link"):
            new = new if "yes" in self.kinds else self._not_of_other_things(new, parts, words)
        part = next(filter(self._may_be_the_value, new), None)
        return f"is not where it was, and may be {part.text!r:.60}" if part else None

    def _not_of_other_things(self, new: list[Part], parts: list[Part], words: str | None) -> list[Part]:
        """The new parts of a lone page for which as much speaks as against them.

        For one: it stands near the value's place, or has its name or its former text. Against it: that place is
        still there and blank, or the part has come with others, as a comment's do.
        """
        page, shown, known = self._page, self._column.field.shown, self._known.texts
        areas = areas_on(page, self._known.areas)
        is_blank = words is None and bool(shown and shown.places(page, page.root))
        read = [e for field in self._fields if field.shown for e in field.shown.places(page, page.root)[:1]]
        around, grown = lineage_of([*read, *areas]), set(new)
        arrivals = (part for part in parts if part in grown or part.place not in self._baseline.parts)
        blocks = {part: block_without(part.element, around) for part in arrivals if part.element}
        sizes = Counter(block for part, block in blocks.items() if not part.is_link)
        kept: list[Part] = []
        for part in new:
            if part.element is None or self._is_another_fact(part, is_blank=is_blank):
                continue
            is_near = not areas or not areas.isdisjoint((part.element, *part.element.ancestors))
            is_usual = part.place in self._baseline.parts and not is_near
            has_company = is_usual or sizes[blocks[part]] >= TEXTS_OF_A_THING
            is_dated = is_in_an_entry(part.element, around)  # The same people write comments and own tasks.
            recalls = self._is_named(part, part.element) or (digest(part.text) in known and not is_dated)
            if is_near + recalls >= is_blank + (has_company or is_dated):
                kept.append(part)
        return kept

    def _is_another_fact(self, part: Part, *, is_blank: bool) -> bool:
        """Whether it is a label, or has one that stands or stood beside the field's own place."""
        labels, own = self._baseline.labels, getattr(self._locator, "text", None)
        if not part.label:
            return label_digest(part.text) in labels
        if is_blank and isinstance(self._locator, Label):
            return True
        is_unlike = part.label != own and not name_likeness(self._column.name, part.label)
        return is_unlike and (is_blank or label_digest(part.label) in labels)

    def _is_named(self, part: Part, element: Element) -> bool:
        """Whether a part has the field's name. A label that is known to recur says nothing."""
        if getattr(self._locator, "within", None):
            return False
        classes = (each.attr("class") for each in (element, element.parent) if isinstance(each, Element))
        names = " ".join(filter(None, (part.label, *classes)))
        return name_likeness(self._column.name, names) > 0

    def _has_left_its_table(self, parts: list[Part]) -> bool:
        """Whether a lone page still has other facts where this one stood under its label."""
        if not isinstance(self._locator, Label) or not self._known.surroundings:
            return False
        others = (surroundings_of(part.element) for part in parts if part.label and part.element)
        labels = (field.shown for field in self._fields if isinstance(field.shown, Label))
        is_read = any(label and label.nodes(self._page, self._page.root) for label in labels)
        return is_read or not self._known.surroundings.isdisjoint(others)

    def _may_be_a_fact(self, part: Part) -> bool:
        """Whether a part has a label, is a figure by itself, or is a text that the learned page had.

        What stands in the site's header or footer is no fact about the page's own thing.
        """
        frame = set(SITE_FRAME) - self._known.regions
        if part.element and not frame.isdisjoint(regions_of(self._page, part.element)):
            return False
        is_a_figure = self.kinds == ("figure",) and shape_of(part.text) != "words"
        if is_a_figure and part.element and (words := words_before(part.element)):  # as in "Updated on"
            is_a_figure = name_likeness(self._column.name, words) > 0
        return bool(part.label) or is_a_figure or digest(part.text) in self._known.texts

    def words_in_its_place(self, scope: Any) -> str | None:
        """What the field's own element says, where a step such as `.after` found nothing in it."""
        text = (
            " ".join(self._own_texts(self._locator, scope))
            if isinstance(self._locator, ElementLocator)
            else ""
        )
        if not text and "yes" in self.kinds:  # The sign of another state may have taken its place.
            parts = unread_parts(self._page, scope, self._fields, self._known.regions)
            text = next(
                (part.text for kind in self.kinds[1:] for part in new_parts(parts, kind, self._usual[kind])),
                "",
            )
        return text if text and len(text) <= LONGEST_TEXT and not re.search(r"\d", text) else None

    def _lacks_the_label(self, label: Label, scope: Any) -> bool:
        """Whether a record lacks the label of a fact that others on the page have. A price may stand under any."""
        is_a_fact = bool(self._filled) and self.kinds != ("price",) and isinstance(scope, Node)
        return is_a_fact and not replace(label, selector=None).nodes(self._page, scope)

    def _in_its_place(self, locator: Locator, scope: Any) -> str | None:
        """Why the place that the locator looks in may have the value in another form."""
        if isinstance(scope, Node) and not isinstance(locator, ElementLocator):
            return f"is gone from {locator}, and the page may still show it"
        if not isinstance(locator, ElementLocator) and not locator.chain:
            return None
        texts = self._own_texts(locator, scope)
        if rest := next(filter(self._holds_its_kind, self._rests(scope, texts)), None):
            return f"was not found in {rest!r:.60}"
        elements = [each for each in locator.nodes(self._page, scope) if isinstance(each, Element)]
        if self.kinds != ("link",) and not any(texts) and any(map(_is_a_placeholder, elements)):
            return "has a picture or a placeholder in its place"
        if self._may_have_shifted(locator, scope, has_elements=bool(elements)):
            return "is found by its position, and the record has fewer parts"
        return None

    def _own_texts(self, locator: Locator, scope: Any) -> list[str]:
        if isinstance(locator, ElementLocator) and locator.attr and not locator.chain:
            return [] if self.kinds == ("link",) else list(map(text_of, locator.nodes(self._page, scope)))
        return list(map(str, locator.contents(self._page, scope)))

    def _rests(self, scope: Any, texts: list[str]) -> list[str]:
        """The texts less what the other fields read, and less the lines that only name their usual values."""
        whole, cuts = texts_read(self._page, scope, self._fields)
        rests = [without(text, cuts | whole) for text in texts]
        return [
            rest for rest in rests if not (captions_in(rest) and captions_in(rest) <= self._known.captions)
        ]

    def _holds_its_kind(self, text: str) -> bool:
        kind = "figure" if self.kinds[0] in ("price", "figure") else "prose"
        return not isinstance(self._column.field.read, Boolean) and is_of_kind(Part("", text), kind)

    def _may_have_shifted(self, locator: Locator, scope: Any, *, has_elements: bool) -> bool:
        """Whether it is counted among others of which one is gone. Then it is not known which."""
        places = self._known.places
        if isinstance(locator, ColumnLocator):
            return not locator.row and not locator.has_a_place(self._page, scope)
        if not _is_counted(locator, has_elements=has_elements):
            return False
        parts = (part for part in parts_shown(self._page, scope) if not places or part.place in places)
        return any(is_of_kind(part, self.kinds[0]) for part in parts)

    def _may_be_the_value(self, part: Part) -> bool:
        """A yes or no has moved if the same answer stands elsewhere. A button is the sign of another state."""
        read = self._column.field.read
        if self.kinds == ("prose",) and len(part.text) < min(_SHORTEST_PROSE, self._known.shortest / 2):
            return False
        if isinstance(read, Date | Number) and self.kinds == ("figure",):
            return may_be_read_by(read, part.text)
        if not isinstance(read, Boolean):
            if part.text.endswith((":", "：")):
                return False
            return not (self._is_words and (shape_of(part.text) == "date" or is_price(part.text)))
        if part.element and part.element.closest("button, a") and not isinstance(self._locator, Button):
            return False
        try:
            return read(part.text) in (self._known.states or (True, False))
        except Unreadable:
            return False

    @cached_property
    def _usual(self) -> dict[PartKind, Counter[str]]:
        """The most unread parts in each place, of the learned records and of those here that have the value."""
        usual: dict[PartKind, Counter[str]] = {
            kind: Counter(self._baseline.unread.get(kind, {})) for kind in self.kinds
        }
        for scope in self._filled:
            parts = unread_parts(self._page, scope, self._fields)
            for kind in self.kinds:
                usual[kind] |= counts_of(parts, kind)
        return usual


def may_be_read_by(read: Reader, text: str) -> bool:
    """Whether a figure is of the reader's kind: a date is no count, and a share or a count of one digit no date."""
    if isinstance(read, Number):
        return shape_of(text) != "date"
    return not re.fullmatch(r"\W*(?:\d{1,3}|[\d.,]+ ?%)\W*", text)


def _is_counted(locator: Locator, *, has_elements: bool) -> bool:
    """Whether the locator missed by counting: among elements that are there, or in its selector."""
    if has_elements:
        return any(isinstance(step, Nth) for step in locator.chain)
    return locator.selects_by_position


def _is_a_placeholder(element: Element) -> bool:
    """Whether an element with no text has a picture of it, or data from which a script makes it."""
    has_data = any(
        name.startswith(("data-", "content", "value", "aria-")) and re.search(r"\d|true", str(value))
        for name, value in element.attrs.items()
    )
    return has_data or element.select_one(_STANDS_FOR_A_TEXT) is not None
