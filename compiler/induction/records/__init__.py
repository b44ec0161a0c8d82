"""Learns where a page's records are, their fields, and the checks that go with them.

`seeds` says where known values stand, `candidates` makes locators from there, and `alignment` keeps those that give
each example a scope. For each of a few `levels`, `strays`, `conditions`, `scoring` and `groups` give the features
that `learn` ranks by. `lists` starts from the page's repeated structures, where there are no examples.
"""

from .checks import notes_on, with_checks
from .coincidences import is_only_in_a_menu, of_other_records
from .exclusions import rebuilt, with_exclusions
from .layouts import has_same_layout, with_new_markup
from .learn import Choices, learn_pages, learn_record, learn_records
from .learned import Ambiguity, Learned, Unread
from .lists import RecordList, Structure, find_lists, find_structures
from .rows import rows_on
from .seeds import cases_of
from .structure import markup_of
from .totals import claimed_total, total_check
from .unlabelled import is_required, varied_records

__all__ = [
    "Ambiguity",
    "Choices",
    "Learned",
    "RecordList",
    "Structure",
    "Unread",
    "cases_of",
    "claimed_total",
    "find_lists",
    "find_structures",
    "has_same_layout",
    "is_only_in_a_menu",
    "is_required",
    "learn_pages",
    "learn_record",
    "learn_records",
    "markup_of",
    "notes_on",
    "of_other_records",
    "rebuilt",
    "rows_on",
    "total_check",
    "varied_records",
    "with_checks",
    "with_exclusions",
    "with_new_markup",
]  # fmt: skip
