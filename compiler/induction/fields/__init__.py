"""Learning one field: from places on a page to locators, and from those that fit the examples to the best."""

from .atoms import Selector, atoms, attribute, classes_of, identifier, tag_and_class
from .cases import UNKNOWN, Case, FieldSpec
from .choose import Chosen, choose_field, choose_pinned, why_refused
from .class_names import is_lasting_class, is_readable_class
from .coincidences import without_coincidences
from .disagreement import why_unread
from .formats import readers_for
from .generator import candidates_at, candidates_for, place_name
from .hints import Hint, Pinned, Pointed
from .item_selectors import exclusions, marks_of
from .items import wraps_one_link
from .json_paths import json_candidate
from .labels import under_heading
from .markup_strings import cases_inside
from .menus import is_in_a_menu, link_list_of
from .outside import candidates_above, candidates_outside
from .selectors import ancestors_in, selectors
from .weak_values import are_weak, is_weak

__all__ = [
    "UNKNOWN",
    "Case",
    "Chosen",
    "FieldSpec",
    "Hint",
    "Pinned",
    "Pointed",
    "Selector",
    "ancestors_in",
    "are_weak",
    "atoms",
    "attribute",
    "candidates_above",
    "candidates_at",
    "candidates_for",
    "candidates_outside",
    "cases_inside",
    "choose_field",
    "choose_pinned",
    "classes_of",
    "exclusions",
    "identifier",
    "is_in_a_menu",
    "is_lasting_class",
    "is_readable_class",
    "is_weak",
    "json_candidate",
    "link_list_of",
    "marks_of",
    "place_name",
    "readers_for",
    "selectors",
    "tag_and_class",
    "under_heading",
    "why_refused",
    "why_unread",
    "without_coincidences",
    "wraps_one_link",
]  # fmt: skip
