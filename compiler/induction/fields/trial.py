"""A field's examples and unlabelled records, and how the values that a locator gives compare with them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ....runtime.checks import is_denial, is_placeholder
from ....runtime.document import Document, Element, normalise, per_page
from ....runtime.extract import Doubt, is_value
from ....runtime.lexicon.field_names import NO_VALUE
from ....runtime.locators import Nth
from ....runtime.readers import Raw, Reader, Unreadable, is_price, shape_of
from ..features import NONE, F, Features
from ..ranker import Candidate, ranked
from .cases import UNKNOWN, Case, FieldSpec
from .weak_values import are_small_counts, are_weak

_BEHAVIOUR = (F.any_trouble, F.any_doubt, F.missing_optional, F.constant, F.odd_shape, F.missing, F.doubtful)
_CONSTANT_FROM = 3  # other pages; fewer count for less


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading(Candidate):
    """A candidate with a reader, and what it gives for each case: a value, None, or a `Doubt`."""

    reader: Reader
    values: tuple[Any, ...]
    right: frozenset[int]  # the examples that it gives
    fits: bool  # whether these are all

    @property
    def prior(self) -> Features:
        """Its features, but for how it does on the unlabelled records."""
        return self.features.without(*_BEHAVIOUR)

    @property
    def is_counted(self) -> bool:
        """Whether it picks one of several that look alike."""
        return self.positional or any(isinstance(step, Nth) for step in self.locator.chain)


def best_first(readings: Iterable[Reading]) -> list[Reading]:
    """Ranked, and of those that cost the same, the one that is shorter in a script first."""
    return ranked(sorted(readings, key=lambda reading: len(repr(reading.locator))))


class Trial:
    """The cases of one field, each known by its index. Values that are `certain` are not weak, whatever they are."""

    def __init__(self, cases: Sequence[Case], spec: FieldSpec, *, certain: bool = False) -> None:
        self.cases, self.spec = cases, spec
        self.targets = [case.targets(spec.kind) for case in cases]
        self.labelled = frozenset(index for index, case in enumerate(cases) if case.value is not UNKNOWN)
        self.unlabelled = [index for index in range(len(cases)) if index not in self.labelled]
        self.filled = [index for index, targets in enumerate(self.targets) if targets]
        self.given = {target.value for targets in self.targets for target in targets}
        self.has_nulls = len(self.filled) < len(self.labelled)
        self.is_weak = not certain and are_weak(cases[index].value for index in self.filled)
        self.is_small = not certain and spec.kind == "number" and are_small_counts(self.given)
        self._shapes = set(map(_fine_shape, self.given))

    @property
    def twins(self) -> frozenset[str]:
        """The other fields that equal this one in every example, so that no example tells them apart."""
        first, *others = (self.cases[index].twins for index in self.filled)
        return first.intersection(*others)

    def reading(self, candidate: Candidate, reader: Reader, values: tuple[Any, ...]) -> Reading:
        """The candidate that gives these values, with the features of giving them."""
        right = frozenset(index for index in self.labelled if self.is_right(index, values[index]))
        return Reading(
            candidate.locator, candidate.features + self.behaviour(values), candidate.place,
            reader=reader, values=values, right=right, fits=right == self.labelled,
        )  # fmt: skip

    def value(self, index: int, texts: list[Raw], reader: Reader) -> Any:
        """What the reader makes of the texts that were found in a case."""
        is_told_null = self.spec.kind == "number" and self.cases[index].value is None  # as "Free" may be
        if len(texts) == 1 and is_told_null and not re.search(r"\d", str(texts[0])):
            return None
        if len(texts) == 1 and self.spec.kind == "text" and self.is_blank(index, texts[0]):
            return None
        try:
            values = [value for text in texts if (value := reader(text, self.cases[index].page)) is not None]
        except Unreadable:
            return None if len(texts) == 1 and self.is_blank(index, texts[0]) else Doubt("unreadable")
        if not values:
            return None
        if self.spec.many:
            return tuple(values)
        return values[0] if len(set(values)) == 1 else Doubt("several")

    def is_right(self, index: int, value: Any) -> bool:
        targets, page = self.targets[index], self.cases[index].page
        if not is_value(value):
            return value is None and not targets
        values = value if self.spec.many else (value,)
        return len(values) == len(targets) and all(
            target.equals(each, page) for target, each in zip(targets, values, strict=True)
        )

    def is_blank(self, index: int, text: Raw) -> bool:
        """Whether this is the page's way to give no value: words in place of a figure, or "N/A" for a null."""
        if re.search(r"\d", str(text)):
            return self.spec.kind in ("number", "date") and self.cases[index].value is None
        if self.spec.kind in ("number", "date"):
            return True
        if self.spec.kind != "text" or text in self.given:
            return False
        if self.cases[index].page.kind == "html" and is_placeholder(str(text)):
            return not any(is_placeholder(str(value)) for value in self.given)
        if not self.has_nulls:
            return False
        # Beside a version such as "2.0", words may be another value. Then only an example can tell.
        are_amounts = all(shape == "amount" for shape, _ in self._shapes)
        is_told = index in self.labelled or all(is_price(str(value)) for value in self.given)
        if index in self.labelled and index not in self.filled and is_denial(str(text)):
            return True
        return bool(NO_VALUE.fullmatch(str(text))) or (are_amounts and is_told)

    def is_odd(self, index: int, value: Any) -> bool:
        """Whether it is another kind of text than the examples, or what another field has in this record."""
        if [value] == self.cases[index].beside:
            return True
        return self.spec.kind == "text" and not self.spec.many and _fine_shape(value) not in self._shapes

    def behaviour(self, values: Sequence[Any]) -> Features:
        """The features of giving these values for the unlabelled records."""
        missing = excused = doubtful = odd = 0
        for index in self.unlabelled:
            if (value := values[index]) is None and self._may_lack_it(index):
                excused += 1
            elif value is None:
                missing += 1
            elif isinstance(value, Doubt):
                doubtful += 1
            elif self.is_odd(index, value):
                odd += 1
        if not (missing or excused or doubtful or odd):
            return self._constancy(values)
        counts = F.missing * missing + F.missing_optional * excused
        counts += F.doubtful * doubtful + F.odd_shape * odd
        return counts * (1 / len(self.unlabelled)) + F.any_trouble + F.any_doubt.when(doubtful)

    def _may_lack_it(self, index: int) -> bool:
        """Another page may be in another state, such as sold out. A record with a placeholder lacks something."""
        case = self.cases[index]
        return (
            self.has_nulls or case.stranger or (case.is_record and _has_a_placeholder(case.page, case.scope))
        )

    def _constancy(self, values: Sequence[Any]) -> Features:
        """The features of giving one value on every page. Most of a shop is in stock, so a yes or no may."""
        if self.spec.kind == "boolean" or len(set(values)) > 1:
            return NONE
        own = {self.cases[index].page.url for index in self.labelled}
        pages = (self.cases[index].page for index in self.unlabelled if not self.cases[index].is_record)
        others = [page for page in pages if page.url not in own]
        return F.constant * min(len(others), _CONSTANT_FROM)


def _has_a_placeholder(page: Document, record: Any) -> bool:
    """Whether one of its elements says only that there is no value. A bare dash may part two values."""
    return isinstance(record, Element) and any(map(is_placeholder, _texts_of_leaves(page, record)))


@per_page
def _texts_of_leaves(_: Document, record: Element) -> list[str]:
    return [leaf.text.strip() for leaf in record.select(":not(:has(*))")]


def _fine_shape(value: Any) -> tuple[str, bool]:
    text = str(value)
    if (shape := shape_of(text)) == "words":
        return shape, len(normalise(text)) > 300
    if shape == "amount":  # A size is not a number of rooms.
        return shape, bool(re.search(r"[^\d\s.,+-]", text))
    return shape, bool(re.search(r"[^\W\d]{4}", text))
