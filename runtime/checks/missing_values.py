"""Values that records lack: each is null, or may have moved, or the field is lost."""

import re
from collections.abc import Iterator
from typing import Any

from ..document import Element, blocks_of
from ..extract import Absent, Column, Doubt, Extraction, is_value
from ..lexicon.error_pages import LOG_IN
from ..lexicon.prices import FREE
from ..readers import Boolean, common_meaning
from .baseline import Baseline
from .error_pages import error_from_body
from .finding import Finding, doubtful, quoted
from .lost_links import unlinked_text
from .moved_values import Search
from .optional_values import OptionalSearch
from .stock import moved_stock
from .struck_names import struck_name
from .structure import digest, parts_in, parts_of
from .unread import parts_shown

_TOO_MANY_TO_LACK = 8  # An optional field that so many records all lack has probably moved.
_FEW_PARTS = 4  # An error page has as many in common with any other: a heading, a paragraph, a link.
_FEWEST_TO_COMPARE = 3  # records, for their all having words to say something about the field


def check_missing_values(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """For each value that a record lacks, whether it is null or in doubt; and what is lost from the whole page."""
    top: list[Finding] = []
    for column in found.columns:
        if not {type(None), Absent}.isdisjoint(map(type, column.values)):
            findings = list(_in_column(found, column, baseline))
            yield from _lost_from_all(found, column, findings)
            yield from findings
            top += findings if column.scopes is found.scopes else []
    absent = [finding for finding in top if finding.kind == "absent-value"]
    if found.locator is None and not top and all(value in (None, []) for value in found.rows[0].values()):
        kind = "lost-field" if _is_another_page(found, baseline, lacks_half=True) else "lost-values"
        yield Finding(kind, f"None of the fields was found on {found.page.url}.")
    elif found.locator is None:
        yield from _lost_from_the_page(found, absent, baseline)
    elif absent:
        yield from _of_another_kind(found, absent, baseline)


def check_lost_field(url: str, name: str, records: int, filled: int, *, optional: bool) -> Iterator[Finding]:
    """The finding that a field was `filled` in none of a run's many `records`, over all of its pages."""
    if records >= (_TOO_MANY_TO_LACK if optional else _FEWEST_TO_COMPARE) and not filled:
        yield Finding("lost-field", f"{name} was found in none of {records} records of {url}.", name)


def is_no_offer(words: str) -> bool:
    """Whether words say why there is no figure, as "Sold out" and "Free" do."""
    return common_meaning(words) is False or words in FREE


def _in_column(found: Extraction, column: Column, baseline: Baseline) -> Iterator[Finding]:
    field, search = column.field, Search(found, column, baseline)
    is_declared = (
        field.optional or field.rare or (field.many and 2 * len(column.filled_scopes) > len(column.values))
    )
    holder, optional = baseline.of(column.name).link, OptionalSearch(found, column, baseline)
    for place, (scope, value) in enumerate(zip(column.scopes, column.values, strict=True)):
        if value is None and (name := struck_name(found.page, field, scope)):
            yield Finding("moved-value", f"{column.name} is struck out.", column.name, (place,), value=name)
        elif value is None and is_declared:
            # Only a price is rare enough among a record's parts for a new one to count.
            is_checked = field.optional and search.kinds == ("price",) and found.locator and baseline.unread
            if is_checked and (why := search.doubt_about_new_parts(scope)):
                yield doubtful(found.page.url, column, place, why)
            elif why := optional.doubt(scope):
                yield doubtful(found.page.url, column, place, f"{why} ({_tried(column)})")
        elif value is None and holder and (text := unlinked_text(found.page, field, scope, holder)):
            yield _unlinked(found, column, place, text, search)
        elif value is None or isinstance(value, Absent):
            moved = None if value and value.words else moved_stock(found, column, place, baseline)
            yield moved or _absent(found, column, place, value, search)


def _unlinked(found: Extraction, column: Column, place: int, text: str, search: Search) -> Finding:
    value = column.field.value_in(text, found.page)
    if isinstance(value, Absent) or (value is None and not re.search(r"\d", text)):
        return _absent(found, column, place, Absent("has no value", text), search)
    if not is_value(value):
        return doubtful(found.page.url, column, place, f"was not found in {text!r:.60}")
    return Finding("moved-value", f"{column.name} has no link.", column.name, (place,), value=value)


def _absent(found: Extraction, column: Column, place: int, absent: Absent | None, search: Search) -> Finding:
    name, scope, url = column.name, column.scopes[place], found.page.url
    words = absent.words if absent else None
    denial = search.denial(scope, words)
    if not denial and (why := search.doubt(scope, words)):
        return doubtful(url, column, place, f"{why} ({_tried(column)})")
    words = words or denial or search.words_in_its_place(scope)
    if words:
        message = f"{name} is {words!r:.60} on {url}."
    elif absent:
        message = f"{name} {absent.why}, on {url}."
    else:
        message = f"{name} was not found on {url} ({_tried(column)})."
    return Finding("absent-value", message, name, (place,), words=words)


def _tried(column: Column) -> str:
    return f"tried {', '.join(map(str, column.field.locators))}"


def _lost_from_all(found: Extraction, column: Column, findings: list[Finding]) -> Iterator[Finding]:
    """The finding that no record of a list has the field, unless they all say why."""
    lacking = [finding for finding in findings if finding.kind != "moved-value"]
    said = [finding.words for finding in lacking if finding.words]
    if len(lacking) < len(column.values) or not lacking:
        return
    name, url = column.name, found.page.url
    if said and LOG_IN.search(said[0]):
        yield Finding("logged-out", f"{name} is {said[0]!r:.60} on {url}, which asks for a login.", name)
    elif column.scopes == [found.page.root] or _are_too_few_to_tell(found, column, lacking):
        return
    elif not said:
        yield Finding("lost-column", f"{name} was not found on {url} ({_tried(column)}).", name)
    elif len(lacking) >= _FEWEST_TO_COMPARE and not all(map(is_no_offer, said)):
        yield Finding(
            "lost-column", f"{name} has no value in any record on {url}, only {said[0]!r:.60}.", name
        )


def _are_too_few_to_tell(found: Extraction, column: Column, lacking: list[Finding]) -> bool:
    """Whether a list has so few records that all may lack the value. Of a price, the blank element must be left."""
    locator = column.field.shown
    if locator is None or len(column.scopes) >= _FEWEST_TO_COMPARE:
        return False
    if not column.field.is_price and len(found.columns) > _FEWEST_TO_COMPARE:
        return all(finding.kind == "absent-value" for finding in lacking)
    page = found.page
    return all(locator.nodes(page, scope) and not locator.contents(page, scope) for scope in column.scopes)


def _lost_from_the_page(found: Extraction, absent: list[Finding], baseline: Baseline) -> Iterator[Finding]:
    """The finding that a lone record has lost most of its fields, or some and with them the look of its page."""
    if not (lost := [finding for finding in absent if finding.words is None]):
        return
    names = {finding.field for finding in lost}
    signs = {column.name for column in found.columns if isinstance(column.field.read, Boolean)}
    own = (column for column in found.columns if column.scopes is found.scopes)
    expected = sum(column.name in names or column.values[0] is not None for column in own)
    lists = {id(column.scopes) for column in found.columns if column.scopes} - {id(found.scopes)}
    expected += len(lists)
    count = len(names - signs)  # A yes or no is often shown only while it holds.
    if _is_another_page(found, baseline, lacks_half=2 * count >= expected):
        yield lost[0]._replace(kind="lost-field")
    elif 2 * count > expected:
        yield lost[0]._replace(kind="lost-values")


def _is_another_page(found: Extraction, baseline: Baseline, *, lacks_half: bool) -> bool:
    """Whether the page's content is mostly built anew; or has little left, and that under another name."""
    page = found.page
    if page.kind != "html":
        return False
    parts = parts_shown(page, page.root, blocks_of(page))
    places = {part.place for part in parts}
    new, kept = places - baseline.parts, places & baseline.parts
    if baseline.parts and (len(new) > len(kept) or 4 * len(kept) < len(baseline.parts)):
        return True
    texts = {digest(value) for value in found.rows[0].values() if isinstance(value, str)}
    if not texts.isdisjoint(baseline.names) or any(is_no_offer(p.text) for p in parts if p.place in new):
        return False
    return error_from_body(page) is not None or (lacks_half and bool(new) and len(kept) < _FEW_PARTS)


def _of_another_kind(found: Extraction, absent: list[Finding], baseline: Baseline) -> Iterator[Finding]:
    """The records that lack a value and are built otherwise than the learned ones, or have no value at all."""
    lacking = {finding.records[0] for finding in absent}
    usual = baseline.parts | parts_in(
        scope for place, scope in enumerate(found.scopes) if place not in lacking
    )
    for place in sorted(lacking):
        scope, values = found.scopes[place], [found.rows[place][name] for name in found.own_fields]
        said = {value.words for value in values if isinstance(value, Absent)}
        clear = [value for value in values if value not in (None, []) and not isinstance(value, Doubt)]
        is_one_text = any(isinstance(value, str) and value in said for value in clear)
        if is_one_text or (not clear and len(values) > 1) or _is_built_otherwise(scope, usual):
            message = f"{quoted(scope)} on {found.page.url} fits {found.locator}, and is unlike the records."
            yield Finding("doubtful-record", message, records=(place,))


def _is_built_otherwise(record: Any, usual: frozenset[str]) -> bool:
    if isinstance(record, Element) and record.tag == "tr" and len(record.select(":scope > *")) == 1:
        return True
    parts = {part for part, _ in parts_of(record)}
    return len(parts - usual) > len(parts & usual)
