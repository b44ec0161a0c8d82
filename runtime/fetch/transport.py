"""One HTTP exchange through libcurl, with no redirects and no retries."""

import os
from typing import Any
from urllib.parse import quote, urlsplit, urlunsplit

import pycurl

from .. import limits
from ..outcome import Partial, Usage
from .address_guard import AddressGuard
from .environment import Proxies, certificates, without_passwords
from .event_loop import EventLoop
from .fetcher import Origin, Request, Response, origin_of

USER_AGENT = "wellworn/0.1"

# As a browser's, but with JSON in place of XML: an API that offers both a page and its data then gives the data.
_USUAL_HEADERS = {
    "accept": b"Accept: text/html,application/xhtml+xml,application/json,*/*;q=0.8",
    "accept-language": b"Accept-Language: en-US,en;q=0.9",
}
_JOINED = {"link": ", ", "set-cookie": "\n"}
_CUT_SHORT = (pycurl.E_PARTIAL_FILE, pycurl.E_BAD_CONTENT_ENCODING)
_TRANSIENT = (
    pycurl.E_PARTIAL_FILE, pycurl.E_GOT_NOTHING, pycurl.E_SEND_ERROR, pycurl.E_RECV_ERROR,
    pycurl.E_HTTP2, pycurl.E_OPERATION_TIMEDOUT,
)  # fmt: skip


class TransientFailure(Partial):
    """A transfer that broke off in a way that another try may mend."""


def seconds_a_request() -> float:
    setting = os.environ.get("WELLWORN_TIMEOUT") or limits.REQUEST_SECONDS
    try:
        if 0 < (seconds := float(setting)) <= limits.RUN_SECONDS:
            return seconds
    except ValueError:
        pass
    raise Usage(f"$WELLWORN_TIMEOUT is {setting!r}. Set it to seconds, up to {limits.RUN_SECONDS}.")


def user_agent() -> str:
    return os.environ.get("WELLWORN_USER_AGENT") or USER_AGENT


def _encoded_url(url: str) -> str:
    """The address as a browser sends it: an ASCII host, and the rest percent-encoded."""
    if url.isascii() and url.isprintable() and " " not in url:
        return url
    parts = urlsplit(url)
    try:
        host = parts.netloc if parts.netloc.isascii() else parts.netloc.encode("idna").decode()
    except UnicodeError:
        raise Partial(f"{url} has a host name that cannot exist.", "guard") from None
    return quote(urlunsplit(parts._replace(netloc=host)), safe="%/:?#[]@!$&'()*+,;=~", errors="replace")


class Transport:
    """Makes single HTTP exchanges, with the settings that it read from the environment."""

    def __init__(self, loop: EventLoop) -> None:
        self._loop = loop
        self.proxies = Proxies()
        # The sites whose Content-Encoding has proved false. Browsers read such a body as it is.
        self._not_decoded: set[Origin | None] = set()
        self._options = (
            (pycurl.USERAGENT, user_agent().encode()),
            (pycurl.ACCEPT_ENCODING, ""),
            (pycurl.TIMEOUT_MS, max(1, int(seconds_a_request() * 1000))),
            (pycurl.CONNECTTIMEOUT, limits.CONNECT_SECONDS),
            (pycurl.MAXFILESIZE_LARGE, limits.BODY_BYTES),
            (pycurl.NOSIGNAL, 1),
            (
                pycurl.NOPROXY,
                "",
            ),  # The guard has to know whether a proxy is used, so libcurl does not decide.
            (pycurl.COOKIEFILE, ""),
        )

    def exchange(self, request: Request, host: str, cookies: Any, proxy: str, guarded: bool) -> Response:
        handle = pycurl.Curl()
        head: list[bytes] = []
        body: list[bytes] = []
        guard = AddressGuard(request.url)
        try:
            handle.setopt(pycurl.SHARE, cookies)
            for option, value in self._options:
                handle.setopt(option, value)
            handle.setopt(pycurl.URL, _encoded_url(request.url))
            handle.setopt(pycurl.PROXY, proxy)
            handle.setopt(pycurl.HEADERFUNCTION, head.append)
            handle.setopt(pycurl.WRITEFUNCTION, body.append)
            if self._not_decoded and origin_of(request.url) in self._not_decoded:
                handle.setopt(pycurl.ACCEPT_ENCODING, "identity")
                handle.setopt(pycurl.HTTP_CONTENT_DECODING, 0)
            if proxy or request.url[:5].lower() != "http:":
                trusted = certificates()
                handle.setopt(pycurl.CAPATH if trusted.is_dir() else pycurl.CAINFO, os.fsencode(trusted))
            if request.method == "HEAD":
                handle.setopt(pycurl.NOBODY, 1)
            elif request.method != "GET":  # Only a page in a browser sends others than POST.
                handle.setopt(pycurl.CUSTOMREQUEST, request.method)
                handle.setopt(pycurl.POSTFIELDS, request.body or b"")
                # On a reused connection that drops, libcurl would send it again by itself.
                handle.setopt(pycurl.FRESH_CONNECT, 1)
            lines = {name.lower(): _header_line(name, value) for name, value in request.headers}
            handle.setopt(pycurl.HTTPHEADER, list((_USUAL_HEADERS | lines).values()))
            if guarded and proxy:
                guard.check_name(host)
            elif guarded:
                guard.watch(handle)
            code, message = self._loop.transfer(handle)
            if code == pycurl.E_BAD_CONTENT_ENCODING and not body:
                self._not_decoded.add(origin_of(request.url))
                raise TransientFailure(f"{request.url} is not encoded as it says ({message}).", "cut-short")
            if code:
                raise guard.refusal or _failure(code, without_passwords(message), request.url)
            return Response(request.url, handle.getinfo(pycurl.RESPONSE_CODE), _headers(head), b"".join(body))
        finally:
            handle.close()


def _header_line(name: str, value: str) -> bytes:
    if not (line := f"{name}: {value}").isprintable():
        raise Usage(f"The header {name!r} holds a line break or another control character.")
    return line.encode()


def _decoded(line: bytes) -> str:
    """A header's line. A redirect's bytes that are no UTF-8 are percent-encoded, so that they go back unchanged."""
    if line.isascii() or not line.lower().startswith(b"location:"):
        return line.decode(errors="replace")
    return line.decode(errors="backslashreplace").replace("\\x", "%")


def _headers(lines: list[bytes]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for line in map(_decoded, b"".join(lines).split(b"\n")):
        if line.startswith("HTTP/"):  # What came before was a proxy's answer, or an interim one.
            headers.clear()
        elif ":" in line:
            name, _, value = line.partition(":")
            name, value = name.lower(), value.strip()
            joined = name in _JOINED and name in headers
            headers[name] = headers[name] + _JOINED[name] + value if joined else value
    return headers


def _failure(code: int, message: str, url: str) -> Partial:
    if code == pycurl.E_FILESIZE_EXCEEDED:
        return Partial(f"{url} is larger than the limit of {limits.BODY_BYTES // 10**6} MB.", "limit")
    kind = TransientFailure if code in _TRANSIENT else Partial
    if code in _CUT_SHORT:
        return kind(f"{url} was cut short ({message}). Try again later.", "cut-short")
    return kind(f"{url} could not be fetched ({message}). Check the address, or try again later.", "down")
