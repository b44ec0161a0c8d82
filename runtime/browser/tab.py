"""A tab in the local Chromium. The thread that waits for it decides which of its requests are sent, and when."""

import asyncio
import time
import weakref
from collections import deque
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from .. import limits
from ..fetch import (
    Cookie,
    Exchange,
    HttpClient,
    Request,
    Response,
    TransientFailure,
    cookie_key,
    current_loop,
    has_own_certificates,
    is_same_site,
    origin_text,
    seconds_a_request,
)
from ..outcome import Failure, Partial, failure_of_status
from .chromium import Browser, Chromium, Lost, chromium, find_chromium
from .context import Context
from .driver import Data, perform
from .transfer import CODE, DATA, TooLarge, Transfer, Unwanted
from .turns import turn
from .web_sockets import Message

_GRACE_SECONDS = 5  # to save the page, after the time for acting on it is over
_LOST = ("down", "rate-limited", "cut-short", "limit")
_SOME_DATA = 200  # bytes, which is more than a counter of visits answers
_NOT_FOR_A_SCRIPT = ("user-agent", "accept-encoding", "sec-ch-")


class _Inbox:
    """What the browser's thread hands to the run's."""

    def __init__(self) -> None:
        self.items: deque[Transfer | Message] = deque()
        self.bell: Future[None] = Future()

    def put(self, item: Transfer | Message) -> None:
        self.items.append(item)
        self.ring()

    def ring(self, *_: object) -> None:
        with suppress(InvalidStateError):
            self.bell.set_result(None)


class _Loan:
    """The context that a tab has. It is not `is_sound` while a job is at work, nor after one has failed."""

    def __init__(self) -> None:
        self.browser: Browser | None = None
        self.context: Context | None = None
        self.is_sound = True


class Tab:
    """One local tab, whose requests an `HttpClient` oversees.

    `traffic` has the pages and XHR of the last job, with their bodies if it is `recording`. `failures` is what it
    could not load.
    """

    def __init__(self, client: HttpClient, storage: list[Any], recording: bool) -> None:
        self._program, self._http, self._storage, self._recording = (
            find_chromium(),
            client,
            storage,
            recording,
        )
        self._chromium, self._seconds = chromium(), seconds_a_request()
        self._loan, self._inbox = _Loan(), _Inbox()
        self._cookies: dict[tuple[str, str, str], Cookie] = {}
        self._sources: set[str] = set()  # where data has come from, so that a failure there cuts a list short
        self._untrusted: set[str] = set()  # origins whose certificates only libcurl knows
        self._fatal: Failure | None = None
        self.traffic: list[Exchange] = []
        self.failures: list[tuple[str, Request, Failure]] = []
        self.close = weakref.finalize(self, _close, self._chromium, self._loan, self._inbox)
        self.close.atexit = False  # The whole browser is closed then.

    def perform(self, job: Data) -> Data:
        with turn():
            self.traffic, self.failures = [], []
            working = self._chromium.submit(self._perform(job, self._http.jar.cookies()))
            result = self._wait_for(working, job["seconds"])
        if "cookies" in result:
            before, self._cookies = (
                self._cookies,
                {cookie_key(cookie): cookie for cookie in result["cookies"]},
            )
            self._http.jar.drop(cookie for place, cookie in before.items() if place not in self._cookies)
            self._http.jar.add(result["cookies"])
        return result

    async def _perform(self, job: Data, cookies: list[Cookie]) -> Data:
        """If the browser is lost, a job is begun again in a new one, unless it may have sent something of its own."""
        loan = self._loan
        is_harmless = all(action["do"] in ("scroll", "wait") for action in job["actions"])
        try:
            if loan.browser and loan.context and job["url"]:
                await loan.browser.check()
            await self._borrow(job)
        except Lost:
            await self._borrow(job)
        try:
            return await self._act(job, cookies)
        except Lost:
            if not (job["url"] and is_harmless):
                raise
        self.traffic, self.failures = [], []
        await self._borrow(job)
        return await self._act(job, cookies)

    async def _borrow(self, job: Data) -> None:
        loan = self._loan
        if loan.browser and loan.context and not (loan.browser.lost.done() and job["url"]):
            return
        loan.context, self._cookies = None, {}
        browser = loan.browser = await self._chromium.browser(self._program)
        loan.context = await browser.watched(
            browser.contexts.lend(self._http, self._storage, self._inbox.put)
        )

    async def _act(self, job: Data, cookies: list[Cookie]) -> Data:
        browser, context = self._loan.browser, self._loan.context
        assert browser
        assert context

        async def act() -> Data:
            for cookie in cookies:
                if self._cookies.get(cookie_key(cookie), {}).get("value") != cookie["value"]:
                    with suppress(Exception):  # libcurl takes some that a browser does not.
                        await context.page.context.add_cookies([cookie])
            result = await perform(context.page, job, context.requests)
            if "html" in result:
                result["cookies"] = await context.page.context.cookies()
                result["storage"] = (
                    (await context.page.context.storage_state())["origins"] if job["storage"] else []
                )
            return result

        self._loan.is_sound = False
        result = await browser.watched(act())
        self._loan.is_sound = "html" in result
        if not self._loan.is_sound:
            await browser.check()
            if browser.lost.done():
                raise Lost
        return result

    def _wait_for(self, future: Future[Data], seconds: float) -> Data:
        loop, inbox, until = current_loop(), self._inbox, time.monotonic() + seconds + _GRACE_SECONDS
        future.add_done_callback(inbox.ring)
        try:
            with loop.background() as start:
                while not (future.done() or self._fatal) and time.monotonic() < until:
                    inbox.bell = Future()
                    if inbox.items:
                        item = inbox.items.popleft()
                        start(
                            partial(self._serve, item)
                            if isinstance(item, Transfer)
                            else partial(self._judge, item)
                        )
                    elif not future.done():
                        loop.wait(inbox.bell, until - time.monotonic())
        finally:
            is_over = not future.cancel()
        if self._fatal:
            raise self._fatal
        if not is_over:
            return {"error": ["limit", f"it took more than {seconds:g} seconds"], "done": 0, "begun": 1}
        try:
            return future.result()
        except Failure:
            raise
        except Exception as error:
            said = (
                "it died or stopped answering" if isinstance(error, Lost) else str(error).partition("\n")[0]
            )
            return {"error": ["down", said], "done": 0, "begun": 1}

    def _judge(self, message: Message) -> None:
        is_allowed = False
        try:
            self._http.check_sent(message.request)
            is_allowed = True
        except Failure as failure:
            self.failures.append(("WebSocket", message.request, failure))
        finally:
            with suppress(InvalidStateError):
                message.allowed.set_result(is_allowed)

    def _serve(self, transfer: Transfer) -> None:
        kind, request = transfer.kind, _plain(transfer.request)
        try:
            if transfer.hops > limits.REDIRECTS:
                raise Partial(f"{transfer.first.url} redirects more than {limits.REDIRECTS} times.", "limit")
            is_code = kind in CODE and request.method == "GET"
            response = self._http.oversee(transfer.request, partial(self._send, transfer), is_code=is_code)
            self._note(transfer, response)
        except Unwanted:
            pass
        except TooLarge as failure:
            self._fatal = failure
            self._inbox.ring()
        except Failure as failure:
            self.failures.append((kind, request, failure))
        finally:
            self._chromium.submit(transfer.finish())

    def _send(self, transfer: Transfer, request: Request) -> Response:
        """Chromium cannot be given certificates to trust. Where the user's own are needed, libcurl sends it."""
        origin = origin_text(request.url)
        if origin not in self._untrusted:
            keep_body = self._recording and transfer.kind in DATA
            sending = self._chromium.submit(transfer.send(request, self._seconds, keep_body))
            if not current_loop().wait(sending, self._seconds + _GRACE_SECONDS):
                raise Partial(f"The browser did not send {request.url}. Try again later.", "down")
            may_be_untrusted = origin.startswith("https") and has_own_certificates() and request.body is None
            if not (may_be_untrusted and isinstance(sending.exception(), TransientFailure)):
                return sending.result()
        transfer.answer = self._http.anonymous().send(_plain(request))
        self._untrusted.add(origin)
        return transfer.answer

    def _note(self, transfer: Transfer, response: Response) -> None:
        kind, first, request = transfer.kind, _plain(transfer.first), _plain(transfer.request)
        is_redirect = 300 <= response.status < 400 and "location" in response.headers
        if kind in DATA and not is_redirect and first.method != "OPTIONS":
            self.traffic.append(
                Exchange(first, response, kind == "Document", request if transfer.hops else None)
            )
        if (
            kind in DATA[1:]
            and response.status == 200
            and max(transfer.size, len(response.body)) > _SOME_DATA
        ):
            self._sources.add(request.url.partition("?")[0])
        if response.status >= 400 and (failure := failure_of_status(response.status, request.url)):
            self.failures.append((kind, request, failure))

    def load_errors(self, url: str) -> tuple[Partial | None, Partial | None]:
        """What leaves the page at `url` incomplete, and what may be to blame if its data is not there."""
        sure = likely = None
        for kind, request, failure in self.failures:
            retried_well = any(e.request == request and e.response.status < 400 for e in self.traffic)
            if retried_well or not isinstance(failure, Partial):
                continue
            own, passing = is_same_site(url, request.url), failure.reason in _LOST
            if kind in DATA and ((own and passing) or request.url.partition("?")[0] in self._sources):
                sure = sure or failure
            elif own or (passing and "answered HTTP" in str(failure)):
                likely = likely or failure
        return sure, likely


def _close(thread: Chromium, loan: _Loan, inbox: _Inbox) -> None:
    async def close() -> None:
        if loan.context:
            loan.context.shut()
        waiting = [item.finish() for item in inbox.items if isinstance(item, Transfer)]
        for item in inbox.items:
            if isinstance(item, Message):
                item.allowed.cancel()
        if loan.browser and loan.context and not loan.browser.lost.done():
            waiting.append(loan.browser.contexts.take_back(loan.context, is_sound=loan.is_sound))
        await asyncio.gather(*waiting)

    thread.submit(close())


def _plain(request: Request) -> Request:
    """Without the headers by which the browser describes itself."""
    return replace(
        request,
        headers=tuple(pair for pair in request.headers if not pair[0].lower().startswith(_NOT_FOR_A_SCRIPT)),
    )
