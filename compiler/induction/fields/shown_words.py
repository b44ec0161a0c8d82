"""For a yes or no that markup or a button gives: the words in which the page shows it, as the markup may lag."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from ....runtime.document import Document, is_furniture
from ....runtime.lexicon.field_names import AVAILABILITY, STATUS
from ....runtime.lexicon.prices import FREE
from ....runtime.locators import Button, button_of
from ....runtime.readers import Boolean, prices_in, stock_meaning
from ...ground import TextPlace
from ..features import F
from .cases import UNKNOWN, Case
from .mappings import is_a_statement, mapped, translations
from .names import is_about
from .place_names import names_of
from .trial import Reading, Trial, best_first
from .witnesses import agree

_MOST_PLACES = 6
_MOST_TEXTS = 400


def shown_words(trial: Trial, best: Reading, fitting: list[Reading]) -> Reading | None:
    """The reading of the words that say what the best does, if the page has some that tell it more surely."""
    page = trial.cases[0].page
    if trial.spec.kind != "boolean" or page.kind != "html":
        return None
    if button := _button_that_has_changed(best, fitting):
        return button
    if _reads_words(page, best) or getattr(best.locator, "attr", None) == "alt":  # A picture is shown too.
        return None
    # On the other pages, the markup says what their words mean.
    cases = [
        replace(case, value=value) if case.value is UNKNOWN and isinstance(value, bool) else case
        for case, value in zip(trial.cases, best.values, strict=True)
    ]
    told = Trial(cases, trial.spec)
    known = (each for each in fitting if F.unnamed not in each.features)
    # A button goes when its thing sells out, while a line such as "Tax included" stays.
    guessed = _beside_the_price(told, trial.filled[0], named_only=bool(_buttons(fitting)))
    for readings in (known, mapped(told, ()), guessed):
        for reading in best_first(each for each in readings if each.fits and _reads_words(page, each)):
            if agree(best, reading) and F.opposite not in reading.features:
                return replace(reading, right=trial.labelled)
    return None


def with_its_button(words: Reading, fitting: list[Reading], witnesses: list[Reading]) -> list[Reading]:
    """The witnesses, and a button such as "Add to cart" if the words are the site's own and may tell something else."""
    is_a_guess = isinstance(words.reader, Boolean) and bool(words.reader.true or words.reader.false)
    buttons = (each for each in _buttons(fitting) if is_a_guess and agree(words, each))
    return [*witnesses, *islice(buttons, 1)]


def _button_that_has_changed(best: Reading, fitting: list[Reading]) -> Reading | None:
    """The button that itself says "Sold out", if the best never varies. Themes keep a hidden badge on every page."""
    if len(set(best.values)) > 1 or not best.locator.is_shown:
        return None
    for button in _buttons(fitting):
        says_no = isinstance(button.place, TextPlace) and stock_meaning(button.place.text.strip()) is False
        if says_no and button.values == best.values and not button.is_counted:
            return button
    return None


def _buttons(fitting: list[Reading]) -> list[Reading]:
    return [each for each in fitting if isinstance(each.locator, Button) and F.unnamed not in each.features]


def _reads_words(page: Document, reading: Reading) -> bool:
    place = reading.place
    return reading.locator.is_shown and not (isinstance(place, TextPlace) and button_of(page, place.element))


def _beside_the_price(trial: Trial, lead: int, *, named_only: bool) -> Iterator[Reading]:
    """The readings of a line that is named as a status, or else follows a price, where shops say what is in stock."""
    case = trial.cases[lead]
    if not is_about(AVAILABILITY, trial.spec.name):
        return
    lines = list(_lines_of(case))
    named = [place for place in lines if any(is_about(STATUS, name) for name in names_of(case, place))]
    following = [
        place for before, place in pairwise(lines) if prices_in(before.text) and _is_a_phrase(place.text)
    ]
    for place in named[:_MOST_PLACES] if named or named_only else following[:1]:
        if is_a_statement(case, place) and not prices_in(place.text) and not FREE.search(place.text):
            yield from translations(trial, case, place, place.text.strip(), (), is_named=True)


def _lines_of(case: Case) -> Iterator[TextPlace]:
    for place, _ in islice(case.area.texts(), _MOST_TEXTS):
        if isinstance(place, TextPlace) and not is_furniture(case.page, place.element, but=("basket",)):
            yield place


def _is_a_phrase(text: str) -> bool:
    """Whether it is a few words that are written as a sentence begins, and not as a name or a measure is."""
    first, *rest = text.split() or [""]
    return (
        0 < len(rest) < 6 and bool(re.match(r"[^\W\d]", first)) and not first.islower() and rest[0].islower()
    )
