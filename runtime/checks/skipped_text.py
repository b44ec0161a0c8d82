"""A text that is read paragraph by paragraph, and has gained a list, a table, a quotation or a box."""

from collections.abc import Iterator

from ..document import Element, are_paragraphs, blocks_after, blocks_among, is_sentence
from ..extract import Column, Extraction
from ..locators import Css, Joined, Label, Under
from ..readers import Text
from .baseline import Baseline
from .finding import Finding, quoted
from .structure import digest, part_of


def check_skipped_text(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """Each text with a block that is not read, and is unlike those that were left out when it was learned."""
    if not baseline.page_sizes:
        return
    for column in found.top_columns:
        known = baseline.of(column.name).skipped
        for place, block, part in skipped_blocks(found, column):
            if part not in known:
                message = f"{column.name} on {found.page.url} has gained {quoted(block)}, which is not read."
                advice = "Give its whole text as an example, with `wellworn learn --add`."
                yield Finding("doubtful-value", f"{message} {advice}", column.name, (place,), block)


def skipped_blocks(found: Extraction, column: Column) -> Iterator[tuple[int, Element, str]]:
    """The unread blocks among a field's paragraphs, each after its record's place and before its digest."""
    locator, page = column.field.locators[0], found.page
    if (
        not isinstance(locator, Css | Under | Label)
        or locator.attr
        or not isinstance(column.field.read, Text)
    ):
        return
    is_whole = column.field.many or any(isinstance(step, Joined) for step in locator.chain)
    if locator.blocks or (locator.chain and not is_whole) or not _may_be_paragraphs(column):
        return
    for place, scope in enumerate(column.scopes):
        paragraphs = locator.nodes(page, scope)
        if is_whole and are_paragraphs(page, paragraphs):
            yield from ((place, block, part_of(scope, block)) for block in blocks_among(page, paragraphs))
        elif len(paragraphs) == 1:  # A field that was learned as the first of several paragraphs stays so.
            yield from ((place, block, digest("more")) for block in blocks_after(page, paragraphs[0])[:1])


def _may_be_paragraphs(column: Column) -> bool:
    """Whether its values are lists, or the first ones hold a sentence. Names and prices need no second look."""
    return column.field.many or any(
        isinstance(value, str) and is_sentence(value) for value in column.values[:5]
    )
