"""A field that may be null, and is so because a record words its label another way."""

from collections.abc import Iterator

from ..document import Element, label_words, labels_near, text_of
from ..extract import Extraction
from ..locators import After, Label, Locator, Saying
from .baseline import Baseline
from .finding import Finding, doubtful


def check_labels(found: Extraction, _: Baseline) -> Iterator[Finding]:
    for name, label, other in other_labels(found):
        column = next(column for column in found.top_columns if column.name == name)
        for place, record in enumerate(found.records):
            if column.values[place] is None and other in _near(column.field.locators[0], record, label):
                yield doubtful(
                    found.page.url, column, place, f"has no {label!r}, and may stand under {other!r}"
                )


def other_labels(found: Extraction) -> Iterator[tuple[str, str, str]]:
    """A field's name, its label, and one like it that stands only in records where the field is null."""
    for column in found.top_columns:
        field, locator = column.field, column.field.locators[0]
        if not (found.records and (field.optional or field.rare) and (label := _label_of(locator))):
            continue
        pairs = list(zip(found.records, column.values, strict=True))
        others = [
            other for record, value in pairs if value is None for other in _near(locator, record, label)
        ]
        if others:
            beside = {
                o for record, value in pairs if value is not None for o in _near(locator, record, label)
            }
            yield from ((column.name, label, other) for other in dict.fromkeys(others) if other not in beside)


def _label_of(locator: Locator) -> str | None:
    if isinstance(locator, Label | Saying):
        return locator.text if isinstance(locator, Label) else locator.words
    markers = (step.marker.strip() for step in locator.chain if isinstance(step, After))
    return next((marker[:-1] for marker in markers if marker.endswith(":")), None)


def _near(locator: Locator, record: Element, label: str) -> list[str]:
    if not isinstance(locator, Saying):
        return labels_near(record, label)
    return [words for words in map(text_of, record.select("a")) if label_words(label) <= label_words(words)]
