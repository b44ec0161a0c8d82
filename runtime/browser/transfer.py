"""One request that Chromium sends itself, held to the limits of time and size."""

import asyncio
import base64
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from .. import limits
from ..fetch import Request, Response, TransientFailure, origin_text
from ..outcome import Partial
from .driver import OpenRequests
from .gate import Gate
from .interception import Interception, Paused, header_entries

DATA = ("Document", "XHR", "Fetch", "EventSource")
CODE = ("Script", "Stylesheet", "Other")  # The last is a worker's script.

_REDIRECTS = (301, 302, 303, 307, 308)
_BROKEN_OFF = ("ConnectionClosed", "ConnectionReset", "ConnectionAborted", "TimedOut", "Failed")
_CHUNK = 1 << 20


class Unwanted(Exception):
    """The page has given the request up."""


class TooLarge(Partial):
    """A body has passed the limit on its way into the page, which is of no use after that."""


class Transfers:
    """A context's requests that are under way, and what its page reports of them."""

    def __init__(self, interception: Interception, gate: Gate, requests: OpenRequests) -> None:
        self.interception, self.gate, self.requests = interception, gate, requests
        self.main_frame = ""
        self.reported: dict[str, str] = {}  # the loader of each request whose end the page will report
        self.redirects: dict[
            str, tuple[Request, int]
        ] = {}  # each one's first request, and how many it has had
        self.open: set[Transfer] = set()
        self._by_id: dict[str, Transfer] = {}

    async def watch(self, session: Any, main_frame: str) -> None:
        self.main_frame = main_frame
        session.on("Network.requestWillBeSent", self._note_sent)
        session.on("Network.dataReceived", self._note_data)
        session.on("Network.loadingFinished", self._note_end)
        session.on("Network.loadingFailed", self._note_end)
        await session.send(
            "Network.enable", {"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1}
        )

    def begin(self, paused: Paused) -> "Transfer | None":
        """None for what is not loaded: pictures, fonts, beacons, and pages that are fetched on a guess."""
        headers = {name.lower(): value for name, value in paused["request"]["headers"].items()}
        is_extra = "sec-purpose" in headers or (
            paused["resourceType"] == "Other" and headers.get("accept", "").startswith("image/")
        )
        if is_extra or paused["resourceType"] not in (*DATA, *CODE, "Preflight"):
            return None
        self.open.add(transfer := Transfer(self, paused))
        self._by_id[transfer.network_id] = transfer
        self.requests.begin(transfer, transfer.request.url)
        return transfer

    def end(self, transfer: "Transfer") -> None:
        self.open.discard(transfer)
        self.requests.end(transfer)
        if self._by_id.get(transfer.network_id) is transfer:
            del self._by_id[transfer.network_id]

    def abandon(self) -> None:
        for transfer in list(self.open):
            transfer.note_end(Unwanted())
            self.end(transfer)
        self.reported.clear()
        self.redirects.clear()

    def note_failed(self, request: Any) -> None:
        """Only Playwright hears that a worker or another site's frame has given a request up."""
        for transfer in self.open:
            is_unreported = transfer.is_sent and transfer.network_id not in self.reported
            if is_unreported and (request.url, request.failure) == (transfer.request.url, "net::ERR_ABORTED"):
                return transfer.note_end(Unwanted())
        return None

    def note_new_page(self, loader: str, status: int) -> None:
        """The last page's requests end with it, and no word of that comes."""
        self.requests.status = status
        for transfer in self.open:
            if transfer.network_id != loader and self.reported.get(transfer.network_id) != loader:
                transfer.note_end(Unwanted())

    def _note_sent(self, event: dict[str, Any]) -> None:
        self.reported[event["requestId"]] = event["loaderId"]

    def _note_data(self, event: dict[str, Any]) -> None:
        if transfer := self._by_id.get(event["requestId"]):
            transfer.note_data(event["dataLength"])

    def _note_end(self, event: dict[str, Any]) -> None:
        self.reported.pop(event["requestId"], None)
        if transfer := self._by_id.get(event["requestId"]):
            error = event.get("errorText")
            is_refused = event.get("canceled") or "corsErrorStatus" in event or "BLOCKED" in (error or "")
            transfer.note_end(
                Unwanted() if is_refused else _cut_short(transfer.request.url, error) if error else None
            )


class Transfer:
    """The run calls `send`, perhaps again, and then `finish`. `first` is the request that `hops` redirects began with.

    A body flows straight into the page where that reports its size and its end. Otherwise it is read here first.
    """

    def __init__(self, transfers: Transfers, paused: Paused) -> None:
        self._transfers, self._interception = transfers, transfers.interception
        self._paused: Paused | None = paused
        self.kind: str = paused["resourceType"]
        self.request = _request(paused)
        self.network_id: str = paused.get("networkId", "") if self.request.method != "OPTIONS" else ""
        self._is_page = self.kind == "Document" and paused["frameId"] == transfers.main_frame
        self.first, self.hops = transfers.redirects.pop(
            paused.get("redirectedRequestId", ""), (self.request, 0)
        )
        self.size, self.is_sent = 0, False
        self.answer: Response | None = None
        self._held: Response | None = None
        self._is_read = False
        self._ended: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        self._sending = asyncio.Lock()

    def note_data(self, size: int) -> None:
        self.size += size
        if self.size > limits.BODY_BYTES:
            self.note_end(TooLarge(_too_large(self.request.url), "limit"))

    def note_end(self, error: Exception | None) -> None:
        if not self._ended.done():
            self._ended.set_result(error)

    async def send(self, request: Request, seconds: float, keep_body: bool) -> Response:
        """Raises `Partial` or `Unwanted`. The response has its body only if that was read here."""
        gate, origin = self._transfers.gate, origin_text(request.url)
        gate.checked.add(origin)
        try:
            async with self._sending, asyncio.timeout(seconds):
                if self.is_sent:
                    await self._ask_again()
                with (
                    gate.writing(origin)
                    if request.method not in ("GET", "HEAD", "OPTIONS")
                    else nullcontext()
                ):
                    paused = await self._response_to(request)
                    if reason := paused.get("responseErrorReason"):
                        raise gate.failures.get(origin) or _failure(request.url, reason)
                return await self._receive(paused, keep_body)
        except TimeoutError:
            message = f"{request.url} could not be fetched (it took more than {seconds:g} seconds)."
            raise Partial(f"{message} Try again later.", "down") from None

    async def finish(self) -> None:
        """Give the page the `answer` that the run has set, or what has been held back, or else a failure."""
        async with self._sending:
            paused, self._paused, response = self._paused, None, self.answer or self._held
            if paused and response and response.status in _REDIRECTS and "location" in response.headers:
                self._transfers.redirects[paused["requestId"]] = self.first, self.hops + 1
            elif paused and response and self._is_page and response.status != 204:
                self._transfers.note_new_page(self.network_id, response.status)
            self._transfers.end(self)
            if paused and response and (self.answer or self._is_read):
                await self._interception.answer(paused, response.status, response.headers, response.body)
            elif paused and response:
                await self._interception.tell("Fetch.continueResponse", requestId=paused["requestId"])
            elif paused:
                await self._interception.refuse(paused)

    async def _response_to(self, request: Request) -> Paused:
        paused, self._paused, self.is_sent = self._paused, None, True
        assert paused
        added = (
            {}
            if request.headers == self.request.headers
            else {"headers": header_entries(dict(request.headers))}
        )
        coming = self._interception.next_pause(paused)
        told = await self._interception.tell(
            "Fetch.continueRequest", requestId=paused["requestId"], interceptResponse=True, **added
        )
        return await self._pause(coming, is_wanted=told is not None)

    async def _ask_again(self) -> None:
        """A paused response can be replaced only by another response, so it is a redirect to the same address."""
        paused, self._paused, self._held, self._is_read = self._paused, None, None, False
        assert paused
        asker = next((value for name, value in self.request.headers if name.lower() == "origin"), "*")
        headers = {
            "location": self.request.url, "access-control-allow-origin": asker,
            "access-control-allow-credentials": "true",
        }  # fmt: skip
        coming = self._interception.next_pause(paused)
        await self._pause(coming, is_wanted=await self._interception.answer(paused, 307, headers))

    async def _pause(self, coming: asyncio.Future[Paused], *, is_wanted: bool) -> Paused:
        try:
            if is_wanted:
                await asyncio.wait([coming, self._ended], return_when=asyncio.FIRST_COMPLETED)
            if not coming.done():
                raise (self._ended.done() and self._ended.result()) or Unwanted
            self._paused = coming.result()
            return self._paused
        finally:
            coming.cancel()

    async def _receive(self, paused: Paused, keep_body: bool) -> Response:
        response = Response(self.request.url, paused["responseStatusCode"], _headers(paused), b"")
        status, headers = response.status, response.headers
        length = int(headers["content-length"]) if headers.get("content-length", "").isdecimal() else None
        kind = headers.get("content-type", "").lower()
        is_redirect = status in _REDIRECTS and "location" in headers
        has_no_body = length == 0 or status in (204, 304) or self.request.method in ("HEAD", "OPTIONS")
        if is_redirect or has_no_body or kind.startswith("text/event-stream"):
            self._held = response
            return response
        if length and length > limits.BODY_BYTES:
            raise Partial(_too_large(response.url), "limit")
        is_reported = self.network_id in self._transfers.reported and self.kind != "Other"
        is_reported &= self._is_page or self.kind != "Document"
        if is_reported and status == 200 and not (keep_body or (self._is_page and is_data(response))):
            await self._let_flow(paused, response)
            return response
        body = await self._read(paused)
        is_short = length is not None and "content-encoding" not in headers and len(body) < length
        is_open = "json" in kind and body[:1] in (b"[", b"{") and body.rstrip()[-1:] not in (b"]", b"}")
        if is_short or (is_open and length is None):
            raise TransientFailure(str(_cut_short(response.url, "its end is missing")), "cut-short")
        self._held, self._is_read, self.size = replace(response, body=body), True, len(body)
        return self._held

    async def _let_flow(self, paused: Paused, response: Response) -> None:
        changed: dict[str, Any] = {}
        if self.kind != "Document" and "no-store" in response.headers.get("cache-control", ""):
            # Chromium leaves such a body unread until a script asks for it, and its end would never be reported.
            headers = header_entries({**response.headers, "cache-control": "no-cache"})
            changed = {"responseCode": response.status, "responseHeaders": headers}
        if self._is_page:
            self._transfers.note_new_page(self.network_id, response.status)
        self._paused = None
        if (
            await self._interception.tell("Fetch.continueResponse", requestId=paused["requestId"], **changed)
            is None
        ):
            raise Unwanted
        if error := await asyncio.shield(self._ended):
            raise error

    async def _read(self, paused: Paused) -> bytes:
        tell, body = self._interception.tell, bytearray()
        if not (taken := await tell("Fetch.takeResponseBodyAsStream", requestId=paused["requestId"])):
            raise Unwanted
        try:
            while part := await tell("IO.read", handle=taken["stream"], size=_CHUNK):
                body += base64.b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode()
                if len(body) > limits.BODY_BYTES:
                    raise Partial(_too_large(self.request.url), "limit")
                if part["eof"]:
                    return bytes(body)
            raise Unwanted
        finally:
            await tell("IO.close", handle=taken["stream"])


def is_data(response: Response) -> bool:
    """Whether it is JSON or XML, of which a browser makes something other than what a script reads."""
    kind = response.headers.get("content-type", "")
    return ("json" in kind or "xml" in kind) and "html" not in kind


def _request(paused: Paused) -> Request:
    sent = paused["request"]
    request = Request(sent["url"], sent["method"], None, tuple(sent["headers"].items()))
    if "postDataEntries" not in sent:
        return request
    return replace(
        request, body=b"".join(base64.b64decode(e.get("bytes", "")) for e in sent["postDataEntries"])
    )


def _headers(paused: Paused) -> dict[str, str]:
    headers: dict[str, str] = {}
    for entry in paused.get("responseHeaders", []):
        name, value = entry["name"].lower(), entry["value"]
        joint = "\n" if name == "set-cookie" else ", "
        headers[name] = headers[name] + joint + value if headers.get(name, value) != value else value
    return headers


def _failure(url: str, reason: str) -> Exception:
    if reason == "Aborted":
        return Unwanted()
    kind = TransientFailure if reason in _BROKEN_OFF else Partial
    return kind(f"{url} could not be fetched ({reason}). Check the address, or try again later.", "down")


def _cut_short(url: str, why: str) -> Partial:
    return Partial(f"{url} was cut short ({why}). Try again later.", "cut-short")


def _too_large(url: str) -> str:
    return f"{url} is larger than the limit of {limits.BODY_BYTES // 10**6} MB."
