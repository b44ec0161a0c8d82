"""One browser context with its page and its gate, and how it is wiped between runs."""

import asyncio
import re
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..fetch import HttpClient, origin_of, origin_text, user_agent
from .driver import OpenRequests
from .gate import Gate
from .interception import Interception, Paused
from .javascript import FORGET, UNDRAWN, WATCH
from .transfer import Transfer, Transfers
from .web_sockets import Message, relay_web_socket

Hand = Callable[[Transfer | Message], None]

_WIPE_SECONDS = 10
_BLANK = "/.wellworn-blank"


class Context:
    """While it is lent, each request and WebSocket message waits until the run has looked at it."""

    page: Any

    def __init__(self, interception: Interception) -> None:
        self._interception = interception
        self.gate, self.requests = Gate(), OpenRequests()
        self.transfers = Transfers(interception, self.gate, self.requests)
        self.id = ""
        self.frames: set[str] = set()
        self.can_be_wiped = True
        self._context: Any = None
        self._session: Any = None
        self._hand: Hand | None = None
        self._last_client: Callable[[], HttpClient | None] | None = None
        self._agent, self._proxy = user_agent(), ""
        self._is_private = False  # Wiping may have left something, so no other run gets it.
        self._origins: set[str] = set()  # of the documents that it has shown
        self._blank = ""

    async def open(self, browser: Any, storage: list[Any]) -> None:
        self.can_be_wiped = not storage
        self._context = await browser.new_context(
            proxy={"server": await self.gate.listen(), "bypass": "<-loopback>"}, user_agent=self._agent,
            service_workers="block", accept_downloads=False, reduced_motion="reduce", locale="en-US",
            viewport={"width": 1366, "height": 900},
            storage_state={"cookies": [], "origins": storage} if storage else None,
        )  # fmt: skip
        self._context.on("requestfailed", self.transfers.note_failed)
        await self._context.route_web_socket(re.compile(""), self._web_socket)
        await self._context.add_init_script(f"({WATCH})(); ({UNDRAWN})()")
        await self._new_page()

    async def _new_page(self) -> None:
        self.page = await self._context.new_page()
        self._session = await self._context.new_cdp_session(self.page)
        target = (await self._session.send("Target.getTargetInfo"))["targetInfo"]
        self.id, self._main_frame = target["browserContextId"], target["targetId"]
        self.frames = {self._main_frame}
        await self.transfers.watch(self._session, self._main_frame)

    def was_lent_to(self, client: HttpClient) -> bool:
        return bool(self._last_client and self._last_client() is client)

    def suits(self, client: HttpClient) -> bool:
        is_alike = (self._agent, self._proxy) == (user_agent(), client.proxy)
        return self.was_lent_to(client) or (is_alike and not self._is_private)

    async def lend(self, client: HttpClient, hand: Hand) -> None:
        """One run keeps its cache from page to page."""
        if self._last_client and not self.was_lent_to(client):
            await asyncio.wait_for(self._session.send("Network.clearBrowserCache"), _WIPE_SECONDS)
        self._last_client, self._proxy = weakref.ref(client), client.proxy
        self.gate.client, self._hand = client, hand

    def shut(self) -> None:
        self._is_private |= bool(self.gate.client and self.gate.client.watch)
        self._hand = None
        self.gate.shut()
        self.transfers.abandon()

    async def close(self) -> None:
        self.shut()
        self.gate.close()
        with suppress(Exception):
            await self._context.close()

    async def wipe(self) -> None:
        """Leave nothing but the cache. Raises an error if that fails."""
        async with asyncio.timeout(_WIPE_SECONDS):
            if not (len(self._origins) == 1 and await self._empty_the_page(*self._origins)):
                self._is_private, old = True, list(self._context.pages)
                await self._new_page()
                for page in old:
                    await page.close()
            for origin in self._origins:
                await self._session.send(
                    "Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"}
                )
            await self._context.clear_cookies()
            self._origins, self.frames = set(), {self._main_frame}

    async def _empty_the_page(self, origin: str) -> bool:
        """Says whether nothing else lives on. Only a document of its origin can clear `sessionStorage`."""
        self._blank = origin + _BLANK
        await self.page.goto(self._blank, wait_until="domcontentloaded")
        await self._session.send("Page.resetNavigationHistory")
        targets = (await self._interception.protocol.send("Target.getTargets"))["targetInfos"]
        return [each["targetId"] for each in targets if each.get("browserContextId") == self.id] == [
            self._main_frame
        ]

    async def has_frame(self, frame: str) -> bool:
        """The browser process answers this itself, so a page that waits for the request cannot hold it up."""
        try:
            await self._session.send("Storage.getStorageKeyForFrame", {"frameId": frame})
        except Exception as error:
            return "opaque origin" in str(error)
        return True

    async def receive(self, paused: Paused) -> None:
        url = paused["request"]["url"]
        if not self._hand and url == self._blank:
            await self._interception.answer(paused, 200, {"content-type": "text/html"}, FORGET)
        elif self._hand and (transfer := self.transfers.begin(paused)):
            if transfer.kind == "Document" and origin_of(url):
                self._origins.add(origin_text(url))
            self._hand(transfer)
        else:
            await self._interception.refuse(paused)

    async def _web_socket(self, route: Any) -> None:
        if self._hand:
            await relay_web_socket(route, self._hand, self.gate, self.requests)
        else:
            await route.close()
