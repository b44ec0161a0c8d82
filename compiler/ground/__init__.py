"""Grounding: finding every place where a value stands on a page."""

from .addresses import Address, address_of, on_the_page, place_at, whole
from .area import Area, area_of
from .compare import is_same, pairing, unmatched
from .nearest import nearest_text
from .places import AttrPlace, JsonPlace, JsonSource, Keys, Place, TextPlace
from .scripts import leaves
from .targets import ISO_DATE, Kind, Target, calendars_in, language_of, languages_in

__all__ = [
    "ISO_DATE",
    "Address",
    "Area",
    "AttrPlace",
    "JsonPlace",
    "JsonSource",
    "Keys",
    "Kind",
    "Place",
    "Target",
    "TextPlace",
    "address_of",
    "area_of",
    "calendars_in",
    "is_same",
    "language_of",
    "languages_in",
    "leaves",
    "nearest_text",
    "on_the_page",
    "pairing",
    "place_at",
    "unmatched",
    "whole",
]  # fmt: skip
