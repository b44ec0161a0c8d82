"""The trace: what was asked, fetched and answered, as JSON Lines beside content-addressed page bodies."""

import gzip
import hashlib
import json
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit, urlunsplit
from zlib import error as ZlibError

from pydantic import TypeAdapter, ValidationError

from ...runtime.fetch import NotRecorded, Request, Response
from ...runtime.fetch.access import Login
from ...runtime.fetch.actions import as_data
from ...runtime.files import read_text, writing_in_home
from ...runtime.outcome import Failure, Partial, Usage
from ...runtime.paging import Page
from ...runtime.requests import FORM, form_of
from .agent_events import AgentEvent
from .cookies import Cookies
from .events import (
    VERSION,
    Answer,
    BaseEvent,
    Confirm,
    Days,
    Drop,
    Example,
    Fetch,
    Fixed,
    Listed,
    LoggedIn,
    ReadOnly,
    RuledOut,
    SiteRate,
    Steps,
    Task,
    Through,
)
from .review_events import Correction, NoValue, Pin

FILE = "trace.jsonl"

# Other response headers, cookies above all, are not needed to read a page, and are not kept.
_KEPT_HEADERS = ("content-type", "link")


Event = (
    Task
    | Fetch
    | Example
    | Steps
    | Through
    | Fixed
    | Days
    | Answer
    | Drop
    | LoggedIn
    | SiteRate
    | RuledOut
    | Confirm
    | ReadOnly
    | Pin
    | NoValue
    | Correction
    | AgentEvent
)
E = TypeVar("E", bound=BaseEvent)

_EVENTS: dict[str, type[Event]] = {kind.model_fields["type"].default: kind for kind in Event.__args__}


class Trace:
    """With a folder, every event is on disk as soon as it is appended."""

    def __init__(self, task: Task, folder: Path | None = None) -> None:
        self.task, self.folder = task, folder
        self.events: list[Event] = []
        self.fetches: list[Fetch] = []
        self.bodies: dict[str, bytes] = {}
        self._by_request: dict[Request, int] = {}
        self._logins: set[Login] = set()
        self._pages: dict[int, Page] = {}
        self.cookies = Cookies(known=" ".join([task.prompt, *task.urls, *task.params.values()]))
        self.append(task)

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def through(self) -> list[Listed]:
        """The lists that are said to lead to the examples' pages."""
        return [listed for event in self.all(Through)[-1:] for listed in event.lists]

    @property
    def dropped(self) -> list[str]:
        """The fields that are left out of the data."""
        return list(dict.fromkeys(name for drop in self.all(Drop) for name in drop.fields))

    def append(self, event: Event) -> None:
        self.events.append(event)
        if isinstance(event, Fetch):
            if not event.earlier and (event.ok or _key(event.request) not in self._by_request):
                self._by_request[_key(event.request)] = len(self.fetches)
            self.fetches.append(event)
        if self.folder:
            with writing_in_home(self.folder):
                self._write(self.folder, event)

    def _write(self, folder: Path, event: Event) -> None:
        (folder / "pages").mkdir(parents=True, exist_ok=True)
        if isinstance(event, Fetch) and event.body and not (path := folder / _stored(event.body)).exists():
            path.write_bytes(_packed(self.bodies[event.body], level=1))
        with (folder / FILE).open("ab") as file:
            file.write(_line(event))

    def record(self, request: Request, result: Response | Failure, **origin: Any) -> int:
        """Append a fetch, and give its number. `origin` is its `source`, `parent` and `submitted`."""
        outcome: dict[str, Any] = {}
        if request.access:
            for login in request.access.logins:
                self.note_login(login)
        request = self.cookies.masked(request)
        if isinstance(result, Response):
            fetched = result.fetched and result.fetched.isoformat(timespec="seconds")
            result = self.cookies.hidden(request, result)
            self.bodies[digest := hashlib.sha256(result.body).hexdigest()] = result.body
            headers = {name: result.headers[name] for name in _KEPT_HEADERS if name in result.headers}
            final = result.url if result.url != request.url else None
            outcome = {"final_url": final, "status": result.status, "headers": headers, "body": digest}
            outcome["fetched"] = fetched
        else:
            outcome = {"error": self.cookies.masked_text(str(result))}
        body = None if request.body is None else request.body.decode()
        sent: dict[str, Any] = {
            "method": request.method,
            "request_body": body,
            "request_headers": request.headers,
            "via": request.via,
            "actions": list(map(as_data, request.actions)),
        }
        self.append(Fetch(url=request.url, **sent, **origin, **outcome))
        return len(self.fetches) - 1

    def note_login(self, login: Login) -> None:
        if login in self._logins:
            return
        self._logins.add(login)
        if (event := LoggedIn.of(login)) not in self.all(LoggedIn):
            self.append(event)

    def seen_as(self, task: Task, fetches: list[Fetch] | None = None) -> "Trace":
        """The same pages under the same numbers, with another task or other accounts of them. It is not saved."""
        view = copy(self)
        view.task, view.folder, view.fetches = task, None, self.fetches if fetches is None else fetches
        return view

    def number_of(self, request: Request) -> int | None:
        return self._by_request.get(_key(self.cookies.masked(request)))

    def response(self, number: int) -> Response:
        fetch = self.fetches[number]
        if fetch.body is None:
            raise Partial(fetch.error or f"{fetch.url} could not be fetched.", "down")
        fetched = datetime.fromisoformat(fetch.fetched) if fetch.fetched else None
        url, body = fetch.final_url or fetch.url, self.bodies[fetch.body]
        return Response(url, fetch.status, fetch.headers, body, fetched=fetched)

    def page(self, number: int) -> Page:
        """The same object each time, so that a page is parsed and indexed once."""
        if number not in self._pages:
            self._pages[number] = Page(self.response(number), self.fetches[number].request)
        return self._pages[number]

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield FILE, b"".join(map(_line, self.events))
        for digest in sorted({fetch.body for fetch in self.fetches if fetch.body}):
            yield _stored(digest), _packed(self.bodies[digest], level=6)


class Replay:
    """A fetcher that answers from a trace, and notes what was asked of it.

    Of several fetches of one request the last counts, unless `instead` maps one of them to the fetch that is
    to answer in its place, or to None, for no answer.
    """

    def __init__(self, trace: Trace, instead: Mapping[int, int | None] | None = None) -> None:
        self._trace = trace
        self._instead = {trace.number_of(trace.fetches[n].request): to for n, to in (instead or {}).items()}
        self.used: list[int] = []
        self.missed: list[Request] = []
        self.today = date.fromisoformat(trace.task.today) if trace.task.today else None

    def fetch(self, request: Request) -> Response:
        last = self._trace.number_of(request)
        if (number := self._instead.get(last, last)) is None:
            self.missed.append(request)
            raise NotRecorded(request)
        self.used.append(number)
        return self._trace.response(number)


def _key(request: Request) -> Request:
    """What two spellings of one request have in common."""
    try:
        parts = urlsplit(request.url)
    except ValueError:
        return request
    query = urlencode(
        parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape"), errors="surrogateescape"
    )
    path = quote(unquote(parts.path or "/", errors="surrogateescape"), errors="surrogateescape")
    body = repr(sorted(form_of(request, "latin-1"))).encode() if FORM in request.headers else request.body
    parts = parts._replace(path=path, query=query, fragment="" if request.via == "http" else parts.fragment)
    return replace(request, url=urlunsplit(parts), body=body, headers=(), access=None)


def _stored(digest: str) -> str:
    return f"pages/{digest}.gz"


def _packed(body: bytes, level: int) -> bytes:
    return gzip.compress(body, level, mtime=0)


def _line(event: Event) -> bytes:
    fields = {"type": event.type, **({"version": VERSION} if isinstance(event, Task) else {})}
    return json.dumps(fields | event.model_dump(exclude_defaults=True)).encode() + b"\n"


def load_trace(path: Path) -> Trace:
    """A trace's folder, or its JSON Lines file. The result is in memory: appending leaves the files alone."""
    file = path / FILE if path.is_dir() else path
    trace: Trace | None = None
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                trace = _extended(trace, _event(line), file.parent)
        except (ValueError, OSError, EOFError, RecursionError, ZlibError) as error:
            raise Usage(
                f"{file}, line {number}, is broken: {error}. Learn or explore again for a new trace."
            ) from None
    if trace is None:
        raise Usage(f"{file} is empty. Learn or explore again for a new trace.")
    return trace


def _event(line: str) -> Event:
    try:
        fields = TypeAdapter(dict[str, Any]).validate_python(json.loads(line))
        if (kind := _EVENTS.get(str(fields.get("type")))) is None:
            raise ValueError(f"the event type {fields.get('type')!r} is unknown")
        if kind is Task and fields.get("version") != VERSION:
            raise ValueError(
                f"it has format version {fields.get('version')}, and this wellworn reads {VERSION}"
            )
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc'])) or 'the event'}: {first['msg']}") from None


def _extended(trace: Trace | None, event: Event, folder: Path) -> Trace:
    if isinstance(event, Task) and trace is None:
        return Trace(event)
    if trace is None or isinstance(event, Task):
        raise ValueError("a trace has one task, on its first line")
    for earlier in _pages_named(event):
        if earlier >= len(trace.fetches) or not trace.fetches[earlier].ok:
            raise ValueError(f"it refers to fetch {earlier}, and there is no such page before it")
    if isinstance(event, Fetch) and event.body and event.body not in trace.bodies:
        trace.bodies[event.body] = gzip.decompress((folder / _stored(event.body)).read_bytes())
        if hashlib.sha256(trace.bodies[event.body]).hexdigest() != event.body:
            raise ValueError(f"{_stored(event.body)} has been changed")
    trace.append(event)
    return trace


def _pages_named(event: Event) -> list[int]:
    if isinstance(event, Fetch):
        return [] if event.parent is None else [event.parent]
    if isinstance(event, Through):
        return [listed.fetch for listed in event.lists]
    return [event.fetch] if isinstance(event, Example | Pin) and event.fetch is not None else []
