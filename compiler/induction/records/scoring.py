"""The features of a record locator, from what it finds besides the examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ....runtime.document import Element, Region, are_nested, file_type, regions_of
from ....runtime.locators import Locator
from ....runtime.readers import shape_of
from ..features import F, Feature, Features
from ..ranker import ranked
from .alignment import Alignment, Matches
from .conditions import narrowed
from .strays import MANY_EXAMPLES, Classifier, Item
from .structure import role_of

_PRIOR = 0.4  # What a locator finds counts for more than how well it is named.
_SAMPLE = 200
_NEIGHBOURS = 3  # The first examples that are learned from are the first that were given.
_ALL_FIELDS = 0.8  # Above this score a record has them all, though one may look odd.


@dataclass(frozen=True, slots=True)
class Scored:
    """An alignment, with the locator that leaves its strays out."""

    alignment: Alignment
    locator: Locator
    features: Features
    count: int  # of its records, each by its share of the fields
    whole: int  # the records that have all of the fields

    def plus(self, features: Features) -> "Scored":
        return replace(self, features=self.features + features)


def scored(alignment: Alignment, classifier: Classifier) -> Scored:
    """The alignment with the features that it has by itself, before it is compared with others."""
    features = alignment.candidate.features * _PRIOR
    records: list[Item] = []
    strays: list[Item] = []
    for found in alignment.matches:
        own, others = classifier.split(found)
        examples = classifier.items(found.sample.page, found.examples[:_NEIGHBOURS])
        features += _features_in(found, own)
        features += F.record_parts.when(_are_parts(own, examples))
        records += own
        strays += others
    narrow = narrowed(alignment.candidate.locator, records, strays, alignment.matches[0].sample.scope)
    features += F.condition * narrow.conditions
    if harmful := sum(stray.score > 0 for stray in narrow.strays):  # A run passes over one with no field.
        features += F.stray * (1 + harmful / len(records))
    counted = [item for item in records if item.is_in_list]
    count = round(sum(item.score for item in counted))
    whole = sum(item.score > _ALL_FIELDS for item in counted)
    return Scored(alignment, narrow.locator, features, count, whole)


def best_of(options: Sequence[Scored], shortfall: Feature) -> Scored:
    """The cheapest, once each has `shortfall` by the share of the records that it misses. That is not kept."""
    most = max(option.count for option in options) or 1
    compared = [
        option.plus(shortfall * max(0, 1 - option.count / most) + F.misses_a_record.when(option.count < most))
        for option in options
    ]
    best = ranked(compared)[0]
    return next(option for option in options if option.alignment is best.alignment)


def _features_in(found: Matches, records: list[Item]) -> Features:
    given = len(found.sample.items)
    return (
        F.just_the_examples.when(len(records) == given >= MANY_EXAMPLES)
        + F.stray.when(len(records) != given and not all(item.is_in_list for item in records))
        + F.stray.when(are_nested(found.scopes))
        + F.beside_the_content.when(_is_beside_the_content(found))
    )


def _is_beside_the_content(found: Matches) -> bool:
    """Whether the examples stand in a sidebar or a footer."""
    first = next(iter(found.examples), None)
    regions = regions_of(found.sample.page, first) if isinstance(first, Element) else frozenset[Region]()
    return not regions.isdisjoint(("sidebar", "footer"))


def _are_parts(records: list[Item], examples: list[Item]) -> bool:
    """Whether the records are really the several parts of fewer records, such as all the cells of a table."""
    if len(examples) == 1 and len(examples[0].row) == 1:
        # Many are unlike the lone example, or repeat the one before, as a card's second link does.
        kind = _kind_of(examples[0])
        odd = sum(_kind_of(item) != kind or item.row == last.row for last, item in pairwise(records))
        return 4 * odd > len(records) > 1 or _are_one_row(records)
    # Each two examples have something else between them.
    kinds = {(role_of(item.page, item.scope), _kind_of(item)) for item in examples}
    rows = [item.row for item in examples]
    places = [place for place, record in enumerate(records) if record in examples]
    between = [records[start + 1 : end] for start, end in pairwise(places)]

    def has_other_parts(some: list[Item]) -> bool:
        """Whether many are unlike the examples, or repeat one. A long list has a few odd records anyway."""
        odd = sum((role_of(i.page, i.scope), _kind_of(i)) not in kinds or i.row in rows for i in some)
        return 4 * odd > len(some)

    return bool(between) and all(has_other_parts(some[:20]) for some in between)


def _are_one_row(records: list[Item]) -> bool:
    """Whether they are the cells of a table's only row."""
    cells = [item.scope for item in records if isinstance(item.scope, Element) and item.scope.tag == "td"]
    return len(cells) == len(records) and len({cell.parent for cell in cells}) == 1


def _kind_of(item: Item) -> object:
    """The shapes of the item's texts."""
    texts = [value for value in item.row.values() if isinstance(value, str)]
    return tuple(file_type(text) if "://" in text else shape_of(text) for text in texts)
