"""What a person or a model is shown of a verified skill, and how their answers change it."""

from .answers import (
    AtPlace,
    ByLocator,
    ReviewAnswer,
    ValueOn,
    answered,
    by_locator,
    check_taken,
    events_for,
    typed_value,
)
from .build import extractors_in, procedure_in, review_of, review_of_folder, tried_on
from .corrections import hints_in, with_corrections, with_no_value
from .places import markup_around, place_read, places_of, text_at
from .review import FieldReview, PageCount, Place, Review, Sample
from .text import as_lines, sample_line

__all__ = [
    "AtPlace", "ByLocator", "FieldReview", "PageCount", "Place", "Review", "ReviewAnswer", "Sample",
    "ValueOn", "answered", "as_lines", "by_locator", "check_taken", "events_for", "extractors_in", "hints_in",
    "markup_around", "place_read", "places_of", "procedure_in", "review_of", "review_of_folder", "sample_line",
    "text_at", "tried_on", "typed_value", "with_corrections", "with_no_value",
]  # fmt: skip
