"""Which checks a page goes through, in what order, and which `allow` turns each off."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..document import Document
from ..extract import Column, Extraction, Field
from .added_parts import check_added_parts
from .adverts import check_adverts
from .baseline import Baseline
from .copies import check_copies
from .emptied import has_been_emptied
from .empty import check_no_records
from .error_pages import check_payload, check_title
from .finding import FOREIGN, Finding
from .hidden_addresses import check_hidden_addresses
from .labels import check_labels
from .lagging_markup import check_lagging_markup
from .list_links import check_list_links
from .loading import check_loading
from .lookalikes import check_lookalikes
from .lost_locators import check_lost_locators
from .lost_signs import check_lost_signs
from .missed_records import check_missed_records
from .missing_values import check_missing_values
from .mojibake import check_mojibake
from .no_results import check_no_results
from .options import Allowance, Options
from .placeholders import check_placeholders
from .sale_prices import check_sale_prices, sale_prices
from .second_prices import check_second_prices
from .short_rows import check_short_rows
from .skipped_text import check_skipped_text
from .stock import check_sold_out
from .suggestions import check_suggestions
from .surroundings import check_surroundings, doubt_about_place
from .table_rows import check_table_rows
from .truncated import check_truncation
from .values import check_values
from .wording import check_wording

Checklist = Sequence[tuple[Callable[[Extraction, Baseline], Iterable[Finding]], Allowance | None]]

_PAGE: Checklist = [(check_truncation, "unclosed tags"), (check_title, "error heading")]
_FOREIGN_RECORDS: Checklist = [
    (check_no_results, None),
    (check_short_rows, None),
    (check_adverts, "extras"),
    (check_list_links, "extras"),
    (check_table_rows, "extras"),
    (check_copies, "extras"),
    (check_suggestions, "suggestions"),
]
_VALUES: Checklist = [
    (check_values, None),
    (check_mojibake, None),
    (check_lost_signs, None),
    (check_hidden_addresses, None),
    (check_placeholders, None),
    (check_missing_values, None),
    (check_sold_out, None),
    (check_second_prices, None),
    (check_wording, None),
    (check_sale_prices, None),
    (check_skipped_text, None),
    (check_added_parts, None),
    (check_lost_locators, None),
]
_RECORD: Checklist = [*_PAGE, *_VALUES, (check_lagging_markup, None), (check_surroundings, None)]
_LIST: Checklist = [
    *_PAGE,
    (check_payload, "error heading"),
    (check_loading, None),
    *_FOREIGN_RECORDS,
    *_VALUES,
    (check_labels, "labels"),
    (check_lookalikes, "lookalikes"),
    (check_missed_records, "lookalikes"),
]


def check_record(found: Extraction, options: Options, baseline: Baseline) -> Iterator[Finding]:
    """The findings on a page that is one record, as they are asked for."""
    return _findings(_RECORD, found, options, baseline)


def check_list(found: Extraction, options: Options, baseline: Baseline) -> Iterator[Finding]:
    """The findings on a page of a list, as they are asked for."""
    yield from _findings(_LIST, found, options, baseline)
    if found.locator and not found.rows:
        is_empty = options.says_empty(found.page, found.locator) or has_been_emptied(found, baseline)
        yield from check_no_records(found, says_empty=is_empty)


def foreign_records(found: Extraction, options: Options, baseline: Baseline) -> list[Finding]:
    """The findings on a page of a list that an exclusion would settle."""
    return [each for each in _findings(_FOREIGN_RECORDS, found, options, baseline) if each.kind in FOREIGN]


def is_out_of_place(field: Field, page: Document, scope: Any) -> bool:
    """Whether a run would doubt the field's value in this scope for where it stands, unless it may be `anywhere`."""
    column = Column("", field, [], [scope])
    is_doubted = scope is page.root and doubt_about_place(page, column, Baseline()) is not None
    return is_doubted or any(sale_prices(page, column))


def _findings(
    checks: Checklist, found: Extraction, options: Options, baseline: Baseline
) -> Iterator[Finding]:
    for check, allowance in checks:
        if allowance in options.allowed:
            continue
        for finding in check(found, baseline):
            if not (finding.kind in FOREIGN and options.has_deleted(FOREIGN[finding.kind][1], baseline)):
                yield finding
