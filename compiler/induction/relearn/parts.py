"""Values that share an element with other words, as in "16-285: Harbour Lane"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....runtime.document import lines_of
from ...ground import TextPlace
from ..fields import UNKNOWN, Case, are_weak, choose_field
from ..ranker import Candidate
from .field_profile import FieldProfile

_SEPARATOR = r": | [-–—|•·] |, | \(|\)\Z"
_MOST_PARTS = 8


def candidates_for_parts(profile: FieldProfile, cases: Sequence[Case]) -> Iterator[Candidate]:
    """The compiler's way to read each part of a text that may be the field, with that part as its one example."""
    # A remembered yes or no would teach the page's new words its old meaning.
    if profile.kind != "boolean" and not are_weak(case.value for case in cases if case.items):
        yield from _compiled(
            profile, [case if case.items else replace(case, value=UNKNOWN) for case in cases]
        )
    if profile.kind == "text" and not profile.field.many and cases[0].is_record:
        lead = cases[len(cases) // 3]
        for part in _parts_in(profile, lead)[:_MOST_PARTS]:
            yield from _compiled(
                profile, [replace(case, value=part if case is lead else UNKNOWN) for case in cases]
            )


def _compiled(profile: FieldProfile, examples: list[Case]) -> Iterator[Candidate]:
    if chosen := choose_field(profile.name, examples, hasty=True, certain=True):
        locator = replace(chosen.field.locators[0], read=chosen.field.read)
        old = profile.reader_for(locator)
        has_new_signs = not {*getattr(locator.read, "positive", ())} <= {*getattr(old, "positive", ())}
        if getattr(locator.read, "unit", None) == getattr(old, "unit", None) and not has_new_signs:
            yield Candidate(locator, chosen.features)


def _parts_in(profile: FieldProfile, case: Case) -> list[str]:
    """The lines, words and sides of separators in a record's texts that could be values, the most alike first."""
    parts: list[str] = []
    for place, text in case.area.texts():
        if isinstance(place, TextPlace):
            lines = lines_of(place.element)
            parts += (part for line in lines for part in _parts_of(line))
            parts += [*lines, str(text).strip()] if len(lines) > 1 or place.element.select_one("*") else []
    shape = profile.shape
    allowed = [part for part in dict.fromkeys(parts) if part and shape.allows([part])]
    return sorted(allowed, key=lambda part: -shape.likeness([part], [part]))


def _parts_of(line: str) -> Iterator[str]:
    for separator in re.finditer(_SEPARATOR, line):
        yield line[: separator.start()]
        yield line[separator.end() :].removesuffix(")")
    if len(words := line.split()) > 1:
        yield from (word.strip(",;:()") for word in words if re.search(r"\d", word))
