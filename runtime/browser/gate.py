"""The SOCKS5 proxy that is a browser context's only way to the network. It holds the address guard."""

import asyncio
import ipaddress
from collections import Counter
from collections.abc import Generator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ..fetch import HttpClient, origin_of, origin_text
from ..fetch.connections import connect
from ..outcome import Failure, Partial

_TLS_HANDSHAKE = b"\x16"
_TLS_CLOSE_BYTES = 32  # at most, of the notice with which a server ends a TLS connection
_CONNECTED = b"\x05\x00\x00\x01" + bytes(6)
_CHUNK = 1 << 16


@dataclass(eq=False)
class _Connection:
    writers: list[asyncio.StreamWriter] = field(default_factory=list[asyncio.StreamWriter])
    origin: str = ""
    is_unanswered: bool = False

    def cut(self) -> None:
        for writer in self.writers:
            writer.transport.abort()


class Gate:
    """Connects for one run's `client` at a time, and for nobody in between.

    `failures` says why an origin could not be reached. Where the run has secrets, the only origins that can be
    are those in `checked`, for which a request has been looked at.
    """

    def __init__(self) -> None:
        self.client: HttpClient | None = None
        self.checked: set[str] = set()
        self.failures: dict[str, Failure] = {}
        self._connections: set[_Connection] = set()
        self._writes: Counter[str] = Counter()
        self._barred: set[str] = set()
        self._server: asyncio.Server | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def listen(self) -> str:
        """Gives its address."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, limit=4 * _CHUNK)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def shut(self) -> None:
        """The run is over. Its connections are cut, as the next one may not be allowed them."""
        self.client, self.checked, self.failures = None, set(), {}
        self.cut()

    def close(self) -> None:
        self.shut()
        if self._server:
            self._server.close()

    def cut(self, origin: str | None = None) -> None:
        for connection in self._connections:
            if origin in (None, connection.origin):
                connection.cut()

    @contextmanager
    def writing(self, origin: str) -> Generator[None]:
        """Chromium sends a request again if a used connection ends with no answer. Meanwhile, it cannot."""
        self._writes[origin] += 1
        try:
            yield
        finally:
            self._writes -= Counter([origin])
            self._barred &= self._writes.keys()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._tasks.add(task := asyncio.create_task(self._serve(reader, writer)))
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        client, failures = self.client, self.failures
        self._connections.add(connection := _Connection([writer]))
        try:
            connection.origin, first = await _asked_for(reader, writer)
            origin = connection.origin
            if not client or origin in self._barred or (client.watch and origin not in self.checked):
                return
            far_reader, far_writer = await connect(origin, *client.route(origin), first)
            failures.pop(origin, None)
            connection.writers.append(far_writer)
            await asyncio.gather(
                _pass_up(connection, reader, far_writer), self._pass_down(connection, far_reader)
            )
        except Failure as failure:
            failures[connection.origin] = failure
        except (OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            pass
        finally:
            self._connections.discard(connection)
            for each in connection.writers:
                each.close()

    async def _pass_down(self, connection: _Connection, reader: asyncio.StreamReader) -> None:
        browser, origin = connection.writers[0], connection.origin
        with suppress(OSError):
            while data := await reader.read(_CHUNK):
                if len(data) > _TLS_CLOSE_BYTES:
                    connection.is_unanswered = False
                elif origin.startswith("https") and origin in self._writes and connection.is_unanswered:
                    if (more := await _what_follows(reader)) == b"":
                        break
                    data += more or b""
                browser.write(data)
                await browser.drain()
        self._bar_if_writing(connection)
        browser.close()

    def _bar_if_writing(self, connection: _Connection) -> None:
        origin = connection.origin
        if connection.is_unanswered and origin in self._writes and not connection.writers[0].is_closing():
            self._barred.add(origin)
            self.failures[origin] = Partial(f"{origin} hung up with no answer. Try again later.", "down")
            self.cut(origin)


async def _what_follows(reader: asyncio.StreamReader) -> bytes | None:
    """Chromium would act on a TLS server's last notice before the connection's end has come."""
    with suppress(TimeoutError):
        return await asyncio.wait_for(reader.read(_CHUNK), 0.05)
    return None


async def _pass_up(connection: _Connection, reader: asyncio.StreamReader, site: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(_CHUNK):
            connection.is_unanswered = True
            site.write(data)
            await site.drain()
    connection.is_unanswered = False
    site.transport.abort()


async def _asked_for(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, bytes]:
    """RFC 1928's greeting. Gives the origin and the first bytes for it, which alone tell its scheme."""
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(b"\x05\x00")
    kind = (await reader.readexactly(4))[3]
    if kind == 3:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
    else:
        host = str(ipaddress.ip_address(await reader.readexactly(4 if kind == 1 else 16)))
    port = int.from_bytes(await reader.readexactly(2))
    writer.write(_CONNECTED)
    first = await reader.readexactly(1)
    scheme = "https" if first == _TLS_HANDSHAKE else "http"
    if scheme == "http":
        first += await reader.readuntil(b"\r\n\r\n")
    url = f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"
    if origin_of(url) != (scheme, host, port) or not host.isprintable() or " " in host:
        raise ValueError(url)
    return origin_text(url), first
