"""Repairing a text that has gained a list, a table, a quotation or a box, by reading those too."""

import copy
from collections.abc import Collection, Iterator
from dataclasses import replace

from ...compiler.verify import changed_records
from ...runtime import Field, Page, Record, Records
from ...runtime.checks import Baseline, check_skipped_text
from ...runtime.extract import Doubt
from ...runtime.locators import ElementLocator
from .observed_run import ObservedRun


def with_blocks(run: ObservedRun, name: str) -> Record | Records | None:
    """This extractor with `blocks=True` in the texts that have an unread block, if that makes them whole."""
    old, pages = run.extractors[name], run.pages(name)
    baseline = run.workflow.baselines.get(old.fingerprint) or Baseline()
    flagged = {each.field for page in pages for each in check_skipped_text(old.extract(page), baseline)}
    texts = {
        key: _reading_blocks(field)
        for key, field in old.fields.items()
        if key in flagged and isinstance(field, Field)
    }
    if not texts:
        return None
    fields = {**old.fields, **texts}
    new = (
        Records(old.locator, *old.checks, fields) if isinstance(old, Records) else Record(*old.checks, fields)
    )
    rows = (row for page in pages for row in new.extract(page).rows)
    return None if any(isinstance(row[key], Doubt) for row in rows for key in texts) else new


def _reading_blocks(field: Field) -> Field:
    new = copy.copy(field)
    new.locators = tuple(
        replace(each, blocks=True) if isinstance(each, ElementLocator) and not each.attr else each
        for each in field.locators
    )
    return new


def doubts_about_blocks(
    old: Record | Records, new: Record | Records, saved: Collection[Page]
) -> Iterator[str]:
    """That the new extractor also reads what the examples left out."""
    if any(changed_records(old, new, page) for page in saved):
        yield "on a saved page, the text would gain a block that its example leaves out"
