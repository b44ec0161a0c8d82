"""The addresses in CSS: finding them, and putting what they lead to in their place."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal
from urllib.parse import urljoin

Use = Literal["style", "font", "picture"]

_ADDRESS = re.compile(
    r"""(?P<rule>@import\s{0,9})?(?:url\(\s{0,9}(?:"(?P<a>[^"]*)"|'(?P<b>[^']*)'|(?P<c>[^\s"'()]*))\s{0,9}\)"""
    r"""|(?(rule)(?:"(?P<d>[^"]*)"|'(?P<e>[^']*)')|(?!)))""",
    re.IGNORECASE,
)
_FONT = re.compile(r"(?i)\.(woff2?|[ot]tf|eot)\b")


def addresses_in(css: str, base: str) -> Iterator[tuple[Use, str]]:
    """Each address that is worth fetching. Of a font's formats, one is enough."""
    for found in _ADDRESS.finditer(css):
        if url := _full(found, base):
            font = _FONT.search(url)
            if not font or font[1].lower() == "woff2":
                yield "style" if found["rule"] else "font" if font else "picture", url


def with_data(css: str, base: str, data_for: Callable[[str, bool], str]) -> str:
    """The CSS with data: addresses. `data_for` is given an address, and whether that is imported as a style."""

    def replaced(found: re.Match[str]) -> str:
        if (url := _full(found, base)) is None:
            return found[0]
        return f"{found['rule'] or ''}url({data_for(url, bool(found['rule']))})"

    return _ADDRESS.sub(replaced, css)


def _full(found: re.Match[str], base: str) -> str | None:
    """None for an address that needs no request."""
    given = next(filter(None, found.group("a", "b", "c", "d", "e")), "").strip()
    if given.lower().startswith(("data:", "#")) or not given:
        return None
    with suppress(ValueError):
        return urljoin(base, given).partition("#")[0]
    return ""
