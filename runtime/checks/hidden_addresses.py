"""Mail addresses that a page has begun to hide, in a way that cannot be undone."""

import re
from collections.abc import Iterator

from ..extract import Extraction
from ..lexicon.error_pages import HIDDEN_ADDRESS
from ..lexicon.field_names import NO_VALUE
from .baseline import Baseline
from .finding import Finding, doubtful
from .values import texts_in_column

_ADDRESS = r"(?<![^\s:<(,;])[\w'+-]+(?:\.[\w'+-]+)*@[\w-]+(?:\.[\w-]+)+"


def is_mail_address(value: object) -> bool:
    """Whether it is a short text or a link with a whole mail address in it."""
    return isinstance(value, str) and "@" in value and len(value) < 120 and bool(re.search(_ADDRESS, value))


def check_hidden_addresses(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """Each placeholder for an address, and each other text in a field that had only addresses."""
    for column in found.columns:
        texts, had_addresses = texts_in_column(column), baseline.of(column.name).has_addresses
        joined = " ".join(texts)
        if not had_addresses and "protected]" not in joined and "JavaScript" not in joined:
            continue
        for place, text in enumerate(texts):
            is_none = had_addresses and not is_mail_address(text) and not NO_VALUE.fullmatch(text)
            if is_none or HIDDEN_ADDRESS.search(text):
                why = f"is {text!r:.60}, which stands in place of a mail address"
                yield doubtful(found.page.url, column, place, why)
