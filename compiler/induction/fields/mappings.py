"""Values that a page gives in words of its own: true for "Ships today", "in_stock" for "In stock"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ....runtime.document import fold, is_furniture
from ....runtime.locators import ICONS, Either, Label, Locator
from ....runtime.readers import Boolean, Choice, Raw, Reader, common_meaning
from ...ground import AttrPlace, Place, TextPlace
from ..features import F
from ..ranker import Candidate
from .cases import Case, FieldSpec
from .generator import candidates_at, place_name
from .names import fits_name, is_opposite, value_in_stock
from .patterns import escaped
from .place_names import is_named_only
from .trial import Reading, Trial

Example = tuple[str | None, Any]  # the text that a locator finds, and the value that it stands for

_FIXED_WORDS = "th, dt, label, legend, a, title, h1, h2, h3"
_LONGEST = 40
_PLACES_IN_A_RECORD, _PLACES_ON_A_PAGE = 30, 12


def mapped(trial: Trial, choices: Sequence[Raw]) -> Iterator[Reading]:
    """The readings that translate a short text. `choices` are the values that the schema allows, if any."""
    cases = [trial.cases[index] for index in trial.filled]
    if trial.spec.kind != "boolean" and not choices and not _may_be_mapped([case.value for case in cases]):
        return
    for case in list({repr(case.value): case for case in cases}.values())[:3]:
        for place, text in _short_texts(case, trial.spec.name):
            may_vary = is_a_statement(case, place) and text not in map(str, case.others.values())
            is_named = may_vary and is_named_only(case, place, trial.spec)
            # Few examples of a count go together with some other text by chance.
            if is_named or (may_vary and trial.spec.kind != "number") or fold(text) == fold(str(case.value)):
                yield from translations(trial, case, place, text, choices, is_named=is_named)


def translations(
    trial: Trial, case: Case, place: Place, text: str, choices: Sequence[Raw], *, is_named: bool
) -> Iterator[Reading]:
    """The readings that translate the text of this place, and of its like in the other cases."""
    for candidate in candidates_at(case, place, FieldSpec(trial.spec.name, "text"), text):
        is_by_a_value = isinstance(candidate.locator, Label) and candidate.locator.text in case.beside
        if (case.is_record or not candidate.positional) and not is_by_a_value:
            yield from _readings(
                trial, candidate.plus(F.cut + F.unnamed.when(not is_named)), choices, is_named
            )


def is_a_statement(case: Case, place: Place) -> bool:
    """Whether its text may change with the value, as a label, a heading or a link of the site's does not."""
    if not isinstance(place, TextPlace):
        return not (isinstance(place, AttrPlace) and place.name == "href")
    is_fixed = place.text.rstrip().endswith((":", "：")) or place.element.closest(_FIXED_WORDS)
    return not is_fixed and (
        case.is_record or not is_furniture(case.page, place.element, but=("basket", "sidebar"))
    )


def _may_be_mapped(values: list[Any]) -> bool:
    """Whether they are spelled as codes are, or are a few short ones that recur."""
    recur = 1 < len(set(values)) < len(values) and max(len(str(value)) for value in values) <= 20
    return recur or all(_is_choice(value, ()) for value in values)


def _short_texts(case: Case, name: str) -> list[tuple[Place, str]]:
    """Those that spell the value first, then those that are named like the field or follow such a text."""
    short: list[tuple[tuple[bool, bool], Place, str]] = []
    before = ""
    for place, text in case.area.texts():
        is_class = isinstance(place, AttrPlace) and place.name == "class"
        if len(text) < _LONGEST and (case.is_record or not is_class):
            is_like = fits_name(name, f"{place_name(case.page, place)} {before} {text}")
            short.append(((fold(text) != fold(str(case.value)), not is_like), place, text))
        before = text[:_LONGEST] if isinstance(place, TextPlace) else ""
    short.sort(key=lambda entry: entry[0])
    return [entry[1:] for entry in short[: _PLACES_IN_A_RECORD if case.is_record else _PLACES_ON_A_PAGE]]


def _readings(
    trial: Trial, candidate: Candidate, choices: Sequence[Raw], is_named: bool
) -> Iterator[Reading]:
    locator, is_boolean = candidate.locator, trial.spec.kind == "boolean"
    texts: list[str | None] = []
    for case in trial.cases:
        if len(set(found := locator.find(case.page, case.scope))) > 1:
            return
        texts.append(str(found[0]) if found else None)
    examples = [(texts[index], trial.cases[index].value) for index in sorted(trial.labelled)]
    says_it = is_named or fits_name(trial.spec.name, " ".join(text or "" for text, _ in examples))
    if is_boolean and (says_it or len(examples) > 3):
        yield from _by_presence(trial, candidate, texts, examples)
    if reader := _reader(examples, list(filter(None, texts)), choices, is_boolean, is_named):
        if isinstance(reader, Boolean) and all(common_meaning(text or "") is None for text, _ in examples):
            # Only the name tells what the common words will mean.
            reader = replace(reader, negated=value_in_stock(trial.spec.name) is False)
        candidate = candidate.plus(F.opposite.when(is_opposite(trial.spec.name, reader)))
        yield trial.reading(candidate, reader, tuple(t and reader(t, trial.cases[0].page) for t in texts))


def _by_presence(
    trial: Trial, candidate: Candidate, texts: list[str | None], examples: list[Example]
) -> Iterator[Reading]:
    """For a yes or no that is whether something is there, such as a badge. Its words count, as they may change."""
    seen = {(text is not None, value) for text, value in examples}
    if seen not in ({(True, True), (False, False)}, {(True, False), (False, True)}):
        return
    locator, meaning = candidate.locator, (True, True) in seen
    lacking = (trial.cases[index] for index in trial.labelled if texts[index] is None)
    if any(_has_an_icon(candidate.locator, case) for case in lacking):
        return
    meanings = {text: meaning for text, _ in examples if text is not None}
    if _for_all(list(filter(None, texts)), meanings, is_boolean=True):
        locator = Either(locator, locator.exists())
        reader = _boolean(meanings)
        if reader(False) is meaning:  # That is what `exists` gives where there is nothing.
            side = "false" if meaning else "true"
            reader = replace(reader, **{side: (*getattr(reader, side), str(False))})
    elif len(meanings) == 1:  # Other records have other badges in its place.
        locator = locator.matching(f"^{escaped(min(meanings))}$").exists()
        reader = Boolean(negated=not meaning)
    else:
        return
    found = (locator.find(case.page, case.scope) for case in trial.cases)
    values = tuple(trial.value(index, each, reader) for index, each in enumerate(found))
    yield trial.reading(replace(candidate, locator=locator), reader, values)


def _has_an_icon(locator: Locator, case: Case) -> bool:
    """Whether a cell with no text has a picture, which is then what says yes or no."""
    found = locator.nodes(case.page, case.scope) if locator.is_shown else []
    return any(each.closest("td") and each.select_one(ICONS) for each in found)


def _reader(
    examples: list[Example], texts: list[str], choices: Sequence[Raw], is_boolean: bool, is_named: bool
) -> Reader | None:
    """A reader that knows all the texts, if the examples give enough reason to believe in it."""
    meanings = {text: value for text, value in examples if text is not None and value is not None}
    if any(meanings.get(text or "") != value for text, value in examples):
        return None
    if all(_is_choice(value, choices) and fold(text) == fold(str(value)) for text, value in meanings.items()):
        return _for_all(texts, _all_spellings(meanings, texts, choices), is_boolean)
    are_allowed = is_boolean or set(meanings.values()) <= set(choices)
    repeats_needed = 1 if is_named or (is_boolean and len(texts) > len(examples)) else 2
    repeats = (len(texts) if is_boolean else len(examples)) - len(meanings)
    if (is_named and are_allowed) or _vary_together(meanings, repeats >= repeats_needed):
        return _for_all(texts, meanings, is_boolean)
    return None


def _for_all(texts: list[str], meanings: dict[str, Any], is_boolean: bool) -> Reader | None:
    """The reader with these meanings, unless it would refuse one of the texts."""
    known = set(map(fold, meanings))
    others = [text for text in texts if fold(text) not in known]
    if is_boolean:
        return None if None in map(common_meaning, others) else _boolean(meanings)
    return None if others else Choice(meanings)


def _vary_together(meanings: dict[str, Any], do_recur: bool) -> bool:
    """Whether the values differ, and their texts recur or one of them is known to mean its value."""
    is_known = any(common_meaning(text) is value for text, value in meanings.items())
    return len(set(meanings.values())) > 1 and (do_recur or is_known)


def _is_choice(value: Raw, choices: Sequence[Raw]) -> bool:
    return value in choices or bool(re.fullmatch(r"[a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+", str(value)))


def _all_spellings(meanings: dict[str, Any], texts: list[str], choices: Sequence[Raw]) -> dict[str, Any]:
    known = {fold(text) for text in meanings}
    if choices:
        return meanings | {str(choice): choice for choice in choices if fold(str(choice)) not in known}
    case = str.upper if str(next(iter(meanings.values()))).isupper() else str.lower
    return {text: case("_".join(re.findall(r"\w+", text))) for text in texts} | meanings


def _boolean(meanings: dict[str, Any]) -> Boolean:
    plain = Boolean(negated=any(common_meaning(text) == (not value) for text, value in meanings.items()))
    own = {text: value for text, value in meanings.items() if common_meaning(text) is None}
    return replace(plain, true=tuple(t for t in own if own[t]), false=tuple(t for t in own if not own[t]))
