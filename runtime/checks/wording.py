"""A figure that reads well, among other words than those that it was learned with. It may be another figure."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..document import Document
from ..extract import Column, Extraction
from ..readers import Number, Unreadable, common_meaning, is_amount, prices_in
from .baseline import Baseline
from .finding import Finding, doubtful
from .structure import digest
from .unread import new_parts, unread_parts

_WORD = r"[^\W\d](?<![^\W\d].)[^\W\d]{0,2}"  # Its start stands for it, whatever its number or case.


def check_wording(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """A count that has none of its usual words; and a figure with new words that has gained a lower one nearby."""
    for column in found.columns:
        known = baseline.of(column.name)
        if known.wording is None or column.field.anywhere:
            continue
        texts = _texts(found.page, column)
        if _words(" ".join([text for _, text in texts])) <= known.wording:
            continue  # Nearly every column is settled here.
        for place, text in texts:
            words = _words(text)
            if words <= known.wording or common_meaning(text):
                continue
            if known.wording and words.isdisjoint(known.wording) and known.kinds != ("price",):
                yield doubtful(found.page.url, column, place, f"is {text!r:.60}, in other words than it had")
            elif lower := _new_lower_figure(found, column, place, baseline):
                yield doubtful(
                    found.page.url, column, place, f"is {text!r:.60}, and has {lower!r:.40} beside it"
                )


def usual_wording(columns: Sequence[tuple[Document, Column]]) -> frozenset[str] | None:
    """The digests of the words that all of a field's figures stand among. None unless it shows numbers."""
    texts = [text for page, column in columns for _, text in _texts(page, column)]
    return frozenset[str].intersection(*map(_words, texts)) if texts else None


def _texts(page: Document, column: Column) -> list[tuple[int, str]]:
    """The shown text that each number was read from, after the place of its record."""
    locator = column.field.shown
    if locator is None or locator.chain or not isinstance(read := locator.read or column.field.read, Number):
        return []
    if read.scaled:  # Its words change with its size.
        return []
    texts = locator.one_in_each(page, column.scopes) or [
        own[0] if len(own) == 1 else None for own in locator.find_in_each(page, column.scopes)
    ]
    return [
        (place, str(text))
        for place, text in enumerate(texts)
        if text is not None and type(column.values[place]) in (int, float)
    ]


def _words(text: str) -> frozenset[str]:
    return frozenset(map(digest, set(re.findall(_WORD, text.casefold()))))


def _new_lower_figure(found: Extraction, column: Column, place: int, baseline: Baseline) -> str | None:
    """A new figure by itself that is a little lower. One with a currency is left to the check of second prices."""
    known, value = baseline.of(column.name), column.values[place]
    parts = unread_parts(found.page, column.scopes[place], found.fields_beside(column), known.regions)
    for part in new_parts(parts, known.kinds[0], baseline.unread.get(known.kinds[0], {})):
        with suppress(Unreadable):
            is_bare = is_amount(part.text) and not prices_in(part.text)
            if is_bare and value / 4 < (Number()(part.text.rstrip(":,-")) or 0) < value:
                return part.text
    return None
