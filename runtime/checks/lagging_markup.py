"""A yes that only unseen markup gives, while the page's own words have changed."""

from collections.abc import Iterator

from ..extract import Extraction
from ..readers import Boolean
from .baseline import Baseline
from .finding import Finding, doubtful
from .unread import counts_of, is_of_kind, new_parts, unread_parts


def check_lagging_markup(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """The yes that the page has begun to deny is in doubt. One whose words have given way to others is null."""
    page = found.page
    if found.locator or page.kind != "html" or "yes" not in baseline.unread:
        return
    for column in found.top_columns:
        field, name = column.field, column.name
        if not isinstance(field.read, Boolean) or column.values != [not field.read.negated]:
            continue
        if any(locator.is_shown for locator in field.locators):
            continue
        parts = unread_parts(page, page.root, found.fields_beside(column), baseline.of(name).regions)
        said, counts = baseline.unread["yes"], counts_of(parts, "yes")
        denials = new_parts(parts, "no", baseline.unread.get("no", {}))
        others = [
            part
            for part in parts
            if counts[part.place] < said.get(part.place, 0) and not is_of_kind(part, "yes")
        ]
        if denials:
            yield doubtful(
                page.url, column, 0, f"is only in unseen markup, and the page says {denials[0].text!r:.60}"
            )
        elif others:
            message = (
                f"{name} is only in unseen markup on {page.url}, and the page says {others[0].text!r:.60}."
            )
            yield Finding("absent-value", message, name, (0,), words=others[0].text)
