"""Reads fields and records from a page, as the script says. It judges nothing, and leaves out only what is named."""

from .exclusions import LeaveOut, introductions
from .extraction import Cell, Column, Extraction
from .extractor import Extractor, ListExtractor, Row, is_outside
from .field import Field
from .stand_ins import has_figure
from .witnesses import DISAGREES, Absent, Doubt, is_exact, is_value, is_whole

__all__ = [
    "DISAGREES",
    "Absent", "Cell", "Column", "Doubt", "Extraction", "Extractor", "Field", "LeaveOut", "ListExtractor", "Row",
    "has_figure", "introductions", "is_exact", "is_outside", "is_value", "is_whole",
]  # fmt: skip
