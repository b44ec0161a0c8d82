"""Whether a reading is proved to be the field. One that is not is a guess, which a heal may only propose."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from ....runtime.document import is_picture
from ....runtime.extract import Doubt
from ....runtime.locators import Column, Label, Meta
from ...ground import AttrPlace
from ..features import STRONG, F
from ..fields import Case
from .field_profile import FieldProfile, column
from .reading import Reading

FEWEST_RECORDS = 3  # from which a column has a form


def speaks_for_itself(reading: Reading) -> bool:
    """Whether remembered values, or names that the page declares, say that this is the field."""
    return reading.features.cost <= -STRONG


def doubt_about(profile: FieldProfile, reading: Reading, cases: Sequence[Case]) -> str | None:
    """Why the reading is only a guess, or None if it is proved. Each case's value is its last good one."""
    if _is_a_card_for_sharing(profile, reading, cases[0]):
        return f"{profile.name} is {reading.sample}, which the page only offers for sharing"
    if _overrules_the_script(profile, reading, cases):
        return f"{profile.name} can still be read as before, and the repair makes it {reading.sample}"
    if speaks_for_itself(reading) or _is_known_by_its_form(profile, reading, cases):
        return None
    return f"{profile.name} may be {reading.sample}, but no name and no remembered value says so"


def _is_a_card_for_sharing(profile: FieldProfile, reading: Reading, case: Case) -> bool:
    """Whether only <meta> tags name this picture, while the old pages also showed or declared theirs."""
    if profile.kind != "link" or not all(isinstance(each.locator, Meta) for each in reading.candidates):
        return False
    was_used = any(
        _is_used(old.items[0], old) for old in profile.cases if old.items and is_picture(old.items[0])
    )
    return was_used and F.remembered not in reading.features and not _is_used(reading.items[0], case)


def _is_used(address: str, case: Case) -> bool:
    """Whether the page has a file of this name, in any size, outside its <meta> tags."""
    name = re.sub(r"(?:[-_@]\d+x\d*)?\.\w+\Z", "", urlsplit(address).path.rstrip("/").rpartition("/")[2])
    for place, text in case.area.texts():
        is_meta = isinstance(place, AttrPlace) and place.element.tag == "meta"
        if not is_meta and re.search(rf"(?:/|%2F){re.escape(name)}(?![A-Za-z0-9])", str(text)):
            return True
    return False


def _overrules_the_script(profile: FieldProfile, reading: Reading, cases: Sequence[Case]) -> bool:
    """Whether the script's field works, and gives other values than these, which are not the remembered ones."""
    if F.remembered in reading.features or not profile.still_works(cases):
        return False
    values = column(profile.field, cases)
    return not any(isinstance(value, Doubt) for value in values) and reading.contradicts(Reading(values))


def _is_known_by_its_form(profile: FieldProfile, reading: Reading, cases: Sequence[Case]) -> bool:
    """Whether it is the one column of a list that is written as the remembered records had the field.

    Any amount looks like any other, and so does a yes or no. A date must be its record's only one.
    """
    if not cases[0].is_record or len(cases) < FEWEST_RECORDS:
        return False
    if profile.shape.is_amount or profile.kind == "boolean":
        return False
    known = sum(bool(case.items) for case in cases)
    if known >= FEWEST_RECORDS and reading.features.amount(F.remembered) < 0.5:
        return False
    if profile.kind == "link" or profile.shape.is_code:
        return True
    if profile.kind == "date" and not reading.labels and _had_several(profile):
        return False
    return not _has_another_label(profile, reading)


def _had_several(profile: FieldProfile) -> bool:
    """Whether an old record had a second text that was spelled like the field."""
    records = (case.area.nodes for case in profile.cases)
    return any(sum(profile.shape.spells(node.data.strip()) for node, _ in nodes) > 1 for nodes in records)


def _has_another_label(profile: FieldProfile, reading: Reading) -> bool:
    """Whether the old pages labelled the field, and this is all that stands under a label which is unlike that."""
    was_labelled = any(isinstance(locator, Label | Column) for locator in profile.locators)
    is_whole = any(not label.chain and not getattr(label, "selector", None) for label in reading.labels)
    return was_labelled and is_whole and not reading.naming
