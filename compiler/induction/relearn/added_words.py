"""Words that a new design puts around a text, such as "By" before a name."""

import re
from collections.abc import Sequence
from typing import Any, cast

from ....runtime.document import items_of, name_words, normalise
from ....runtime.lexicon.field_names import BYLINE, BYLINE_LEADS
from ..fields import Case
from .field_profile import FieldProfile
from .names import likeness
from .proof import FEWEST_RECORDS

_LONGEST_LEAD = 3  # words


def without_added_words(
    profile: FieldProfile, cases: Sequence[Case], values: list[Any]
) -> tuple[list[Any], str | None]:
    """The values without what is known to be the design's, and a doubt if they may still have such words.

    Each case's value is its last good one.
    """
    firsts = [first for value in values for first in items_of(value)[:1] if isinstance(first, str)]
    if profile.kind != "text" or not firsts:
        return values, None
    leads = _new_leads(profile, firsts)
    if lead := next((lead for lead in leads if _is_a_caption(profile, lead)), None):
        return [_without(value, lead, "") for value in values], None
    around = _around_the_remembered(cases, values)
    if len(around) > 1 and len(set(around)) == 1:
        return [_without(value, *around[0]) for value in values], None
    is_shared = bool(leads) and (
        len(set(firsts)) >= FEWEST_RECORDS or BYLINE_LEADS.fullmatch(normalise(leads[-1]))
    )
    if is_shared or 2 * len(around) > sum(bool(case.items) for case in cases):
        return values, f"{profile.name} is {firsts[0]!r:.60}, and some of those words may be the new design's"
    return values, None


def _new_leads(profile: FieldProfile, texts: list[str]) -> list[str]:
    """The first words that all of these texts share and no old value began with, the longest first."""
    words = re.findall(r"[^\s:：]+[:：]?\s*", texts[0])[:-1]
    leads = ("".join(words[:count]) for count in range(min(len(words), _LONGEST_LEAD), 0, -1))
    shared = [lead for lead in leads if all(text.startswith(lead) for text in texts)]
    if shared and any(str(old).startswith(shared[-1]) for old in profile.values):
        return []
    return shared


def _is_a_caption(profile: FieldProfile, lead: str) -> bool:
    """Whether the words are the field's name with a colon, lead to an author, or stood before the old values."""
    words = normalise(lead.rstrip(" :："))
    if lead.rstrip().endswith((":", "：")) and likeness(words, profile.names) >= 0.5:
        return True
    is_byline = any(BYLINE.fullmatch(word) for name in profile.names for word in name_words(name))
    if is_byline and BYLINE_LEADS.fullmatch(words):
        return True
    return bool(profile.cases) and all(_stood_before(lead, case) for case in profile.cases)


def _stood_before(lead: str, case: Case) -> bool:
    if case.page.kind != "html" or not case.items:
        return False
    text = " ".join(node.data for node, _ in case.area.nodes)
    return normalise(f"{lead} {case.items[0]}") in normalise(text)


def _around_the_remembered(cases: Sequence[Case], values: list[Any]) -> list[tuple[str, str]]:
    """What stands before and after its last good text, in each value that has that and more."""
    found: list[tuple[str, str]] = []
    for case, value in zip(cases, values, strict=True):
        if isinstance(value, str) and isinstance(case.value, str) and case.value and value != case.value:
            before, middle, after = value.partition(case.value)
            if middle and not before[-1:].isalnum() and not after[:1].isalnum():
                found.append((before, after))
    return found


def _without(value: Any, before: str, after: str) -> Any:
    if isinstance(value, list):
        return [_without(item, before, after) for item in cast("list[Any]", value)]
    return value.removeprefix(before).removesuffix(after) if isinstance(value, str) else value
