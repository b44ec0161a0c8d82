"""One Chromium for the process, on a thread of its own. One that dies or freezes is replaced."""

import asyncio
import atexit
import importlib.util
import os
import shutil
import signal
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from ..fetch import user_agent
from ..outcome import Missing
from .contexts import Contexts

T = TypeVar("T")

_PROGRAMS = (
    "chromium-headless-shell", "chrome-headless-shell",  # These take less CPU time.
    "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)  # fmt: skip
_FEATURES_OFF = (
    # Each tab would start renderers for an address bar and for a next page, at two fifths of its CPU time.
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "RenderDocument",  # Each page would get a frame and a compositor of its own.
    "Prerender2", "Prerender2FallbackPrefetchSpecRules",  # See `_NO_PREFETCH`.
    # This list replaces Playwright's own, of which these bear on us.
    "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "ThirdPartyStoragePartitioning",
    "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose",
    "MediaRouter", "OptimizationHints", "LensOverlay", "AimEnabled", "PreconnectToSearch", "Translate",
    "NetworkTimeServiceQuerying", "msForceBrowserSignIn",
)  # fmt: skip
# What a page's speculation rules fetch is not paused, and would pass robots.txt. So none may be under way.
_NO_PREFETCH = "PrefetchSchedulerTesting:" + "/".join(
    f"kPrefetchSchedulerTestingActiveSetSizeLimitFor{kind}/0" for kind in ("Base", "Burst")
)
_OPTIONS = [
    # Each context has its gate for a proxy. What the browser asks for itself goes to one that does not exist.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--proxy-server=socks5://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>", "--disable-background-networking",
    "--disable-quic", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp", "--blink-settings=imagesEnabled=false",
    f"--disable-features={','.join(_FEATURES_OFF)}",
    f"--enable-features={_NO_PREFETCH}",
]  # fmt: skip
_PASSED_ON = ("PATH", "HOME", "TMPDIR", "TZ", "LANG", "LD_LIBRARY_PATH", "SYSTEMROOT", "LOCALAPPDATA")
_PULSE_SECONDS = 0.5
_FROZEN_AFTER = 10  # pulses with no answer
_START_SECONDS = 45


def find_chromium() -> str:
    """The program's path. Raises `Missing` if it or Playwright is not there."""
    if importlib.util.find_spec("playwright") is None:
        raise Missing(
            "A browser is needed, and Playwright is missing. Run `pip install 'wellworn[browser]'`."
        )
    if chosen := os.environ.get("WELLWORN_BROWSER"):
        if path := shutil.which(chosen):
            return path
        raise Missing(f"$WELLWORN_BROWSER is {chosen!r}, which is no program. Set it to Chromium's path.")
    if path := next(filter(None, map(shutil.which, _PROGRAMS)), None):
        return path
    raise Missing("A browser is needed. Install Chromium or Chrome, or set WELLWORN_BROWSER to its path.")


class Lost(Exception):
    """The browser or its driver has died or frozen."""


class _Loop(asyncio.ProactorEventLoop if sys.platform == "win32" else asyncio.SelectorEventLoop):
    """Remembers the last process that it started. That is Playwright's driver, which has no other handle."""

    last_started: Any = None

    async def subprocess_exec(self, *arguments: Any, **options: Any) -> Any:
        started = await super().subprocess_exec(*arguments, **options)
        self.last_started = started[0]
        return started


class Browser:
    """One start of Playwright's driver and of Chromium. `lost` is set when either is gone or does not answer."""

    contexts: Contexts

    def __init__(self, loop: _Loop) -> None:
        self._loop = loop
        self.lost: asyncio.Future[None] = loop.create_future()
        self.version, self.process_id = "", 0
        self.driver: Any = None
        self._playwright: Any = None
        self._protocol: Any = None

    async def start(self, program: str) -> None:
        from playwright.async_api import async_playwright

        try:
            async with asyncio.timeout(_START_SECONDS):
                self._playwright = await async_playwright().start()
                self.driver = self._loop.last_started
                browser = await self._launch(program)
                browser.on("disconnected", lambda: self._lose())
                self._protocol, self.version = await browser.new_browser_cdp_session(), browser.version
                self.contexts = Contexts(browser, self._protocol)
                processes = (await self._protocol.send("SystemInfo.getProcessInfo"))["processInfo"]
                self.process_id = next(each["id"] for each in processes if each["type"] == "browser")
                await self.contexts.intercept()
        except Exception as error:
            self._lose()
            if isinstance(error, Missing):
                raise
            raise Lost from error

    async def _launch(self, program: str) -> Any:
        from playwright.async_api import Error

        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        switches = [*_OPTIONS, f"--user-agent={user_agent()}"]  # A context's does not reach a SharedWorker.
        options = {"executable_path": program, "args": switches, "env": environment, "handle_sigint": False}
        problem = ""
        # Its sandbox cannot be had as root, nor in most containers.
        for sandbox in (False,) if os.name == "posix" and os.geteuid() == 0 else (True, False):
            try:
                return await self._playwright.chromium.launch(chromium_sandbox=sandbox, **options)
            except Error as error:
                problem = error.message.partition("\n")[0]
        if self.driver.get_returncode() is not None:
            raise Lost
        raise Missing(f"{program} does not start ({problem}). Set WELLWORN_BROWSER to a Chromium that does.")

    async def watched(self, work: Coroutine[Any, Any, T]) -> T:
        """Do the work, and meanwhile see that the browser answers. Raises `Lost`."""
        task = asyncio.create_task(work)
        try:
            while not task.done():
                await self._pulse(task, 2)
                if not task.done() or task.exception():
                    await self.check()
                    if self.lost.done():
                        raise Lost
            return task.result()
        finally:
            task.cancel()

    async def check(self) -> None:
        """Pulses are counted, not seconds, so that a pause of this whole process or machine is no freeze."""
        answer = asyncio.create_task(self._protocol.send("Browser.getVersion"))
        await self._pulse(answer, _FROZEN_AFTER)
        if not answer.done() or answer.exception():
            self._lose()

    async def _pulse(self, task: asyncio.Task[Any], times: int) -> None:
        for _ in range(times):
            if not (task.done() or self.lost.done()):
                await asyncio.wait([task, self.lost], timeout=_PULSE_SECONDS, return_when="FIRST_COMPLETED")

    def _lose(self) -> None:
        if not self.lost.done():
            self.lost.set_result(None)
            self._stopping = asyncio.create_task(self._stop())

    async def stop(self) -> None:
        self._lose()
        await self._stopping

    async def _stop(self) -> None:
        """The driver is given a moment to remove the browser's files."""
        if self.process_id:
            self.contexts.shut()
            with suppress(OSError):
                os.kill(self.process_id, getattr(signal, "SIGKILL", signal.SIGTERM))
        with suppress(Exception):
            await asyncio.wait_for(self._playwright.stop(), _FROZEN_AFTER * _PULSE_SECONDS)
        if self.driver and self.driver.get_returncode() is None:
            with suppress(OSError):
                self.driver.kill()


class Chromium:
    """The browser's thread. Coroutines that use the browser run there: give them to `submit`."""

    def __init__(self) -> None:
        self._loop = _Loop()
        if not os.environ.get("WELLWORN_DEBUG"):  # A lost browser leaves errors that nobody waits for.
            self._loop.set_exception_handler(lambda _loop, _error: None)
        self._starting: asyncio.Task[None] | None = None
        self._browsers: list[Browser] = []  # the last one, and the one before, which may still be ending
        threading.Thread(target=self._loop.run_forever, name="chromium", daemon=True).start()
        atexit.register(self._exit, os.getpid())

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def browser(self, program: str) -> Browser:
        """The one that is running, or a new one. Raises `Missing` or `Lost`."""
        if not self._starting or self._browsers[-1].lost.done():
            self._browsers = [*self._browsers[-1:], Browser(self._loop)]
            self._starting = asyncio.create_task(self._browsers[-1].start(program))
        browser = self._browsers[-1]
        await asyncio.shield(self._starting)  # A start that is broken off would fail other tabs too.
        return browser

    def _exit(self, owner: int) -> None:
        for browser in self._browsers if owner == os.getpid() else ():
            with suppress(Exception):
                self.submit(browser.stop()).result(10)


_running: dict[int, Chromium] = {}  # by process, as a forked one has no such thread
_lock = threading.Lock()


def chromium() -> Chromium:
    with _lock:
        if os.getpid() not in _running:
            _running[os.getpid()] = Chromium()
        return _running[os.getpid()]
