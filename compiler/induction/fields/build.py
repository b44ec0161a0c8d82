"""Building the `Field` of a script from its best reading: its witnesses, and what its records may be like."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from ....runtime.checks import is_out_of_place
from ....runtime.extract import Field, is_value
from ....runtime.locators import Embedded, Locator, Unescaped
from ....runtime.readers import Measure, Shape, Text, shape_of, usual_measure, usual_shape
from .cases import UNKNOWN
from .items import with_blocks
from .patterns import pattern_of
from .trial import Reading, Trial

_FEWEST_ALIKE = 3


def build_field(trial: Trial, best: Reading, witnesses: list[Reading]) -> Field:
    locators = [best.locator]
    for witness in witnesses:
        is_read_alike = witness.reader == best.reader
        locators.append(witness.locator if is_read_alike else replace(witness.locator, read=witness.reader))
    locators = [with_blocks(locator, trial.cases, many=trial.spec.many) for locator in locators]
    locators = [replace(each, decoded=True) if _may_gain_entities(trial, each) else each for each in locators]
    pairs = zip(best.values, trial.cases, strict=True)
    values = [value for value, case in pairs if case.value is not UNKNOWN or not case.stranger]
    lacking = values.count(None)
    rare = lacking > 0 and (2 * lacking >= len(values) or len(values) < 4)
    field = Field(
        *locators, read=best.reader, many=trial.spec.many, optional=lacking > 0 and not rare, rare=rare,
        blank=_blanks(trial, best, locators), looks_like=None if witnesses else _looks_like(trial, best, values),
    )  # fmt: skip
    field.pattern = _pattern(best, values)
    field.anywhere = any(
        is_out_of_place(field, case.page, case.scope) for case in trial.cases if not case.stranger
    )
    return field


def _may_gain_entities(trial: Trial, locator: Locator) -> bool:
    """Whether it reads words from JSON or a feed, where nothing shows that an "&" is meant as it stands."""
    is_data = trial.cases[0].page.kind != "html" or isinstance(locator, Embedded)
    if not is_data or trial.spec.kind != "text" or any(isinstance(step, Unescaped) for step in locator.chain):
        return False
    given = [str(value) for value in trial.given]
    if usual_shape(given) != "words" or any("&" in value for value in given):
        return False
    texts = (str(text) for case in trial.cases for text in locator.contents(case.page, case.scope))
    return not any(re.search(r"&(?!#?\w+;)", text) for text in texts)


def _blanks(trial: Trial, best: Reading, locators: list[Locator]) -> tuple[str, ...]:
    """The page's words for no value."""
    blanks: list[str] = []
    for index, case in enumerate(trial.cases):
        if best.values[index] is None:
            texts = (text for locator in locators for text in locator.find(case.page, case.scope))
            blanks += (str(text) for text in texts if trial.is_blank(index, text))
    return tuple(dict.fromkeys(blanks))


def _pattern(best: Reading, values: list[Any]) -> str | None:
    """The pattern of a code or a measure, such as "MN-01019" or "1h 51min", that most of several values have."""
    if best.reader != Text() or not best.locator.is_shown or best.locator.chain:
        return None
    texts = dict.fromkeys(value for value in values if isinstance(value, str))
    codes = (text for text in texts if shape_of(text) == "code" and not text.isdecimal())
    patterns = Counter(pattern_of(text, keep_letters=False) for text in codes)
    for pattern, count in patterns.most_common(1):
        if count >= _FEWEST_ALIKE and 2 * count > len(texts):
            return pattern
    return None


def _looks_like(trial: Trial, best: Reading, values: list[Any]) -> Shape | Measure | None:
    """What nearly all the values are, as a check on a text that is found by counting."""
    if trial.spec.kind != "text" or trial.spec.many or not best.is_counted:
        return None
    filled = [value for value in values if is_value(value)]
    measure = usual_measure(filled)
    if measure and all(usual_measure([value]) == measure for value in filled):
        return measure
    shape = usual_shape(filled) if best.positional else None
    return shape if sum(usual_shape([value]) == shape for value in filled) >= 0.9 * len(filled) else None
