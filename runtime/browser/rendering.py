"""Renders requests in a browser. A request that adds actions to the last one goes on in the same tab."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from .. import limits
from ..checks import error_from_body, error_from_title, failure_of
from ..document import Document, answer_of, is_consent_wall, may_be_a_wall, notice_buttons
from ..fetch import Browsed, HttpClient, Request, Response
from ..fetch.actions import MORE, Action, Click, Fill, Scroll, as_data
from ..fetch.firecrawl import Firecrawl
from ..fetch.secrets import Secrets
from ..outcome import Failure, Partial, Stale, Usage
from .driver import Data
from .firecrawl_tab import FirecrawlTab
from .javascript import SCRIPTS
from .tab import Tab
from .transfer import is_data

_HTML = {"content-type": "text/html; charset=utf-8"}
_GRACE = 5  # seconds of the limit that are kept for saving the page


class UnexpectedPage(Partial):
    """The page was not the one to act on, and nothing had been clicked. `response` is what it showed."""

    def __init__(self, failure: Partial, response: Response) -> None:
        super().__init__(str(failure), cast("Any", failure.reason))
        self.response = response


@dataclass(slots=True)
class _OpenTab:
    """A tab, and the request whose answer it shows."""

    tab: Tab | FirecrawlTab
    at: Request | None = None
    status: int = 200
    signed_in: bool = False  # It may hold the login in its own storage, so it is used for other pages too.


class Renderer:
    """Answers browser requests, and keeps idle tabs for reuse. `storage` is what a login left in the browser,
    beside cookies.
    """

    def __init__(self, client: HttpClient, exploring: bool, connect: Callable[[], Firecrawl] | None) -> None:
        self._http, self._exploring, self._connect = client, exploring, connect or Firecrawl
        self._firecrawl: Firecrawl | None = None
        self._idle: list[_OpenTab] = []
        self.storage: list[Any] = []

    def close(self) -> None:
        while self._idle:
            self._idle.pop().tab.close()

    def anonymous(self) -> "Renderer":
        """Another, with no cookies and nothing stored."""
        return Renderer(self._http.anonymous(), False, self._connect)

    def shows(self, request: Request) -> bool:
        return any(one.at == request for one in self._idle)

    def render(self, request: Request, secrets: Secrets, *, login: bool = False) -> Response:
        if request.method != "GET" or request.headers:
            raise Usage(f"A browser opens {request.url} by its address alone, with no form or headers.")
        if request.via == "firecrawl" and secrets.involves_secret(request):
            raise Partial(f"{request.url} takes a secret or a login, which never goes to Firecrawl.", "guard")
        if request.via == "firecrawl" and request.actions and not request.controls:
            return self._firecrawl_client().paid.get_or_buy(
                request, partial(self._render, request, secrets, login)
            )
        return self._render(request, secrets, login)

    def _render(self, request: Request, secrets: Secrets, login: bool) -> Response:
        opened = self._tab_to_continue(request)
        done = len(opened.at.actions) if opened and opened.at else None
        if opened is None:
            if request.via == "browser":
                self._http.check(request.url)
                kept = next((one for one in self._idle if one.signed_in), None)
                if (
                    kept is None and len(self._idle) >= limits.TABS
                ):  # Its context is lent again, with its cache.
                    self._idle.pop(0).tab.close()
                opened = self._take(kept) or _OpenTab(Tab(self._http, self.storage, self._exploring))
            else:
                self._http.check_for_firecrawl(request.url, self._scrape)
                scraped = self._scrape(request.url)
                wanted = request.actions or request.controls
                if not (wanted and scraped.status < 400):
                    return scraped
                session = self._firecrawl_client().session_at(
                    request.url, partial(self._http.throttled, request.url)
                )
                opened = _OpenTab(FirecrawlTab(self._firecrawl_client(), session), status=scraped.status)
        actions = request.actions[done:]
        job = {
            "url": secrets.revealed(request).url if done is None else None,
            "actions": [_action_data(action, secrets, login or self._exploring) for action in actions],
            "seconds": _seconds(actions), "most": limits.PAGES, "scripts": SCRIPTS, "more": MORE,
            "controls": request.controls, "storage": login or self._exploring,
        }  # fmt: skip
        try:
            result = opened.tab.perform(job)
            if done is None and isinstance(opened.tab, Tab):
                result = _past_a_wall(opened.tab, request, job, result)
            if "html" not in result:
                raise _no_page(request, opened.tab, result)
        except BaseException:
            opened.tab.close()
            raise
        opened.at = replace(request, actions=request.actions[: (done or 0) + result["done"]])
        opened.status = result["status"] or opened.status
        self._keep(opened)
        response = self._response(request, opened, result, secrets)
        if "error" in result:
            raise _action_failure(request, response, result)
        if login:
            self.signed_in(response)
        return response

    def signed_in(self, response: Response) -> None:
        """The last tab has logged in, and `response` is what it shows."""
        if self._idle and response.browsed:
            self.storage, self._idle[-1].signed_in = response.browsed.storage, True
            self._idle[-1].at = Request(response.url, via="browser")

    def _firecrawl_client(self) -> Firecrawl:
        self._firecrawl = self._firecrawl or self._connect()
        return self._firecrawl

    def _scrape(self, url: str) -> Response:
        return self._firecrawl_client().scrape(url, partial(self._http.throttled, url))

    def _tab_to_continue(self, request: Request) -> _OpenTab | None:
        for one in reversed(self._idle):
            same = one.at and replace(request, actions=request.actions[: len(one.at.actions)]) == one.at
            if same and one.at and len(request.actions) > len(one.at.actions):
                return self._take(one)
        return None

    def _take(self, one: _OpenTab | None) -> _OpenTab | None:
        if one:
            self._idle.remove(one)
        return one

    def _keep(self, opened: _OpenTab) -> None:
        self._idle.append(opened)
        spare = [one for one in self._idle[:-1] if not one.signed_in]
        # Firecrawl's are paid for by the minute.
        for one in spare if isinstance(opened.tab, FirecrawlTab) else spare[: 1 - limits.TABS]:
            self._idle.remove(one)
            one.tab.close()

    def _response(self, request: Request, opened: _OpenTab, result: Data, secrets: Secrets) -> Response:
        tab, url, body = opened.tab, result["url"], result["html"].encode(errors="replace")
        if len(body) > limits.BODY_BYTES:
            raise Partial(f"{url} is larger than the limit of {limits.BODY_BYTES // 10**6} MB.", "limit")
        if url.startswith("chrome-error:"):
            raise _no_page(request, tab, {"error": ["down", "it led to a page that did not load"]})
        traffic, (sure, likely) = (
            (tab.traffic, tab.load_errors(url)) if isinstance(tab, Tab) else ([], (None, None))
        )
        if sure and opened.status < 400:
            raise Partial(f"A part of {url} did not load: {sure}", cast("Any", sure.reason))
        browsed = Browsed(
            [secrets.masked_exchange(exchange) for exchange in traffic] if self._exploring else [],
            json.loads(json.dumps(result["controls"]), object_hook=secrets.masked_values),
            result.get("storage", []),
            likely and Partial(secrets.masked(str(likely)), cast("Any", likely.reason)),
        )
        for exchange in traffic:
            if (
                exchange.is_page
                and exchange.response.url == url.partition("#")[0]
                and is_data(exchange.response)
            ):
                return replace(exchange.response, browsed=browsed)
        return Response(url, opened.status, _HTML, b"<!doctype html>" + body, browsed)


def _past_a_wall(tab: Tab, request: Request, job: Data, result: Data) -> Data:
    """Where a consent wall has kept a job from beginning: the job again, after a click on the refusing button."""
    body = result.get("html", "").encode(errors="replace")
    if result["begun"] or not body or not may_be_a_wall("", result["url"], body):
        return result
    page = Document(Response(result["url"], 200, _HTML, body), request)
    buttons = [each for each in notice_buttons(page, "refuse") if not each.closest("[hidden]")]
    if not buttons or not is_consent_wall(page):
        return result
    button, frame, loaded = buttons[0], buttons[0].closest("[data-frame]"), tab.traffic
    label = button.attr("value") or "" if button.tag == "input" else " ".join(button.text.split())
    if button.tag == "input":
        click = Click(f"input[value={json.dumps(label, ensure_ascii=False)}]")
    elif label and answer_of(page, label) == "refuse":
        click = Click(button.tag, text=label)
    else:
        return result
    click = replace(click, frame=frame and frame.attr("data-frame"), optional=True)
    passed = tab.perform(job | {"url": None, "actions": [as_data(click), *job["actions"]]})
    tab.traffic = [
        *loaded,
        *(each for each in tab.traffic if each.request.method == "GET" or not each.is_page),
    ]
    return passed | {"done": max(passed["done"] - 1, 0), "begun": max(passed["begun"] - 1, 0)}


def _seconds(actions: tuple[Action, ...]) -> float:
    endless = any(
        (isinstance(a, Scroll) or (isinstance(a, Click) and a.repeat)) and not a.times for a in actions
    )
    return limits.SCROLL_SECONDS if endless else max(1, limits.BROWSER_SECONDS - _GRACE)


def _action_data(action: Action, secrets: Secrets, login: bool) -> Data:
    data = as_data(action)
    if "value" in data:
        data["value"] = str(data["value"])
    if isinstance(action, Fill) and (origins := secrets.origins_in(data["value"], login=login)):
        return data | {"value": secrets.typed(data["value"], login=login), "origins": origins}
    return data


def _no_page(request: Request, tab: Tab | FirecrawlTab, result: Data) -> Failure:
    kind, message = result["error"]
    lost = (
        [failure for what, _, failure in tab.failures if what == "Document"] if isinstance(tab, Tab) else []
    )
    if kind == "down" and lost:
        return lost[-1]
    return Partial(f"The browser could not show {request.url}: {message}.", kind)


def _action_failure(request: Request, response: Response, result: Data) -> Failure:
    kind, message = result["error"]
    if kind != "missing":
        return Partial(f"On {response.url}, {message}.", kind)
    page = Document(response, request)
    error = error_from_title(page) or error_from_body(page)
    said = failure_of(error) if error else (response.browsed and response.browsed.load_error)
    if isinstance(said, Partial):
        return said if result["begun"] else UnexpectedPage(said, response)
    return Stale(f"On {response.url}, {message}.")
