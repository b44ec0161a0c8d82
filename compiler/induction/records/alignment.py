"""Aligning the examples with what each candidate finds, and keeping those that give each a scope of its own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ....runtime.document import Document, normalise
from ....runtime.locators import Css, Locator, Parts, Runs, Transposed, Zipped
from ...ground import Place, Target, area_of
from ..fields import Case
from ..ranker import Candidate
from .candidates import candidates_around
from .columns import list_items
from .seeds import Seed, holders_in


@dataclass(frozen=True, slots=True)
class Matches:
    """The scopes that a locator finds in one sample, and which of them each example is."""

    sample: Case
    scopes: list[Any]
    examples: list[Any]


@dataclass(frozen=True, slots=True)
class Alignment:
    """A candidate with its matches in each sample. `inside` is the share of values in their example's scope."""

    candidate: Candidate
    matches: list[Matches]
    inside: float

    @property
    def examples(self) -> list[Case]:
        return [Case(found.sample.page, scope) for found in self.matches for scope in found.examples]


def alignments(samples: Sequence[Case], rows: Sequence[list[dict[str, Any]]]) -> list[Alignment]:
    """The cheapest first, and no two that find the same. `rows` has some example rows for each sample."""
    seeds = [[Seed(sample, row) for row in some] for sample, some in zip(samples, rows, strict=True)]
    lead, own = max(zip(samples, seeds, strict=True), key=lambda pair: len(pair[1]))
    fullest = sorted(own, key=lambda seed: -len(seed.places))[:2]
    candidates = [candidate for seed in fullest for candidate in candidates_around(lead, seed, own)]
    candidates.sort(key=lambda candidate: (round(candidate.cost, 6), len(repr(candidate.locator))))
    found: list[Alignment] = []
    seen: set[object] = set()
    for candidate in candidates:
        if candidate.locator in seen:
            continue
        key = _matches_key(candidate.locator, samples)
        if key not in seen and (alignment := _aligned(candidate, samples, seeds)):
            found.append(alignment)
        seen |= {candidate.locator, key}
    return found


def _matches_key(locator: Locator, samples: Sequence[Case]) -> object:
    """A key that is equal for locators of one kind that find the same, without gathering runs, which copies them."""
    if not isinstance(locator, Css | Runs | Parts):
        return locator
    finder = Css(locator.start, hidden=locator.hidden) if isinstance(locator, Runs) else locator
    return type(locator), tuple(tuple(finder.nodes(sample.page, sample.scope)) for sample in samples)


def _aligned(candidate: Candidate, samples: Sequence[Case], seeds: list[list[Seed]]) -> Alignment | None:
    locator = candidate.locator
    if isinstance(locator, Runs) and _have_wrappers(locator, samples[0]):
        return None
    matches: list[Matches] = []
    inside = 0
    for sample, own in zip(samples, seeds, strict=True):
        scopes = locator.nodes(sample.page, sample.scope)
        holding = _holding(sample.page, locator, scopes, own) if own else []
        if (indexes := _assign(holding)) is None:
            return None
        matches.append(Matches(sample, scopes, [scopes[index] for index in indexes]))
        inside += _values_inside(own, holding, indexes)
    values = sum(len(seed.places) for own in seeds for seed in own)
    return Alignment(candidate, matches, inside / max(1, values))


def _have_wrappers(runs: Runs, sample: Case) -> bool:
    """Whether each run would have a parent to itself, which is then the record."""
    starts = Css(runs.start, hidden=runs.hidden).nodes(sample.page, sample.scope)
    return len(starts) > 1 and len({start.parent for start in starts}) == len(starts)


# For each value of one example, the indexes of the scopes that hold it.
Holding = list[set[int]]


def _holding(page: Document, locator: Locator, scopes: list[Any], seeds: list[Seed]) -> list[Holding]:
    if isinstance(locator, Zipped):
        return [[_items_with(seed.places[name], scopes) for name in seed.places] for seed in seeds]
    if isinstance(locator, Parts | Transposed):  # Bare text and copies have no element of the page to go by.
        texts = [normalise(scope.text) + scope.html for scope in scopes]

        def saying(target: Target) -> set[int]:
            likely = (index for index, text in enumerate(texts) if target.needle in text)
            return {index for index in likely if area_of(page, scopes[index]).places(target)}

        return [[saying(target) for target in seed.targets.values()] for seed in seeds]
    owners: dict[object, list[int]] = defaultdict(list)
    for index, scope in enumerate(scopes):
        for holder in holders_in(page, scope):
            owners[holder].append(index)

    def owning(holders: set[object]) -> set[int]:
        return {index for holder in holders & owners.keys() for index in owners[holder]}

    return [[owning(holders) for holders in seed.holders.values()] for seed in seeds]


def _items_with(places: list[Place], scopes: list[Any]) -> set[int]:
    """The indexes that these places have in parallel lists, with an item for each of the scopes."""
    return {int(item.keys[-1]) for item in list_items(places) if len(item.chain()[-2]) == len(scopes)}


def _assign(holding: list[Holding]) -> list[int] | None:
    """For each example the scope with most of its values, in page order if there is a choice.

    None if two examples would have to share one.
    """
    assigned: list[int] = []
    for values in holding:
        votes: dict[int, float] = defaultdict(float)
        for indexes in values:
            for index in indexes:
                votes[index] += 1 + 1 / len(indexes)  # A rare value says more.
        most = max(votes.values(), default=0.0)
        free = [index for index in sorted(votes) if index not in assigned and votes[index] >= most - 1e-9]
        if not free:
            return None
        later = [index for index in free if not assigned or index > assigned[-1]]
        assigned.append((later or free)[0])
    return assigned


def _values_inside(seeds: list[Seed], holding: list[Holding], assigned: list[int]) -> int:
    """How many values lie in their example's scope. A scope that holds the next example too is only a group."""
    inside = 0
    for place, index in enumerate(assigned):
        following = (place + 1) % len(seeds)
        differs = seeds[following].targets != seeds[place].targets
        if not (differs and all(index in indexes for indexes in holding[following])):
            inside += sum(index in indexes for indexes in holding[place])
    return inside
