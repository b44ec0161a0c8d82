"""Which chains of steps are worth trying after a locator, and with what features."""

import re

from ....runtime.document import text_of
from ....runtime.locators import (
    After,
    Before,
    Column,
    Css,
    ElementLocator,
    Embedded,
    Label,
    Locator,
    Matching,
    Nth,
    Path,
    Under,
)
from ....runtime.readers import Raw, is_currency, shape_of
from ...ground import Target
from ..features import F, Features
from .captions import with_caption
from .cases import Case
from .cuts import chains_for_one
from .items import chains_for_many
from .markers import Chain, Chains
from .names import names_a_day
from .patterns import escaped
from .selectors import SHORTEST_PROSE

# An empty cell gives no text, so counting these would slip to its neighbour.
_CELLS = (Path("@"), Path("*"), Css("td"), Css(":scope > td"))


def chains_for(
    locator: Locator, found: list[Raw], case: Case, targets: list[Target], *, many: bool
) -> dict[Chain, Features]:
    """Each chain that may lead from the texts found to the case's value, the cheapest first."""
    chains = _to_items(locator, found, case, targets) if many else _to_value(locator, found, case, targets[0])
    cheapest: dict[Chain, Features] = {}
    for chain, features in sorted(chains, key=lambda pair: pair[1].cost):
        cheapest.setdefault(chain, features)
    return cheapest


def _to_items(locator: Locator, found: list[Raw], case: Case, targets: list[Target]) -> Chains:
    is_long = sum(len(target.normalised) for target in targets) > SHORTEST_PROSE * len(targets)
    is_text_as_data = is_long and not isinstance(locator, ElementLocator)
    for chain, features in chains_for_many(found, targets, case.page, are_lines(locator)):
        # A long text in a script, or in one string, has its headings and its markup in it.
        yield chain, features + F.copy.when(is_text_as_data and (chain or isinstance(locator, Embedded)))


def _to_value(locator: Locator, found: list[Raw], case: Case, target: Target) -> Chains:
    is_text = target.kind == "text"
    is_one_of_several = is_text and case.is_record and len(found) > 1
    if not isinstance(locator, ElementLocator):  # A list in JSON-LD or meta tags has the main one first.
        first_match = F.safe_step
    else:  # In a record, the second may be more of the same value.
        first_match = F.first_match + F.incidental.when(is_one_of_several)
    if is_one_of_several and not _are_captioned(locator, case):
        yield from _by_its_unit(found, target)
    is_named = not locator.is_shown or (isinstance(locator, Label) and shape_of(str(target.value)) == "words")
    for chain, features in chains_for_one(found, target, case.page, first_match):
        # Some words of what a key or a label names are the value only by chance.
        cuts = any(isinstance(step, After | Before | Matching) for step in chain)
        features += F.page_words.when(cuts and is_named and is_text and not case.is_record)
        # That a record's other texts have no figure is chance too.
        is_the_only_figure = (
            target.kind == "number" and len(found) > 1 and isinstance(next(iter(chain), None), Matching)
        )
        yield chain, features + F.incidental.when(is_the_only_figure and case.is_record)


def _by_its_unit(found: list[Raw], target: Target) -> Chains:
    """Of a card's facts, "54 m²" is the one that ends so, whichever of the others are there."""
    measured = re.fullmatch(r"\d[\d.,]* ?([^\d\s.,]{1,12}\.?)", str(target.value))
    if measured and target.value in found and not is_currency(measured[1]):
        unit = escaped(measured[1])
        unit = f"{unit.removesuffix('s')}s?" if re.fullmatch(r"[a-z]{3,}", unit) else unit
        yield (Matching(rf"^.*\d ?{unit}$"),), F.cut + F.extra_part


def _are_captioned(locator: Locator, case: Case) -> bool:
    """Whether a caption says which figure is which. That is safer than a unit, which two may share."""
    elements = locator.nodes(case.page, case.scope) if isinstance(locator, ElementLocator) else []
    return any(with_caption(element, case.scope) for element in elements)


def are_lines(locator: Locator) -> bool:
    """Whether the items are lines or short paragraphs, among which writers put headings in the same markup."""
    if not isinstance(locator, Css | Under | Label) or (isinstance(locator, Css) and locator.running_text):
        return False
    return locator.lines or bool(re.search(r"(?:\A| )p\Z", locator.selector or ""))


def is_sound(chain: Chain, locator: Locator, case: Case, data: list[str]) -> bool:
    """Whether it neither cuts at a date or at words that are `data`, nor counts texts that may be missing."""
    markers = (step.marker for step in chain if isinstance(step, After | Before))
    if any(_is_data(marker, data) or names_a_day(marker, case.page) for marker in markers):
        return False
    return not (chain and isinstance(chain[0], Nth) and _would_slip(locator, case))


def data_beside(locator: Locator, case: Case, target: Target) -> list[str]:
    """The example's other values, and the other links and times in what the locator finds, such as a user's name."""
    elements = locator.nodes(case.page, case.scope)[:3] if isinstance(locator, ElementLocator) else []
    texts = (text_of(part) for element in elements for part in element.select("a, time")[:10])
    return [*case.beside, *(text for text in texts if not target.is_in(text, case.page))]


def _is_data(marker: str, others: list[str]) -> bool:
    """Whether the marker holds one of these other values, or is a part of one."""
    words = marker.strip(" -–|,()")
    if any(len(value) > 2 and value in marker for value in others):
        return True
    if len(words) < 2 or not words[-1].isalnum():
        return False
    short = (value for value in others if len(value) < 40 or len(words) > 3)
    return any(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", value[:400]) for value in short)


def _would_slip(locator: Locator, case: Case) -> bool:
    """Whether counting the texts found would give a neighbour's value when one is empty or one is added."""
    if isinstance(locator, Column) and case.is_record and locator.selector is None:
        return len(locator.nodes(case.page, case.scope)) > 1  # Its header spans several cells.
    if not isinstance(locator, Css) or not case.is_record or locator.lines:
        return locator in _CELLS
    kinds = {element.attr("class") for element in locator.nodes(case.page, case.scope)}
    if locator.selector.endswith("p") and len(kinds) > 1:  # A badge may come before them.
        return True
    return bool(re.search(r"(?:\A| )(?:td|tr|dd|div|span)(?::not\(\[class\]\))?\Z", locator.selector))
