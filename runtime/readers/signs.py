"""What beside a figure makes it negative, or may."""

import re

from ..lexicon.currencies import SIGNS
from ..lexicon.numbers import CREDIT, DASHES, DEBIT, FALLS, MINUS, RISES, SIGNS_AFTER_MONEY, SIGNS_BEFORE
from .prices import CURRENCY, KNOWN_CURRENCY, currency_in

_NEGATIVE = (
    rf"(?:(?<!\w)[{DASHES}](?:(?:{CURRENCY}|[^\W\d]{{1,3}}[./]?)\s?)?|{CURRENCY}[{DASHES}]|"
    rf"^[{RISES}{FALLS} ]*(?:[{MINUS}]\s{CURRENCY}?|[{SIGNS}]\s?[{MINUS}])\s?)\Z"
)
# As accountants write it: (349), ($349), $(349), (349) USD, (349 kr). Not as in "(349 reviews)".
_BRACKETED = r"[^\d()]{0,4}\([^\d()]{0,4}\d[^()]*(?<=\d)[^\d()]{0,4}\)[^\d()]{0,4}"
_ARROW = f"[{RISES}{FALLS}]"
_ENTRY = f"(?:{DEBIT.pattern}|{CREDIT.pattern})"


def has_a_minus(before: str) -> bool:
    """Whether the text before a figure ends in its minus."""
    return any(minus in before for minus in DASHES) and bool(re.search(_NEGATIVE, before))


def is_bracketed(text: str) -> bool:
    """Whether the text is one amount in parentheses."""
    return "(" in text and bool(re.fullmatch(_BRACKETED, text))


def sign_beside(before: str, digits: str, after: str) -> str | None:
    """A mark or word beside a figure that each site means in its own way: ▲, DR, a minus behind it."""
    if arrow := re.search(_ARROW, before + after):
        return arrow[0]
    if before == "—":
        return before
    if re.match(rf"[{MINUS}](?!\w)|\s?[{DASHES}]\Z|\s?[^\s,.]{{1,4}}(?<![.,:/=])[{MINUS}]\Z", after):
        return "-"
    if not any(map(str.isalpha, before + after)) and "➖" not in before:
        return None
    unit = rf"\s?(?:%|{KNOWN_CURRENCY})?\s?"
    word = None
    if before:
        word = re.search(rf"(?<![A-Za-z])({_ENTRY}|(?i:{SIGNS_BEFORE.pattern}))\.?{unit}\Z", before)
    if not word and after:
        is_money = currency_in(before + after) or re.search(r"[.,]\d\d\Z", digits)
        words = f"{_ENTRY}|{SIGNS_AFTER_MONEY.pattern}" if is_money else _ENTRY
        end = r"(?:\.?\)?\W*\Z|(?<=[rR])\b)" if is_money else r"\.?\)?\W*\Z"
        word = re.match(rf"{unit}\(?({words}|(?<=\()(?i:{SIGNS_BEFORE.pattern})){end}", after)
    return word[1] if word else None


def signs_against(sign: str) -> list[str]:
    """The signs that are plainly positive on a site where this one is negative."""
    if sign in FALLS:
        return list(RISES)
    return list(CREDIT) if sign in DEBIT else list(DEBIT) if sign in CREDIT else []
