"""The fetcher for the live web: redirects, retries, robots.txt and the guard around each exchange."""

from dataclasses import replace
from urllib.parse import urljoin

import pycurl

from .. import limits
from ..outcome import Partial
from .fetcher import Request, Response, origin_of
from .guard import is_loopback
from .hosts import Host
from .hub import current_hub
from .retry import retry_after, wait_before_retry
from .robots import Robots
from .transfer import Dropped, Transport

Origin = tuple[str, str, int]

_REDIRECTS = (301, 302, 303, 307, 308)


class Manners:
    """What runs on one thread share: each host's queue and each origin's robots.txt."""

    def __init__(self, concurrency: int | None = None) -> None:
        self.hub = current_hub()
        self.transport = Transport(self.hub)
        self.concurrency = concurrency
        self.robots: dict[Origin, Robots | Partial] = {}
        self.closed: dict[str, Partial] = {}
        self._queues: dict[object, Host] = {}

    def host(self, name: str) -> Host:
        return self.queue(
            name, self.concurrency or (1 << 30 if is_loopback(name) else limits.REQUESTS_A_HOST)
        )

    def queue(self, key: object, width: int) -> Host:
        if key not in self._queues:
            self._queues[key] = Host(self.hub, width)
        return self._queues[key]


class HttpFetcher:
    """One visitor, with its own cookies and its own named origins. Use it on the thread that made it."""

    def __init__(self, manners: Manners | None = None, *, ignore_robots: bool = False) -> None:
        self._manners = manners or Manners()
        self._ignore_robots = ignore_robots
        self._named: set[Origin] = set()
        self._cookies = pycurl.CurlShare()
        self._cookies.setopt(pycurl.SH_SHARE, pycurl.LOCK_DATA_COOKIE)

    def fetch(self, request: Request) -> Response:
        if request.named and (origin := origin_of(request.url)):
            self._named.add(origin)
            if origin[::2] == ("http", 80):
                self._named.add(("https", origin[1], 443))
        return self._follow(request, obey_robots=not self._ignore_robots)

    def _follow(self, request: Request, obey_robots: bool) -> Response:
        start = request.url
        for _ in range(limits.REDIRECTS + 1):
            if (origin := origin_of(request.url)) is None:
                raise Partial(f"{request.url} is not an http or https address. It was not fetched.", "guard")
            if obey_robots:
                self._robots(origin).check(request.url)
            response = self._persist(request, origin)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return response
            request = _redirected(request, response, origin)
        raise Partial(f"{start} redirects more than {limits.REDIRECTS} times.", "limit")

    def _persist(self, request: Request, origin: Origin) -> Response:
        scheme, name, _ = origin
        host, attempt = self._manners.host(name), 0 if request.method == "GET" else limits.RETRIES
        while True:
            try:
                with host:
                    if closed := self._manners.closed.get(name):
                        raise Partial(str(closed), "rate-limited")
                    guarded = origin not in self._named
                    response = self._manners.transport.exchange(request, scheme, name, self._cookies, guarded)
            except Dropped:
                if (wait := wait_before_retry(attempt, None)) is None:
                    raise
            else:
                if (wait := wait_before_retry(attempt, response)) is None:
                    if response.status in (429, 503) and retry_after(response) > limits.RETRY_AFTER_SECONDS:
                        message = f"{name} asked for a long pause (Retry-After). Try again later."
                        self._manners.closed[name] = Partial(message, "rate-limited")
                    return response
                if response.status in (429, 503):
                    host.back_off(wait)
            self._manners.hub.sleep(wait)
            attempt += 1

    def _robots(self, origin: Origin) -> Robots:
        known = self._manners.robots
        if origin not in known:
            with self._manners.queue(origin, 1):  # The others wait for the first one's answer.
                if origin not in known:
                    known[origin] = self._read_robots(origin)
        if isinstance(robots := known[origin], Partial):
            raise robots.with_traceback(None)
        return robots

    def _read_robots(self, origin: Origin) -> Robots | Partial:
        scheme, name, port = origin
        url = f"{scheme}://{f'[{name}]' if ':' in name else name}:{port}/robots.txt"
        try:
            robots = Robots(self._follow(Request(url), obey_robots=False))
        except Partial as failure:
            if failure.reason == "guard" and origin not in self._named:
                raise  # Another run may have named this origin.
            if failure.reason not in ("limit", "guard"):
                return failure
            robots = Robots(Response(url, 404, {}, b""))  # RFC 9309: an unfollowable redirect is no file.
        self._manners.host(name).spacing = robots.delay
        return robots


def _redirected(request: Request, response: Response, origin: Origin) -> Request:
    try:
        url = urljoin(request.url, response.headers["location"])
    except ValueError:
        raise Partial(f"{request.url} redirects to something that is no address.", "down") from None
    if response.status in (307, 308) and request.method != "GET":
        if origin_of(url) != origin:
            raise Partial(f"{request.url} asks for its form to be sent on to {url}. It was not.", "guard")
        return replace(request, url=url)
    kept = tuple(header for header in request.headers if header[0].lower() != "content-type")
    return Request(url, headers=kept if origin_of(url) == origin else ())
