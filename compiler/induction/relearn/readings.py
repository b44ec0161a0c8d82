"""Collecting a field's readings on a new page, and weighing the evidence for each."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ....runtime.document import items_of, label_of
from ....runtime.lexicon.booleans import BARE, VAGUE
from ....runtime.locators import Column, JsonLd, Label, Locator
from ....runtime.readers import is_near_duplicate
from ...ground import Place
from ..features import NONE, F, Features
from ..fields import Case, are_weak
from ..ranker import Candidate, ranked
from .field_profile import FieldProfile, are_blocks, elements_of, key_of, reliability
from .main_text import main_text
from .names import likeness, name_of
from .parts import candidates_for_parts
from .places import candidates, candidates_of, shown_like
from .reading import Reading
from .value_shape import wording_of
from .variants import clear_values, variants_of

_MOST_COPIES = 4
_LEAST_LIKE_LINK = (
    0.2  # on a page of its own; below that it has another file type, and hardly a word in common
)
_SHORTEST_REWORDED = 60  # characters; two shorter texts that differ in a word are two things


class Readings:
    """`all` are one field's readings, the best first. Each case's value is its last good one, or UNKNOWN."""

    def __init__(
        self,
        profile: FieldProfile,
        others: Sequence[FieldProfile],
        cases: Sequence[Case],
        taken: Container[Place] = (),
    ) -> None:
        self.profile, self.cases = profile, cases
        self._others = [other for other in others if other.may_be_confused_with(profile)]
        self._found: dict[object, Reading] = {}
        self._values: dict[Locator, list[Any] | None] = {}
        self._try(candidates(profile, cases, taken))
        for locator, trust in profile.locators.items():
            own = F.script_locator.when(locator in profile.field.locators)
            self._add(Candidate(locator, (F.old_locator + own) * trust))
        if len(cases) == 1 and (paragraphs := main_text(profile, cases[0].page)):
            self._found.setdefault((key_of(paragraphs),), Reading([paragraphs])).features = F.main_text
        if profile.shown and profile.kind == "text" and not cases[0].is_record:
            self._merge_copies()
        self.all = self._weighed()

    def add_parts(self) -> None:
        """Also consider values that are only a part of an element's text."""
        for part in candidates_for_parts(self.profile, self.cases):
            whole = replace(part, features=part.features.without(F.cut, F.pattern, F.leftover, F.odd_shape))
            self._add(replace(part, features=self._naming(whole) + F.part_of_a_text))
        self.all = self._weighed()

    def _try(self, found: Iterable[Candidate]) -> None:
        cheapest: dict[Locator, Candidate] = {}
        for candidate in ranked(found):
            cheapest.setdefault(candidate.locator, candidate)
        of_the_subject = (
            set[Locator]() if self.profile.shape.is_amount else _of_the_subject(cheapest.values())
        )
        for base, candidate in cheapest.items():
            is_label = isinstance(base, Label | Column) and F.unmarked_label not in candidate.features
            for locator in variants_of(self.profile, base, self.cases):
                features = self._naming(replace(candidate, locator=locator))
                features += F.declared_subject.when(base in of_the_subject) * features.amount(F.known_name)
                if (reading := self._add(Candidate(locator, features))) and is_label:
                    reading.labels.append(locator)

    def _naming(self, candidate: Candidate) -> Features:
        """What it says that the locator goes by one of the field's names, and by no other field's."""
        name = name_of(candidate.locator)
        alike = likeness(name, self.profile.names)
        if not alike or any(likeness(name, other.names) > alike for other in self._others):
            return NONE
        if self.profile.gave_another_value(candidate.locator):
            return NONE
        return F.known_name * (alike * reliability(candidate))

    def _add(self, candidate: Candidate) -> Reading | None:
        """Enter the candidate in the reading that it gives, if it gives one."""
        if (locator := candidate.locator) not in self._values:
            self._values[locator] = clear_values(self.profile, locator, self.cases)
        if (values := self._values[locator]) is None or self._is_any_answer(candidate):
            return None
        reading = self._found.setdefault(tuple(map(key_of, values)), Reading(values))
        if all(candidate.cost < other.cost for other in reading.candidates):
            reading.values = values  # They may differ in case or punctuation.
        reading.candidates.append(candidate)
        return reading

    def _is_any_answer(self, candidate: Candidate) -> bool:
        """Whether it reads a bare yes or no that nothing names. That would pass for the shown form of any markup."""
        locator, case = candidate.locator, self.cases[0]
        if self.profile.kind != "boolean" or case.is_record or candidate.features.terms:
            return False
        texts = [str(text) for text in locator.find(case.page, case.scope)]
        is_bare = all(text in BARE or text in VAGUE or not text[:1].isalpha() for text in texts)
        return is_bare and locator not in self.profile.field.locators

    def _merge_copies(self) -> None:
        """Let a shortened or decorated copy in the markup speak for the text that the page shows."""
        case, found = self.cases[0], self._found
        hidden = [key for key, each in found.items() if not each.is_shown and each.values[0] is not None]
        for key in sorted(hidden, key=lambda key: _support(found[key]))[:_MOST_COPIES]:
            if not _support(copy := found[key]).terms:
                break
            self._try(candidates_of(self.profile, case, shown_like(copy.values[0], case)))
            shown = [each for each in found.values() if each.is_shown]
            originals = [each for each in shown if _is_copy(copy.values[0], each.values[0])]
            if originals and not copy.is_shown:
                min(originals, key=_support).candidates += found.pop(key).candidates

    def _weighed(self) -> list[Reading]:
        found = self._found.values()
        weighed = (replace(each, features=each.features + _support(each) + self._fit(each)) for each in found)
        return ranked(filter(self._is_possible, weighed))

    def _fit(self, reading: Reading) -> Features:
        """What the values themselves say: that they are remembered, are shaped alike, or are not shown."""
        profile, cases, shown = self.profile, self.cases, reading.shown
        texts = profile.texts_of(reading.items, shown, cases)
        features = F.remembered * _remembered(reading.values, cases)
        if not reading.is_shown and profile.kind != "link":
            features = features * 0.5 + F.not_shown.when(profile.shown)
        if shown and not shown.chain and not profile.field.many and not are_blocks(profile.elements):
            features += F.several_lines.when(profile.kind == "text" and are_blocks(elements_of(shown, cases)))
        if texts and all(
            wording_of(text) in profile.shape.wordings or profile.is_counted_in(text) for text in texts
        ):
            features += F.known_name * 0.5  # Its own words say what it is, as in "12 in stock".
        if shown and all(map(profile.is_in_the_title, reading.values, cases)):
            features += F.old_locator * 0.5
        return features + F.like_shape * profile.shape.likeness(reading.items, texts)

    def _is_possible(self, reading: Reading) -> bool:
        profile, known = self.profile, sum(bool(case.items) for case in self.cases)
        if self._slips_to_another_fact(reading):
            return False
        if F.remembered in reading.features and 2 * known > len(self.cases):
            return True
        if profile.kind == "link" and not self.cases[0].is_record:
            return reading.likeness >= _LEAST_LIKE_LINK
        if not profile.field.many:
            return profile.shape.allows(reading.items) and profile.shape.varies_like(reading.items)
        count = max(len(items_of(value)) for value in reading.values)
        is_one_item = count < 3 and all(4 * count <= len(case.items) for case in profile.cases)
        return not is_one_item and profile.shape.allows(reading.items)

    def _slips_to_another_fact(self, reading: Reading) -> bool:
        """Whether it counts its way to the field's label in some cases, and to an unlike label in others."""
        if not reading.shown or not all(each.locator.selects_by_position for each in reading.candidates):
            return False
        found = ((case, element) for case in self.cases for element in elements_of(reading.shown, [case]))
        labels = {label_of(element, case.scope) for case, element in found} - {""}
        return {likeness(label, self.profile.names) > 0 for label in labels} == {True, False}


def _of_the_subject(found: Iterable[Candidate]) -> set[Locator]:
    """The locators for what JSON-LD declares of the page's own thing. An Article beside a Product is not that."""
    declared: set[JsonLd] = set()
    for candidate in found:
        is_other = any(each in candidate.features for each in (F.about_the_site, F.other_subject, F.copy))
        if isinstance(candidate.locator, JsonLd) and not is_other:
            declared.add(candidate.locator)
    return {locator for locator in declared if locator.type != "Article"} or set(declared)


def _support(reading: Reading) -> Features:
    """The best locator's evidence, and half of the best that reads another kind of source."""
    sources: dict[object, Features] = {}
    for candidate in ranked(reading.candidates):
        sources.setdefault(candidate.locator.is_shown or type(candidate.locator), candidate.features)
    best, second, *_ = *sources.values(), NONE, NONE
    return best + second * 0.5


def _is_copy(copy: Any, original: Any) -> bool:
    """Whether a text is the other one cut short or with a site's name after it, or a list has about its items."""
    if not isinstance(copy, str):
        ours, theirs = tuple(items_of(copy)), tuple(items_of(original))
        return len(ours) == len(theirs) > 1 and is_near_duplicate(ours, theirs)
    if not isinstance(original, str):
        return False
    has_a_tail = copy.startswith(original) and copy[len(original) :][:3].strip() in ("|", "-", "–", "—", "·")
    return has_a_tail or (len(copy) > _SHORTEST_REWORDED and is_near_duplicate(original, copy))


def _remembered(values: list[Any], cases: Sequence[Case]) -> float:
    """The share of the known records that have their last good value. One that any page may have counts for nothing."""
    pairs = [(value, case.value) for value, case in zip(values, cases, strict=True) if case.items]
    same = [old for new, old in pairs if key_of(new) == key_of(old) or _is_reworded_list(old, new)]
    return 0.0 if are_weak(same) else len(same) / len(pairs)


def _is_reworded_list(old: Any, new: Any) -> bool:
    return len(items_of(old)) > 1 and _is_copy(old, new)
