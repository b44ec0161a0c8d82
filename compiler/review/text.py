"""A review in lines of text. Whatever comes from a page is quoted, so that it stays on its line."""

import json
from collections.abc import Iterator
from typing import Any, cast

from ...runtime.clipping import clipped
from .review import Choice, FieldReview, Place, Review, Sample

_VALUE, _ROW = 90, 420  # characters
_PAGES, _ITEMS = 6, 3


def as_lines(review: Review) -> list[str]:
    """All but the doubts and the notes, for which the terminal and the agent each have their own advice."""
    count = "1 record" if review.count == 1 else f"{review.count:,} records"
    rows = [_quoted(row, _ROW) for row in review.rows]
    if review.count > len(rows):
        rows.insert(-1, "...")
    sections = {
        "Every run will:": [f"{number}. {step}" for number, step in enumerate(review.procedure, 1)],
        f"It gives {count}:": rows or ["none"],
        "Records on each page:": list(_pages(review)),
        "Where each field is read:": [line for field in review.fields for line in _field(field)],
        "The oddest records:": list(map(sample_line, review.odd)),
        "On other pages:": list(map(sample_line, review.siblings)),
        "Two readings differ:": [line for choice in review.choices for line in _choice(choice)],
    }
    return [
        line for title, own in sections.items() if own for line in [title, *(f"  {each}" for each in own)]
    ]


def sample_line(sample: Sample) -> str:
    where = f"[{sample.place.number}]" if sample.place else _quoted(sample.url, 200)
    parts = [f"{where} gives {_quoted(sample.values, _ROW)}"]
    parts += (f"{name} {' '.join(why.split()):.200}" for name, why in sample.unclear.items())
    if sample.place:
        parts.append(f"it shows {_quoted(sample.place.text, 200)}")
    return "; ".join(parts)


def _pages(review: Review) -> Iterator[str]:
    pages = review.pages
    if len(pages) == 1 and pages[0].records == review.count:
        return
    for page in pages if len(pages) <= _PAGES else pages[: _PAGES - 2]:
        yield f"{page.records:,} on {_quoted(page.url, 200)}"
    if len(pages) > _PAGES:
        counts = [page.records for page in pages[_PAGES - 2 : -1]]
        yield f"{min(counts):,} to {max(counts):,} on each of {len(counts):,} more"
        yield f"{pages[-1].records:,} on {_quoted(pages[-1].url, 200)}"


def _field(field: FieldReview) -> Iterator[str]:
    found = _place(field.place) if field.place else f"{_quoted(field.value)}"
    yield f"{field.name}: {found}, by {field.locator:.160}"
    yield from (f"  also at {_place(rival)}" for rival in field.rivals)


def _choice(choice: Choice) -> Iterator[str]:
    yield f"{choice.field} of {_quoted(choice.record, 160)} on {_quoted(choice.url, 200)} could be"
    for option, place in choice.options:
        yield f"  {_quoted(option)}" + (f" from {_place(place)}" if place else "")


def _place(place: Place) -> str:
    words = f"[{place.number}] {_quoted(place.text)}"
    if place.label:
        words += f" labelled {_quoted(place.label)}"
    elif place.around:
        words += f" in {_quoted(place.around)}"
    return f"{words} ({' '.join(place.where.split()):.80})" if place.where else words


def _quoted(value: Any, most: int = _VALUE) -> str:
    text = json.dumps(_short(value, most if isinstance(value, str) else _VALUE), ensure_ascii=False)
    return clipped(text, most + len('""'))


def _short(value: Any, most: int) -> Any:
    if isinstance(value, dict):
        return {name: _short(inner, most) for name, inner in cast("dict[str, Any]", value).items()}
    if isinstance(value, list):
        items = cast("list[Any]", value)
        more = [f"and {len(items) - _ITEMS:,} more"] if len(items) > _ITEMS else []
        return [*(_short(item, most) for item in items[:_ITEMS]), *more]
    return clipped(value, most) if isinstance(value, str) else value
