"""The checks between what was read and exit 0. Each only reports findings, and `verdict.py` says what they cost."""

from .baseline import Baseline
from .baseline_builder import baseline_from
from .checklist import check_list, check_record, foreign_records, is_out_of_place
from .empty import Empty, check_no_records
from .empty_boxes import is_denial
from .error_pages import error_from_body, error_from_payload, error_from_title
from .finding import FOREIGN, Finding, text_shown
from .labels import other_labels
from .lookalikes import check_lookalikes
from .lost_signs import lost_sign
from .missed_records import check_missed_records
from .missing_values import check_lost_field, is_no_offer
from .options import Allow, Check, Options
from .own_place import area_around, confined
from .placeholders import is_placeholder
from .redirects import check_redirect, leads_elsewhere, sent_home
from .sale_prices import SALE_PRICE_NAME
from .search import NO_SUCH_THING, check_search, repeats
from .short_rows import PROMOTION
from .skipped_text import check_skipped_text
from .structure import digest
from .suggestions import check_suggestions, offer_over
from .surroundings import foreign_items
from .total import Total, check_total
from .truncated import is_truncated
from .verdict import Position, Verdict, failure_of, judge

__all__ = [
    "FOREIGN",
    "NO_SUCH_THING",
    "PROMOTION",
    "SALE_PRICE_NAME",
    "Allow",
    "Baseline",
    "Check",
    "Empty",
    "Finding",
    "Options",
    "Position",
    "Total",
    "Verdict",
    "area_around",
    "baseline_from",
    "check_list",
    "check_lookalikes",
    "check_lost_field",
    "check_missed_records",
    "check_no_records",
    "check_record",
    "check_redirect",
    "check_search",
    "check_skipped_text",
    "check_suggestions",
    "check_total",
    "confined",
    "digest",
    "error_from_body",
    "error_from_payload",
    "error_from_title",
    "failure_of",
    "foreign_items",
    "foreign_records",
    "is_denial",
    "is_no_offer",
    "is_out_of_place",
    "is_placeholder",
    "is_truncated",
    "judge",
    "leads_elsewhere",
    "lost_sign",
    "offer_over",
    "other_labels",
    "repeats",
    "sent_home",
    "text_shown",
]  # fmt: skip
