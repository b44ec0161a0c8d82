"""A text that is read paragraph by paragraph, and has gained a list, a table, a quotation or a box."""

from collections.abc import Iterator

from ..document import Element, are_paragraphs, blocks_among
from ..extract import Column, Extraction
from ..locators import Css, Joined, Under
from ..readers import Text
from .baseline import Baseline
from .finding import Finding, quoted
from .structure import part_of


def check_skipped_text(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """Each text with a block that is not read, and is unlike those that were left out when it was learned."""
    if not baseline.page_sizes:
        return
    for column in found.top_columns:
        known = baseline.of(column.name).skipped
        for place, block, part in skipped_blocks(found, column):
            if part not in known:
                message = f"{column.name} on {found.page.url} has gained {quoted(block)}, which is not read."
                advice = "To read it, add blocks=True to the field's locators, or learn the skill again."
                yield Finding("doubtful-value", f"{message} {advice}", column.name, (place,), block)


def skipped_blocks(found: Extraction, column: Column) -> Iterator[tuple[int, Element, str]]:
    """The unread blocks among a field's paragraphs, each after its record's place and before its digest."""
    locator, page = column.field.locators[0], found.page
    if not isinstance(locator, Css | Under) or locator.attr or not isinstance(column.field.read, Text):
        return
    is_whole = column.field.many or any(isinstance(step, Joined) for step in locator.chain)
    if locator.blocks or not (is_whole or (locator.selector.endswith(" p") and not locator.chain)):
        return
    for place, scope in enumerate(column.scopes):
        paragraphs = locator.nodes(page, scope)
        if are_paragraphs(page, paragraphs):
            for block in blocks_among(page, paragraphs):
                yield place, block, part_of(scope, block)
