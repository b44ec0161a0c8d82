"""Pass 1, ground: find every place where a value stands on a page."""

from .area import Area, area_of
from .nearest import nearest_text
from .places import AttrPlace, JsonPlace, Place, TextPlace
from .targets import Kind, Target, squash

__all__ = [
    "Area", "AttrPlace", "JsonPlace", "Kind", "Place", "Target", "TextPlace", "area_of", "nearest_text", "squash",
]  # fmt: skip
