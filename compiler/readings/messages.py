"""What the author is told: notes on what the examples leave open, and why a field could not be learned."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from ...runtime.document import Document
from ...runtime.runner import Records, Row
from ..ground import nearest_text, pairing
from ..induction.fields import UNKNOWN
from ..induction.records import Unread, notes_on
from ..needs import Context, Declined
from ..slice import not_found

_ALIKE = 0.7
_PAGES_COMPARED = 8
_MANY = 20  # examples


def note_gaps(context: Context, rows: Sequence[Row], given: Sequence[Row]) -> None:
    """Tell of each field that some of the rows lack, unless an example lacks it too."""
    if not rows:
        return
    for name in rows[0]:
        lacking = [row for row in rows if row[name] is None]
        if lacking and not any(row.get(name, UNKNOWN) in (None, "", []) for row in given):
            texts = (value for value in lacking[0].values() if isinstance(value, str))
            hint = next((f", such as {text!r:.50}" for text in texts), "")
            context.notes.append(
                f"{name} is missing in {len(lacking)} of {len(rows)} records{hint}. "
                "If the page shows one there, add that record as an example."
            )


def note_doubts(context: Context, records: Records, page: Document, given: Sequence[Row]) -> None:
    """Tell of what the examples leave open about which things are records, and which labels a field's."""
    context.notes += notes_on(records, page)
    if len(records.fields) == 1 and 2 < len(given) < _MANY:
        rows = records.unchecked(page, page.root)
        places = sorted(place for place in pairing(list(given), rows, page) if place is not None)
        if len(places) > 2 and all(end - start > 1 for start, end in pairwise(places)):
            context.notes.append(
                f"The skill also gives what stands between the examples, such as {rows[places[0] + 1]!r:.70}. "
                "If that is no record, give the examples a second field."
            )


def on_nearest_page(context: Context, field: Unread, parent: int) -> Unread:
    """The field with the page that its value may be mistyped from, if page number `parent` links to that."""
    trace = context.trace
    linked = [number for number, fetch in enumerate(trace.fetches) if fetch.parent == parent and fetch.ok]

    def likeness(page: Document) -> float:
        ratio = SequenceMatcher(None, str(field.value), nearest_text(page, field.value) or "").ratio()
        return ratio if _ALIKE < ratio < 1 or page is field.page else 0.0

    pages = [field.page, *map(trace.page, linked[:_PAGES_COMPARED])]
    return field if field.value is None else replace(field, page=max(pages, key=likeness))


def refuse_unread(unread: Sequence[Unread]) -> None:
    """Raises `Declined` if there are any, with a line for each."""
    lines = [
        f"{field.name}: {field.why}"
        if field.value is None
        else not_found(field.name, field.value, field.page)
        for field in unread
    ]
    if lines:
        invented = any(field.value is not None for field in unread)
        raise Declined("\n".join(lines), [field.name for field in unread], invented=invented)
