"""Fitting steps and a reader to a locator, so that it gives the examples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf

from ....runtime.locators import ElementLocator, Joined, Locator, Matching, Nth, Step
from ....runtime.readers import Date, Raw, Text
from ..features import F
from ..ranker import CLOSE, Candidate
from .cases import Case
from .chains import chains_for, data_beside, is_sound
from .cuts import through
from .formats import drops_a_sign, readers_for
from .markers import Chain
from .names import is_opposite
from .trial import Reading, Trial

Texts = Sequence[Sequence[Raw]]

_FITS_KEPT = 4
_CHAINS_TRIED = 250


def fitted(trial: Trial, locator: Locator, texts: Texts, lead: int, own: int | None = None) -> list[Reading]:
    """The best few ways from the texts that the locator finds in each case to the value of the case `lead`.

    The chain and the features of each are only those of its added steps, so it serves any locator that finds
    the same texts. `own` is the place of the only one of the lead's texts that the value may come from.
    """
    case, targets, bare = trial.cases[lead], trial.targets[lead], replace(locator, chain=())
    chains = chains_for(locator, list(texts[lead]), case, targets, many=trial.spec.many)
    found: list[Reading] = []
    seen: set[object] = set()
    limit, data = inf, data_beside(locator, case, targets[0])
    for chain, features in islice(chains.items(), _CHAINS_TRIED):
        if features.cost > limit:
            break
        if not _may_give(trial, lead, through(chain, list(texts[lead]))) or not is_sound(
            chain, locator, case, data
        ):
            continue
        if own is not None and not _comes_from(own, chain, list(texts[lead])):
            continue
        if chain and isinstance(last := chain[-1], Joined) and not _may_join(trial, locator, last, texts):
            continue
        if trial.spec.kind == "number" and _picks_unasked(trial, chain, texts):
            continue
        outputs = [through(chain, list(each)) for each in texts]
        if (key := tuple(map(tuple, outputs))) in seen:
            continue
        if trial.spec.kind == "number" and _loses_signs(chain, texts, outputs):
            continue
        seen.add(key)
        readings = _safest(list(_read(trial, Candidate(bare.then(*chain), features), outputs, lead)))
        found += readings
        if readings and readings[0].fits:
            limit = min(limit, readings[0].cost + (CLOSE if trial.unlabelled else 0))
    distinct: dict[object, Reading] = {}
    for reading in sorted(found, key=_merit):
        distinct.setdefault(reading.values, reading)
    return list(distinct.values())[:_FITS_KEPT]


def _picks_unasked(trial: Trial, chain: Chain, texts: Texts) -> bool:
    """Whether it takes the first of several figures, such as a range's, though no example has several."""
    before = (through(chain[:-1], list(texts[index])) for index in trial.filled)
    is_matched = any(isinstance(step, Matching) for step in chain)
    return is_matched and isinstance(chain[-1], Nth) and all(len(found) < 2 for found in before)


def _loses_signs(chain: Sequence[Step], texts: Texts, outputs: Texts) -> bool:
    """Whether a pattern takes some record's figure without its sign."""
    return any(isinstance(step, Matching) for step in chain) and any(map(drops_a_sign, texts, outputs))


def _may_give(trial: Trial, lead: int, texts: list[Raw]) -> bool:
    """A quick test, before the other cases are read."""
    if trial.spec.kind != "text":
        return bool(texts)
    return trial.is_right(lead, trial.value(lead, texts, Text()))


def _comes_from(own: int, chain: Chain, texts: list[Raw]) -> bool:
    """Whether all that the chain leaves of the texts comes from the one at this place."""
    if chain and isinstance(first := chain[0], Nth):
        return first.index % len(texts) == own
    return not any(through(chain, [text]) for place, text in enumerate(texts) if place != own)


def _may_join(trial: Trial, locator: Locator, step: Joined, texts: Texts) -> bool:
    """Whether an example has several texts, or another record has several paragraphs where they have one."""
    several = [index for index, found in enumerate(texts) if len(found) > 1]
    if not trial.labelled.isdisjoint(several):
        return True
    are_prose = all(str(text).endswith((".", "!", "?")) for found in texts for text in found)
    if not (several and are_prose and step == Joined()):
        return False
    return all(_finds_one_text(locator, trial.cases[index]) for index in several)


def _finds_one_text(locator: Locator, case: Case) -> bool:
    """Whether its matches stand side by side, as a text's paragraphs do and the posts of a thread do not."""
    if not isinstance(locator, ElementLocator):
        return True
    return len({element.parent for element in locator.nodes(case.page, case.scope)}) == 1


def _read(trial: Trial, candidate: Candidate, outputs: list[list[Raw]], lead: int) -> Iterator[Reading]:
    """The candidate with each reader that gives the value of the case `lead`, the safest first."""
    texts = [text for output in outputs for text in output]
    examples = [
        (str(text), target.value)
        for index in trial.filled
        for text, target in zip(outputs[index], trial.targets[index], strict=False)
    ]
    readers = readers_for(trial.targets[lead][0], candidate.locator, texts, trial.cases[lead].page, examples)
    for reader in dict.fromkeys(readers):
        if trial.is_right(lead, trial.value(lead, outputs[lead], reader)):
            values = tuple(trial.value(index, output, reader) for index, output in enumerate(outputs))
            yield trial.reading(
                candidate.plus(F.opposite.when(is_opposite(trial.spec.name, reader))), reader, values
            )


def _merit(reading: Reading) -> tuple[int, float]:
    return -len(reading.right), round(reading.cost, 6)


def _safest(readings: list[Reading]) -> list[Reading]:
    """The first of the best readers. If day first and month first both fit, neither is assumed."""
    if not readings:
        return []
    best = min(readings, key=_merit)
    if not isinstance(reader := best.reader, Date):
        return [best]
    even = [reading for reading in readings if _merit(reading) == _merit(best)]
    orders = {each.reader.order for each in even if isinstance(each.reader, Date)} & {"dmy", "mdy"}
    if reader.order is None and len(orders) == 1:
        best = replace(best, reader=replace(reader, order=orders.pop()))
    # An example such as 05/05/2026 fits both orders. Where other dates part, they are rivals.
    return [best, *(reading.plus(F.safe_step) for reading in even if reading.values != best.values)]
