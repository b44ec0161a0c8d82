"""Bare connections for a browser, which speaks on them itself: past the address guard, and through the proxy."""

import asyncio
import base64
import re
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote_to_bytes, urlsplit

import pycurl

from .. import limits
from ..outcome import Partial
from .address_guard import AddressGuard
from .environment import certificates, without_passwords
from .fetcher import origin_of

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_HOP_HEADERS = re.compile(rb"(?i)\r\n(?:proxy-)?(?:connection|keep-alive):[^\r]*")
_threads = ThreadPoolExecutor(64, "connect")  # A host that does not answer holds one.


async def connect(origin: str, proxy: str, guarded: bool, first: bytes) -> Streams:
    """Connect to `origin`, and send the `first` bytes. Those of plain HTTP hold a request's whole head.

    Raises `Partial`. A `guarded` origin may not be private.
    """
    guard, run = AddressGuard(origin), asyncio.get_running_loop().run_in_executor
    scheme, host, port = origin_of(origin) or ("", "", 0)
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    if guarded and proxy:
        await run(_threads, guard.check_name, host)
    if proxy and not proxy.lower().startswith("socks"):
        is_plain = scheme == "http" and b"\r\nupgrade: websocket\r\n" not in first.lower()
        try:
            return await _through_http_proxy(proxy, address, first, is_plain)
        except (OSError, EOFError, ValueError, asyncio.LimitOverrunError) as error:
            raise _unreachable(
                origin, f"the proxy: {getattr(error, 'strerror', '') or 'no answer'}"
            ) from None
    connected = await run(
        _threads, _socket_to, origin, address, proxy, guard if guarded and not proxy else None
    )
    reader, writer = await asyncio.open_connection(sock=connected)
    writer.write(first)
    return reader, writer


def _socket_to(origin: str, address: str, socks_proxy: str, guard: AddressGuard | None) -> socket.socket:
    handle = pycurl.Curl()
    try:
        handle.setopt(pycurl.URL, f"http://{address}")
        handle.setopt(pycurl.CONNECT_ONLY, 1)
        handle.setopt(pycurl.CONNECTTIMEOUT, limits.CONNECT_SECONDS)
        handle.setopt(pycurl.NOSIGNAL, 1)
        handle.setopt(pycurl.PROXY, socks_proxy)
        handle.setopt(pycurl.NOPROXY, "")
        if guard:
            guard.watch(handle)
        handle.perform()
        return socket.socket(fileno=socket.dup(handle.getinfo(pycurl.ACTIVESOCKET)))
    except pycurl.error as error:
        raise (guard and guard.refusal) or _unreachable(
            origin, without_passwords(str(error.args[-1]))
        ) from None
    finally:
        handle.close()


async def _through_http_proxy(proxy: str, address: str, first: bytes, is_plain: bool) -> Streams:
    """A proxy is handed a plain request whole, one a connection. Anything else goes through a tunnel."""
    parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    tls = _tls_context() if parts.scheme == "https" else None
    login = b""
    if parts.username is not None:
        pair = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
        login = b"\r\nProxy-Authorization: Basic " + base64.b64encode(pair)
    async with asyncio.timeout(limits.CONNECT_SECONDS):
        reader, writer = await asyncio.open_connection(
            parts.hostname, parts.port or (443 if tls else 1080), ssl=tls
        )
    try:
        if is_plain:
            target = b" http://" + address.removesuffix(":80").encode() + b"/"
            head, _, body = first.replace(b" /", target, 1).partition(b"\r\n\r\n")
            writer.write(_HOP_HEADERS.sub(b"", head) + login + b"\r\nConnection: close\r\n\r\n" + body)
            return reader, writer
        writer.write(f"CONNECT {address} HTTP/1.1\r\nHost: {address}".encode() + login + b"\r\n\r\n")
        head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), limits.CONNECT_SECONDS)
        if not (status := head[9:12].decode(errors="replace")).startswith("2"):
            raise ConnectionError(0, f"HTTP {status}")
        writer.write(first)
        return reader, writer
    except BaseException:
        writer.close()
        raise


def _tls_context() -> ssl.SSLContext:
    trusted = certificates()
    if trusted.is_dir():
        return ssl.create_default_context(capath=trusted)
    return ssl.create_default_context(cafile=trusted)


def _unreachable(origin: str, why: str) -> Partial:
    return Partial(f"{origin} could not be reached ({why}). Check the address, or try again later.", "down")
