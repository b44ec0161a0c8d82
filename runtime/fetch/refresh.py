"""A page that only leads on to another, by a meta refresh or a Refresh header."""

import re
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

from .fetcher import Response, origin_of

_REFRESH = re.compile(
    r"""(?i)\s*(\d*)[\d.]*\s*[;, ]\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))""", re.DOTALL
)
_NOT_SHOWN = ("noscript", "script", "style", "template", "title")
_LONGEST_WAIT = 10  # seconds. A later refresh is the end of a visit, as when a session runs out.
_LONGEST_NOTICE = 300  # characters. A page that waits and says more is there to be read.


class _Page(HTMLParser):
    def __init__(self, refresh: str | None) -> None:
        super().__init__()
        self.refresh, self.base, self.characters, self._unseen = refresh, "", 0, 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen += tag in _NOT_SHOWN
        values = {name: value or "" for name, value in attrs}
        if tag == "base":
            self.base = self.base or values.get("href", "")
        elif tag == "meta" and not self._unseen and values.get("http-equiv", "").lower() == "refresh":
            self.refresh = self.refresh or values.get("content")

    def handle_endtag(self, tag: str) -> None:
        self._unseen -= tag in _NOT_SHOWN and self._unseen > 0

    def handle_data(self, data: str) -> None:
        self.characters += 0 if self._unseen else len(data.strip())


def refresh_target(response: Response) -> str | None:
    """The address to which a browser would go on before the page can be read."""
    page = _Page(response.headers.get("refresh"))
    try:
        page.feed(response.body.decode(errors="replace"))
        if (said := _REFRESH.match(page.refresh or "")) is None:
            return None
        link = (said[2] or said[3] or said[4] or "").strip()
        url, wait = urljoin(urljoin(response.url, page.base), link), int(said[1] or 0)
    except (ValueError, AssertionError):
        return None
    if not link or not origin_of(url) or urldefrag(url).url == urldefrag(response.url).url:
        return None
    return url if not wait or (wait <= _LONGEST_WAIT and page.characters < _LONGEST_NOTICE) else None
