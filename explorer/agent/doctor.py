"""What `wellworn doctor` checks. No key is ever shown."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from ...runtime import Failure, Missing, Partial
from ...runtime.fetch.firecrawl import Firecrawl, has_firecrawl
from ...runtime.files import home
from ...runtime.runner.env_file import read_dotenv
from ..playbooks import PlaybookLibrary
from ..tools import provider
from .events import Event, Note
from .inputs import check_inputs
from .job import Job
from .models import PROVIDERS, chat_model
from .settings import Settings

State = Literal["ok", "off", "failed"]

_PROBE_STEPS = 5
_PROBE_SECONDS = 600  # A local model has to be loaded first.


@dataclass(frozen=True, slots=True)
class Finding:
    """The result of one check. A part is "off" if it is not set up, and other work does not need it."""

    subject: str
    state: State
    detail: str


def run_checks(
    model: str | None = None, *, offline: bool = False, tell: Callable[[str], None] = lambda _: None
) -> Iterator[Finding]:
    """Unless `offline`, it has a short exchange with the model, and makes a free request to Firecrawl.

    `tell` is told of any wait.
    """
    checks: dict[str, Callable[[], tuple[State, str]]] = {
        ".env": _dotenv,
        "home": lambda: ("ok", str(home(""))),
        "keys": _keys,
        "model": lambda: _model(model, offline, tell),
        "search": _search,
        "firecrawl": lambda: _firecrawl(offline),
        "browser": _browser,
        "playbooks": lambda: ("ok", ", ".join(PlaybookLibrary().playbooks)),
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, *check())
        except Failure as failure:
            yield Finding(subject, "failed", str(failure))


def _dotenv() -> tuple[State, str]:
    return ("ok", str(path)) if (path := read_dotenv()) else ("off", "There is none in this folder.")


def _keys() -> tuple[State, str]:
    names = [
        *(key for each in PROVIDERS.values() for key in each.keys),
        "FIRECRAWL_API_KEY",
        "TAVILY_API_KEY",
    ]
    found = [name for name in names if os.environ.get(name, "").strip()]
    return ("ok", ", ".join(found)) if found else ("off", "None is set. Only the agent needs one.")


def _model(name: str | None, offline: bool, tell: Callable[[str], None]) -> tuple[State, str]:
    if not (name or os.environ.get("WELLWORN_MODEL", "").strip()):
        return "off", "Set WELLWORN_MODEL to PROVIDER:ID for explore. learn, run and mcp need no model."
    if offline:
        return "ok", f"{chat_model(name).name} is set up, and was not asked."

    def on_event(event: Event) -> None:
        if isinstance(event, Note):
            tell(event.message)

    settings = Settings(model=name, max_steps=_PROBE_STEPS, max_seconds=_PROBE_SECONDS)
    spec = check_inputs(settings, "Get the order's code", {"urls": ["https://shop.example/order"]})
    job = Job(spec, on_event, kind="probe")
    job.begin()
    result = job.result()
    if result.problem:
        return "failed", result.problem
    return "ok", f"{result.model} used tools in {result.duration:.1f} s ({result.usage}). {result.text}"


def _search() -> tuple[State, str]:
    if (name := provider()) is None:
        return "off", "WELLWORN_SEARCH is off."
    remark = " It needs no key, and is often rate-limited." if name == "ddgs" else ""
    return "ok", f"{name}, which was not asked.{remark}"


def _firecrawl(offline: bool) -> tuple[State, str]:
    if not has_firecrawl():
        return "off", "FIRECRAWL_API_KEY is not set, so the local fetchers are used."
    if offline:
        return "ok", "The key is set, and was not tried."
    try:
        left = Firecrawl().credits_left()
    except Partial as failure:
        return "failed", f"{failure} If it goes on, check FIRECRAWL_API_URL."
    if left is None:
        return "ok", "The server answers, and keeps no account of credits."
    return ("ok", f"{left:,} credits are left.") if left > 0 else ("failed", "No credits are left.")


def _browser() -> tuple[State, str]:
    from ...runtime.browser import Lost, chromium, find_chromium

    try:
        path = find_chromium()
    except Missing as missing:
        return "failed" if os.environ.get("WELLWORN_BROWSER") else "off", str(missing)

    async def version() -> str:
        return (await chromium().browser(path)).version

    try:
        return "ok", f"{path} starts, as version {chromium().submit(version()).result(60)}."
    except (TimeoutError, Lost):
        return (
            "failed",
            f"{path} does not start within a minute. Set WELLWORN_BROWSER to a Chromium that does.",
        )
