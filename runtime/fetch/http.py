"""The fetcher for the live web: redirects, retries, robots.txt and the guard around each exchange."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import cast
from urllib.parse import urljoin

import pycurl

from .. import limits
from ..outcome import Partial, PartialReason
from .fetcher import DEFAULT_PORTS, Request, Response, origin_of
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
        self._robots: dict[Origin, tuple[Robots | Partial, float]] = {}
        self._queues: dict[object, Host] = {}

    def robots(self, origin: Origin) -> Robots | Partial | None:
        """The origin's rules, or why they could not be had, if that is known and fresh."""
        robots, until = self._robots.get(origin, (None, 0.0))
        return robots if time.monotonic() < until else None

    def remember(self, origin: Origin, robots: Robots | Partial) -> Robots | Partial:
        seconds = limits.RETRY_AFTER_SECONDS if isinstance(robots, Partial) else limits.ROBOTS_SECONDS
        self._robots[origin] = robots, time.monotonic() + seconds
        return robots

    def host(self, origin: Origin) -> Host:
        _, name, port = origin
        if is_loopback(name):  # There, each port is a site of its own.
            return self.queue((name, port), self.concurrency or 1 << 30)
        return self.queue(name, self.concurrency or limits.REQUESTS_A_HOST)

    def queue(self, key: object, width: int) -> Host:
        if key not in self._queues:
            self._queues[key] = Host(self.hub, width)
        return self._queues[key]


class HttpFetcher:
    """One visitor, with its own cookies and its own named origins. Use it on the thread that made it."""

    def __init__(
        self, manners: Manners | None = None, *, ignore_robots: bool = False, named: Iterable[str] = ()
    ) -> None:
        self._manners = manners or Manners()
        self._ignore_robots = ignore_robots
        self._named: set[Origin] = set()
        for url in named:
            self._name(url)
        self._cookies = pycurl.CurlShare()
        self._cookies.setopt(pycurl.SH_SHARE, pycurl.LOCK_DATA_COOKIE)

    def fetch(self, request: Request) -> Response:
        if request.named:
            self._name(request.url)
        return self._follow(request, obey_robots=not self._ignore_robots)

    def _name(self, url: str) -> None:
        if origin := origin_of(url):
            self._named.add(origin)
            if origin[::2] == ("http", 80):
                self._named.add(("https", origin[1], 443))

    def _follow(self, request: Request, obey_robots: bool) -> Response:
        start, cookies = request.url, list[str]()
        for _ in range(limits.REDIRECTS + 1):
            if (origin := origin_of(request.url)) is None:
                raise Partial(f"{request.url} is not an http or https address. It was not fetched.", "guard")
            if obey_robots:
                self._robots(origin, request.url).check(request.url)
            response = self._persist(request, origin)
            cookies += filter(None, [response.headers.get("set-cookie")])
            if response.status not in _REDIRECTS or "location" not in response.headers:
                if cookies:
                    return replace(response, headers={**response.headers, "set-cookie": "\n".join(cookies)})
                return response
            request = _redirected(request, response, origin)
        raise Partial(f"{start} redirects more than {limits.REDIRECTS} times.", "limit")

    def _persist(self, request: Request, origin: Origin) -> Response:
        scheme, name, _ = origin
        host, attempt = self._manners.host(origin), 0 if request.method == "GET" else limits.RETRIES
        while True:
            try:
                with host:
                    guarded = origin not in self._named
                    response = self._manners.transport.exchange(request, scheme, name, self._cookies, guarded)
            except Dropped:
                if (wait := wait_before_retry(attempt, None)) is None:
                    raise
            else:
                wait = wait_before_retry(attempt, response)
                if response.status not in (429, 503):
                    host.recover()
                elif (asked := retry_after(response)) > limits.RETRY_AFTER_SECONDS:
                    host.close(asked, f"{name} asked for a long pause (Retry-After). Try again later.")
                else:
                    host.back_off(wait or asked)
                if wait is None:
                    return response
            self._manners.hub.sleep(wait)
            attempt += 1

    def _robots(self, origin: Origin, wanted: str) -> Robots:
        manners = self._manners
        if (robots := manners.robots(origin)) is None:
            with manners.queue(origin, 1):  # The others wait for the first one's answer.
                robots = manners.robots(origin) or manners.remember(origin, self._read_robots(origin, wanted))
        if isinstance(robots, Partial):
            raise _about(wanted, robots, origin)
        return robots

    def _read_robots(self, origin: Origin, wanted: str) -> Robots | Partial:
        url = _robots_url(origin)
        try:
            robots = Robots(self._follow(Request(url), obey_robots=False))
        except Partial as failure:
            if failure.reason == "guard" and origin not in self._named:
                raise _about(wanted, failure, origin) from None  # Not kept: another run may name the origin.
            if failure.reason not in ("limit", "guard"):
                return failure
            robots = Robots(Response(url, 404, {}, b""))  # RFC 9309: an unfollowable redirect is no file.
        self._manners.host(origin).spacing = robots.delay
        return robots


def _robots_url(origin: Origin) -> str:
    scheme, name, port = origin
    host = f"[{name}]" if ":" in name else name
    return f"{scheme}://{host}{'' if port == DEFAULT_PORTS[scheme] else f':{port}'}/robots.txt"


def _about(wanted: str, failure: Partial, origin: Origin) -> Partial:
    """The failure to get robots.txt, told of the page that was wanted."""
    url, message = _robots_url(origin), str(failure)
    subject = f"{wanted} was not fetched, as {url}" if message.startswith(f"{url} answered") else wanted
    return Partial(message.replace(url, subject, 1), cast("PartialReason", failure.reason))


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
