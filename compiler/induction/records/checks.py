"""Deriving a record's or a list's checks from pages that are known to be healthy."""

from collections.abc import Iterator, Sequence

from ....runtime import Records
from ....runtime.checks import (
    Allow,
    Baseline,
    Check,
    Empty,
    Finding,
    check_lookalikes,
    check_missed_records,
    check_suggestions,
    error_from_payload,
    error_from_title,
    is_truncated,
    other_labels,
)
from ....runtime.document import Document, Element, text_of
from ....runtime.extract import Extraction
from ..fields import ancestors_in, atoms
from .exclusions import AnyExtractor, Examples, rebuilt, with_exclusions

# These decide which things are records, so only a person's examples may turn them off.
_VOUCHED_FOR = (Allow("lookalikes"), Allow("suggestions"))
_MOST_BLOCKS = 3


def with_checks(
    extractor: AnyExtractor, pages: Sequence[Document], examples: Examples = (), *, vouched: bool = True
) -> AnyExtractor:
    """The extractor with the exclusions, allowances and `empty` that these pages call for, beside its own checks.

    Unless someone has `vouched` for the pages, it gains no allowance for lookalikes or suggestions.
    """
    extractor = with_exclusions(extractor, pages, examples)
    checks = list(_page_allowances(pages))
    if isinstance(extractor, Records):
        found = list(map(extractor.extract, pages))
        checks += (each for each in _list_allowances(found) if vouched or each not in _VOUCHED_FOR)
        checks += _empty(found)
    own = [check for check in extractor.checks if not isinstance(check, Empty)]
    return rebuilt(extractor, dict.fromkeys([*own, *checks]))


def notes_on(records: Records, page: Document) -> Iterator[str]:
    """What the author should know of what the list leaves out on a page, and of labels that it passes over."""
    found = records.extract(page)
    for exclusion in records.exclusions:
        yield (
            f"The script leaves out {exclusion.what}. If they are records, give one as an example, "
            "or delete its leave_out line."
        )
    if (missed := _missed(found)) and missed.element:
        text = text_of(missed.element)[:50]
        yield f"{text!r} looks like a record and is left out. If it is one, add it as an example."
    for name, label, wording in other_labels(found):
        yield (
            f"{name} is read after {label!r}, and not after {wording!r}. "
            "If that is the same thing, add such a record as an example."
        )


def _page_allowances(pages: Sequence[Document]) -> Iterator[Check]:
    if any(map(is_truncated, pages)):
        yield Allow("unclosed tags")
    if any(error_from_title(page) or error_from_payload(page) for page in pages):
        yield Allow("error heading")


def _list_allowances(pages: Sequence[Extraction]) -> Iterator[Allow]:
    if any(map(_missed, pages)):
        yield Allow("lookalikes")
    if any(any(other_labels(found)) for found in pages):
        yield Allow("labels")
    if any(any(check_suggestions(found, Baseline())) for found in pages):
        yield Allow("suggestions")


def _missed(found: Extraction) -> Finding | None:
    return next(check_lookalikes(found, Baseline()), None) or next(
        check_missed_records(found, Baseline()), None
    )


def _empty(pages: Sequence[Extraction]) -> list[Empty]:
    """The part of the page around the list, which outlives the list when that is empty."""
    filled = [found for found in pages if found.rows]
    if not filled or (page := filled[0].page).kind != "html":
        return []
    blocks = _blocks_around(page, filled[0].scopes[0])
    silent = [
        css for css in blocks if not any(Empty(within=css).is_announced(found.page) for found in filled)
    ]
    return [Empty(within=", ".join(silent))] if silent else []


def _blocks_around(page: Document, record: object) -> list[str]:
    """Selectors for the nearest elements above a record's list that the page has just one of.

    There are several, as the innermost may go with the last record.
    """
    above = ancestors_in(page.place_of(record), page.root) if isinstance(record, Element) else []
    found: list[str] = []
    for holder in above[1:]:
        css = "main" if holder.tag == "main" else atoms(page, holder)[0].css
        is_named = holder.tag not in ("table", "tbody") and (css == "main" or css[0] in "#.")
        if is_named and len(page.root.select(css)) == 1:
            found.append(css)
        if len(found) == _MOST_BLOCKS or css == "main":
            break
    return found or ["body"]
