"""Local files: those that people bring, and $WELLWORN_HOME."""

from typing import TYPE_CHECKING

from .home import home, writing_in_home
from .text import destination, parse_json, read_text, replacing, table_rows

if TYPE_CHECKING:  # Public modules, which are loaded only where they are needed.
    from . import spreadsheet_numbers

__all__ = [
    "destination", "home", "parse_json", "read_text", "replacing", "spreadsheet_numbers", "table_rows",
    "writing_in_home",
]  # fmt: skip
