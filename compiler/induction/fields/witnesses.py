"""Choosing the locators that stand beside a field's best one, to check it and to stand in for it."""

import re
from dataclasses import replace

from ....runtime.document import name_likeness, normalise
from ....runtime.extract import is_exact
from ....runtime.locators import (
    Above,
    After,
    Amount,
    Before,
    Button,
    Column,
    Css,
    ElementLocator,
    Embedded,
    JsonLd,
    Label,
    Locator,
    Meta,
    OnPage,
    Path,
    Split,
    is_a_summary,
)
from ....runtime.readers import comparison_key, currency_in, is_cut_from
from ...ground import Target
from ..features import NONE, STRONG, F
from ..ranker import Candidate
from .atoms import classes_of, tag_and_class
from .cases import Case
from .names import is_a_copy
from .selectors import SHORTEST_PROSE
from .text_options import IN_UTC
from .trial import Reading, Trial
from .weak_values import are_small_counts

WITNESS_MARGIN = STRONG

_OTHER_FACTS = (F.other_name, F.about_the_site, F.furniture, F.menu, F.one_entry)
_SURE_SIGNS = (F.declared, F.like_name, F.main_heading, F.column_header)
_MOST_LOCATORS = 3
_SHORTEST_TELLING_VALUE = 14  # characters


def agree(best: Reading, other: Reading) -> bool:
    """Whether the other gives what the best does, wherever it gives anything."""
    return all(b is None or _is_same(a, b) for a, b in zip(best.values, other.values, strict=True))


def _is_same(one: object, other: object) -> bool:
    """Whether they are one value, which one of them may show cut short."""
    if (
        isinstance(one, str)
        and isinstance(other, str)
        and (is_cut_from(one, other) or is_cut_from(other, one))
    ):
        return True
    return comparison_key(one) == comparison_key(other)


def witnesses_for(trial: Trial, best: Reading, fitting: list[Reading]) -> list[Reading]:
    """The next best readings of other places, if they never contradict the best."""
    chosen, lead = [best], trial.cases[trial.filled[0]]
    is_figure = _is_a_figure(trial, fitting)
    for reading in sorted(fitting, key=lambda each: each.features + F.incidental.when(_is_second_hand(each))):
        locator = reading.locator
        # What the page shows is worth having as a witness to markup, which may fall behind it.
        is_first_shown = locator.is_shown and not any(other.locator.is_shown for other in chosen)
        is_sturdy = not reading.positional and (is_figure or not locator.chain)
        margin = WITNESS_MARGIN * (2 if is_first_shown and is_sturdy else 1)
        if reading.cost > max(best.cost, 0) + margin or len(chosen) >= _MOST_LOCATORS + is_first_shown:
            continue
        if not agree(best, reading) or not all(_is_independent(reading, other, lead) for other in chosen):
            continue
        if not _will_part(trial, reading, best, is_figure) and not _is_by_chance(
            trial, reading, best, is_figure
        ):
            chosen.append(reading)
    if len(chosen) == 1 and (tooltip := _tooltip(trial, best)):
        return [_without_veto(tooltip)]
    return [each if is_figure or _has_a_veto(best, each) else _without_veto(each) for each in chosen[1:]]


def _tooltip(trial: Trial, best: Reading) -> Reading | None:
    """The reading of a `title` that repeats the text, which the page may come to show cut short."""
    own = best.locator
    if type(own) is not Css or own.chain or own.attr or trial.spec.kind != "text" or trial.spec.many:
        return None
    for selector in (f"{own.selector}[title]", f"{own.selector} [title]"):
        locator = Css(selector, attr="title")
        found = (locator.find(case.page, case.scope) for case in trial.cases)
        values = tuple(trial.value(index, texts, best.reader) for index, texts in enumerate(found))
        if (reading := trial.reading(Candidate(locator, NONE), best.reader, values)).fits and agree(
            best, reading
        ):
            return reading
    return None


def _has_a_veto(best: Reading, witness: Reading) -> bool:
    """Whether a witness of a text has agreed over different values, or the best may well be the wrong one.

    That is so if it goes by no name, or is markup for a line that the page shows, since markup lags.
    """
    if best.locator.is_shown and is_a_summary(witness.locator):
        return False
    is_a_list = any(isinstance(value, tuple) for value in witness.values)  # Its items are different values.
    is_a_guess = not any(each in best.features for each in _SURE_SIGNS)
    is_short = all(len(str(value)) < SHORTEST_PROSE for value in witness.values)
    checks_markup = is_short and witness.locator.is_shown and not best.locator.is_shown
    return is_a_list or _values_agreed(witness) > 1 or is_a_guess or checks_markup


def _values_agreed(witness: Reading) -> int:
    return len({comparison_key(value) for value in witness.values if value is not None})


def _without_veto(witness: Reading) -> Reading:
    return replace(witness, locator=replace(witness.locator, veto=False))


def _is_a_figure(trial: Trial, fitting: list[Reading]) -> bool:
    """Whether any dissent will count. A code looks like a price, but has no currency or cents."""
    if trial.spec.many or not all(map(is_exact, trial.given)):
        return False
    if trial.spec.kind != "text" or any(Amount() in reading.locator.chain for reading in fitting):
        return True
    targets = [Target(value, "text") for value in trial.given]
    has_cents = any(target.amounts and re.search(r"[.,]\d\d\Z", str(target.value)) for target in targets)
    return has_cents or any(currency_in(str(value)) for value in trial.given)


def _will_part(trial: Trial, reading: Reading, best: Reading, is_figure: bool) -> bool:
    """Whether it reads another fact than the best does, or takes so much cutting that it will go wrong first."""
    locator, lead = reading.locator, trial.cases[trial.filled[0]]
    if any(each in reading.features and each not in best.features for each in _OTHER_FACTS):
        return True
    if len(locator.chain) > 1 or (isinstance(locator, Button) and best.locator.is_shown):
        return True
    if (
        trial.spec.kind == "text"
        and best.locator.is_shown
        and getattr(locator, "attr", None) in ("href", "src")
    ):
        return True  # An address is percent-encoded, and a long name is cut short.
    if trial.spec.kind == "link" and locator.is_shown and not getattr(locator, "attr", None):
        return True  # The same, for a link whose words spell its address.
    if trial.spec.kind == "date" and _is_in_utc(locator, lead) != _is_in_utc(best.locator, lead):
        return True  # Late in the evening, the two are a day apart.
    # Words beside one example's text are most likely that page's own.
    markers = "".join(step.marker for step in locator.chain if isinstance(step, After | Before))
    return not is_figure and len(re.findall(r"[^\W\d]", markers)) > 3


def _is_by_chance(trial: Trial, reading: Reading, best: Reading, is_figure: bool) -> bool:
    """Whether it may only happen to agree. One short value stands in many places, so it has to be named too."""
    locator, name = reading.locator, trial.spec.name
    is_named = name_likeness(name, str(locator)) > 0
    if trial.twins and not is_named and F.like_name in best.features:  # Else either may be the twin's.
        return True
    if trial.spec.kind == "boolean":
        # Two lines that say yes are two facts, unless they have changed together.
        is_another_line = locator.is_shown and best.locator.is_shown
        return (is_another_line or F.unnamed in reading.features) and _times_changed(reading) < 2
    is_unproven = _values_agreed(reading) < 2 or are_small_counts(reading.values)
    if F.unnamed in reading.features and F.unnamed not in best.features and is_unproven:
        return True
    is_another_line = locator.is_shown and best.locator.is_shown and not trial.cases[0].is_record
    if is_figure or not _are_short_texts(trial, several=is_another_line):
        return False
    if is_another_line and _is_built_alike(trial, reading, best):
        return True
    if reading.positional or locator.selects_by_position:
        return True
    if F.attribute in reading.features or locator.chain not in ((), (Split(),)):
        return True
    return name_likeness(name, str(best.locator)) > 0 and not (is_named or _is_its_heading(reading, best))


def _is_its_heading(reading: Reading, best: Reading) -> bool:
    """Whether it reads the main heading, and the best one the name that the page declares for its subject."""
    is_subject = isinstance(best.locator, JsonLd) and best.locator.keys in ("name", "headline")
    return is_subject and reading.locator.is_shown and bool(re.search(r"\bh1\b", str(reading.locator)))


def _times_changed(reading: Reading) -> int:
    """In how many cases it gives the rarer of yes and no."""
    return min(reading.values.count(True), reading.values.count(False))


def _are_short_texts(trial: Trial, *, several: bool) -> bool:
    """Whether the examples have one short text, or if they may, `several`, as a tracker has a few users' names."""
    values = {normalise(str(value)) for value in trial.given}
    is_short = max(map(len, values)) < _SHORTEST_TELLING_VALUE
    return trial.spec.kind == "text" and is_short and (several or len(values) == 1)


def _is_built_alike(trial: Trial, reading: Reading, best: Reading) -> bool:
    """Whether its element has the best's tag and class, and so tells the same of another thing, such as a reply."""
    case = trial.cases[trial.filled[0]]
    found = [each.locator.nodes(case.page, case.scope)[:1] for each in (reading, best)]
    kinds = [tag_and_class(element) for elements in found for element in elements if classes_of(element)]
    return len(kinds) == 2 and kinds[0] == kinds[1]


def _is_in_utc(locator: Locator, case: Case) -> bool:
    return any(re.search(IN_UTC, str(text)) for text in locator.find(case.page, case.scope))


def _is_second_hand(reading: Reading) -> bool:
    locator = reading.locator
    return _source(locator) is Meta or any(isinstance(step, After | Before) for step in locator.chain)


def _is_independent(one: Reading, other: Reading, case: Case) -> bool:
    """Whether two readings are two opinions, and not one element, one list or one generator's output twice."""
    a, b = one.locator, other.locator
    if one.place == other.place or isinstance(a, Above | OnPage) or isinstance(b, Above | OnPage):
        return False
    is_list = any(isinstance(value, tuple) for value in one.values)
    if is_list and (type(a) is type(b) or (a.is_shown and b.is_shown)):
        return False
    return _source(a) != _source(b) and not _overlap(a, b, case)


def _overlap(a: Locator, b: Locator, case: Case) -> bool:
    """Whether they read the same from one element, or from two of which one holds the other."""
    if not (isinstance(a, ElementLocator) and isinstance(b, ElementLocator) and a.attr == b.attr):
        return False
    ours, theirs = (locator.nodes(case.page, case.scope)[:1] for locator in (a, b))
    return any(x == y or x in y.ancestors or y in x.ancestors for x in ours for y in theirs)


def _source(locator: Locator) -> object:
    """What locators that do not count as two have in common."""
    is_title = isinstance(locator, Css) and locator.selector.endswith("title") and "." not in locator.selector
    if isinstance(locator, Meta) or is_title or is_a_copy("", str(locator)):
        return Meta
    if isinstance(locator, JsonLd | Embedded | Path | Label | Column):
        return type(locator)  # Two keys, labels or columns are two facts, which are equal today by chance.
    return replace(locator, chain=())
