"""A value that a record may lack. Its absence is believed, unless the page gives signs that it has moved."""

from functools import cached_property
from itertools import islice
from typing import Any

from ..document import ANY_HEADING, Element, Node, is_inflection, name_likeness
from ..extract import Column, Extraction
from ..readers import Number, noun_counted
from .baseline import Baseline
from .empty_boxes import is_denial
from .moved_values import may_be_read_by
from .own_place import is_in_an_entry, lineage_of
from .placeholders import is_placeholder
from .structure import digest, surroundings_of
from .unread import Part, is_of_kind, label_digest, parts_shown, places_of_value, unread_parts

_LEVELS = 3  # from a text up to the element that names it


class OptionalSearch:
    """Looks for a field that no record of a page has, in markup that the learned pages did not have.

    It takes two signs of three: the part is named like the field; it says what the field used to; the other
    fields stand in new markup too, as after a change of theme.
    """

    def __init__(self, found: Extraction, column: Column, baseline: Baseline) -> None:
        self._found, self._column, self._baseline = found, column, baseline
        self._known = baseline.of(column.name)

    @cached_property
    def _others(self) -> list[Column]:
        """The other fields of the same records that have values."""
        beside = (each for each in self._found.columns if each.scopes is self._column.scopes)
        return [each for each in beside if each.filled_scopes]

    @cached_property
    def _is_possible(self) -> bool:
        """Whether the field is a text or a figure that was seen, and that this page has nowhere."""
        known, page = self._known, self._found.page
        if page.kind != "html" or not known.places or known.kinds not in (("text",), ("figure",)):
            return False
        return not self._column.filled_scopes and (self._column.scopes == [page.root] or self._is_rebuilt)

    def doubt(self, scope: Any) -> str | None:
        """Why the value may be in this record after all."""
        if not self._is_possible:
            return None
        found, known = self._found, self._known
        old = self._baseline.parts | self._baseline.unread.get(known.kinds[0], {}).keys()
        for part in unread_parts(found.page, scope, found.fields_beside(self._column), known.regions):
            if part.place in old or part.element is None or not self._may_be_the_value(part, part.element):
                continue
            signs = self._is_named(part, part.element) + self._is_recalled(part)
            if signs and (signs > 1 or self._is_rebuilt) and not self._is_in_an_entry(part.element, scope):
                return f"is not where it was, and may be {part.text!r:.60}"
        return None

    def _may_be_the_value(self, part: Part, element: Element) -> bool:
        """Whether it is shown and of the field's kind, and is no caption, control or word for "none"."""
        text, read = part.text, self._column.field.read
        if part.is_link or is_denial(text) or is_placeholder(text) or text in self._column.field.blank:
            return False
        if element.closest("button, label, select") or not self._found.page.shows(element):
            return False
        if self._known.kinds == ("figure",):
            return self._counts_its_noun(part) or (is_of_kind(part, "figure") and may_be_read_by(read, text))
        is_a_caption = text.endswith((":", "：")) or label_digest(text) in self._baseline.labels
        is_its_name = name_likeness(self._column.name, text) == 1 and not part.label
        return is_of_kind(part, "text") and not is_a_caption and not is_its_name

    def _is_named(self, part: Part, element: Element) -> bool:
        """Whether its label, or a class or an id close around it, has the field's name."""
        around = (
            each for each in islice((element, *element.ancestors), _LEVELS) if isinstance(each, Element)
        )
        own = [each for each in around if each not in self._around_the_others]
        names = [part.label, *(each.attr(name) for each in own for name in ("class", "id", "itemprop"))]
        return any(name_likeness(self._column.name, name) == 1 for name in names if name)

    def _is_recalled(self, part: Part) -> bool:
        return digest(part.text) in self._known.texts or self._counts_its_noun(part)

    def _counts_its_noun(self, part: Part) -> bool:
        read, noun = self._column.field.read, noun_counted(part.text)
        return isinstance(read, Number) and bool(read.of and noun and is_inflection(read.of, noun))

    def _is_in_an_entry(self, element: Element, scope: Any) -> bool:
        """Whether it stands in one of a page's comments or changes. Their heading is not in one."""
        if scope is not self._found.page.root or element.closest(ANY_HEADING):
            return False
        return is_in_an_entry(element, self._around_the_others)

    @cached_property
    def _around_the_others(self) -> set[Node]:
        page, shown = self._found.page, (column.field.shown for column in self._others)
        scopes = self._column.scopes
        return lineage_of([e for one in shown if one for scope in scopes for e in one.nodes(page, scope)[:1]])

    @cached_property
    def _is_rebuilt(self) -> bool:
        """Whether half of the other fields are shown in markup that they never had."""
        page, are_new = self._found.page, list[bool]()
        for column in self._others:
            known, scope = self._baseline.of(column.name), column.filled_scopes[0]
            if known.surroundings and column.field.shown:
                own = set(map(surroundings_of, column.field.shown.nodes(page, scope)[:1]))
                are_new += [own.isdisjoint(known.surroundings)] if own else []
            elif known.places and (
                own := places_of_value(page, scope, column.field, parts_shown(page, scope))
            ):
                are_new.append(own.isdisjoint(known.places))
        return 2 * sum(are_new) >= len(are_new) > 0
