"""Reading a field by a new locator, with the cuts and the format that the field had."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ....runtime.document import Document, is_former_price, is_inflection, per_page
from ....runtime.extract import Doubt
from ....runtime.locators import ElementLocator, Exists, JsonLd, Locator
from ....runtime.readers import Date, Number, Reader, noun_counted
from ...ground import Target
from ..fields import Case, readers_for
from .field_profile import FieldProfile, says_none
from .value_shape import is_address

_COVERAGE = 0.6  # of the things that may be records; the rest may be headings and advertisements
_OWN_COVERAGE = 0.25  # by the script's own locator; the rest may have a second layout


def variants_of(profile: FieldProfile, locator: Locator, cases: Sequence[Case]) -> Iterator[Locator]:
    """The locator with each cut that the field had, and with the reader that its texts need."""
    texts = [text for case in cases for text in locator.find(case.page, case.scope)]
    if not texts or (profile.kind != "text" and any(map(is_address, texts)) != (profile.kind == "link")):
        return
    if isinstance(locator, JsonLd) and profile.kind == "text":
        locator = locator.unescaped(lines=profile.field.many)
    for chain in profile.chains:
        if Exists() in chain:  # Anything on the page exists.
            continue
        for reader in _readers(profile, locator, texts, cases):
            variant = replace(locator.then(*chain), read=reader)
            if profile.kind not in ("number", "date") or clear_values(profile, variant, cases):
                yield variant
                break


def _readers(
    profile: FieldProfile, locator: Locator, texts: list[Any], cases: Sequence[Case]
) -> Iterator[Reader | None]:
    """The old format, then another that leaves no doubt. A number keeps its unit: 349 euros is not 349 dollars."""
    old = profile.reader_for(locator)
    if isinstance(profile.field.read, Date) and profile.values:
        yield _date_reader(profile, locator, texts, cases) or old
        return
    noun = noun_counted(str(texts[0]))
    if isinstance(old, Number) and old.of and noun and not is_inflection(old.of, noun):
        yield replace(old, of=noun)  # Each design has its own word for what is counted.
    yield old
    if isinstance(old, Number) and locator.is_shown:
        yield Number(unit=old.unit)


def _date_reader(
    profile: FieldProfile, locator: Locator, texts: list[Any], cases: Sequence[Case]
) -> Reader | None:
    """The one format that leaves fewer dates in doubt than the old one, if there is such."""

    def doubts(values: list[Any]) -> int:
        return sum(isinstance(value, Doubt) for value in values)

    if not (before := doubts(_read_by(profile, replace(locator, read=None), cases))):
        return None
    readers = readers_for(Target(profile.values[0], "date"), locator, texts, cases[0].page)
    columns = {each: _read_by(profile, replace(locator, read=each), cases) for each in reversed(readers)}
    fewest = min(map(doubts, columns.values()), default=before)
    fitting = {repr(values): each for each, values in columns.items() if doubts(values) == fewest}
    # If day first and month first both fit, neither is assumed.
    return next(iter(fitting.values())) if len(fitting) == 1 and fewest < before else None


def clear_values(profile: FieldProfile, locator: Locator, cases: Sequence[Case]) -> list[Any] | None:
    """What the locator reads, or None if that is too little, is unclear, or stands where the field cannot."""
    values = _read_by(profile, locator, cases)
    clear = [None if isinstance(value, Doubt) else value for value in values]
    filled = [case for case, value in zip(cases, clear, strict=True) if value is not None]
    coverage = _OWN_COVERAGE if locator in profile.field.locators else _COVERAGE
    is_clear = all(says_none(value) or not isinstance(value, Doubt) for value in values)
    is_enough = is_clear if profile.may_be_missing else len(filled) >= coverage * len(cases)
    if not filled or not is_enough or (Exists() in locator.chain and not any(clear)):
        return None
    if _stands_apart(profile, locator, filled[0]) or _wraps_the_items(profile, locator, filled):
        return None
    return clear


def _wraps_the_items(profile: FieldProfile, locator: Locator, cases: Sequence[Case]) -> bool:
    """Whether a list's items were links, and it gives as one item what holds a link and more."""
    if not profile.field.many or not isinstance(locator, ElementLocator) or locator.chain or locator.attr:
        return False
    if not profile.elements or not all(each.closest("a") for each in profile.elements):
        return False
    found = ((case.page, each) for case in cases for each in locator.nodes(case.page, case.scope))
    return any(
        page.text(link) not in ("", page.text(each)) for page, each in found for link in each.select("a")
    )


def _read_by(profile: FieldProfile, locator: Locator, cases: Sequence[Case]) -> list[Any]:
    """What the locator reads for the field. A record's fields of one format all try the same locators."""
    field, known = profile.field, _columns(cases[0].page)
    key = locator, locator.read or field.read, field.many, tuple(field.blank), *(case.area for case in cases)
    if key not in known:
        known[key] = profile.read_by(locator, cases)
    return known[key]


@per_page
def _columns(_page: Document) -> dict[object, list[Any]]:
    return {}


def _stands_apart(profile: FieldProfile, locator: Locator, case: Case) -> bool:
    """Whether it reads a former price, or from a region such as the suggestions, and the old one did not."""
    if not isinstance(locator, ElementLocator):
        return False
    elements = list(locator.nodes(case.page, case.scope))
    if profile.shape.is_amount:
        if any(is_former_price(case.page, each) for each in elements):
            return not any(is_former_price(profile.cases[0].page, each) for each in profile.elements[:1])
        elements += [inner for each in elements[:1] for inner in each.select("*")]
    return any(profile.is_elsewhere(case, each) for each in elements)
