"""The DevTools protocol's `Fetch` domain, which pauses each request of every page, frame and worker."""

import asyncio
import base64
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

Paused = dict[str, Any]  # Fetch.requestPaused

_OF_THE_WIRE = re.compile(r"(?i)connection|content-length|(content|transfer)-encoding")


class Interception:
    """`route` is given each new request, which stays paused until it is let go, answered or refused."""

    def __init__(self, protocol: Any, route: Callable[[Paused], Awaitable[None]]) -> None:
        self.protocol, self._route = protocol, route
        self._expected: dict[str, asyncio.Future[Paused]] = {}

    async def enable(self) -> None:
        self.protocol.on("Fetch.requestPaused", self._paused)
        self.protocol.on("Fetch.authRequired", self._cancel_login_dialog)
        await self.protocol.send("Fetch.enable", {"handleAuthRequests": True})

    async def tell(self, method: str, **arguments: Any) -> dict[str, Any] | None:
        """The answer, or None if what the command is about has gone."""
        with suppress(Exception):
            return await self.protocol.send(method, arguments)
        return None

    def next_pause(self, paused: Paused) -> asyncio.Future[Paused]:
        """At the request's response or, if it is paused there, at the request that it is redirected to."""
        future = self._expected[paused["requestId"]] = asyncio.get_running_loop().create_future()

        def forget(_: object) -> None:
            if self._expected.get(paused["requestId"]) is future:
                del self._expected[paused["requestId"]]

        future.add_done_callback(forget)
        return future

    async def refuse(self, paused: Paused) -> None:
        await self.tell("Fetch.failRequest", requestId=paused["requestId"], errorReason="Failed")

    async def answer(
        self, paused: Paused, status: int, headers: Mapping[str, str], body: bytes = b""
    ) -> bool:
        """Says whether the page still wanted it."""
        kept = {name: value for name, value in headers.items() if not _OF_THE_WIRE.fullmatch(name)}
        told = await self.tell(
            "Fetch.fulfillRequest", requestId=paused["requestId"], responseCode=status, responsePhrase="-",
            responseHeaders=header_entries(kept), body=base64.b64encode(body).decode(),
        )  # fmt: skip
        return told is not None

    async def _paused(self, paused: Paused) -> None:
        is_response = "responseStatusCode" in paused or "responseErrorReason" in paused
        expected = self._expected.get(
            paused["requestId"] if is_response else paused.get("redirectedRequestId", "")
        )
        if expected and not expected.done():
            expected.set_result(paused)
        elif is_response:
            await self.refuse(paused)
        else:
            await self._route(paused)

    async def _cancel_login_dialog(self, asked: Paused) -> None:
        cancel = {"response": "CancelAuth"}
        await self.tell("Fetch.continueWithAuth", requestId=asked["requestId"], authChallengeResponse=cancel)


def header_entries(headers: Mapping[str, str]) -> list[dict[str, str]]:
    return [
        {"name": name, "value": line}
        for name, value in headers.items()
        for line in value.split("\n")
        if re.fullmatch(r"[\w-]+", name, re.ASCII)
    ]
