"""What is read where a route ends: a record, or a list with its later pages and all that its links lead to."""

from .derived import lists_on_the_way
from .links import Wanted
from .list_records import with_their_records
from .record import reading_of
from .through import parts_behind, reading_through

__all__ = [
    "Wanted",
    "lists_on_the_way",
    "parts_behind",
    "reading_of",
    "reading_through",
    "with_their_records",
]
