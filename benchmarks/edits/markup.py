"""The text of the HTML that an API gives, read without the code under test."""

import re
from html import unescape


def text_of(html: str) -> str | None:
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split()) or None
