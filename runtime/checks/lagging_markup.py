"""A price or a yes that a script reads only from unseen markup, and that the page has stopped showing."""

import re
from collections.abc import Iterator

from ..document import NO_TEXT, Document, Element
from ..extract import Column, Extraction, has_figure, is_exact
from ..readers import Boolean
from .baseline import Baseline
from .finding import Finding, doubtful
from .unread import Part, counts_of, is_of_kind, new_parts, unread_parts

_LEVELS = 3  # from a text up to an element that holds the whole figure


def check_lagging_markup(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """A value that the page contradicts is in doubt. One that has given way to other words, or to none, is null."""
    if found.locator or found.page.kind != "html":
        return
    for column in found.top_columns:
        if any(locator.is_shown for locator in column.field.locators):
            continue
        read = column.field.read
        if isinstance(read, Boolean):
            if column.values == [not read.negated] and "yes" in baseline.unread:
                yield from _of_a_yes(found, column, baseline)
        elif baseline.of(column.name).was_shown and not shows_figure(found.page, column.values[0]):
            yield from _of_a_price(found, column, baseline)


def shows_figure(page: Document, value: object) -> bool:
    """Whether a visitor can read the value on the page. What is no figure counts as shown."""
    if not isinstance(value, str | int | float) or not is_exact(value):
        return True
    first = re.search(r"\d", str(value))
    for node in page.text_nodes(page.root, first[0] if first else ""):
        holder = node.parent
        if isinstance(holder, Element) and holder.tag not in NO_TEXT and len(node.data.strip()) < 200:
            around = list(node.ancestors)[:_LEVELS]
            if page.shows(holder) and any(
                len(each.text) < 2_000 and has_figure(page.text(each), value) for each in around
            ):
                return True
    return False


def _of_a_price(found: Extraction, column: Column, baseline: Baseline) -> Iterator[Finding]:
    parts, places = _unread(found, column, baseline), baseline.of(column.name).places
    in_place = [part for part in parts if part.place in places]
    prices = [part for part in in_place if is_of_kind(part, "price")]
    yield _finding(
        found, column, prices or new_parts(parts, "price", baseline.unread.get("price", {})), in_place
    )


def _of_a_yes(found: Extraction, column: Column, baseline: Baseline) -> Iterator[Finding]:
    parts = _unread(found, column, baseline)
    said, counts = baseline.unread["yes"], counts_of(parts, "yes")
    denials = new_parts(parts, "no", baseline.unread.get("no", {}))
    others = [
        part for part in parts if counts[part.place] < said.get(part.place, 0) and not is_of_kind(part, "yes")
    ]
    if denials or others:
        yield _finding(found, column, denials, others)


def _unread(found: Extraction, column: Column, baseline: Baseline) -> list[Part]:
    page = found.page
    parts = unread_parts(page, page.root, found.fields_beside(column), baseline.of(column.name).regions)
    return [part for part in parts if not part.is_link]


def _finding(found: Extraction, column: Column, rivals: list[Part], in_place: list[Part]) -> Finding:
    """The doubt if the page has `rivals` of the value; else that it is absent, with the words `in_place` of it."""
    why = f"is {column.values[0]!r} only in unseen markup"
    if rivals:
        return doubtful(found.page.url, column, 0, f"{why}, and the page says {rivals[0].text!r:.60}")
    words = in_place[0].text if in_place else None
    return Finding(
        "absent-value", f"{column.name} {why} on {found.page.url}.", column.name, (0,), words=words
    )
