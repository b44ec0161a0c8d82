"""The `interact` tool: act on a page in a browser. The model names controls as it is shown them."""

import re
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field

from ...compiler.trace import ReadOnly
from ...runtime import Failure, Missing, Partial, Usage, limits
from ...runtime.document import answer_of
from ...runtime.fetch import Exchange, Request, Response, Via, current_loop
from ...runtime.fetch.actions import Action, Click, Fill, Scroll, Select, Wait, as_data
from ...runtime.fetch.secrets import is_password, mentioned
from ...runtime.lexicon.regions import CLOSE_A_NOTICE
from ..recording import Consent, check_allowed, is_past_login, keep_login
from .context import ToolContext
from .tool import Arguments
from .untrusted_text import as_untrusted
from .view import shown

Control = dict[str, Any]

_LISTED = 40
_LESSER = 8  # checkboxes and scripted links, which a list has for each record
_OPTIONS = 12
_SCROLLS = 3
_LOGINS = 2  # More tries could lock the account.
_KINDS = {"fill": ("box", "password"), "select": ("select",), "click": ("button", "link", "checkbox", "box")}


class _Step(Arguments):
    do: Literal["click", "fill", "select", "scroll", "wait"]
    control: str | int = Field("", description="Its number or its label.")
    value: str | int = Field(
        "", description="What to type or pick, or the words to wait for. $NAME is a secret."
    )
    enter: bool = Field(False, description="Press Enter after typing.")


class _Arguments(Arguments):
    url: str = Field("", description="A page to open. Leave it out to go on where you are.")
    actions: list[_Step] = Field([], max_length=12)
    query: str = Field("", description="For a long page: words near the data.")


class Interact:
    name: ClassVar[str] = "interact"
    description: ClassVar[str] = (
        "Use a browser, only where scrape fails: for a login, a form or a page built by JavaScript. Shows the page "
        "and its controls. A list is read to its end for you later. Never buy, send or delete anything."
    )
    arguments: ClassVar[type[Arguments]] = _Arguments

    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._at: Request | None = None  # the page that was opened, with all that was done there since
        self._origin: dict[str, Any] = {}
        self._number = 0
        self._controls: list[Control] = []
        self._form_url: str | None = None  # where typing began
        self._logging_in, self._logins = False, 0
        self._notes: list[str] = []
        self._loaded: list[Exchange] = []
        self._wary = False

    def __call__(self, arguments: _Arguments) -> str:
        context, listed, problem = self._context, self._listed(), None
        context.tell(
            " ".join(["interact", *filter(None, [arguments.url]), *(step.do for step in arguments.actions)])
        )
        self._notes, before = [], self._at
        try:
            _within(limits.BROWSER_SECONDS, lambda: self._act(arguments, listed))
        except Failure as failure:
            context.tell(f"  {(problem := context.recorder.masked(str(failure)))}")
            if self._at and not context.recorder.live.router.shows(self._at):
                self._at, problem = None, f"{problem} The page is closed now."
        if problem and (self._at is None or self._at is before):
            return f"Error: {problem}"
        page = shown(context, self._number, arguments.query.strip())
        return "\n".join([*([f"Error: {problem}"] if problem else ()), *self._notes, page, *self._menu()])

    def _act(self, arguments: _Arguments, listed: list[Control]) -> None:
        url = arguments.url.strip()
        is_open = self._at is not None and self._context.recorder.live.router.shows(self._at)
        if url and not (is_open and arguments.actions and url == self._context.trace.page(self._number).url):
            self._open(url, self._context.origin(url.partition("#")[0]))
            listed = self._listed()
        elif not is_open:  # Doing it all again would click twice.
            raise Usage("No page is open. Give its url.")
        for step in arguments.actions:
            self._do(step, listed)

    def _open(self, url: str, origin: dict[str, Any]) -> None:
        self._form_url, self._logging_in, self._origin = None, False, origin
        browsed = self._show(Request(url, via=self._via(url), controls=True)).browsed
        self._loaded, self._wary = browsed.traffic if browsed else [], False

    def _via(self, url: str) -> Via:
        from ...runtime.browser import find_chromium
        from ...runtime.fetch.firecrawl import has_firecrawl

        recorder = self._context.recorder
        if recorder.via(url) == "firecrawl":
            return "firecrawl"
        try:
            find_chromium()
        except Missing:
            if (
                recorder.trace.task.fetcher == "auto"
                and has_firecrawl()
                and not recorder.private_zone_of(url)
            ):
                return "firecrawl"
            raise
        return "browser"

    def _show(self, request: Request) -> Response:
        context = self._context
        self._number = context.recorder.open(request, **self._origin)
        response = context.recorder.shown or context.trace.response(self._number)
        self._at, self._controls = request, response.browsed.controls if response.browsed else []
        for url in (request.url, context.trace.page(self._number).url):
            context.seen[url.partition("#")[0]] = self._number
        context.shown[self._number] = None
        return response

    def _do(self, step: _Step, listed: list[Control]) -> None:
        assert self._at
        control = self._named(step, listed) if step.do in _KINDS else {}
        if step.do == "click" and control["href"]:
            if self._answer(control) == "accept":
                check_allowed(self._context.recorder.confirm, f"accept cookies (click {control['label']!r})")
            return self._open(control["href"], {"source": "link", "parent": self._number})
        action, here = self._action(step, control), self._context.trace.page(self._number).url
        self._form_url = self._form_url or (here if step.do == "fill" else None)
        response = self._with_consent(replace(self._at, actions=(*self._at.actions, action)), control)
        self._logging_in |= control.get("kind") == "password"
        if self._logging_in and is_past_login(response):
            self._logged_in(response)
        elif self._logging_in and (step.enter or control.get("kind") == "button"):
            self._notes.append(
                "The site still asks for a password. Do not guess another: say that the login failed."
            )
        return None

    def _with_consent(self, request: Request, control: Control) -> Response:
        recorder, logging_in = self._context.recorder, self._logging_in or control.get("kind") == "password"
        label, answer = control.get("label", ""), self._answer(control)
        consent = Consent(
            recorder.confirm, request, label, logging_in=logging_in, answer=answer, wary=self._wary
        )
        consent.check_action()
        self._wary = consent.is_wary
        with recorder.live.router.with_request_check(consent.check_request):
            response = self._show(request)
        self._notes += [recorder.masked(str(declined)) for declined in consent.refused.values()]
        self._wary = consent.is_wary
        if consent.only_read(self._counters()):
            recorder.trace.append(ReadOnly(actions=list(map(as_data, request.actions))))
        return response

    def _answer(self, control: Control) -> str | None:
        """What a click on the control tells a notice about cookies."""
        is_pressed = control.get("kind") in ("button", "link")
        return answer_of(self._context.trace.page(self._number), control["label"]) if is_pressed else None

    def _counters(self) -> set[str]:
        """Where the page posted to when it was opened, before anything was done on it."""
        return {each.request.url.partition("?")[0] for each in self._loaded if each.request.method == "POST"}

    def _logged_in(self, landing: Response) -> None:
        assert self._at
        context, start = self._context, self._at.url
        keep_login(context.recorder, self._at, self._form_url or start, landing)
        context.seen.clear()
        self._notes.append("You are logged in, also for scrape.")
        pages = [e for e in landing.browsed.traffic if e.is_page] if landing.browsed else []
        url = start if pages and (pages[-1].last or pages[-1].request).method != "GET" else landing.url
        self._open(url, self._origin if url == start else {"source": "link"})

    def _named(self, step: _Step, listed: list[Control]) -> Control:
        name = " ".join(str(step.control).split())
        if (number := name.strip("[]")).isdecimal() and 0 < int(number) <= len(listed):
            if listed[int(number) - 1]["kind"] in _KINDS[step.do]:
                return listed[int(number) - 1]
            raise Usage(
                f"Control {number} is a {listed[int(number) - 1]['kind']}, which you cannot {step.do}."
            )
        fitting = sorted(
            (control for control in self._controls if control["kind"] in _KINDS[step.do]),
            key=lambda control: _KINDS[step.do].index(control["kind"]) if step.do == "click" else 0,
        )
        exact = [control for control in fitting if _plain(control["label"]) == _plain(name)]
        found = exact[:1] or [control for control in fitting if _plain(name) in _plain(control["label"])]
        if len(found) != 1:
            raise Usage(
                f"{len(found) or 'No'} controls to {step.do} are called {name!r}. Give a number from the list."
            )
        return found[0]

    def _action(self, step: _Step, control: Control) -> Action:
        value, frame = str(step.value), control.get("frame")
        match step.do:
            case "click":
                optional = bool(self._answer(control) or CLOSE_A_NOTICE.fullmatch(control["label"]))
                return Click(control["selector"], text=control.get("text"), frame=frame, optional=optional)
            case "fill":
                self._check_typing(value, control)
                return Fill(control["selector"], value, enter=step.enter, frame=frame)
            case "select":
                if not (
                    options := [option for option in control["options"] if _plain(option) == _plain(value)]
                ):
                    raise Usage(f"There is no option {value!r}. Pick one as it is listed.")
                return Select(control["selector"], options[0], frame=frame)
            case "scroll":
                return Scroll(times=_SCROLLS)
            case "wait":
                if re.fullmatch(r"[\d.]*", value):
                    return Wait(seconds=min(int(value.partition(".")[0] or 2), 20))
                return Wait(text=value)

    def _check_typing(self, value: str, box: Control) -> None:
        secrets = self._context.trace.task.secrets
        names = mentioned(value, secrets)
        if box["kind"] != "password":
            if any(map(is_password, names)):
                raise Usage("A password is typed only into a password box.")
            if re.fullmatch(r"\$[A-Z][A-Z_\d]+", value) and not names:
                raise Usage(f"There is no secret {value}. There are: {', '.join(secrets) or 'none'}.")
            typed = re.sub(r"\$(\w+)", lambda name: "" if name[1] in names else name[0], value)
            self._context.addresses.check_text(typed, self._context.trace.page(self._number).url)
        elif not names or value != f"${names[0]}":
            given = (
                ", ".join(f"${name}" for name in secrets)
                or "none, and the user has to give one with --secret"
            )
            raise Usage(f"A password box takes only a secret's name. There are: {given}.")
        elif self._logins >= _LOGINS:
            raise Usage("The login has been tried enough. Say that it failed.")
        else:
            self._logins += 1

    def _listed(self) -> list[Control]:
        """Plain links are in the page's text already, and a button that each record has is listed once."""
        once: dict[object, Control] = {}
        for control in self._controls:
            is_field = control["kind"] in ("box", "password", "select")
            if not control["href"] and (is_field or control["label"]):
                once.setdefault((control["frame"], control["selector" if is_field else "label"]), control)
        lesser = [control for control in once.values() if control["kind"] in ("link", "checkbox")]
        return [*(control for control in once.values() if control not in lesser), *lesser[:_LESSER]][:_LISTED]

    def _menu(self) -> list[str]:
        lines = [f"[{number}] {_described(control)}" for number, control in enumerate(self._listed(), 1)]
        return (
            [
                "Controls (a link is clicked by its words):",
                as_untrusted(self._context.recorder.masked("\n".join(lines))),
            ]
            if lines
            else []
        )


def _described(control: Control) -> str:
    options = control["options"][:_OPTIONS]
    if len(control["options"]) > _OPTIONS:
        options.append("...")
    parts = [
        control["kind"],
        control["label"] and f'"{control["label"]}"',
        "(ticked)" if control["checked"] else "",
    ]
    return " ".join(filter(None, [*parts, " | ".join(option[:40] for option in options)]))


def _plain(label: str) -> str:
    return " ".join(label.casefold().split()).strip(" :*\"'")


def _within(seconds: float, task: Callable[[], None]) -> None:
    """Raises `Partial` when the time is up, and stops the work wherever it is."""
    loop, until, ended = current_loop(), time.monotonic() + seconds, list[bool]()

    def act() -> None:
        try:
            task()
        finally:
            ended.append(True)

    def watch() -> None:
        while not ended:
            if time.monotonic() > until:
                raise Partial(f"The browser did not finish within {seconds:g} seconds.", "limit")
            loop.sleep(0.02)

    with closing(loop.overlap(lambda call: call(), [watch, act], 2)) as results:
        list(results)
