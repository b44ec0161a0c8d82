"""The search for a field's readings: which candidates are generated and fitted, and when it has seen enough."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from math import inf

from ....runtime.document import Element
from ....runtime.locators import Css, Locator
from ...ground import TextPlace
from ..features import STRONG, F
from ..ranker import Candidate, ranked
from .cases import Case
from .chains import are_lines
from .coincidences import borne_out, fits_by_chance, is_coincidence
from .fitting import fitted
from .generator import candidates_for
from .item_selectors import refined
from .items import first_of_several, is_name
from .names import is_byline
from .outside import candidates_outside
from .trial import Reading, Trial
from .witnesses import WITNESS_MARGIN

_MOST_LEADS, _LEADS_IN_HASTE = 6, 2
_MOST_FITTED, _FITTED_IN_HASTE = 80, 16
_MOST_MATCHES = 40


class Search:
    """Locators that find the same texts are fitted once. A `hasty` search looks for no witnesses.

    In one that is `pointed` at a place, a reading takes its value from there, and not from a like one beside it.
    """

    def __init__(self, trial: Trial, hasty: bool = False, *, pointed: bool = False) -> None:
        self._trial, self._hasty, self._pointed = trial, hasty, pointed
        self.found: list[Reading] = []
        # The lowest cost of a reading that gives every example: of any, and of those that read shown text.
        self._best = self._best_shown = inf
        self._has_gaps = False
        self._fits: dict[object, list[Reading]] = {}
        self._tried: dict[Locator, float] = {}

    def run(self) -> list[Reading]:
        """The readings from the places of one example, then from those of the examples that it leaves open."""
        trial = self._trial
        # A long or rare value has fewer places that are there by chance.
        firsts = {index: trial.targets[index][0] for index in trial.filled}
        leads = sorted(
            firsts, key=lambda index: (-min(len(firsts[index].normalised), 6), firsts[index].value in (0, 1))
        )
        for turn in range(_LEADS_IN_HASTE if self._hasty else _MOST_LEADS):
            self._follow(leads.pop(0))
            widest = max(self.found, key=lambda reading: len(reading.right), default=None)
            if widest and (turn or not widest.fits):
                leads = [index for index in leads if index not in widest.right]
            if not leads or (turn and not widest):
                break
            if not (widest and widest.fits):
                self._tried.clear()
        return self.found

    def _follow(self, lead: int) -> None:
        """Try the locators for one example's places, and more of them while none is good."""
        trial = self._trial
        case, targets, spec = trial.cases[lead], trial.targets[lead], trial.spec
        candidates = list(self._in_scope(lead))
        self.fit(candidates, lead)
        if len(targets) > 1 and self._best >= STRONG:
            for target in targets[1 : -1 : max(1, len(targets) // 6)]:
                candidates += candidates_for(case, target, spec)
            self.fit([*candidates, *refined(case, candidates, targets)], lead)
        is_dear = self._best >= (F.outside_record + F.section_heading).cost
        if case.is_record and is_dear and not any(map(_is_each_records_own, self.found)):
            # A value that no two examples share is more likely a part of the record than a heading.
            unshared = F.outside_record.when(2 < len(trial.filled) == len(trial.given))
            self.fit((each.plus(unshared) for each in candidates_outside(case, targets[0], spec)), lead)

    def _in_scope(self, lead: int) -> Iterator[Candidate]:
        trial = self._trial
        case, targets, spec = trial.cases[lead], trial.targets[lead], trial.spec
        differs = not case.is_record and len({trial.targets[index][0] for index in trial.filled}) > 1
        # The next page may have "Ann Lee and Bo Li" in the same text.
        is_one_name = spec.many and len(targets) == 1 and is_name(targets[0])
        for target in dict.fromkeys([targets[0], max(targets, key=lambda t: len(t.normalised)), targets[-1]]):
            for candidate in candidates_for(case, target, spec, partial(is_coincidence, trial, lead)):
                yield candidate.plus(F.shared_label.when(differs and F.unmarked_label in candidate.features))
                if is_one_name and is_byline(f"{spec.name} {candidate.locator}"):
                    yield replace(candidate.plus(F.ready), locator=candidate.locator.split())
        if not spec.many and (first := first_of_several(targets[0])):
            as_list = candidates_for(case, first, replace(spec, many=True))
            yield from (candidate for candidate in as_list if not candidate.locator.chain)

    def fit(self, candidates: Iterable[Candidate], lead: int) -> None:
        """Add the readings that give the value of the case `lead`, whatever they do for the others."""
        most = len(self._fits) + (_FITTED_IN_HASTE if self._hasty else _MOST_FITTED)
        for candidate in ranked(borne_out(self._trial, lead, candidates)):
            if len(self._fits) >= most:
                break
            if self._is_too_dear(candidate) or self._tried.get(candidate.locator, inf) <= candidate.cost:
                continue
            self._tried[candidate.locator] = candidate.cost
            for fit in self._fits_of(candidate, lead):
                if fits_by_chance(self._trial, lead, candidate.place, fit):
                    continue
                locator, features = (
                    candidate.locator.then(*fit.locator.chain),
                    candidate.features + fit.features,
                )
                self.found.append(replace(fit, locator=locator, features=features, place=candidate.place))
                if fit.fits:
                    self._has_gaps |= None in fit.values
                    self._best = min(self._best, features.cost)
                if fit.fits and locator.is_shown:
                    self._best_shown = min(self._best_shown, features.cost)

    def _is_too_dear(self, candidate: Candidate) -> bool:
        """Whether it costs too much to be the best, a witness or a rival."""
        if self._hasty:
            return candidate.cost > self._best
        limit = max(self._best, 0) + WITNESS_MARGIN
        if candidate.locator.is_shown:
            limit = min(limit, self._best_shown) + WITNESS_MARGIN
            if self._has_gaps:  # A dearer locator may fill them.
                limit += F.position.cost
        return candidate.cost > limit

    def _fits_of(self, candidate: Candidate, lead: int) -> list[Reading]:
        trial, locator = self._trial, candidate.locator
        case, most = trial.cases[lead], _MOST_MATCHES + 4 * len(trial.targets[lead])
        if isinstance(locator, Css) and len(locator.nodes(case.page, case.scope)) > 5 * most:
            return []
        if not 0 < len(found := locator.find(case.page, case.scope)) <= most:
            return []
        texts = tuple(
            tuple(found if each is case else locator.find(each.page, each.scope)) for each in trial.cases
        )
        key = texts, lead, type(locator), getattr(locator, "attr", None), are_lines(locator), locator.is_shown
        may_be_chance = (trial.is_weak or trial.is_small or self._pointed) and not trial.spec.many
        own = _own_text(candidate, case, len(texts[lead])) if may_be_chance else None
        if (key, own) not in self._fits:
            self._fits[key, own] = fitted(trial, locator, texts, lead, own)
        return self._fits[key, own]


def _is_each_records_own(reading: Reading) -> bool:
    """Whether every record shows the value as all of an element. A copy outside them is then a filter's or a menu's."""
    is_whole = reading.locator.is_shown and not reading.locator.chain
    return reading.fits and is_whole and F.any_trouble not in reading.features


def _own_text(candidate: Candidate, case: Case, count: int) -> int | None:
    """Which of the `count` texts that the locator finds is that of its place, if there are several."""
    if count < 2 or not isinstance(place := candidate.place, TextPlace):
        return None
    lineage = (place.element, *place.element.ancestors)
    nodes = [node for node in candidate.locator.nodes(case.page, case.scope) if isinstance(node, Element)]
    shown = [node for node in nodes if case.page.text(node)]
    return (
        next((index for index, node in enumerate(shown) if node in lineage), None)
        if len(shown) == count
        else None
    )
