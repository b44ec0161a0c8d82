"""What is known of a field from the pages on which it still worked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any, cast

from ....runtime import Field
from ....runtime.document import Element, Region, is_furniture, items_of, lines_of, regions_of, text_of
from ....runtime.extract import Absent, Doubt, is_value
from ....runtime.locators import Above, Css, ElementLocator, Locator, OnPage
from ....runtime.readers import Boolean, Choice, Date, Link, Number, Reader, comparison_key, noun_counted
from ...ground import Kind, Target, TextPlace
from ...values import spread
from ..features import HEAVY, F
from ..fields import Case, FieldSpec, candidates_for, candidates_outside, readers_for, without_coincidences
from ..ranker import Candidate, ranked
from .names import HEADING, VALUE_KEYS, likeness, name_of, synonyms_of, telling_words
from .value_shape import ValueShape

_KINDS: dict[type, Kind] = {Number: "number", Date: "date", Link: "link", Boolean: "boolean"}
# These say how long a locator will last, and not whether what it finds today is the field.
_ABOUT_LASTING = (F.like_name, F.attribute, F.copy, F.incidental, F.section_heading)
_RELIABLE = 0.7  # as a label or a key is, and a class is not
_CASES = 8
_MOST_LOCATORS = 60
_SECOND_HAND = 0.8  # the trust in a name that is not the field's own or the page's word for it


def column(field: Field, cases: Sequence[Case]) -> list[Any]:
    """For each case the field's value, None, or a `Doubt`."""
    pages = groupby(cases, lambda case: case.page)
    return [value for page, some in pages for value in field.column("", page, [case.scope for case in some])]


def says_none(value: object) -> bool:
    """Whether the page has words in a value's place, such as "Sold out"."""
    return isinstance(value, Absent) and value.words is not None


def choices_in(field: Field) -> list[Any]:
    """The values that the field may take, if they are fixed."""
    return list(field.read.meanings.values()) if isinstance(field.read, Choice) else []


def key_of(value: Any) -> object:
    """What two spellings of a value, or of a list of values, have in common."""
    return comparison_key(tuple(cast("list[Any]", value)) if isinstance(value, list) else value)


def elements_of(locator: Locator | None, cases: Sequence[Case]) -> list[Element]:
    """The first element that the locator finds in each case that has one."""
    if not isinstance(locator, ElementLocator):
        return []
    return [element for case in cases for element in locator.nodes(case.page, case.scope)[:1]]


def are_blocks(elements: Sequence[Element]) -> bool:
    """Whether most of them have several lines."""
    return 2 * sum(len(lines_of(element)) > 1 for element in elements) > len(elements)


def _is_by_tags(locator: Locator) -> bool:
    """Whether it goes by nothing but tags, none of which is a heading."""
    return isinstance(locator, Css | Above) and bool(
        re.fullmatch(r"(?!.*h[1-6])[:\w >]*", locator.selector or "")
    )


def _around_in_title(value: object, case: Case) -> tuple[str, str] | None:
    """The words before and after a text in the <title> of a page of one record, if it has the text and more."""
    if case.is_record or case.page.kind != "html" or not isinstance(value, str) or not value:
        return None
    title = " ".join(map(text_of, case.page.index.select("title")[:1]))
    before, middle, after = title.partition(value)
    return (before, after) if middle and (before or after) else None


def _bare(locator: Locator) -> Locator:
    """Where the locator looks, without what it makes of that."""
    bare = replace(locator, chain=(), read=None, veto=True)
    return replace(bare, blocks=False) if isinstance(bare, ElementLocator) else bare


def reliability(candidate: Candidate) -> float:
    """From 0 to 1: how much it says that this locator finds something. A key says much, and a bare tag nothing."""
    if candidate.positional or _is_by_tags(candidate.locator):
        return 0.0
    features = candidate.features.without(*_ABOUT_LASTING) + F.label.when(
        F.section_heading in candidate.features
    )
    return max(0.0, 1 - features.cost / HEAVY)


class FieldProfile:
    """`locators` are all that gave the value on the old pages, and not only the script's, each with its reliability.

    `cases` are a few of the old scopes, each with its value. `lacking` is the share of them that had none.
    """

    def __init__(self, name: str, field: Field, cases: Sequence[Case]) -> None:
        self.name, self.field = name, field
        self.kind: Kind = _KINDS.get(type(field.read), "text")
        self.spec = FieldSpec(name, self.kind, many=field.many)
        self.chains = list(dict.fromkeys([(), *(locator.chain for locator in field.locators)]))
        filled = [
            (case, value) for case, value in zip(cases, column(field, cases), strict=True) if is_value(value)
        ]
        self.cases = [case.with_value(value) for case, value in spread(filled, _CASES)]
        self.lacking = 1 - len(filled) / max(1, len(cases))
        self.values = [item for _, value in filled for item in items_of(value)]
        self.locators = dict.fromkeys(field.locators, 0.0)
        for locator, trust in self._old_locators():
            self.locators[locator] = max(trust, self.locators.get(locator, 0.0))
        self.shown = next((locator for locator in self.locators if locator.is_shown), None)
        self.elements = elements_of(self.shown or field.locators[0], self.cases)
        self.shape = ValueShape(self.kind, self.values, self.texts_of(self.values, self.shown, self.cases))

    @property
    def is_outside(self) -> bool:
        return isinstance(self.field.locators[0], Above | OnPage)

    @property
    def may_be_missing(self) -> bool:
        return self.field.optional or self.field.rare

    @property
    def noun(self) -> str | None:
        """What the field counts, as the old pages called it."""
        return self.field.read.of if isinstance(self.field.read, Number) else None

    def is_counted_in(self, text: str) -> bool:
        """Whether the field is a count, and the text begins with one of what it counts or is named for."""
        if not self.noun or not (noun := noun_counted(text)):
            return False
        return likeness(noun, {self.noun: 1, self.name: 1}) == 1

    @cached_property
    def names(self) -> dict[str, float]:
        """The field's name, its synonyms and what the old pages called it, each with the trust in it."""
        names = dict.fromkeys(synonyms_of(self.name), _SECOND_HAND)
        if self.shape.is_code:
            names["number"] = _SECOND_HAND**2
        if self.kind == "link" and likeness(self.name, {"url": 1, "link": 1}) == 1:
            names[HEADING] = _SECOND_HAND**2  # A record's own link is on its heading.
        for locator, trust in self.locators.items():
            name = name_of(locator)
            if telling_words(name) and name not in VALUE_KEYS and trust >= 0.5:
                names[name] = max(names.get(name, 0), min(1.0, trust / _SECOND_HAND))
        return names | {self.name: 1.0}

    @cached_property
    def regions(self) -> set[Region]:
        """The parts of the page, such as its header, that the value stood in."""
        found: set[Region] = set()
        for case in self.cases:
            for element in elements_of(self.shown or self.field.locators[0], [case]):
                found |= regions_of(case.page, element)
        return found

    def is_the_sites_name(self, value: object) -> bool:
        """Whether the <title> of every old page had this text as a part of its own, and it was never the value."""
        if not self.cases or not isinstance(value, str) or value in self.values:
            return False
        titles = (case.page.index.select("title")[:1] for case in self.cases if not case.is_record)
        parts = [re.split(r" [-–—|·] ", title.text.strip()) for own in titles for title in own]
        return len(parts) == len(self.cases) and all(len(own) > 1 and value in own for own in parts)

    def is_in_the_title(self, value: object, case: Case) -> bool:
        """Whether a page's <title> has this text among the same words that every old one had around the value."""
        frame = self._words_around_in_title
        return frame is not None and frame == _around_in_title(value, case)

    @cached_property
    def _words_around_in_title(self) -> tuple[str, str] | None:
        frames = {_around_in_title(case.value, case) for case in self.cases}
        return frames.pop() if len(frames) == 1 else None

    def is_elsewhere(self, case: Case, element: Element) -> bool:
        """Whether on a page of one record the element stands in a region that the value did not."""
        return not case.is_record and is_furniture(case.page, element, but={*self.regions, "header"})

    def may_be_confused_with(self, other: "FieldProfile") -> bool:
        """Whether both are links or neither is, and their old values differ."""
        return (self.kind == "link") == (other.kind == "link") and self.values != other.values

    def texts_of(self, values: Sequence[Any], shown: Locator | None, cases: Sequence[Case]) -> list[str]:
        """The values as the page spells them: a number with its currency."""
        if self.kind == "text":
            return list(map(str, values))
        return [str(text) for case in cases for text in shown.find(case.page, case.scope)] if shown else []

    def read_by(self, locator: Locator, cases: Sequence[Case]) -> list[Any]:
        """The field's column, if it had just this locator."""
        field = self.field
        return column(Field(locator, read=field.read, many=field.many, blank=field.blank), cases)

    def still_works(self, cases: Sequence[Case]) -> bool:
        """Whether the script's first locator is a reliable one, and reads a possible value in every case."""
        if self.locators[first := self.field.locators[0]] < _RELIABLE:
            return False
        values = self.read_by(first, cases)
        is_clear = not any(isinstance(value, Doubt | None) for value in values)
        return is_clear and self.shape.allows([item for value in values for item in items_of(value)])

    def gave_another_value(self, locator: Locator) -> bool:
        """Whether on the old pages the locator found something else than this field."""
        pairs = zip(self.read_by(locator, self.cases), self.cases, strict=True)
        differ = [key_of(value) != key_of(case.value) for value, case in pairs if is_value(value)]
        return 2 * sum(differ) > len(differ)

    def reader_for(self, locator: Locator) -> Reader | None:
        """The reader that a number needs here. One for machines has a point and no unit, however it is shown."""
        if self.kind != "number":
            return None
        return self._shown_reader if locator.is_shown else Number(decimal=".")

    @cached_property
    def _shown_reader(self) -> Reader:
        """How the old pages showed a number, even if the script read it from the markup."""
        for locator in self.field.locators:
            if locator.is_shown:
                return locator.read or self.field.read
        for case in self.cases[:1]:
            target = Target(case.items[0], "number")
            texts = [
                text_of(place.element) for place in case.area.places(target) if isinstance(place, TextPlace)
            ]
            if texts:
                return readers_for(target, Css("*"), [min(texts, key=len)], case.page)[0]
        return self.field.read

    def _old_locators(self) -> Iterator[tuple[Locator, float]]:
        """The generator's locators for an old value that give all the old values, with one of the script's cuts."""
        if not self.cases or not self.cases[0].items:
            return
        first = self.cases[0]
        target = Target(first.items[0], self.kind)
        candidates = list(candidates_for(first, target, self.spec))
        if self.is_outside:
            candidates += candidates_outside(first, target, self.spec)
        own = {_bare(locator): locator for locator in self.field.locators}
        for candidate in candidates:
            if locator := own.get(_bare(candidate.locator)):
                yield locator, reliability(candidate)
        if self.kind == "boolean":  # Any other yes on the old page gave the value too.
            candidates = without_coincidences(self.cases, self.spec, candidates)
        for candidate in ranked(candidates)[:_MOST_LOCATORS]:
            for chain in self.chains:
                locator = replace(candidate.locator.then(*chain), read=self.reader_for(candidate.locator))
                if all(key_of(self.read_by(locator, [case])[0]) == key_of(case.value) for case in self.cases):
                    yield locator, reliability(candidate)
                    break
