"""The fetcher for the live web. What goes beyond plain HTTP is loaded on first use."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ..fetch import HttpClient, Politeness, RateFor, Request, Response, proxy_address
from .consent_walls import ConsentWalls

if TYPE_CHECKING:
    from ..fetch.firecrawl import Firecrawl
    from .router import Router


class LiveFetcher:
    """Fetches live pages, with its own cookies and its own named origins. Use it on the thread that made it.

    With `allowed`, those origins may be private and no others, whatever is named. `exploring` keeps a browser's
    traffic, for a trace. `firecrawl` gives the client, if it is not to be one of its own. `rate_for` gives
    an address's rate limit. `proxy` is an address or "$NAME", and takes every request.
    """

    def __init__(
        self, politeness: Politeness | None = None, *, ignore_robots: bool = False, named: Iterable[str] = (),
        allowed: Iterable[str] | None = None, exploring: bool = False,
        firecrawl: "Callable[[], Firecrawl] | None" = None, rate_for: RateFor | None = None,
        proxy: str | None = None,
    ) -> None:  # fmt: skip
        self._http = HttpClient(
            politeness or Politeness(), ignore_robots, allowed, rate_for, proxy_address(proxy)
        )
        for url in named:
            self._http.name(url)
        self._walls = ConsentWalls(self._http)
        self._exploring, self._firecrawl = exploring, firecrawl
        self._router: Router | None = None

    def fetch(self, request: Request) -> Response:
        if request.named:
            self._http.name(request.url)
        if request.via == "http" and request.access is None and not (self._exploring and self._router):
            return self._walls.fetch(request)
        return self.router.fetch(request)

    @property
    def router(self) -> "Router":
        if self._router is None:
            from .router import Router

            self._router = Router(self._http, self._exploring, self._firecrawl)
        return self._router

    def close(self) -> None:
        """Close its tabs. It can still be used."""
        if self._router:
            self._router.close()
