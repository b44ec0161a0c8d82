"""Relearning a record or a list after its site has changed: the compiler's search, with the old pages as evidence."""

from .choice import InsufficientEvidence
from .extractors import Pages, Relearned, Reviewed, relearn, relearn_from
from .known_records import KnownRecords

__all__ = [
    "InsufficientEvidence",
    "KnownRecords",
    "Pages",
    "Relearned",
    "Reviewed",
    "relearn",
    "relearn_from",
]
