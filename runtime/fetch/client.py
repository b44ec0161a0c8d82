"""Plain HTTP: redirects, retries, robots.txt and the guard around each exchange."""

import re
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from typing import cast
from urllib.parse import urljoin

from .. import limits
from ..outcome import Partial, PartialReason
from .cookies import CookieJar
from .fetcher import Origin, Request, Response, origin_of, origin_text
from .host_limits import HostQueue
from .politeness import Politeness
from .rate import interval_of
from .retry import retry_after, wait_before_retry
from .robots import Robots
from .transport import TransientFailure

_REDIRECTS = (301, 302, 303, 307, 308)
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04")
_MAY_REFRESH = re.compile(rb"""=\s*["']?(?i:refresh)\b""")
_HEAD_BYTES = 8_192  # in which a page that only leads on says so

RateFor = Callable[[str], str | None]  # the rate limit for an address
Send = Callable[[Request], Response]


class HttpClient:
    """An HTTP client with its own cookies, and its own list of the origins that may be private.

    `watch` may refuse a request, before each hop, and `permit` one of a browser's. `headers` go with every request
    to their origin. With a `proxy`, every request goes through it, whatever the environment says.
    """

    def __init__(
        self,
        politeness: Politeness,
        ignore_robots: bool,
        allowed: Iterable[str] | None,
        rate_for: RateFor | None,
        proxy: str = "",
    ) -> None:
        self.proxy = proxy
        self._politeness, self._rate_for = politeness, rate_for
        self._ignore_robots = ignore_robots
        self._named: set[Origin] = set()
        self._open_to_names = True
        for url in allowed or ():
            self.name(url)
        self._open_to_names = allowed is None
        self.jar = CookieJar()
        self.watch: Callable[[Request], None] | None = None
        self.permit: Callable[[Request], None] | None = None
        self.headers: dict[Origin | None, tuple[tuple[str, str], ...]] = {}

    def name(self, url: str) -> None:
        """The user gave this address, so its origin may be private."""
        if self._open_to_names and (origin := origin_of(url)):
            self._named.add(origin)
            if origin[::2] == ("http", 80):
                self._named.add(("https", origin[1], 443))

    def anonymous(self) -> "HttpClient":
        """A copy of this client with no cookies."""
        (other := copy(self)).jar = CookieJar()
        return other

    def fetch(self, request: Request) -> Response:
        response = self._follow_redirects(request, obey_robots=not self._ignore_robots, is_page=True)
        if response.status != 200 or not response.body.startswith(_ARCHIVES):
            return response
        from .unpacking import unpacked

        return unpacked(response)

    def oversee(self, request: Request, send: Send, *, is_code: bool = False) -> Response:
        """Have a browser `send` one hop, if it is allowed, when its turn has come, and again if that may help.

        A script or a style is a part of a page that robots.txt has allowed. It waits for no crawl delay and
        no rate limit.
        """
        origin = self.check_sent(request, is_code=is_code)
        skips_delay = is_code and self._politeness.host(origin).crawl_delay
        queue = self._politeness.queue(("code", origin), limits.REQUESTS_A_HOST - 1) if skips_delay else None
        return self._send_with_retries(request, origin, send, queue, is_code)

    def check_sent(self, request: Request, *, is_code: bool = False) -> Origin:
        """Raises `Partial` unless a page may send this."""
        origin = self._checked_origin(request, not (is_code or self._ignore_robots))
        if self.permit:
            self.permit(request)
        return origin

    def route(self, url: str) -> tuple[str, bool]:
        """The proxy for an address, or "", and whether the address has to be public."""
        proxy = self.proxy or self._politeness.transport.proxies.proxy_for(url)
        return proxy, origin_of(url) not in self._named

    def send(self, request: Request) -> Response:
        """One exchange through libcurl, with only the address guard around it."""
        host = _origin(request.url)[1]
        return self._politeness.transport.exchange(request, host, self.jar.share, *self.route(request.url))

    def check(self, url: str) -> None:
        """Raises `Partial` unless this page may be opened."""
        self._checked_origin(Request(url), not self._ignore_robots)

    def check_for_firecrawl(self, url: str, scrape: Callable[[str], Response]) -> None:
        """Like `check`. Where the site does not give this machine its robots.txt, `scrape` gets that too."""
        origin = self._checked_origin(Request(url), obey_robots=False)
        if self._ignore_robots:
            return
        robots = self._politeness.robots(origin, "firecrawl")
        if not isinstance(robots, Robots):
            robots = self._own_robots(origin, url)
            if isinstance(robots, Partial) or robots.is_withheld:
                robots = self._scraped_robots(origin, url, scrape)
        robots.check(url)

    def _scraped_robots(self, origin: Origin, wanted: str, scrape: Callable[[str], Response]) -> Robots:
        response = scrape(_robots_url(wanted))
        try:
            robots = Robots(response)
        except Partial as failure:
            raise _failure_for(wanted, failure) from None
        self._politeness.remember(origin, robots, "firecrawl")
        self._politeness.host(origin).crawl_delay = robots.delay
        return robots

    def _checked_origin(self, request: Request, obey_robots: bool) -> Origin:
        origin = _origin(request.url)
        if self.watch:
            self.watch(request)
        if obey_robots:
            self._robots(origin, request.url).check(request.url)
        return origin

    def _follow_redirects(self, request: Request, obey_robots: bool, is_page: bool = False) -> Response:
        start = request.url
        cookies: list[str] = []
        for _ in range(limits.REDIRECTS + 1):
            origin = self._checked_origin(request, obey_robots)
            response = self._send_with_retries(request, origin, self.send)
            if cookie := response.headers.get("set-cookie"):
                cookies.append(cookie)
            if is_page and (url := _refreshes_to(response)):
                response = replace(response, status=303, headers={"location": url})
            if response.status not in _REDIRECTS or "location" not in response.headers:
                if cookies:
                    return replace(response, headers={**response.headers, "set-cookie": "\n".join(cookies)})
                return response
            request = _redirected(request, response, origin)
        raise Partial(f"{start} redirects more than {limits.REDIRECTS} times.", "limit")

    def _send_with_retries(
        self,
        request: Request,
        origin: Origin,
        send: Send,
        queue: HostQueue | None = None,
        is_code: bool = False,
    ) -> Response:
        name = origin[1]
        if fixed := self.headers.get(origin):
            names = {header.lower() for header, _ in fixed}
            others = (pair for pair in request.headers if pair[0].lower() not in names)
            request = replace(request, headers=(*others, *fixed))
        host, attempt = (
            queue or self._politeness.host(origin),
            0 if request.method == "GET" else limits.RETRIES,
        )
        while True:
            try:
                with self.throttled(request.url, host) if self._rate_for and not is_code else host:
                    response = send(request)
            except TransientFailure:
                if (wait := wait_before_retry(attempt, None)) is None:
                    raise
            else:
                wait = wait_before_retry(attempt, response)
                if response.status not in (429, 503):
                    host.recover()
                elif (asked := retry_after(response.headers)) > limits.RETRY_AFTER_SECONDS:
                    host.close(asked, f"{name} asked for a long pause (Retry-After). Try again later.")
                else:
                    host.back_off(wait or asked)
                if wait is None:
                    return response
            self._politeness.loop.sleep(wait)
            attempt += 1

    @contextmanager
    def throttled(self, url: str, host: HostQueue | None = None) -> Generator[None]:
        """Wait until the site's rate limit and the host's queue allow one more request, which the block makes."""
        host = host or self._politeness.host(_origin(url))
        rate = self._rate_for(url) if self._rate_for else None
        with ExitStack() as stack:
            if rate is None:
                stack.enter_context(host)
            else:
                # The interval begins once the host's queue is passed, or those who waited there would leave together.
                with (queue := self._politeness.rate_queue(url)):
                    stack.enter_context(host)
                    queue.pause(interval_of(rate))
            yield

    def _robots(self, origin: Origin, wanted: str) -> Robots:
        if isinstance(robots := self._own_robots(origin, wanted), Partial):
            raise _failure_for(wanted, robots)
        return robots

    def _own_robots(self, origin: Origin, wanted: str) -> Robots | Partial:
        """The rules as this machine gets them, or why it does not."""
        politeness = self._politeness
        if (robots := politeness.robots(origin, self.proxy)) is None:
            with politeness.queue(origin, 1):  # The others wait for the first one's answer.
                robots = politeness.robots(origin, self.proxy) or politeness.remember(
                    origin, self._read_robots(origin, wanted), self.proxy
                )
        return robots

    def _read_robots(self, origin: Origin, wanted: str) -> Robots | Partial:
        url = _robots_url(wanted)
        try:
            robots = Robots(self._follow_redirects(Request(url), obey_robots=False))
        except Partial as failure:
            if failure.reason == "guard" and origin not in self._named:
                raise _failure_for(wanted, failure) from None  # Not kept: another run may name the origin.
            if failure.reason not in ("limit", "guard"):
                return failure
            robots = Robots(Response(url, 404, {}, b""))  # RFC 9309: an unfollowable redirect is no file.
        self._politeness.host(origin).crawl_delay = robots.delay
        return robots


def _origin(url: str) -> Origin:
    if (origin := origin_of(url)) is None:
        raise Partial(f"{url} is not an http or https address. It was not fetched.", "guard")
    return origin


def _robots_url(wanted: str) -> str:
    return f"{origin_text(wanted)}/robots.txt"


def _failure_for(wanted: str, failure: Partial) -> Partial:
    """The failure to get robots.txt, told of the page that was wanted."""
    url, message = _robots_url(wanted), str(failure)
    subject = f"{wanted} was not fetched, as {url}" if message.startswith(f"{url} answered") else wanted
    return Partial(message.replace(url, subject, 1), cast("PartialReason", failure.reason))


def _refreshes_to(response: Response) -> str | None:
    may_refresh = "refresh" in response.headers or _MAY_REFRESH.search(response.body, 0, _HEAD_BYTES)
    if (
        response.status != 200
        or not may_refresh
        or "html" not in response.headers.get("content-type", "html")
    ):
        return None
    from .refresh import refresh_target

    return refresh_target(response)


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
