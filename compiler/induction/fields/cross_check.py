"""What a field's other readings show about the best one, on the records that nobody labelled."""

from ....runtime.document import Element
from ....runtime.extract import Doubt
from ....runtime.locators import Css, ElementLocator, Label, Locator, Nth, Saying, is_a_summary
from ....runtime.readers import is_price
from ...ground import TextPlace
from ..features import NONE, F, Features
from ..ranker import ranked
from .atoms import classes_of, tag_and_class
from .captions import with_caption
from .cases import Case
from .trial import Reading, Trial


def cross_checked(trial: Trial, readings: list[Reading]) -> list[Reading]:
    """The ranked readings. Where another shows the first to be wrong, all that give its values are doubtful."""
    readings = [each.plus(_past_a_caption(trial, each)) for each in _shown_before_summaries(readings)]
    readings = ranked(
        _without_guesses(trial, _named_counts_first(trial, _named_place_first(trial, readings)))
    )
    best = readings[0] if readings else None
    if best and any(_has_gaps(trial, best, other) or _slips(trial, best, other) for other in readings):
        doubted = {best.values} | {
            each.values for each in readings if _slips_to_a_neighbour(trial, each, readings)
        }
        return [reading.plus(F.doubtful.when(reading.values in doubted)) for reading in readings]
    return readings


def _slips_to_a_neighbour(trial: Trial, counted: Reading, readings: list[Reading]) -> bool:
    """Whether counting gives what an example has beside the value, where a plainer reading finds none."""
    for other in readings if counted.is_counted else ():
        apart = [] if other.is_counted else _apart(counted, other)
        if apart and all(other.values[index] is None for index in apart):
            return all(_reads_a_neighbour(trial, counted.locator, index) for index in apart)
    return False


def _shown_before_summaries(readings: list[Reading]) -> list[Reading]:
    """The same, but a description for search engines that would lead is a copy if an element shows that text."""
    if not readings or not is_a_summary(readings[0].locator):
        return readings
    is_shown = any(map(_is_all_of_an_element, readings))
    return [each.plus(F.copy.when(is_shown and is_a_summary(each.locator))) for each in readings]


def _is_all_of_an_element(reading: Reading) -> bool:
    """Whether it is a shown text that is not counted to. It may be the first of a class, as a thread's own post is."""
    chain = reading.locator.chain
    is_the_first = chain == (Nth(0),) and F.readable_class in reading.features
    return reading.locator.is_shown and not reading.positional and (not chain or is_the_first)


def _named_place_first(trial: Trial, readings: list[Reading]) -> list[Reading]:
    """The same, but a place with the field's name is believed on other pages, also where it is empty or odd there.

    What counts its way to something else on them, or finds it among the comments, is doubtful.
    """
    named = min(readings, key=lambda reading: reading.prior, default=None)
    if named is None or trial.cases[0].is_record or named.features.amount(F.like_name) < 1:
        return readings
    if _is_a_guess(named) or F.any_doubt in named.features:
        return readings
    return [each.plus(F.doubtful.when(_is_a_guess(each) and _apart(each, named))) for each in readings]


def _is_a_guess(reading: Reading) -> bool:
    return reading.is_counted or F.furniture in reading.features


def _named_counts_first(trial: Trial, readings: list[Reading]) -> list[Reading]:
    """The same, but where a place that is named for a small count gives it, the others count something else."""
    if not trial.is_small or all(F.unnamed in each.features or each.is_counted for each in readings):
        return readings
    return [each.plus(F.other_name.when(F.unnamed in each.features)) for each in readings]


def _past_a_caption(trial: Trial, reading: Reading) -> Features:
    """The features of counting to a figure that its caption tells from its like, which may change places."""
    if not reading.is_counted or not isinstance(place := reading.place, TextPlace):
        return NONE
    is_captioned = with_caption(place.element, trial.cases[trial.filled[0]].scope) is not None
    return F.past_a_caption.when(is_captioned and any(map(str.isdigit, place.text)))


def _without_guesses(trial: Trial, readings: list[Reading]) -> list[Reading]:
    """The same, but where the plainest reading finds several figures, counting does not settle which is meant."""
    is_figure = trial.spec.kind == "number" or all(is_price(str(value)) for value in trial.given)
    plain = min(readings, key=lambda reading: reading.prior, default=None)
    if plain is None or not is_figure or plain.is_counted:
        return readings
    several = [index for index, value in enumerate(plain.values) if value == Doubt("several")]
    guessing = (
        each.is_counted and any(each.values[index] is not None for index in several) for each in readings
    )
    return [each.plus(F.doubtful.when(guesses)) for each, guesses in zip(readings, guessing, strict=True)]


def _apart(best: Reading, other: Reading) -> list[int]:
    return [index for index, value in enumerate(best.values) if value != other.values[index]]


def _has_gaps(trial: Trial, best: Reading, other: Reading) -> bool:
    """Whether the best misses texts that the other reads from further out, as from the cell of a lost link."""
    inner, outer, apart = best.locator, other.locator, _apart(best, other)
    if other.place != best.place or outer.chain or F.any_trouble in other.features:
        return False
    if not apart or any(best.values[index] is not None for index in apart):
        return False
    if not all(isinstance(locator, ElementLocator) and locator.is_shown for locator in (inner, outer)):
        return False
    case = trial.cases[trial.filled[0]]
    around = outer.nodes(case.page, case.scope)
    return any(element in node.ancestors for node in inner.nodes(case.page, case.scope) for element in around)


def _slips(trial: Trial, best: Reading, other: Reading) -> bool:
    """Whether counting gives a neighbour's value in records in which the other finds none.

    These must be few, unless the other's label is the field's name, or an example shows that neighbour.
    """
    apart = _apart(best, other)
    if not best.is_counted or not apart or any(other.values[index] is not None for index in apart):
        return False
    if _slips_to_a_neighbour(trial, best, [other]):
        return True
    if 2 * len(apart) >= len(best.values):
        return _goes_by_a_label(other) and other.features.amount(F.like_name) >= 1
    return _goes_by_a_label(other) or all(trial.is_odd(index, best.values[index]) for index in apart)


def _reads_a_neighbour(trial: Trial, locator: Locator, index: int) -> bool:
    """Whether it finds here what is built like no example's value, and like something else in an example."""
    examples, case = [trial.cases[each] for each in trial.filled], trial.cases[index]
    if not isinstance(locator, ElementLocator) or not case.is_record:
        return False
    own = {_build_of(element) for each in examples for element in _picked(locator, each)}
    beside = {_build_of(element) for each in examples for element in each.scope.select("*")} - own
    found = _picked(locator, case)
    return bool(own and found) and all(_build_of(element) in beside for element in found)


def _picked(locator: ElementLocator, case: Case) -> list[Element]:
    """The elements whose whole text it gives."""
    texts = locator.find(case.page, case.scope)
    return [each for each in locator.nodes(case.page, case.scope) if case.page.text(each) in texts]


def _build_of(element: Element) -> object:
    """Its tag and class, with its parent's if it has none."""
    parent = element.parent if not classes_of(element) else None
    return tag_and_class(element), tag_and_class(parent) if isinstance(parent, Element) else None


def _goes_by_a_label(reading: Reading) -> bool:
    """Whether it goes by a label, a link's words or an icon, and by little else."""
    locator = reading.locator
    is_labelled = isinstance(locator, Label | Saying) or (
        isinstance(locator, Css) and ":has(> ." in locator.selector
    )
    return is_labelled and reading.prior.without(F.unnamed) < F.position and not reading.is_counted
