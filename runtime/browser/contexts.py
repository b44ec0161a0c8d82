"""A browser's contexts: lends them to runs, takes them back, and tells each which requests are its own."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from .. import limits
from ..fetch import HttpClient
from .context import Context, Hand
from .interception import Interception, Paused


class Contexts:
    """A new context costs more than loading most pages, so one that can be wiped is lent again."""

    def __init__(self, browser: Any, protocol: Any) -> None:
        self._browser, self._interception = browser, Interception(protocol, self._route)
        self._all: list[Context] = []
        self._spare: list[tuple[Context, asyncio.Task[None]]] = []  # each with its wiping

    async def intercept(self) -> None:
        await self._interception.enable()

    async def lend(self, client: HttpClient, storage: list[Any], hand: Hand) -> Context:
        """A context with no state but this `storage`. `hand` is given what it wants to send."""
        while not storage and (spares := [spare for spare in self._spare if spare[0].suits(client)]):
            self._spare.remove(spare := max(spares, key=lambda spare: spare[0].was_lent_to(client)))
            with suppress(Exception):
                return await self._lent(*spare, client, hand)
        self._all.append(context := Context(self._interception))
        return await self._lent(context, context.open(self._browser, storage), client, hand)

    async def _lent(
        self, context: Context, ready: Awaitable[None], client: HttpClient, hand: Hand
    ) -> Context:
        try:
            await ready
            await context.lend(client, hand)
        except BaseException:
            await self._close(context)
            raise
        return context

    async def take_back(self, context: Context, *, is_sound: bool) -> None:
        context.shut()
        if not (is_sound and context.can_be_wiped):
            return await self._close(context)
        self._spare.append((context, asyncio.create_task(self._wipe(context))))
        if len(self._spare) > limits.TABS:
            await self._close(self._spare.pop(0)[0])
        return None

    def shut(self) -> None:
        """The browser is gone, or is about to be."""
        for context in self._all:
            context.shut()
            context.gate.close()

    async def _wipe(self, context: Context) -> None:
        try:
            await context.wipe()
        except Exception:
            await self._close(context)
            raise

    async def _close(self, context: Context) -> None:
        if context in self._all:
            self._all.remove(context)
            await context.close()

    async def _route(self, paused: Paused) -> None:
        if context := await self._owner(paused["frameId"]):
            await context.receive(paused)
        else:
            await self._interception.refuse(paused)

    async def _owner(self, frame: str) -> Context | None:
        """`frame` is the id of a page, of a frame or of a SharedWorker."""
        for context in self._all:
            if frame in context.frames:
                return context
        target = (await self._interception.tell("Target.getTargetInfo", targetId=frame) or {}).get(
            "targetInfo"
        )
        for context in list(self._all):
            if context.id == target["browserContextId"] if target else await context.has_frame(frame):
                context.frames.add(frame)
                return context
        return None
