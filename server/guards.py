"""What every request passes before a route sees it: its Host, the page that sent it, the token, and its body.

The token is taken only from the Authorization header. No cookie is used, since a browser would send one to every
other port of this host, and with requests that other sites start.
"""

import hmac
import ipaddress
import re
from contextlib import suppress
from typing import Any, cast

import orjson
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..runtime.fetch import origin_of
from .errors import refusal
from .settings import Settings

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
_SECRET = re.compile(r"/feeds/[\w-]+\.atom|/snapshots/[\w-]+")
_DEEPEST = 64
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guards:
    """ASGI middleware. A route that is added later is guarded too: what is open to all is listed in `_is_open`."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._names = {"localhost", *map(str.lower, settings.hostnames)}
        self._cors_origins = {origin_of(origin) for origin in settings.cors}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-cache" if _is_file(scope) else "no-store")
            await send(message)

        request, answer = Request(scope, receive), self._app
        try:
            self._check_host(request.headers)
            if not _is_open(scope) or "authorization" in request.headers:
                self._check_page(request.headers)
                self._check_token(request.headers)
            if "\0" in scope["path"] or b"%00" in scope["query_string"]:
                raise HTTPException(400, "The address holds a NUL character. Take it out.")
            receive = _replaying(await self._body(request), receive)
        except HTTPException as refused:
            answer = refusal(refused.status_code, refused.detail, refused.headers)
        except ClientDisconnect:
            return None
        return await answer(scope, receive, with_headers)

    def _check_host(self, headers: Headers) -> None:
        """Any site can point a name of its own at this machine. It cannot do so with an IP address."""
        if host := _HOST.fullmatch(headers.get("host", "").lower()):
            with suppress(ValueError):
                ipaddress.ip_address(host[1] or host[2])
                return
            if host[2] in self._names:
                return
        raise HTTPException(
            403,
            "This server does not go by that Host. Call it as localhost, or start it with --hostname NAME.",
        )

    def _check_page(self, headers: Headers) -> None:
        """Browsers tell which page started a request. Behind a proxy that rewrites Host, only the first test holds."""
        site, origin = headers.get("sec-fetch-site"), headers.get("origin")
        if site in ("same-origin", "none") or (origin and origin_of(origin) in self._cors_origins):
            return
        if site or (origin is not None and origin.partition("://")[2].lower() != headers["host"].lower()):
            raise HTTPException(
                403, "Another site's page may not call this server, unless it is started with --cors ORIGIN."
            )

    def _check_token(self, headers: Headers) -> None:
        if not has_token(headers, self._settings):
            raise HTTPException(
                401,
                "The token is missing or wrong. Send `Authorization: Bearer TOKEN`, with the server's "
                "WELLWORN_TOKEN or the one in the link that it printed.",
                {"WWW-Authenticate": "Bearer"},
            )

    async def _body(self, request: Request) -> bytes:
        limit, body = self._settings.max_body, bytearray()
        too_large = HTTPException(413, f"The body is larger than {limit:,} bytes. Send less.")
        if (length := request.headers.get("content-length", "")).isdecimal() and int(length) > limit:
            raise too_large
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
        if not body:
            return b""
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "Send the body as JSON, with `Content-Type: application/json`.")
        _check_json(plain := bytes(body).removeprefix(b"\xef\xbb\xbf"))
        return plain


def has_token(headers: Headers, settings: Settings) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), settings.token.encode())


def _is_open(scope: Scope) -> bool:
    """The health check, the OpenAPI document and the web app's files, which hold no data; and what has a secret
    for its address: feeds and snapshots.
    """
    is_listed = _path(scope) in ("/", "/openapi.json") or _is_file(scope) or _SECRET.fullmatch(_path(scope))
    return scope["method"] in ("GET", "HEAD") and bool(is_listed)


def _is_file(scope: Scope) -> bool:
    return _path(scope).startswith("/static/")


def _path(scope: Scope) -> str:
    return scope["path"].removeprefix(scope.get("root_path", ""))


def _check_json(body: bytes) -> None:
    """Refuse what Python's parser takes, and files, databases or recursion then fail on."""
    try:
        level: list[Any] = [orjson.loads(body)]
    except orjson.JSONDecodeError as error:
        raise HTTPException(400, f"The body is not valid JSON: {error}.") from None
    for _ in range(_DEEPEST):
        below: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                below += [*cast("dict[str, Any]", value), *cast("dict[str, Any]", value).values()]
            elif isinstance(value, list):
                below += cast("list[Any]", value)
            elif isinstance(value, str) and "\0" in value:
                raise HTTPException(400, "The body holds a NUL character. Take it out.")
        if not (level := below):
            return
    raise HTTPException(400, f"The body is nested more than {_DEEPEST} levels deep. Make it flatter.")


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def again() -> Message:
        return waiting.pop() if waiting else await receive()

    return again
