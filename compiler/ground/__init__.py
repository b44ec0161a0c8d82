"""Grounding: finding every place where a value stands on a page."""

from .addresses import Address, address_of, on_the_page, place_at, whole
from .area import MOST_PLACES, Area, area_of
from .compare import is_same, pairing, unmatched
from .fragments import fragments_of
from .json_keys import ENTRIES, FROM_JSON, FUNCTIONS, Keys, is_a_table, is_data_key, maps_in, member
from .nearest import how_to_give, nearest_text
from .places import AttrPlace, JsonPlace, JsonSource, Place, TextPlace
from .scripts import leaves
from .targets import ISO_DATE, Kind, Target, calendars_in, language_of, languages_in

__all__ = [
    "ENTRIES",
    "FROM_JSON",
    "FUNCTIONS",
    "ISO_DATE",
    "MOST_PLACES",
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
    "fragments_of",
    "how_to_give",
    "is_a_table",
    "is_data_key",
    "is_same",
    "language_of",
    "languages_in",
    "leaves",
    "maps_in",
    "member",
    "nearest_text",
    "on_the_page",
    "pairing",
    "place_at",
    "unmatched",
    "whole",
]  # fmt: skip
