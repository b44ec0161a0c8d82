"""For examples in several kinds of markup: a locator that is never wrong, then one for the rest."""

from collections.abc import Iterator

from ....runtime.locators import Above, Column, Either, Label, Matching, OnPage
from ....runtime.readers import Number, Text, reads_prices
from ..features import F
from ..ranker import Candidate, ranked
from .trial import Reading, Trial
from .weak_values import are_weak

_MOST_TURNS = 3
_MOST_STARTS = 30


def alternatives(trial: Trial, tried: list[Reading], to_beat: float) -> list[Reading]:
    """The fewest locators that give every example by turns, and cost less than `to_beat`."""
    partial = ranked(
        each for each in tried if not (each.fits or _goes_by_data(trial, each) or _is_weak_and_shared(each))
    )
    rest, starts = _cheapest(partial), partial
    for _ in range(_MOST_TURNS - 1):
        safe = _cheapest(
            [each for each in starts if _is_safe(trial, each) and not isinstance(each.locator, Above)]
        )
        starts = ranked(longer for first in safe[:_MOST_STARTS] for longer in _followed(trial, first, rest))
        if fitting := [each for each in starts if each.fits]:
            return [each for each in fitting if each.cost < to_beat]
        if not reads_prices(
            starts[0].reader if starts else Text()
        ):  # A price has a markup for each kind of sale.
            break
    return []


def _cheapest(readings: list[Reading]) -> list[Reading]:
    """The first for each set of examples that some give."""
    return list({reading.right: reading for reading in reversed(readings)}.values())


def _is_safe(trial: Trial, reading: Reading) -> bool:
    """Whether it finds nothing where it does not give the example."""
    others = (trial.cases[index] for index in trial.labelled - reading.right)
    return not any(reading.locator.find(case.page, case.scope) for case in others)


def _goes_by_data(trial: Trial, reading: Reading) -> bool:
    """Whether its label or header is another value of an example, and so fits that one alone."""
    match reading.locator:
        case Label(text=anchor) | Column(header=anchor):
            return any(anchor in trial.cases[index].beside for index in reading.right)
        case _:
            return False


def _is_weak_and_shared(reading: Reading) -> bool:
    """Whether it takes a weak value from outside the records, as a basket's total of 0 for a thing that is free."""
    return isinstance(reading.locator, OnPage) and are_weak(reading.values[index] for index in reading.right)


def _followed(trial: Trial, first: Reading, others: list[Reading]) -> Iterator[Reading]:
    # A pattern that fits some examples, before a locator for the others, is fitted to those and to nothing else.
    is_patched = any(isinstance(step, Matching) for step in first.locator.chain)
    for other in others:
        second = _read_alike(trial, other, first) if other.right - first.right else other
        if first.reader == second.reader and second.right - first.right:
            values = tuple(b if a is None else a for a, b in zip(first.values, second.values, strict=True))
            features = (
                max(first.prior, second.prior) + F.alternative + (F.pattern + F.page_words).when(is_patched)
            )
            either = Either(first.locator, second.locator)
            yield trial.reading(Candidate(either, features, first.place), first.reader, values)


def _read_alike(trial: Trial, reading: Reading, model: Reading) -> Reading:
    """The reading with the model's reader, if both read numbers. One odd text may have cost that one its unit."""
    if (
        reading.reader == model.reader
        or not isinstance(reading.reader, Number)
        or not isinstance(model.reader, Number)
    ):
        return reading
    texts = (reading.locator.find(case.page, case.scope) for case in trial.cases)
    values = tuple(trial.value(index, found, model.reader) for index, found in enumerate(texts))
    return trial.reading(Candidate(reading.locator, reading.prior, reading.place), model.reader, values)
