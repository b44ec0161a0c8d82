"""`Request`, `Response` and the `Fetcher` protocol, by which a run gets its pages; and the origin and site of an
address.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol
from urllib.parse import urlsplit

from .. import limits
from ..outcome import Partial

if TYPE_CHECKING:
    from .access import Access
    from .actions import Action

DEFAULT_PORTS = {"http": 80, "https": 443}
_SECOND_LEVELS = ("co", "com", "org", "net", "gov", "ac", "edu", "ne", "or")  # as in shop.co.uk

Origin = tuple[str, str, int]
_FreeVia = Literal["http", "browser"]
Via = Literal[_FreeVia, "firecrawl"]
# What a user may pick, and the picks that cost no credits.
Picked = Literal["auto", Via]
FreePick = Literal["auto", _FreeVia]


@dataclass(frozen=True)
class Request:
    """A request for one page.

    `named` says that the user gave this address, so that its origin may be private.

    Unless `via` is "http", the answer is the page as a browser shows it after the `actions`.
    `access` names the secrets and logins that it may use, and holds no secret itself.
    `controls` asks what there is to click and fill in.
    """

    url: str
    method: str = "GET"
    body: bytes | None = None
    headers: tuple[tuple[str, str], ...] = ()
    named: bool = field(default=False, compare=False)
    via: Via = "http"
    actions: "tuple[Action, ...]" = ()
    access: "Access | None" = field(default=None, compare=False, repr=False)
    controls: bool = field(default=False, compare=False, repr=False)


@dataclass(frozen=True)
class Response:
    """The answer to a `Request`.

    `url` is where the redirects ended. Header names are in lower case.

    "set-cookie" has a line for each cookie that was set on the way.
    """

    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    browsed: "Browsed | None" = field(default=None, compare=False, repr=False)
    fetched: datetime | None = field(default=None, compare=False, repr=False)  # if it is a saved one


class Exchange(NamedTuple):
    """What a browser fetched: a page, a frame or XHR. If it was redirected, `last` is the request at the end."""

    request: Request
    response: Response
    is_page: bool
    last: Request | None


class Browsed(NamedTuple):
    """What a browser knows beside the page. `load_error` is a part that did not load, and may not matter."""

    traffic: list[Exchange]
    controls: list[dict[str, Any]]
    storage: list[Any]
    load_error: Partial | None


class Fetcher(Protocol):
    """A source of pages: the live web, or those that were saved."""

    def fetch(self, request: Request) -> Response:
        """The response, whatever its status. Raises `Partial` when there is none."""
        ...


class NotRecorded(Partial):
    """A replay on saved pages asked for a page that was not saved."""

    def __init__(self, request: Request) -> None:
        super().__init__(f"{request.url} is not among the saved pages.", "incomplete")
        self.request = request


def start_of(url: str) -> str:
    """An address up to its third slash. That holds its origin, and is the same for all of a site's pages."""
    return "/".join(url.split("/", 3)[:3])


@lru_cache(32)
def origin_of(url: str) -> Origin | None:
    """Scheme, host and port, or None if this is no http or https address."""
    return _origin_of(start_of(url))


@lru_cache(256)
def _origin_of(url: str) -> Origin | None:
    try:
        parts = urlsplit(url)
        if parts.scheme in DEFAULT_PORTS and parts.hostname:
            return parts.scheme, parts.hostname, parts.port or DEFAULT_PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def origin_text(url: str) -> str:
    scheme, host, port = origin_of(url) or ("", "", 0)
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}" + (f":{port}" if port != DEFAULT_PORTS.get(scheme) else "")


def site_of(url: str) -> str:
    """The domain that an address is under, or its host and port if it has no domain."""
    _, host, port = origin_of(url) or ("", url, 0)
    labels = host.split(".")
    if len(labels) == 1 or labels[-1].isdecimal():
        return f"{host}:{port}"
    return ".".join(labels[-3:] if len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVELS else labels[-2:])


def is_same_site(url: str, other: str) -> bool:
    """Whether two addresses are under one domain, as shop.example and api.shop.example are."""
    return site_of(url) == site_of(other)


def too_large(url: str) -> Partial:
    """The failure for a file that is past the size limit once it is unpacked."""
    return Partial(f"{url} unpacks to more than the limit of {limits.BODY_BYTES // 10**6} MB.", "limit")
