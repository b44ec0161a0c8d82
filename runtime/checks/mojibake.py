"""Texts that were read in the wrong character set, by the page's fault or its server's."""

import re
from collections.abc import Iterator

from ..document import Document, is_plainly_utf8, likeliest_text, per_page
from ..extract import Extraction
from .baseline import Baseline
from .finding import Finding, doubtful
from .values import texts_in_column

# A byte that the character set lacks, unless a summary was cut there; or UTF-8 that was once read as Windows-1252.
_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = (
    rf"\ufffd(?!\ufffd* ?(?:…|\.\.\.))|[\x80-\x9f]{{2}}|(?<![A-Z])[ÂÃ]{_CONTINUATION}|Ã[\xa1-\xbf]|â€{_CONTINUATION}|"
    rf"(?:[Ð-Ñ×-ÙÎÏ]{_CONTINUATION}){{2}}|(?:[à-í]{_CONTINUATION}{{2}}){{2}}"
)
_PAIR = rf"[\x80-\x9f\xc2-\xed]{_CONTINUATION}"  # Each of those has one, or the replacement character.


def check_mojibake(found: Extraction, baseline: Baseline) -> Iterator[Finding]:
    """Each text that is garbled, or would be another in the character set that the page seems to be in."""
    page = found.page
    for column in found.columns:
        texts = texts_in_column(column)
        if (joined := "\n".join(texts)).isascii():
            continue
        is_misread = page.encoding != "utf-8" and _is_misread(page, joined, baseline.encodings)
        if not is_misread and not _is_garbled(joined):
            continue
        for place, text in enumerate(texts):
            if _is_garbled(text) or (is_misread and _has_raw_letters(page, text)):
                why = f"is {text!r:.60}, which is garbled when it is read as {page.encoding}"
                yield doubtful(page.url, column, place, why)


def _is_garbled(text: str) -> bool:
    return bool(("\ufffd" in text or re.search(_PAIR, text)) and re.search(_GARBLED, text))


def _is_misread(page: Document, text: str, learned: frozenset[str]) -> bool:
    """Whether the page is UTF-8 under another name, or has a new character set that the text does not bear out."""
    if _is_mislabelled(page):
        return True
    if not learned or page.encoding in learned:
        return False
    raw = text.encode(page.encoding, errors="ignore")
    earlier = [raw.decode(codec, errors="replace") for codec in learned - {"utf-8"}]
    readings = [each for each in earlier if "\ufffd" not in each] or [likeliest_text(raw)]
    return raw.decode(page.encoding, errors="replace") not in readings


@per_page
def _is_mislabelled(page: Document) -> bool:
    return is_plainly_utf8(page.body)


def _has_raw_letters(page: Document, text: str) -> bool:
    """Whether some of its letters stand in the page as bytes, and not as entities, which any character set keeps."""
    letters = (letter.encode(page.encoding, errors="ignore") for letter in set(text) if not letter.isascii())
    return any(letter and letter in page.body for letter in letters)
