"""Fetching a page's styles, pictures and fonts: through the address guard, with no cookies, and for a short while."""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress

from ...compiler.navigation import acts
from ...runtime import Failure, limits
from ...runtime.fetch import Request, Response, current_loop, origin_of
from ...runtime.fetch.interruption import Interrupted, within
from ...runtime.live import LiveFetcher
from ..playbooks import PlaybookLibrary

_LARGEST = 2_000_000  # bytes of one file
_KEPT = 30_000_000  # bytes of all


class Assets:
    """The files that a site's pages share. Each is asked for once. `allowed` has the origins that may be private."""

    def __init__(self, allowed: Sequence[str], proxy: str | None = None) -> None:
        self._allowed, self._proxy, self._library = allowed, proxy, PlaybookLibrary()
        self._had: dict[str, Response | None] = {}
        self._room = _KEPT

    def get(self, url: str) -> Response | None:
        return self._had.get(url)

    def load(self, urls: Iterable[str], until: float, *, are_styles: bool = False) -> None:
        """Fetches what it can before the monotonic time `until`. A style is part of a page that robots.txt allows."""
        wanted = [
            url for url in dict.fromkeys(urls) if url not in self._had and origin_of(url) and not acts(url)
        ]
        if not wanted:
            return
        fetcher = LiveFetcher(
            ignore_robots=are_styles,
            allowed=self._allowed,
            rate_for=self._library.rate_for,
            proxy=self._proxy,
        )
        accept = (("Accept", "text/css,*/*;q=0.1" if are_styles else "image/*,*/*;q=0.8"),)

        def fetch(url: str) -> None:
            self._had[url] = None
            with suppress(Failure):
                response = fetcher.fetch(Request(url, headers=accept))
                if response.status == 200 and len(response.body) <= min(_LARGEST, self._room):
                    self._had[url], self._room = response, self._room - len(response.body)

        with closing(fetcher), suppress(Interrupted):
            within(
                until - time.monotonic(),
                lambda: list(current_loop().overlap(fetch, wanted, limits.CONCURRENCY)),
            )
