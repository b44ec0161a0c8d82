"""A page's WebSockets. `Fetch` does not pause them, so Playwright shows their addresses and what they would send."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from ..fetch import Request, origin_text
from .driver import OpenRequests
from .gate import Gate


@dataclass(eq=False)
class Message:
    """The opening of a socket, as a GET, or a message on it, as a POST. The run sets whether it is `allowed`."""

    request: Request
    allowed: Future[bool] = field(default_factory=Future[bool])


async def relay_web_socket(
    route: Any, hand: Callable[[Message], None], gate: Gate, requests: OpenRequests
) -> None:
    url, in_order = "http" + route.url.removeprefix("ws"), asyncio.Lock()

    async def allows(request: Request) -> bool:
        hand(message := Message(request))
        return await asyncio.wrap_future(message.allowed)

    async def send(data: str | bytes) -> None:
        async with in_order:
            if await allows(
                Request(url, "POST", data.encode(errors="replace") if isinstance(data, str) else data)
            ):
                server.send(data)

    requests.begin(route, url)
    try:
        if not await allows(Request(url)):
            return await route.close(code=1008)
    finally:
        requests.end(route)
    gate.checked.add(origin_text(url))
    server = route.connect_to_server()
    route.on_message(send)
    return None
